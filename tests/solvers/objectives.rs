//! Reading an objective from a checker, and scoring it.

use crate::support::of_cases;
use crate::{CASES, CHECKER, adding, course, objectives};

#[test]
fn a_value_is_scored_against_the_best_known() {
    let course = course(&[adding("equal", 0), adding("worse", 25), adding("record", -1)].concat());
    let ran = course.write("problems/best.toml", "a = 100").grade(&[]).exits(0).says("1 record");
    assert_eq!(
        of_cases(&ran.verdict("equal", "AC"), "record"),
        [(); 2].map(|()| serde_json::Value::Null)
    );
    assert_eq!(ran.verdict("record", "AC")["cases"][0]["record"], true);
    let worse = ran.verdict("worse", "PA");
    assert_eq!(of_cases(&worse, "fraction"), [0.8, 1.0]);
    assert_eq!(worse["score"], 90.0);
}

#[test]
fn the_goal_can_be_a_maximum() {
    let course = course("");
    let objective = "objective = { goal = 'max', after = 'cost', best = 'best.toml' }\n";
    course.write("problems/p.toml", [CHECKER, objective, CASES, &adding("v", 0)].concat());
    let result = course.write("problems/best.toml", "a = 125\nb = 199.5").grade(&[]).result("v");
    assert_eq!(of_cases(&result, "fraction"), [0.8, 1.0]);
}

#[test]
fn new_best_values_change_the_score_of_a_cached_result() {
    let course = course(&adding("v", 0));
    course.grade(&[]).says("best.toml does not exist").verdict("v", "AC");
    let result = course.write("problems/best.toml", "a = 50").grade(&[]).verdict("v", "PA");
    assert_eq!(of_cases(&result, "cached"), [true, true]);
    course.write("problems/best.toml", "'a.tsp' = 50").grade(&[]).says("names no case");
}

#[test]
fn a_bad_file_of_best_values_is_refused() {
    let course = course(&adding("v", 0));
    for (text, words) in
        [("a = 1\nb 2", "line 2"), ("a = 'many'", "`a` is not a number"), ("a = nan", "`a`")]
    {
        course.write("problems/best.toml", text).grade(&[]).exits(2).says("best.toml").says(words);
    }
}

#[test]
fn the_exit_code_decides_and_an_unknown_one_is_a_judge_error() {
    let course = course(&adding("v", 0));
    for (verifier, verdict) in [
        ("echo cost 5", "AC"),
        ("echo cost 5; exit 1", "WA"),
        ("echo cost 5; exit 2", "JE"),
        ("kill -SEGV $$", "JE"),
        ("echo valid", "JE"),
        ("echo cost 1,234", "JE"),
    ] {
        let result = course.write("problems/verify.sh", verifier).grade(&[]).verdict("v", verdict);
        assert_eq!(result["cases"][0]["objective"].is_number(), verdict == "AC", "{verifier}");
    }
}

#[test]
#[ignore = "needs Python"]
fn an_uncaught_exception_is_no_rejection() {
    let course = course("");
    let checker = "checker = { program = 'verify.py', protocol = 'exit-code' }\n";
    course.write("problems/p.toml", [checker, CASES, &adding("v", 0)].concat());
    course
        .write("problems/verify.py", "import missing_module")
        .grade(&[])
        .exits(3)
        .verdict("v", "JE");
    course
        .write("problems/verify.py", "raise SystemExit('bad')")
        .grade(&[])
        .exits(1)
        .verdict("v", "WA");
}

#[test]
fn a_kattis_checker_writes_the_value_to_a_file() {
    let course = course("");
    let keys = "checker.program = 'verify.sh'\nobjective.goal = 'min'\n";
    course.write("problems/p.toml", [keys, CASES, &adding("v", 1)].concat());
    course.write("problems/verify.sh", "read n; echo $n.5 > \"$3/objective.txt\"; exit 42");
    assert_eq!(objectives(&course.grade(&[]).exits(0).result("v")), [101.5, 201.5]);
}

#[test]
fn the_table_of_cases_has_a_row_for_each_run() {
    let course = course(&format!("seeds = [4]\n{}", adding("=v", 25)));
    let ran = course.write("problems/best.toml", "a = 100").gavel(&["grade", "--cases-csv=-"]);
    let rows: Vec<&str> = ran.stdout.lines().collect();
    assert!(
        rows[0]
            .starts_with("problem,submission,student,case,seed,verdict,fraction,objective,best,")
    );
    assert!(rows[1].starts_with("p,'=v,,a,4,PA,0.8,125,100,false,"), "{}", rows[1]);
    assert!(rows[2].starts_with("p,'=v,,b,4,AC,1,225,,false,") && rows.len() == 3, "{}", rows[2]);
}

#[test]
fn a_student_sees_no_objective_of_a_hidden_case() {
    let course = course("[[variant]]\nname = 'v'\nbuild = ['touch', '../built']\nbinary = 'b'\n");
    course.write("../upload/student-01/p.sh", "read n; echo $((n * 1111))");
    course.gavel(&["class", "../upload", "--out", "../out"]).exits(0);
    let pages = walkdir::WalkDir::new(course.outside.join("out/feedback")).into_iter().flatten();
    let all = String::from_iter(pages.filter_map(|it| std::fs::read_to_string(it.path()).ok()));
    assert!(all.contains("objective 111100") && !all.contains("222200"), "{all}");
    assert!(!course.path("built").exists());
}
