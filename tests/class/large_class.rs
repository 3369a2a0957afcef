//! A class with every kind of mess in it, in each layout of an upload.

use crate::helpers::*;
use crate::support::{Course, SUM, program};

const LARGE: usize = 300;
/// Enough for each mess to come with an even and an odd number.
const SMALL: usize = 50;
/// In place of a mark. Any sum with it is negative too.
const HELD: i32 = -1000;
const ONLY_SAMPLES: &str = "sum: passes only the samples";

/// What a student sent, the marks for `sum` and `max-value`, and words that the notes must hold.
struct Mess(Files, [i32; 2], &'static str);

fn cell(mark: i32) -> String {
    if mark < 0 { String::new() } else { mark.to_string() }
}

fn messes() -> Vec<Mess> {
    let both = || files!["sum.rs" => SUM, "max-value.rs" => MAX];
    let beside_max = |name: &str, content: Vec<u8>| files![name => content, "max-value.rs" => MAX];
    let hang = program("loop { std::hint::black_box(0); }");
    let cheat = "[[case]]\ninput = \"\"\nanswer = \"3\"\n";
    let with_module = "mod helper;\nfn main() { helper::run() }\n";
    let helper = SUM.replace("fn main", "pub fn run");
    vec![
        Mess(both(), [100, 100], ""),
        Mess(files![], [0, 0], "nothing was sent"),
        Mess(files!["SUM.RS" => SUM, "Max_Value.rs" => MAX], [100, 100], ""),
        Mess(files!["sum-1.rs" => THREE, "max-value (1).rs" => MAX], [50, 100], ONLY_SAMPLES),
        Mess(files!["hw1.rs" => SUM], [100, 0], "max-value: missing"),
        Mess(
            beside_max("sum.rs", format!("\u{feff}{SUM}").replace('\n', "\r\n").into()),
            [100, 100],
            "",
        ),
        Mess(beside_max("sum.rs", hang.into()), [0, 100], "sum: TLE"),
        Mess(beside_max("sum.rs", "fn main( {".into()), [0, 100], "sum: CE"),
        Mess(beside_max("sum.rs", Vec::new()), [0, 100], "the file is empty"),
        Mess(beside_max("sum.pdf", "%PDF-1.7".into()), [HELD, 100], "not a source file"),
        Mess(files!["work.rar" => "Rar!"], [HELD, HELD], "only .zip archives"),
        Mess(files!["work.zip" => &zip(both())[..90]], [HELD, HELD], "damaged"),
        Mess(files!["work.zip" => zip(files!["again.zip" => zip(both())])], [100, 100], ""),
        Mess(
            files![
                "week 1/final/sum.rs" => SUM,
                "week 1/final/max_value.rs" => MAX,
                "week 1/.DS_Store" => "\0",
                "__MACOSX/week 1/final/._sum.rs" => "\0",
                ".git/refs/sum.rs" => THREE,
            ],
            [100, 100],
            "",
        ),
        Mess(
            files![
                "sum/Cargo.toml" => MANIFEST,
                "sum/src/main.rs" => SUM,
                "sum/target/debug/build/sum.rs" => THREE,
                "max-value/main.rs" => MAX,
            ],
            [100, 100],
            "",
        ),
        Mess(
            files!["Cargo.toml" => MANIFEST, "src/bin/sum.rs" => SUM, "src/bin/max_value.rs" => MAX],
            [100, 100],
            "",
        ),
        Mess(
            files!["sum.rs" => with_module, "helper-1.rs" => helper, "max-value.rs" => MAX],
            [100, 100],
            "",
        ),
        Mess(
            files![
                "sum.rs" => THREE,
                "max-value.rs" => MAX,
                "gavel.toml" => "not toml",
                "problems/sum.toml" => cheat,
            ],
            [50, 100],
            ONLY_SAMPLES,
        ),
        Mess(
            files!["sum.rs" => SUM, "sum (1).rs" => THREE, "max-value.rs" => MAX],
            [HELD, 100],
            "ambiguous",
        ),
        Mess(files!["sum.rs" => SUM, "sum (1).rs" => SUM, "max-value.rs" => MAX], [100, 100], ""),
        Mess(beside_max("untitled.rs", SUM.into()), [HELD, 100], "matches no problem"),
        Mess(files!["work.zip" => zip(files!["../sum.rs" => SUM])], [HELD, HELD], "leads out"),
        Mess(files!["work.zip" => zip_with_link("sum.rs", "../../sum.rs")], [HELD, 0], "a link"),
        Mess(
            files!["work.zip" => zip_that_claims("sum.rs", b"", 3 << 30)],
            [HELD, HELD],
            "unpacks to over",
        ),
        Mess(
            [both(), files!["README.md" => "notes", "report.pdf" => "%PDF"]].concat(),
            [100, 100],
            "",
        ),
    ]
}

struct Pupil<'a> {
    number: usize,
    id: String,
    /// Each is borne by two students.
    name: String,
    is_late: bool,
    mess: &'a Mess,
}

fn pupils(messes: &[Mess], count: usize) -> Vec<Pupil<'_>> {
    let pupil = |number: usize| {
        let (pair, mess) = (number / 2, &messes[number % messes.len()]);
        let word = ["student", "学生", "élève", "студент", "طالب", "학생"][pair % 6];
        let is_late = number.is_multiple_of(7) && !mess.0.is_empty();
        Pupil {
            number,
            id: (5000 + number).to_string(),
            name: format!("{word} {pair:03}"),
            is_late,
            mess,
        }
    };
    (0..count).map(pupil).collect()
}

impl Pupil<'_> {
    fn under(&self, prefix: &str) -> Files {
        self.mess
            .0
            .iter()
            .map(|(name, content)| (format!("{prefix}{name}"), content.clone()))
            .collect()
    }

    /// For a site that takes no folders, so that the student must zip them.
    fn flat(&self, prefix: impl Fn(usize) -> String) -> Files {
        let mut sent = self.mess.0.clone();
        if sent.iter().any(|(name, _)| name.contains('/')) {
            sent = files!["upload.zip" => zip(sent)];
        }
        sent.into_iter()
            .enumerate()
            .map(|(at, (name, content))| (prefix(at) + &name, content))
            .collect()
    }
}

fn roster(headings: &str, pupils: &[Pupil], row: impl Fn(&Pupil) -> String) -> String {
    pupils.iter().fold(format!("{headings}\n"), |text, pupil| text + &row(pupil) + "\n")
}

fn plain_roster(pupils: &[Pupil]) -> String {
    roster("id,name", pupils, |pupil| format!("{},{}", pupil.id, pupil.name))
}

fn check(course: &Course, roster: String, pupils: &[Pupil], lateness: &str) {
    course.write("roster.csv", roster).class(&["--roster", "roster.csv"]).exits(0);
    let rows = course.sheet("grades.csv");
    assert_eq!(rows.len(), pupils.len());
    for (row, pupil) in rows.iter().zip(pupils) {
        let Mess(_, [sum, max], note) = pupil.mess;
        let late = if pupil.is_late { lateness } else { "" };
        let found =
            ["student", "name", "sum", "max-value", "total", "late"].map(|column| &*row[column]);
        let marks = [*sum, *max, sum + max].map(cell).join(",");
        let expected = format!("{},{},{marks},{late}", pupil.id, pupil.name);
        assert_eq!(found.join(","), expected, "{row:?}");
        let notes = &row["notes"];
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{note:?}: {row:?}");
        assert!(course.path(format!("out/feedback/{}.html", pupil.id)).is_file());
    }
}

fn check_gradebook(course: &Course, column: &str, pupils: &[Pupil]) {
    let rows = course.sheet("gradebook.csv");
    let marks = rows[rows.len() - pupils.len()..].iter().map(|row| row[column].clone());
    assert!(marks.eq(pupils.iter().map(|pupil| cell(pupil.mess.1.iter().sum()))));
}

#[test]
fn from_canvas() {
    let messes = messes();
    let pupils = pupils(&messes, LARGE);
    let sent = |pupil: &Pupil| {
        let (name, late) = (pupil.name.replace(' ', ""), if pupil.is_late { "LATE_" } else { "" });
        pupil.flat(|at| format!("{name}_{late}{}_{}_", pupil.id, 70_000 + pupil.number * 10 + at))
    };
    let course = with_zip(pupils.iter().flat_map(sent).collect());
    let headings =
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (71)\n    Points Possible,,,,,200.00";
    let row = |pupil: &Pupil| format!("{},{},,login{},A,", pupil.name, pupil.id, pupil.number);
    check(&course, roster(headings, &pupils, row), &pupils, "yes");
    check_gradebook(&course, "Week 1 (71)", &pupils);
}

fn check_moodle(sent: impl Fn(&Pupil, String) -> Files) {
    let messes = messes();
    let pupils = pupils(&messes, SMALL);
    let sent = |pupil| sent(pupil, format!("{}_{}_assignsubmission_file", pupil.name, pupil.id));
    let course = with_zip(pupils.iter().flat_map(sent).collect());
    let headings = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)";
    let row = |pupil: &Pupil| {
        let late = if pupil.is_late { " - 2 hours 5 mins late" } else { "" };
        format!("Participant {},{},Submitted for grading{late},,200.00,Yes,-", pupil.id, pupil.name)
    };
    check(&course, roster(headings, &pupils, row), &pupils, "2 hours 5 mins");
    check_gradebook(&course, "Grade", &pupils);
}

#[test]
fn from_moodle_in_folders() {
    check_moodle(|pupil, start| pupil.under(&format!("{start}{}/", ["", "_"][pupil.number % 2])));
}

#[test]
fn from_moodle_side_by_side() {
    check_moodle(|pupil, start| pupil.flat(|_| format!("{start}_")));
}

#[test]
fn from_git_checkouts() {
    let messes = messes();
    let pupils = pupils(&messes, SMALL);
    let sent = |pupil: &Pupil| {
        let folder = format!("week-1-{}/", pupil.id);
        [pupil.under(&folder), files![folder + ".git/HEAD" => "ref: refs/heads/main\n"]].concat()
    };
    check(&with_folder(pupils.iter().flat_map(sent).collect()), plain_roster(&pupils), &pupils, "");
}

#[test]
fn from_folders_zipped_on_chinese_windows() {
    let messes = messes();
    let pupils = pupils(&messes, SMALL);
    let sent = |pupil: &Pupil| pupil.under(&format!("学生/week 1/{}学生/", pupil.id));
    let course = course();
    course.write("upload", gbk_zip(pupils.iter().flat_map(sent).collect()));
    check(&course, plain_roster(&pupils), &pupils, "");
}

#[test]
fn from_a_file_for_each_student() {
    let messes = messes();
    let pupils = pupils(&messes, SMALL);
    // With one problem to grade, a program's name no longer matters.
    let mark =
        |Mess(_, [sum, _], note): &Mess| if *note == "matches no problem" { 100 } else { *sum };
    let sent = |pupil: &Pupil| {
        let mut own = pupil.mess.0.clone();
        own.retain(|(name, _)| !name.to_lowercase().starts_with("max"));
        match &own[..] {
            [] => Vec::new(),
            [(name, content)] => {
                files![format!("{}.{}", pupil.id, name.rsplit('.').next().unwrap()) => content.clone()]
            }
            _ => files![format!("{}.zip", pupil.id) => zip(own)],
        }
    };
    let course = with_folder(pupils.iter().flat_map(sent).collect());
    course.class_of(plain_roster(&pupils), &[]).exits(0);
    let rows = course.sheet("grades.csv");
    assert_eq!(rows.len(), pupils.len());
    for (row, pupil) in rows.iter().zip(&pupils) {
        let mark = mark(pupil.mess);
        assert_eq!((&row["student"], &row["total"]), (&pupil.id, &cell(mark)), "{row:?}");
        assert!(mark > 0 || row["notes"].contains(pupil.mess.2), "{row:?}");
    }
}
