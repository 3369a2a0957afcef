-- Times are milliseconds since 1970, in UTC.

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- A JSON list of their other ids.
    logins TEXT NOT NULL,
    -- Their place on the roster. Null once they have left it.
    position INTEGER,
    code_hash TEXT UNIQUE
) STRICT;

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people,
    started INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_person ON sessions (person);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student TEXT NOT NULL REFERENCES people,
    assignment TEXT NOT NULL,
    problem TEXT NOT NULL,
    arrival INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    -- 1 until it is graded, and again after staff ask for a regrade.
    is_pending INTEGER NOT NULL,
    -- JSON. Null until it is first graded.
    summary TEXT
) STRICT;
CREATE INDEX submissions_by_student ON submissions (student);

CREATE TABLE files (
    submission INTEGER NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (submission, name)
) STRICT;

-- Each is a report of format 1, with one result.
CREATE TABLE reports (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    report TEXT NOT NULL
) STRICT;

CREATE TABLE extensions (
    student TEXT NOT NULL REFERENCES people,
    assignment TEXT NOT NULL,
    due INTEGER NOT NULL,
    PRIMARY KEY (student, assignment)
) STRICT;

CREATE TABLE announcements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
