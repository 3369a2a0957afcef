//! Saved files: their schemas, and the fixtures of format 1 that every release must still open.

use std::fs;

use serde_json::{Value, json};

use crate::support::{CommandOutput, Course};
use crate::{add_judge_error, column, in_project, mixed_course, tool};

pub fn fixture(name: &str) -> String {
    in_project("tests/ci/fixtures/format-1").join(name).display().to_string()
}

/// By Python's jsonschema, against the published schema.
pub fn validate(course: &Course, kind: &str, files: &[&str]) -> CommandOutput {
    let schema = in_project(&format!("docs/schemas/{kind}.json")).display().to_string();
    tool(course, "check-jsonschema", &[&["--schemafile", &schema], files].concat())
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    let course = Course::new();
    for kind in ["report", "problem", "config", "bench", "compare", "history"] {
        let path = format!("docs/schemas/{kind}.json");
        let printed = course.gavel(&["schema", kind]).exits(0).stdout;
        let is_current = printed == fs::read_to_string(in_project(&path)).unwrap();
        assert!(is_current, "run `cargo run -- schema {kind} > {path}`");
    }
}

#[test]
#[ignore = "needs check-jsonschema and git"]
fn what_gavel_saves_fits_its_schema() {
    let course = mixed_course();
    course.gavel(&["grade", "--json=old.json"]).exits(1);
    course.commit();
    add_judge_error(&course);
    course
        .write("submissions/sum/typo.rs", "fn main() {")
        .write("submissions/sum/notes.pdf", "%PDF")
        .write("submissions/sum/a.sh", "echo 3");
    course.gavel(&["grade", "--json=run.json"]).exits(3);
    course.gavel(&["grade", "--samples", "--shard=2/2", "--json=shard.json"]);
    course.gavel(&["compare", "old.json", "run.json", "--json=compare.json"]).exits(3);
    course.gavel(&["bench", "--against=main", "--json=bench.json"]).exits(3);
    let old_runs = ["run.json", "shard-1.json", "least.json", "class-shard.json"].map(fixture);
    validate(&course, "report", &["run.json", "shard.json"]).exits(0);
    validate(&course, "report", &old_runs.each_ref().map(String::as_str)).exits(0);
    validate(&course, "compare", &["compare.json", &fixture("compare.json")]).exits(0);
    validate(&course, "bench", &["bench.json", &fixture("bench.json")]).exits(0);
    course.write("run.json", course.read("run.json").replace("\"WA\"", "\"WRONG\""));
    validate(&course, "report", &["run.json"]).exits(1).says("verdict");
}

#[test]
#[ignore = "needs check-jsonschema"]
fn real_specs_fit_their_schema_and_a_mistyped_key_does_not() {
    let course = mixed_course();
    let every_key = in_project("tests/grade/fixtures/format-1");
    let folders = [in_project("problems"), every_key.join("problems")];
    let paths = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = paths.map(|entry| entry.unwrap().path().display().to_string());
    let specs: Vec<String> = paths.filter(|path| path.ends_with(".toml")).collect();
    validate(&course, "problem", &Vec::from_iter(specs.iter().map(String::as_str))).exits(0);
    validate(&course, "config", &[every_key.join("gavel.toml").to_str().unwrap()]).exits(0);
    course.write("typo.toml", "time_limt = 1");
    validate(&course, "problem", &["typo.toml"]).exits(1).says("time_limt");
    validate(&course, "config", &["typo.toml"]).exits(1).says("time_limt");
}

/// Every field of `old` is still in `new`, with the same value.
#[track_caller]
pub fn assert_keeps(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => fields.iter().for_each(|(name, old)| {
            let new = new.get(name).unwrap_or_else(|| panic!("{place}.{name} is gone"));
            assert_keeps(new, old, &format!("{place}.{name}"))
        }),
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, old)| assert_keeps(&new[at], old, place));
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

pub fn read_fixture(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(fixture(name)).unwrap()).unwrap()
}

#[test]
fn runs_and_shards_of_format_1_still_open() {
    let course = Course::new();
    let [run, least, one, two] =
        ["run.json", "least.json", "shard-1.json", "shard-2.json"].map(fixture);
    let reports = ["--json=-", "--junit=x", "--markdown=m", "--csv=c", "--html=h"];
    let open = |files: &[&str]| course.gavel(&[&["report"], files, &reports].concat());
    assert_keeps(&open(&[&run]).exits(3).json(), &read_fixture("run.json"), "run");
    assert_keeps(&open(&[&least]).exits(0).json(), &read_fixture("least.json"), "least");
    let joined = open(&[&two, &one]).exits(3).json();
    for field in ["submission", "verdict", "score"] {
        let whole = read_fixture("run.json");
        assert_eq!(column(&joined["results"], field), column(&whole["results"], field));
    }
    let changes = course.gavel(&["compare", &least, &run, "--json=-"]).json();
    assert_keeps(&changes, &read_fixture("compare.json"), "compare");
}

#[test]
fn a_saved_run_opens_however_an_editor_saved_it_and_with_fields_that_are_not_ours() {
    let course = Course::new();
    let mut run = read_fixture("run.json");
    (run["later"], run["results"][0]["later"]) = (json!([1]), json!({}));
    let text = format!("\u{feff}{run:#}").replace('\n', "\r\n");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = course.gavel(&["report", &fixture("run.json")]).exits(3);
    for content in [text.as_bytes(), &utf16] {
        assert_eq!(
            course.write("run.json", content).gavel(&["report", "run.json"]).stdout,
            clean.stdout
        );
    }
}

#[test]
fn says_why_a_file_is_no_saved_run() {
    let course = Course::new();
    let run = fs::read_to_string(fixture("run.json")).unwrap();
    for (content, cause) in [
        (&run[..100], "is not a saved run: EOF"),
        ("<testsuites/>", "line 1 column 1"),
        (&"[".repeat(100_000), "is not a saved run"),
        (&fs::read_to_string(fixture("bench.json")).unwrap(), "is not a saved run"),
        (r#"{"format": 2, "results": {}}"#, "use a newer gavel"),
    ] {
        course
            .write("run.json", content)
            .gavel(&["report", "run.json"])
            .exits(2)
            .says("run.json")
            .says(cause);
    }
    course.gavel(&["report", "absent.json"]).exits(2).says("cannot read absent.json");
    course.gavel(&["report", &fixture("run.json"), "--out", "marks"]).exits(2).says("gavel class");
}
