//! `--watch` on found samples, and its provisional results.

use crate::support::program;
use crate::support::watcher::Watcher;
use crate::{RIGHT, folder};

#[test]
fn it_follows_samples_that_change_or_appear() {
    let folder = folder(&[("a.sh", RIGHT), ("1.in", "1 2"), ("1.out", "3")]);
    let watcher = Watcher::start(&folder, &["a.sh", "--json=run.json"]);
    watcher.settles_on("1 AC");
    folder.write("1.out", "4");
    assert!(!watcher.settles_on("1 WA").contains("run.json changed"));
    folder.write("../tests/2.in", "2 2");
    std::fs::rename(folder.path("../tests"), folder.path("tests")).unwrap();
    watcher.settles_on("tests/2 has no answer");
    folder.write("tests/2.ans", "5");
    watcher.settles_on("WA  on case tests/2");
    folder.write("input_big.txt", "5 5").write("output_big.txt", "0");
    watcher.settles_on("WA  on case input_big");
}

#[test]
fn a_quick_build_answers_first_and_only_the_release_build_decides() {
    let folder = folder(&[("1.in", ""), ("1.out", "3")]);
    // This holds up the release build, so that the order is certain.
    let delay = "#[cfg(not(debug_assertions))] #[allow(long_running_const_eval)]
        const _: () = { let mut step = 0; while step < 2_000_000 { step += 1; } };";
    folder.write("a.rs", program("println!(\"{}\", std::hint::black_box(255_u8) + 4);") + delay);
    let printed = Watcher::start(&folder, &["a.rs"]).settles_on("as expected");
    let (before, after) = printed.split_once("AC  on case 1 (sample").unwrap();
    assert!(before.contains("RE  on case 1 (provisional; panicked at a.rs:1"), "{printed}");
    assert!(after.contains("✓ 1 submission as expected: 1 AC") && !after.contains("provisional"));
}

#[test]
fn it_follows_a_sample_that_is_a_link() {
    let folder = folder(&[("a.sh", RIGHT), ("1.in", "1 2"), ("../elsewhere/answer", "3")]);
    std::os::unix::fs::symlink("../elsewhere/answer", folder.path("1.out")).unwrap();
    let watcher = Watcher::start(&folder, &["a.sh"]);
    watcher.settles_on("1 AC");
    folder.write("../elsewhere/answer", "4");
    watcher.settles_on("1 WA");
}
