use solution::sum;

#[test]
fn three_numbers() {
    assert_eq!(sum(&[1, 2, 3]), 6);
}

#[test]
fn no_numbers() {
    assert_eq!(sum(&[]), 0);
}
