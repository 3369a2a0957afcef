//! Specs with Rust cases that are wrong.

use crate::{MATH, PUBLIC, TABLES, assert_verdicts, math};

#[test]
fn a_wrong_key_gets_its_place_and_a_remedy() {
    let public = "[[case]]\ntests = 'math/public.rs'\n";
    for (spec, words) in [
        (format!("{public}sample = true\nfilter = 'adds'\n{public}"), "both public and hidden"),
        (
            format!("{public}[[case]]\ntests = 'math/hidden.rs'\nname = 'public'"),
            "two files of tests have this name",
        ),
        (format!("{public}input = '1'"), "for a case that runs the program"),
        (format!("{public}own_tests = true"), "only one of"),
        (format!("{public}inside = 'src/list.rs'"), "not the path of a module"),
        (format!("{public}filter = 'ads'"), "did you mean `adds`"),
        (format!("languages = ['rust', 'C++']\n{public}"), "only for Rust"),
        (format!("include = 'math'\n{public}"), "a harness cannot be used"),
        (format!("[rust]\neditable = 'src/a.rs'\n{public}"), "needs a starter"),
        (
            format!("starter = 'math'\n[rust]\neditable = 'a.rs'\n{public}"),
            "has no Rust file `a.rs`",
        ),
        (format!("[rust]\nforbid = 'unsafe'\n{public}"), "unknown lint"),
        (format!("[rust]\nforbid = 'clippy::all'\n{public}"), "only rustc's own lints"),
        ("[[case]]\nlint = 'clippy'\ndeny = 'warnings'".to_owned(), "not a lint or a group"),
        ("[[case]]\ninput = '1'\nfilter = 'a'".to_owned(), "for a case with `tests`"),
        ("[[case]]\ntests = 'math/none.rs'".to_owned(), "has no test"),
    ] {
        let course = math(&spec);
        course.write("submissions/math/a.rs", MATH).write("problems/math/none.rs", "");
        course.grade(&[]).exits(2).says("problems/math.toml").says(words);
    }
}

#[test]
fn tests_that_cannot_judge_a_submission_give_no_mark() {
    for (file, text, words) in [
        ("reference.rs", "pub fn other() {}".to_owned(), "they do not build with the reference"),
        (
            "public.rs",
            PUBLIC.replace("use math::{add, half};", MATH),
            "also build with an empty submission",
        ),
    ] {
        let course = math(TABLES);
        course.write(format!("problems/math/{file}"), text);
        let graded = assert_verdicts(&course, "math", &[("a.rs", MATH, "")]).exits(3).says(words);
        assert!(graded.verdict("a.rs", "JE")["score"].is_null());
        course.gavel(&["check"]).exits(1).says(words);
    }
}

#[test]
fn tests_may_be_saved_with_a_bom_and_crlf() {
    let course = math(TABLES);
    course.write(
        "problems/math/public.rs",
        format!("\u{feff}// é\r\n{}", PUBLIC.replace('\n', "\r\n")),
    );
    assert_verdicts(&course, "math", &[("a.rs", &MATH.replace("add", "sum"), "CE AC CE")]);
}
