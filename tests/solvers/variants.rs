//! Names, arguments, sweeps and seeds.

use crate::support::of_cases;
use crate::{CHECKER, OBJECTIVE, adding, course, objectives, write_spec};

const SWEEP: &str = "seeds = [3, 7]\n[[variant]]\nname = 'sum'\nsource = '../sum.sh'\n\
    args = ['{seed}', '{x}']\nenv = { Y = '{y}' }\nsweep = { y = [1000, 2000], x = [10, 20] }\n";
const SUM: &str = "read n; echo $((n + $1 + $2 + Y + GAVEL_SEED * 10000))";

#[test]
fn a_sweep_gives_each_run_its_values_and_its_seed() {
    let course = course(SWEEP);
    let ran = course.write("sum.sh", SUM).grade(&[]).exits(0).says("4 submissions");
    let result = ran.result("sum,y=2000,x=10");
    assert_eq!(of_cases(&result, "name"), ["a@3", "a@7", "b@3", "b@7"]);
    assert_eq!(of_cases(&result, "seed"), [3, 7, 3, 7]);
    assert_eq!(objectives(&result), [32113.0, 72117.0, 32213.0, 72217.0]);
    let one_case = course.grade(&["--variant=sum,y=1000,x=20", "--case=b"]).exits(0);
    assert_eq!(objectives(&one_case.result("sum,y=1000,x=20")), [31223.0, 71227.0]);
}

#[test]
fn a_glob_or_the_name_of_a_sweep_chooses_variants() {
    let course = course(&(SWEEP.to_owned() + &adding("other", 0)));
    course.write("sum.sh", SUM).grade(&["--variant=sum"]).says("4 submissions");
    course.grade(&["--variant=*x=10", "--variant=oth*"]).says("3 submissions");
    course.grade(&["--variant=othr"]).exits(2).says("`other`");
}

#[test]
fn other_arguments_or_variables_are_not_served_from_the_cache() {
    let course = course("");
    course.write("sum.sh", "echo $(($1 + Y))");
    let grade = |args: u32, variable: u32| {
        let keys = format!("source = '../sum.sh'\nargs = [{args}]\nenv.Y = {variable}");
        write_spec(&course, &format!("[[variant]]\nname = 'v'\n{keys}"));
        let result = course.grade(&["--case=a"]).exits(0).result("v");
        (objectives(&result)[0], result["cases"][0]["cached"] == true)
    };
    let runs = [grade(1, 10), grade(2, 10), grade(1, 20), grade(1, 10)];
    assert_eq!(runs, [(11.0, false), (12.0, false), (21.0, false), (11.0, true)]);
}

#[test]
fn an_unrepeatable_problem_is_never_cached() {
    let course = course(&format!("repeatable = false\n{}", adding("v", 0)));
    course.grade(&[]).exits(0);
    assert_eq!(of_cases(&course.grade(&[]).result("v"), "cached"), [false, false]);
}

#[test]
fn expect_takes_the_name_of_a_variant() {
    let course = course(&format!("expect.v = 'AC'\n{}", adding("v", 1)));
    course.write("problems/best.toml", "a = 100").grade(&[]).exits(1).says("expected AC");
}

#[test]
fn a_glob_names_cases_by_their_path() {
    let course = course("");
    let cases = "[[case]]\ninputs = '../data/**/*.tsp'\n";
    course.write("problems/p.toml", [CHECKER, OBJECTIVE, cases, &adding("v", 0)].concat());
    for (name, text) in
        [("n10.tsp", "10"), ("n9.tsp", "\u{feff}9\r\n"), ("x/y.z.tsp", "5"), ("a.md", "")]
    {
        course.write(format!("data/{name}"), text);
    }
    let result = course.grade(&[]).exits(0).result("v");
    assert_eq!(of_cases(&result, "name"), ["n9", "n10", "x/y.z"]);
    assert_eq!(objectives(&result), [9.0, 10.0, 5.0]);
}

#[test]
fn a_bad_variant_is_refused_with_its_line_and_a_remedy() {
    let course = course("");
    for (keys, words) in [
        ("", "exactly one of"),
        ("source = '../add.sh'\nargs = ['{seed}']", "seeds = 5"),
        ("source = '../add.sh'\nargs = ['{tmep}']\nsweep.temp = [1]", "`temp`"),
        ("source = '../add.sh'\nsweep.temp = [1]", "never gets this parameter"),
        ("source = '../add.sh'\nargs = ['{t}']\nsweep.t = [1, 1]", "two variants are named"),
        ("source = '../add.sh'\nbuild = ['make']", "name what it makes"),
        ("binary = '../lost'", "lost"),
    ] {
        write_spec(&course, &format!("[[variant]]\nname = 'v'\n{keys}\n"));
        course.grade(&[]).exits(2).says("problems/p.toml:").says(words);
    }
}

#[test]
fn a_handout_has_no_variant_and_only_the_best_values_of_samples() {
    let course = course(&format!("seeds = 2\n{}", adding("secret-variant", 0)));
    course.write("problems/best.toml", "a = 50\nb = 987654\n");
    course.gavel(&["export", "handout", "../handout"]).exits(0);
    let files = walkdir::WalkDir::new(course.outside.join("handout")).into_iter().flatten();
    let all = String::from_iter(files.filter_map(|it| std::fs::read_to_string(it.path()).ok()));
    for secret in ["secret-variant", "987654", "host_builds"] {
        assert!(!all.contains(secret), "{secret}");
    }
    let ran = course.grade(&["-C../handout", "../course/add.sh", "-p", "p"]).exits(0);
    assert_eq!(of_cases(&ran.verdict("add.sh", "PA"), "name"), ["a@1", "a@2"]);
    assert_eq!(ran.result("add.sh")["score"], 50.0);
}
