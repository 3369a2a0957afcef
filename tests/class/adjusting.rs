//! `--adjust`: the teacher's own decisions.

use crate::helpers::*;
use crate::support::{CommandOutput, Course, SUM};

const HEADINGS: &str = "student,problem,mark,late_factor,file,reason\n";

fn class() -> Course {
    with_folder(files![
        "s-01/sum.rs" => THREE,
        "s-01/max-value.rs" => MAX,
        "s-02/sum.rs" => SUM,
        "s-02/sum (1).rs" => THREE,
        "s-03/untitled.rs" => MAX,
        "nameless/sum.rs" => SUM,
    ])
}

fn adjusted(course: &Course, sheet: &str) -> CommandOutput {
    course.write("roster.csv", "id\ns-01\ns-02\ns-03\ns-04\n").write("adjust.csv", sheet);
    course.class(&["--roster", "roster.csv", "--adjust", "adjust.csv"])
}

#[test]
fn marks_factors_and_owners_apply_on_every_run() {
    let course = class();
    adjusted(&course, HEADINGS).exits(1);
    assert_eq!(course.totals(), "s-01=150 s-02= s-03= s-04=");
    let decisions = HEADINGS.to_owned()
        + "s-01,sum,75.5,,,private reason\n\
           s-01,,,0.5,,two days late\n\
           s-02,sum,,,s-02/sum.rs,the newer one\n\
           s-03,max-value,,80%,s-03/untitled.rs,misnamed\n\
           s-04,,,,nameless,came by mail\n";
    let as_excel_saves_it = format!("\u{feff}{}", decisions.replace(',', ";").replace(".5", ",5"));
    for sheet in [&decisions, &as_excel_saves_it] {
        adjusted(&course, sheet).exits(0);
        assert_eq!(course.totals(), "s-01=87.75 s-02=100 s-03=80 s-04=100");
    }
    course.notes("s-01", "sum set to 75.5 (private reason)");
    let page = course.read("out/feedback/s-01.html");
    assert!(page.contains("Set by your teacher") && !page.contains("private reason"));

    course.class(&["--roster", "roster.csv"]).exits(1).says("is --adjust missing?");
}

#[test]
fn a_decision_that_cannot_apply_is_refused_with_its_line() {
    let course = class();
    for (rows, words) in [
        ("s-09,,5,,,why", "line 2: there is no student `s-09`"),
        ("s-01,summ,5,,,why", "did you mean `sum`?"),
        ("s-01,sum,5,,,", "give a reason"),
        ("s-01,sum,five,,,why", "`five` is not a mark"),
        ("s-01,sum,850,,,why", "far above"),
        ("s-01,sum,7,5,,,why", "more cells"),
        ("s-01,,,80,,why", "not a late factor"),
        ("s-01,,,,namless/sum.rs,why", "did you mean `nameless/sum.rs`?"),
        ("s-01,sum,5,,,why\ns-01,sum,6,,,why", "line 3: an earlier row"),
    ] {
        adjusted(&course, &format!("{HEADINGS}{rows}\n")).exits(2).says("adjust.csv").says(words);
    }
    adjusted(&course, "student,points,reason\n").exits(2).says("`points` is not a known heading");
    assert!(!course.path("out/grades.csv").exists());
}
