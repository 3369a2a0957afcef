//! The students and the staff, with the hashes of their codes and their sessions.

use chrono::TimeDelta;
use rusqlite::{Row, params};

use super::{Query, Store, all, from_json, to_json};
use crate::model::class::Student;
use crate::model::{Result, time};

pub const STAFF: &str = "staff";
pub const GUEST: &str = "guest";
const SESSION_LIFE: TimeDelta = TimeDelta::days(30);
const MAX_SESSIONS_EACH: u32 = 20;
const COLUMNS: &str = "id, name, logins, code_hash";

#[derive(Clone)]
pub struct Person {
    pub student: Student,
    pub code_hash: Option<String>,
}

impl Person {
    pub fn id(&self) -> &str {
        &self.student.id
    }

    pub fn is_staff(&self) -> bool {
        self.id() == STAFF
    }

    fn read(row: &Row) -> Query<Person> {
        let logins = from_json(&row.get::<_, String>(2)?)?;
        let student = Student { id: row.get(0)?, name: row.get(1)?, logins, ..Student::default() };
        Ok(Person { student, code_hash: row.get(3)? })
    }
}

impl Store {
    /// Makes these the students. One who is left out keeps their work, but cannot sign in.
    pub fn enrol(&self, students: &[Student]) -> Result<()> {
        let staff = Student { id: STAFF.to_owned(), ..Student::default() };
        self.write(|database| {
            database.execute("UPDATE people SET position = NULL", [])?;
            let mut insert = database.prepare(
                "INSERT INTO people (id, name, logins, position) VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT (id) DO UPDATE SET name = ?2, logins = ?3, position = ?4",
            )?;
            for (student, position) in students.iter().chain([&staff]).zip(0..) {
                insert.execute(params![
                    student.id,
                    student.name,
                    to_json(&student.logins)?,
                    position
                ])?;
            }
            Ok(())
        })
    }

    /// In the roster's order, and then the staff.
    pub fn people(&self) -> Result<Vec<Person>> {
        let sql = format!("SELECT {COLUMNS} FROM people WHERE position NOTNULL ORDER BY position");
        self.read(|database| all(database, &sql, [], Person::read))
    }

    /// Those on the roster, and those who have left it after they submitted.
    pub(super) fn students_of_record(&self) -> Result<Vec<Student>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM people
             WHERE id != ?1 AND (position NOTNULL OR id IN (SELECT student FROM submissions))"
        );
        self.read(|database| all(database, &sql, [STAFF], |row| Ok(Person::read(row)?.student)))
    }

    fn person_where(
        &self,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Option<Person>> {
        let sql = format!("SELECT {COLUMNS} FROM people WHERE position NOTNULL AND {condition}");
        self.read(|database| Ok(all(database, &sql, values, Person::read)?.pop()))
    }

    pub fn person(&self, id: &str) -> Result<Option<Person>> {
        self.person_where("id = ?1", [id])
    }

    pub fn person_with_code(&self, hash: &str) -> Result<Option<Person>> {
        self.person_where("code_hash = ?1", [hash])
    }

    pub fn person_with_session(&self, hash: &str) -> Result<Option<Person>> {
        let oldest = (time::now() - SESSION_LIFE).timestamp_millis();
        let condition = "id = (SELECT person FROM sessions WHERE token_hash = ?1 AND started > ?2)";
        self.person_where(condition, params![hash, oldest])
    }

    /// Each pair is an id and a hash. It ends those people's sessions.
    pub fn set_codes(&self, hashes: &[(&str, String)]) -> Result<()> {
        self.write(|database| {
            for (id, hash) in hashes {
                database.execute("UPDATE people SET code_hash = ?2 WHERE id = ?1", [*id, hash])?;
                database.execute("DELETE FROM sessions WHERE person = ?1", [id])?;
            }
            Ok(())
        })
    }

    /// Starts no session if the code was replaced meanwhile.
    pub fn start_session(&self, code_hash: &str, token_hash: &str) -> Result<()> {
        self.write(|database| {
            database.execute(
                "INSERT INTO sessions SELECT ?2, id, ?3 FROM people WHERE code_hash = ?1",
                params![code_hash, token_hash, time::now().timestamp_millis()],
            )?;
            database.execute(
                "DELETE FROM sessions WHERE token_hash IN (
                     SELECT token_hash FROM sessions JOIN people ON id = person WHERE code_hash = ?1
                     ORDER BY started DESC LIMIT -1 OFFSET ?2)",
                params![code_hash, MAX_SESSIONS_EACH],
            )?;
            Ok(())
        })
    }

    pub fn end_session(&self, hash: &str) -> Result<()> {
        self.write(|it| it.execute("DELETE FROM sessions WHERE token_hash = ?1", [hash]).map(drop))
    }
}
