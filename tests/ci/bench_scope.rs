//! `gavel bench` on some of the cases, and on a solver that is the course's root.

use crate::bench::{SLOW, bench, variants};
use crate::support::SUM_SPEC;
use crate::{CRASH, RIGHT, column, course};

#[test]
fn on_one_case_variants_are_ranked_by_credit_and_held_to_their_own_expectation() {
    let checker = "#!/bin/sh\nread tenths\necho 0.$tenths > \"$3/score_multiplier.txt\"\nexit 42\n";
    let good = "i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done; echo 9";
    let course = course(&[("good.sh", good), ("cheap.sh", "echo 6")]);
    let spec = format!("checker.program = 'check'\n{SUM_SPEC}[expect]\n'*.sh' = 'PA'\n");
    course.write("problems/sum.toml", spec).write("problems/check/run", checker);
    let arguments = ["--case=hidden", "--repeats=2"];
    let ranked = column(&variants(&bench(&course, &arguments).exits(0)), "submission");
    assert_eq!(ranked, ["submissions/sum/good.sh", "submissions/sum/cheap.sh"]);
    course.write("submissions/sum/crash.sh", CRASH);
    bench(&course, &arguments).exits(1).says("1 of 3 variants not as expected");
}

#[test]
#[ignore = "needs git"]
fn a_solver_at_the_root_of_the_course_is_compared_with_its_old_version() {
    let course = course(&[]);
    course.write("main.sh", RIGHT);
    course.commit();
    let change = |code: i32| {
        let ran = bench(&course, &[".", "-p", "sum", "--against=main"]).exits(code);
        variants(&ran)[0]["change"]["kind"].clone()
    };
    assert_eq!(change(0), "unchanged");
    course.write("main.sh", SLOW);
    assert_eq!(change(1), "slower");
}
