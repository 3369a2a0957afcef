use solution::sum;

#[test]
fn negative_numbers() {
    assert_eq!(sum(&[-5, 2]), -3);
}

#[test]
fn large_numbers() {
    assert_eq!(sum(&[i32::MAX, i32::MAX]), 4_294_967_294);
}
