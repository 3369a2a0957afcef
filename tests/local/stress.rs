//! `gavel stress` with flags in place of a spec.

use crate::support::Course;
use crate::{RIGHT, folder};

const FLAGS: [&str; 5] =
    ["stress", "a.sh", "--reference=slow.sh", "--generator=gen.sh", "--seed=500"];

/// The solution is wrong if the second number is over 9. The generator refuses a size.
fn contest() -> Course {
    folder(&[
        ("a.sh", "read a b; echo $((b > 9 ? 0 : a + b))"),
        ("slow.sh", &format!("{RIGHT}[ -n \"$b\" ]")),
        ("gen.sh", "[ $# = 1 ] && echo $1 $(($1 % 1000))"),
    ])
}

#[test]
fn it_shrinks_while_the_reference_runs_cleanly_and_adds_the_case() {
    let folder = contest();
    let ran = folder.gavel(&[&FLAGS[..], &["--add-case"]].concat()).exits(1);
    ran.says("may break the problem's constraints")
        .says("as it was generated\n  │ 500 500")
        .says("Added the case test/a-stress-1.in");
    assert_eq!(
        [folder.read("test/a-stress-1.in"), folder.read("test/a-stress-1.ans")],
        ["0 10\n", "10\n"]
    );
    folder.grade(&["a.sh"]).verdict("a.sh", "WA");
    folder.write("a.sh", RIGHT).grade(&["a.sh"]).exits(0);
}

#[test]
fn a_validator_keeps_the_input_within_the_constraints() {
    let folder = contest();
    folder.write("valid.sh", "read a b; [ \"$a\" -ge 1 ] && [ -n \"$b\" ] && exit 42; exit 43");
    folder
        .gavel(&[&FLAGS[..], &["--validator=valid.sh", "--save=found"]].concat())
        .exits(1)
        .never_says("may break");
    assert_eq!(folder.read("found"), "1 10\n");
}

#[test]
fn in_a_course_the_case_goes_into_the_spec() {
    for cases in [
        "# Kept.\n[[case]]\ninput = '1 2'\nanswer = '3'\n",
        "case = [{ input = '1 2', answer = '3' }] # Kept.\n",
    ] {
        let folder = contest();
        folder.write("problems/sum.toml", cases).grade(&["a.sh"]).exits(0);
        folder.gavel(&[&FLAGS[..], &["--add-case"]].concat()).exits(1);
        folder.grade(&["a.sh"]).exits(1).says("WA on case stress-1");
        assert!(folder.read("problems/sum.toml").contains("# Kept."));
    }
}

#[test]
fn a_missing_or_useless_generator_is_pointed_out() {
    let folder = contest();
    folder.gavel(&FLAGS[..3]).exits(2).says("--generator FILE");
    folder
        .write("gen.sh", "echo 1 2")
        .gavel(&[&FLAGS[..], &["--runs=5"]].concat())
        .says("only one input");
}

#[test]
fn an_input_is_not_cut_short_even_if_the_reference_does_not_notice() {
    let folder = contest();
    folder.write(
        "slow.sh",
        "while read -r line; do set -- $@ $line; done; echo $((${1:-0} + ${2:-0} + 1))",
    );
    folder.gavel(&[&FLAGS[..], &["--save=found"]].concat()).exits(1);
    assert_eq!(folder.read("found"), "0 0\n");
}

#[test]
fn save_replaces_no_program_and_no_sample() {
    let folder = contest();
    folder.write("1.in", "1 2").write("1.out", "3");
    for flag in ["--save=slow.sh", "--save=1.in"] {
        folder.gavel(&[&FLAGS[..], &[flag]].concat()).exits(2).says("name a new file");
    }
}

#[test]
fn an_edit_that_keeps_the_size_is_shown_as_an_edit() {
    let folder = folder(&[
        ("a.sh", "echo wrong"),
        ("slow.sh", "read a; [ -n \"$a\" ] && echo $a"),
        ("gen.sh", "echo 7"),
    ]);
    let ran = folder.gavel(&[&FLAGS[..], &["--save=found"]].concat()).exits(1);
    ran.says("may break the problem's constraints").says("as it was generated\n  │ 7");
    assert_eq!(folder.read("found"), "0\n");
}
