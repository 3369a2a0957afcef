//! A test that does not compile takes no other with it, and never becomes one that passes.

use crate::{MATH, assert_verdicts, math};

const ONE_FILE: &str = "[[case]]\ntests = 'math/public.rs'\n";
const ONLY_ADD: &str = "pub fn add(a: u8, b: u8) -> u8 { a + b }";

#[test]
fn a_broken_test_or_method_costs_only_its_users() {
    let course = math(ONE_FILE);
    let tests = "use math::half;
        struct Helper;
        impl Helper {
            fn sum(&self) -> u8 { math::add(1, 2) }
            fn part(&self) -> u8 { half(6) }
        }
        #[test] fn sum() { assert_eq!(Helper.sum(), 3) }
        #[test] fn part() { assert_eq!(Helper.part(), 3) }
        mod first { use math::*; #[test] fn small() { assert_eq!(add(1, 1), 2) } }
        mod second { #[test] fn add() { math::half(1); } }";
    course.write("problems/math/public.rs", tests);
    assert_verdicts(&course, "math", &[("a.rs", ONLY_ADD, "AC CE AC CE")]);
}

#[test]
fn a_standard_method_does_not_stand_in_for_a_missing_trait() {
    let course = math(ONE_FILE);
    let sort = "pub trait Sort { fn sort(&mut self); }
        impl Sort for Vec<u8> { fn sort(&mut self) { self.sort_unstable() } }";
    let tests = "use math::{Sort, add};
        #[test] fn sorts() { let mut all = vec![2_u8, 1]; all.sort(); assert_eq!(all, [1, 2]) }
        #[test] fn adds() { assert_eq!(add(1, 2).to_string(), \"3\") }";
    course
        .write("problems/math/reference.rs", format!("{MATH}{sort}"))
        .write("problems/math/public.rs", tests);
    assert_verdicts(&course, "math", &[("a.rs", ONLY_ADD, "CE AC")]);
}
