//! The verifier's exit codes and feedback files.

use std::fs;

use crate::programs::verifier;

struct Feedback {
    code: u8,
    folder: tempfile::TempDir,
}

impl Feedback {
    fn file(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.path().join(name)).ok()
    }
}

fn verify(flags: &[&str], input: &str, answer: &str, output: &str) -> Feedback {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    let mut args = vec![path("input"), path("answer"), path("")];
    fs::write(&args[0], input).unwrap();
    fs::write(&args[1], answer).unwrap();
    args.extend(flags.iter().map(|flag| flag.to_string()));
    let code = verifier::run(&args, output.as_bytes()).unwrap();
    Feedback { code, folder }
}

#[test]
fn full_marks_need_no_multiplier_and_get_a_picture() {
    let feedback = verify(&[], "3", "1", "1  2 2");
    assert_eq!(feedback.code, 42);
    assert_eq!(feedback.file("score_multiplier.txt"), None);
    assert!(feedback.file("teamimage.svg").is_some());
}

#[test]
fn partial_marks_come_with_a_multiplier_and_a_picture() {
    let feedback = verify(&[], "3", "1", "2  2 2  1 1");
    assert_eq!(feedback.code, 42);
    assert_eq!(feedback.file("score_multiplier.txt").unwrap(), "0.5\n");
    assert!(feedback.file("teamimage.svg").is_some());
}

#[test]
fn a_rejection_gives_the_reason_and_then_the_board() {
    let feedback = verify(&["--completion"], "5 1  1 1", "2", "1  2 4");
    assert_eq!(feedback.code, 43);
    let expected = "\
no queen controls square (3, 2)
    1  2  3  4  5
 1  G  .  .  .  .
 2  .  .  .  Q  .
 3  .  x  .  .  .
 4  .  .  x  .  x
 5  .  x  x  .  .
G given queen, Q your queen, x uncontrolled square
";
    assert_eq!(feedback.file("teammessage.txt").unwrap(), expected);

    let svg = feedback.file("teamimage.svg").unwrap();
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    let (crowns, crosses) = (svg.matches("m5 19").count(), svg.matches("m7 7").count());
    assert_eq!((crowns, crosses), (2, 5));
}

#[test]
fn the_largest_picture_is_small() {
    let svg = verify(&[], "25", "13", "0").file("teamimage.svg").unwrap();
    assert!(svg.len() < 40_000, "{} bytes", svg.len());
}

#[test]
fn each_flag_picks_its_mode() {
    let diagonal = "3  1 1  3 3  5 5";
    assert_eq!(verify(&[], "5", "3", diagonal).code, 42);
    assert_eq!(verify(&["--independent"], "5", "3", diagonal).code, 43);
    assert_eq!(verify(&["--classes"], "3", "1 1", "1 1  2 2").code, 42);
}

#[test]
fn a_judge_error_is_explained_to_staff_only() {
    for (flags, answer, reason) in
        [(&[][..], "2", "the answer is wrong"), (&["--typo"], "1", "--typo")]
    {
        let feedback = verify(flags, "3", answer, "1  2 2");
        assert_eq!(feedback.code, 1);
        assert!(feedback.file("judgemessage.txt").unwrap().contains(reason));
        assert_eq!(feedback.file("teammessage.txt"), None);
    }
}
