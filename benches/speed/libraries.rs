//! A class's worth of different libraries, each with the same tests, against `cargo test`.

use crate::Row;
use crate::course::{BenchCourse, pairs, seconds, two_at_a_time};

const SOLUTIONS: usize = 30;
const TESTS: usize = 50;

fn library(variant: usize) -> String {
    let source = include_str!("../../problems/queens-library/reference.rs");
    format!("{source}\npub fn variant() -> usize {{\n    {variant}\n}}\n")
}

fn test(number: usize) -> String {
    let size = number + 1;
    format!(
        "#[test]\nfn size_{size}() {{\n    let mut board = Board::new({size});\n    \
         assert_eq!(board.place((0, 0)), Ok(()));\n    assert_eq!(board.unattacked().len(), {});\n}}\n",
        number * number - number
    )
}

pub fn against_cargo_test() -> Vec<Row> {
    let course = BenchCourse::new();
    let tests = format!("use queens::Board;\n{}", String::from_iter((0..TESTS).map(test)));
    course.write("problems/queens.toml", "reference = 'right.rs'\n[[case]]\ntests = 'boards.rs'\n");
    course.write("problems/right.rs", library(SOLUTIONS));
    course.write("problems/boards.rs", &tests);
    for solution in 0..SOLUTIONS {
        for top in ["submissions/queens", "cargo"] {
            course.write(
                &format!("{top}/s{solution}/Cargo.toml"),
                "[package]\nname = 'queens'\nedition = '2021'\n",
            );
            course.write(&format!("{top}/s{solution}/src/lib.rs"), library(solution));
        }
        course.write(&format!("cargo/s{solution}/tests/boards.rs"), &tests);
    }
    let grade = || {
        course.clear_cache("");
        seconds(&mut course.grade(&["-j", "2"]))
    };
    let cargo_test = || {
        course.clear_cache("");
        two_at_a_time(SOLUTIONS, |solution| {
            let mut cargo = course.command("cargo", &["test", "--quiet", "--test", "boards"]);
            cargo.env("CARGO_TARGET_DIR", course.path(&format!(".cache/{solution}")));
            seconds(cargo.current_dir(course.path(&format!("cargo/s{solution}"))));
        })
    };
    let (ours, cargo, ratio) = pairs(3, grade, cargo_test);
    vec![Row {
        work: "30 different libraries × 50 tests, empty cache",
        measured: format!(
            "{ratio:.2}× the time of `cargo test` ({ours:.1} s against {cargo:.1} s)"
        ),
        target: "≤ 0.8×",
        holds: ratio <= 0.8,
    }]
}
