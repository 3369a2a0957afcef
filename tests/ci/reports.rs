//! JUnit, Markdown and CSV, as other people's readers see them, and where reports may go.

use serde_json::{Value, json};

use crate::support::{CommandOutput, Course};
use crate::{RIGHT, add_judge_error, column, course, mixed_course, saved, tool};

const AWKWARD_NAME: &str = "=1+1|<img src=x>`*[a](b)&\"\n.sh";
const AWKWARD_OUTPUT: &str =
    r"printf ']]></failure></pre>\0\377\033[2J\357\277\277\n\n<script>x</script>\n```\n# big\n'";

/// The tests in a JUnit file, as Python's junitparser reads them.
pub fn junit(course: &Course, file: &str) -> Value {
    let reader = "import json, sys, junitparser
print(json.dumps([
    dict(suite=suite.name, failures=suite.failures, name=case.name, classname=case.classname,
         kind=''.join(type(found).__name__ for found in case.result),
         text=''.join(found.text for found in case.result))
    for suite in junitparser.JUnitXml.fromfile(sys.argv[1]) for case in suite]))";
    tool(course, "/usr/bin/python3", &["-c", reader, file]).exits(0).json()
}

/// As HTML, by GitHub's own parser, with nothing filtered out.
pub fn rendered(course: &Course, file: &str) -> String {
    tool(course, "cmark-gfm", &["--unsafe", "--extension", "table", file]).exits(0).stdout
}

fn csv_rows(text: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs junitparser"]
fn a_junit_failure_means_not_as_expected_and_an_error_means_not_judged() {
    let course = mixed_course();
    add_judge_error(&course);
    course.gavel(&["grade", "--junit", "run.xml"]).exits(3);
    let tests = junit(&course, "run.xml");
    assert_eq!(column(&tests, "kind"), ["Error", "", "", "Failure", "", "", "", ""]);
    assert_eq!(tests[4]["name"], "submissions/sum/half.sh");
    let crash = &tests[3];
    assert_eq!([&crash["suite"], &crash["classname"]], ["sum", "sum"]);
    assert_eq!(crash["failures"], 1);
    let text = crash["text"].as_str().unwrap();
    assert!(text.starts_with("RE on case sample, 0/100 points; expected AC\n"), "{text}");
    assert!(text.contains("exit code 7"), "{text}");
}

#[test]
#[ignore = "needs junitparser"]
fn passing_is_a_junit_failure_where_a_failure_was_expected() {
    let course = mixed_course();
    course.write("submissions/sum/half.sh", RIGHT);
    course.gavel(&["grade", "submissions/sum/half.sh", "--junit", "run.xml"]).exits(1);
    let text = junit(&course, "run.xml")[0]["text"].to_string();
    assert!(text.contains("AC, 100/100 points; expected WA"), "{text}");
}

#[test]
#[ignore = "needs junitparser and cmark-gfm"]
fn a_students_text_stays_text_in_every_format() {
    let course = course(&[]);
    course.write(AWKWARD_NAME, AWKWARD_OUTPUT);
    let reports = ["--junit", "run.xml", "--markdown", "run.md", "--csv", "run.csv"];
    course.gavel(&[&["grade", AWKWARD_NAME, "-p", "sum"], &reports[..]].concat()).exits(1);

    let tests = junit(&course, "run.xml");
    assert_eq!(column(&tests, "name"), [AWKWARD_NAME.replace('\n', "\\n")]);
    let text = tests[0]["text"].as_str().unwrap();
    assert!(text.contains("]]></failure>") && text.contains(r"\x00\xff\x1b[2J"), "{text}");

    let page = rendered(&course, "run.md");
    assert!(page.contains("&lt;script&gt;"), "{page}");
    for (tag, count) in [("<script", 0), ("<img", 0), ("<a ", 0), ("<h1", 0), ("</pre>", 1)] {
        assert_eq!(page.matches(tag).count(), count, "{tag} in {page}");
    }
    assert!(page.contains("<td>WA</td>\n<td>AC</td>"), "{page}");

    let rows = csv_rows(&course.read("run.csv"));
    assert!(rows.len() == 1 && rows[0][1].starts_with("'=1+1"), "{rows:?}");
}

#[test]
#[ignore = "needs junitparser"]
fn junit_fits_gitlab_however_long_the_failures_and_however_alike_the_names() {
    let course = course(&[("a.sh", "echo 1")]);
    let mut run = course.grade(&[]).exits(1).json();
    run["results"][0]["cases"][0]["detail"]["stderr"] = "x".repeat(1 << 20).into();
    run["results"] = vec![run["results"][0].clone(); 5].into();
    course.write("run.json", run.to_string());
    course.gavel(&["report", "run.json", "--junit", "run.xml"]).exits(1);
    assert!(course.read("run.xml").len() < 4_300_000);
    let names = column(&junit(&course, "run.xml"), "name");
    assert_eq!(std::collections::HashSet::<Value>::from_iter(names).len(), 5);
}

#[test]
fn markdown_fits_a_step_summary_however_many_the_rows() {
    let course = course(&[("a.sh", RIGHT)]);
    let mut run = course.grade(&[]).exits(0).json();
    run["results"][0]["submission"] = "<".repeat(250).into();
    run["results"] = vec![run["results"][0].clone(); 1200].into();
    course.write("run.json", run.to_string());
    let ran = course.gavel(&["report", "run.json", "--markdown", "-"]).exits(0);
    assert!(ran.says("more rows would not fit here").stdout.len() < 1 << 20);
}

#[test]
fn markdown_and_csv_have_a_row_for_each_submission() {
    let course = mixed_course();
    let ran = course.gavel(&["grade", "--markdown", "-", "--csv", "run.csv"]).exits(1);
    assert!(ran.stdout.starts_with("## ✗ 1 of 7 submissions not as expected"), "{ran:?}");
    ran.says("| ✅ | `half.sh` | WA | WA | 50/100 |").says("| ❌ | `crash.sh` | RE | AC | 0/100 |");
    let rows = csv_rows(&course.read("run.csv"));
    assert_eq!(rows.len(), 7);
    assert_eq!(
        Vec::from_iter(rows[3].iter().take(13)).join(","),
        "sum,submissions/sum/half.sh,,graded,WA,WA,true,true,50,100,1,2,hidden"
    );
}

#[test]
fn a_saved_run_gives_every_report_again_away_from_its_course() {
    let course = mixed_course();
    let formats = ["json", "junit", "markdown", "csv", "html"];
    let with_reports = |start: &[&str], stem: &str| -> CommandOutput {
        let flags = formats.map(|format| format!("--{format}={stem}.{format}"));
        course.command(start).args(flags).output().unwrap().into()
    };
    with_reports(&["grade"], "first").exits(1);
    std::fs::remove_dir_all(course.path("problems")).unwrap();
    with_reports(&["report", "first.json"], "again").exits(1).says("crash.sh").says("exit code 7");
    for format in formats {
        let [first, again] = ["first", "again"].map(|stem| course.read(format!("{stem}.{format}")));
        assert_eq!(first, again, "{format}");
    }
}

#[test]
fn a_bad_destination_is_refused_before_anything_runs() {
    let course = course(&[("a.sh", RIGHT)]);
    for command in ["grade", "bench"] {
        for (flags, cause) in [
            (&["--junit", "absent/run.xml"][..], "exists and is writable"),
            (&["--csv", "problems"], "that is a folder"),
            (&["--json", "run", "--markdown", "./run"], "another report goes there"),
            (&["--json", "-", "--csv", "-"], "another report goes there"),
        ] {
            course.gavel(&[&[command], flags].concat()).exits(2).says(cause).never_says("a.sh");
        }
    }
    assert!(course.has_no_results() && !course.path("run").exists());
}

#[test]
fn a_report_goes_through_a_link_and_into_a_device() {
    let course = course(&[("a.sh", RIGHT)]);
    course.write("real.json", "");
    std::os::unix::fs::symlink("real.json", course.path("link.json")).unwrap();
    course.gavel(&["grade", "--json", "link.json", "--csv", "/dev/null"]).exits(0);
    assert!(course.path("link.json").is_symlink());
    assert_eq!(saved(&course, "real.json")["format"], json!(1));
}
