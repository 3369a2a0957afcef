//! Feeds the readers of sheets and names with random text. Set `PROPTEST_CASES` for a long run.

use std::io::Write;
use std::sync::LazyLock;

use encoding_rs::UTF_8;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::names::ProblemNames;
use super::roster::adjust::Decisions;
use super::roster::column::choose_column;
use super::roster::index::RosterIndex;
use super::roster::read::Roster;
use super::roster::sheet::Sheet;
use super::upload::layout::Layout;
use super::upload::listing::Upload;
use crate::model::{Course, Error};

#[rustfmt::skip]
const CELLS: &[&str] = &[
    "", " ", "\"", "\"\"", "\n", "\r", ",", ";", "\t", "'", "-", "\u{feff}", "id", "name", "Grade",
    "Points Possible", "Participant 7", "Participant 8", "student-01", "学生", "a@example.org",
    "sum", "total", "0", "4021", "7,5", "100.00", "1e999", "80%", "Draft", "A: b (c)", "（", "EX",
    "#", "-5", "2026-01-05", "5.1.2026 99999999999",
];
const HEADINGS: &[&str] = &[
    "",
    "id,name,mark",
    "Student,ID,SIS Login ID,Section,Week 1 (5)",
    "Identifier,Full name,Status,Group,Grade,Maximum grade,a,b",
    "First name,Last name,Assignment: 1 (Real)",
    "student,problem,mark,late_factor,file,reason",
    "student,mark,reason,own",
    "student,comment,bonus,due",
    "a,b [c: 5 d] |7",
    "OrgDefinedId,a Points Grade,End-of-Line Indicator",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "_", "_", "-", " ", "/", "/", ".", "..", "7", "4021", "9001", "2026", "01", "20260105", "am",
    "sep", "LATE", "anon", "_question_7_9_", "_assignsubmission_file", "_attempt_", "text.html",
    "_4021_9001_", "sum", ".rs", ".zip", "lab1", "student", "学生", "é", "４", " (1)", "src", "abc",
    "_attempt_2026-01-05-10-15-30", ".txt", "31-88 - ", " - Jan 5, 2026 926 AM", "index.html",
];
const ROSTERS: &[&str] = &[
    "id,name,login\n4021,student 01,abc\n7,学生,student\n",
    "Student,ID,SIS Login ID\n\"01, student\",4021,abc\n",
    "Identifier,Full name,Status,Group,Grade\nParticipant 7,student,,lab1,\n",
];

static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut spec = &b"[[case]]\ninput = '1'\nanswer = '1'\n"[..];
    crate::files::place(folder.path(), "problems/sum.toml", &mut spec, 0o700).unwrap();
    crate::spec::load(folder.path()).unwrap()
});

fn file_of(content: &str) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_bytes()).unwrap();
    file
}

fn sheet() -> impl Strategy<Value = String> {
    let cell = prop_oneof![20 => select(CELLS).prop_map(str::to_owned), 1 => ".{0,4}"];
    let rows = vec(vec(cell, 0..9).prop_map(|cells| cells.join(",")), 0..4);
    (select(HEADINGS), rows).prop_map(|(headings, rows)| format!("{headings}\n{}", rows.join("\n")))
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_sheet_gives_back_the_cells_that_were_written(
        rows in vec(vec(vec(select(CELLS), 0..3).prop_map(|parts| parts.concat()), 3), 0..5),
    ) {
        let headings = vec!["h1".to_owned(), "h2".to_owned(), "h3".to_owned()];
        let mut rows = [vec![headings], rows].concat();
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let content = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let sheet = Sheet::parse(String::new(), &content, &[&["h1", "h2", "h3"]]).unwrap();
        rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        prop_assert_eq!(sheet.rows, rows);
    }

    #[test]
    fn a_roster_is_read_or_refused(content in sheet()) {
        match Roster::read(file_of(&content).path(), UTF_8) {
            Ok(roster) => {
                prop_assert!(roster.members.iter().all(|member| !member.student.id.is_empty()));
                RosterIndex::of(&roster.members, Some(&roster));
                let _ = [None, Some("mark"), Some("5")].map(|name| choose_column(&roster, name, None));
            }
            Err(cause) => prop_assert!(matches!(cause, Error::Usage(_))),
        }
    }

    #[test]
    fn decisions_are_read_or_refused(content in sheet()) {
        let due = "2026-01-01T00:00:00Z".parse().ok();
        match Decisions::read(file_of(&content).path(), UTF_8, &COURSE, &[0], due) {
            Ok(decisions) => {
                let mut marks = decisions.rows.iter().filter_map(|row| row.adjustment.mark);
                prop_assert!(marks.all(|mark| (0.0..=200.0).contains(&mark)));
            }
            Err(cause) => prop_assert!(matches!(cause, Error::Usage(_))),
        }
    }

    #[test]
    fn a_name_in_an_upload_has_an_owner_or_a_reason(
        paths in vec(vec(select(WORDS), 1..12).prop_map(|words| words.concat()), 1..5),
        roster in select(ROSTERS),
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut zip = zip::ZipWriter::new(file.as_file());
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for path in paths {
            // A repeated name is refused, and is then left out.
            let _ = zip.start_file(path, stored);
        }
        zip.finish().unwrap();
        let upload = Upload::of_archive(file.path(), "upload", Default::default()).unwrap();
        let roster = Roster::read(file_of(roster).path(), UTF_8).unwrap();
        let roster_index = &RosterIndex::of(&roster.members, Some(&roster));
        let problems = &ProblemNames::of(&COURSE);
        let items = Layout { problems, languages: &COURSE.languages, roster_index }.items(&upload.entries);
        let senders = || items.iter().filter_map(|item| item.sender.as_ref());
        let pattern = roster_index.pattern(senders());
        for sender in senders() {
            prop_assert!(roster_index.find(sender, &pattern) != Ok(Vec::new()));
        }
        prop_assert!(items.iter().all(|item| item.shown.starts_with(item.outermost())));
    }
}
