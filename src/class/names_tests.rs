//! Gives the parsers of names random text. `PROPTEST_CASES` makes the search longer.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::names::split_extension;
use crate::model::names::{self, ProblemNames};

const PIECES: [&str; 26] = [
    "/",
    "-0a1b2c3d-0000-1111-2222-0123456789ab",
    "sum",
    "SUM",
    "hw-1",
    "1",
    "12",
    "１",
    "-",
    "_",
    " ",
    ".",
    "(",
    ")",
    "（",
    "）",
    " copy",
    " - 副本",
    "-main",
    ".tar",
    ".gz",
    ".ZIP",
    "e\u{301}",
    "İ",
    "ß",
    "\u{fdfa}",
];

static PROBLEMS: LazyLock<ProblemNames> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for id in ["hw-1", "sum"] {
        let mut spec = "[[case]]\ninput = '1'\nanswer = '1'\n".as_bytes();
        crate::files::place(folder.path(), &format!("problems/{id}.toml"), &mut spec, 0o700)
            .unwrap();
    }
    ProblemNames::of(&crate::spec::load(folder.path()).unwrap())
});

fn name() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        9 => select(&PIECES[..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_name_is_read_in_a_consistent_way(name in name()) {
        let bare = names::without_copy_marks(&name);
        prop_assert!(name.starts_with(bare));
        prop_assert_eq!(names::without_copy_marks(bare), bare);
        prop_assert!(name.starts_with(split_extension(&name).0));
        prop_assert!(names::letters_and_digits(&name).chars().all(char::is_alphanumeric));
        prop_assert!(PROBLEMS.find_folder(&name).is_none_or(|(folder, _)| name.starts_with(folder)));
        let found = PROBLEMS.find(&name);
        prop_assert!(PROBLEMS.exactly(&name).is_none_or(|exact| found == Some(exact)));
    }
}
