use crate::support::{Course, program};
use crate::{new_sum, summing};

/// The verdict and the explanation of the deciding case, when `path` is graded alone.
fn explained(course: &Course, path: &str) -> (String, String) {
    let result = course.grade(&[path, "-p", "sum"]).exits(1).json()["results"][0].clone();
    let cases = result["cases"].as_array().unwrap();
    let case = cases.iter().find(|case| case["verdict"] == result["verdict"]).unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("").to_owned();
    (text(&result["verdict"]), text(&case["detail"]["explanation"]))
}

#[track_caller]
fn assert_explains(course: &Course, path: &str, verdict: &str, words: &[&str]) {
    let (given, explanation) = explained(course, path);
    assert_eq!(given, verdict);
    assert!(words.iter().all(|words| explanation.contains(words)), "{explanation:?}");
}

#[test]
fn an_overflow_in_the_library_is_put_on_the_students_line_and_stays_wa() {
    let course = new_sum();
    let line = r#"println!("{}", numbers.iter().map(|n| *n as u32).sum::<u32>());"#;
    course.write("my sum (1).rs", summing(line));
    let words = ["An integer overflows at my sum (1).rs:5:", "add with overflow", line];
    assert_explains(&course, "my sum (1).rs", "WA", &words);
}

#[test]
fn a_bad_index_is_traced_to_the_subtraction_in_a_module() {
    let course = new_sum();
    let manifest = "[package]\nname = \"mine\"\nedition = \"2021\"";
    let module =
        "pub fn before(list: &[u64], at: usize) -> u64 {\n    let at = at - 4;\n    list[at]\n}";
    course.write("mine/Cargo.toml", manifest).write("mine/src/look.rs", module);
    let main = summing("println!(\"{}\", look::before(&numbers, numbers.len()));");
    course.write("mine/src/main.rs", format!("mod look;\n{main}"));
    assert_explains(&course, "mine", "RE", &["src/look.rs:2:14", "subtract", "let at = at - 4;"]);
}

#[test]
fn a_panic_in_the_library_is_put_on_the_students_line() {
    let course = new_sum();
    course.write("a.rs", summing("let _ = numbers.iter().step_by(numbers.len() - 3).count();"));
    assert_explains(&course, "a.rs", "RE", &["The program panics at a.rs:5:", "step_by"]);
}

#[test]
fn the_mark_stays_under_its_place_after_tabs_and_wide_letters() {
    let course = new_sum();
    for (start, marked) in [("let _ = ", "numbers[0] - sum;"), ("let _ = (0..sum).", "step_by(0);")]
    {
        course.write(
            "a.rs",
            summing(&format!("/* {} */\t{start}{marked}\nprintln!(\"0\");", "长".repeat(300))),
        );
        let (_, explanation) = explained(&course, "a.rs");
        let [_, code, mark, ..] = explanation.lines().collect::<Vec<_>>()[..] else { panic!() };
        let before = code.strip_suffix(marked).expect(code);
        assert_eq!(before.chars().count() + before.matches('长').count(), mark.len() - 1);
    }
}

#[test]
fn only_a_lone_submission_is_explained() {
    let course = new_sum();
    course.grade(&[]).exits(0).never_says("overflows");
    course.gavel(&["grade", "submissions/sum/overflow.rs"]).exits(0).says("overflows");
}

/// The program copies its input, so one build can print any output.
fn hint_for(checker: &str, answer: &str, output: &str) -> String {
    let course = Course::new();
    course.write(
        "problems/sum.toml",
        format!("{checker}\n[[case]]\ninput = {output:?}\nanswer = {answer:?}"),
    );
    let copy = "std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();";
    let is_42 = "std::process::exit(if std::io::read_to_string(std::io::stdin()).unwrap() == \"42\\n\" { 42 } else { 43 })";
    course.write("copy.rs", program(copy)).write("problems/is_42.rs", program(is_42));
    let (verdict, explanation) = explained(&course, "copy.rs");
    assert_eq!(verdict, "WA");
    explanation
}

#[test]
fn the_usual_slips_are_named() {
    for (answer, output, words) in [
        ("1 2\n3\n", "1\n2\n3\n", "Only whitespace differs"),
        ("1 2\n", "12\n", "a space is missing"),
        ("YES\n", "Yes\n", "Only letter case differs"),
        ("YES 1\n", "yes\n1\n", "whitespace and letter case"),
        ("3\n", "Enter n: 3\n", "prompt or a label, `Enter n:`"),
        ("3\n", "请输入：3\n", "prompt"),
        ("3\n4\n", "Next?\n3\nNext?\n4\nNext?\n", "prompt"),
        ("3\n", "Please type a number\n3\n", "prompt"),
        ("3\n", "The sum is 3\n", "`The sum is`"),
        ("1\n2\n3\n", "1\n2\n", "the last line, `3`, is missing"),
        ("1\n2\n", "1\n2\n0\n", "an extra last line, `0`"),
        ("1\n", "", "printed nothing"),
    ] {
        let explanation = hint_for("", answer, output);
        assert!(explanation.contains(words), "{output:?}: {explanation:?}");
    }
    assert!(hint_for("[checker]\nprogram = \"is_42.rs\"", "", "n? 42\n").contains("prompt"));
}

#[test]
fn a_real_mistake_is_not_called_a_slip() {
    for (answer, output) in
        [("3\n", "13\n"), ("3\n", "Enter n: 4\n"), ("1\n2\n3\n", "1\n"), ("YES\n", "NOT YES\n")]
    {
        assert_eq!(hint_for("", answer, output), "", "{output:?}");
    }
}
