/// The sum does not always fit in an `i32`.
pub fn sum(numbers: &[i32]) -> i64 {
    numbers.iter().sum::<i32>().into()
}
