pub fn sum(numbers: &[i32]) -> i64 {
    todo!("add up {numbers:?}")
}
