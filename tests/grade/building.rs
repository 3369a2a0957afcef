//! Rust submissions in every shape.

use crate::support::{SUM, SUM_SPEC, program};
use crate::{course, utf16};

const LIBRARY: &str = "pub fn sum(text: &str) -> i64 { text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum() }";

fn calling(function: &str) -> String {
    program(&format!(
        "println!(\"{{}}\", {function}(&std::io::read_to_string(std::io::stdin()).unwrap()));"
    ))
}

fn manifest(more: &str) -> String {
    format!("[package]\nname = \"my-sum\"\nversion = \"0.1.0\"\n{more}\n")
}

#[test]
fn any_file_name_builds() {
    let names = [
        "B. Queens.rs",
        "main (1).rs",
        "八皇后.rs",
        "-o.rs",
        "MAIN.RS",
        "{binary}.rs",
        "@x.rs",
        "in folder/-o.rs",
    ];
    course(SUM_SPEC, &names.map(|name| (name, SUM))).grade(&[]).exits(0).says("8 AC");
}

#[test]
fn errors_and_panics_bear_the_students_own_file_name() {
    let broken = "fn main() {\n    let x: u8 = \"text\";\n}\n";
    let panics = "fn main() {\n\n    panic!(\"boom\");\n}\n";
    let course = course(SUM_SPEC, &[("B. One.rs", broken), ("twin.rs", broken), ("八.rs", panics)]);
    let ran = course
        .grade(&[])
        .exits(1)
        .says("--> B. One.rs:2:17")
        .says("--> twin.rs:2:17")
        .says("panicked at 八.rs:3:5: boom");
    assert_eq!(ran.never_says("solution.rs").verdict("twin.rs", "CE")["score"], 0.0);
}

#[test]
fn folders_and_cargo_projects_build() {
    let with_module = format!("mod parts;\n{}", calling("parts::sum"));
    let uses_manifest = SUM.replace("let text", "assert_eq!(env!(\"CARGO_PKG_NAME\"), \"my-sum\"); assert!(!cfg!(debug_assertions)); let text");
    let own_target = "edition = \"2021\"\n[[bin]]\nname = \"other\"\npath = \"code/start.rs\"\n[profile.release]\ndebug-assertions = true";
    let files = [
        ("modules/main.rs", with_module.as_str()),
        ("modules/parts/mod.rs", LIBRARY),
        ("modules/.hidden.c", "junk"),
        ("project/Cargo.toml", &manifest("edition = \"2021\"")),
        ("project/src/main.rs", &calling("my_sum::sum")),
        ("project/src/lib.rs", LIBRARY),
        ("project/target/debug/junk.rs", "junk"),
        ("project/rust-toolchain.toml", "[toolchain]\nchannel = \"none\""),
        ("own-target/Cargo.toml", &manifest(own_target)),
        ("own-target/code/start.rs", &uses_manifest),
    ];
    let course = course(SUM_SPEC, &files);
    course.grade(&[]).exits(0).says("3 AC");
    course.grade(&["submissions/p/project/src/main.rs"]).exits(0).verdict("project", "AC");
}

#[test]
fn a_project_does_not_control_its_build() {
    let files = [
        ("script/Cargo.toml", manifest("")),
        ("script/build.rs", program("")),
        ("script/src/main.rs", SUM.to_owned()),
        ("dependency/Cargo.toml", manifest("[dependencies]\nrand = \"0.8\"")),
        ("dependency/src/main.rs", SUM.to_owned()),
        ("garbled/Cargo.toml", "[package".to_owned()),
        ("garbled/src/main.rs", SUM.to_owned()),
    ];
    let ran = course(SUM_SPEC, &files.each_ref().map(|(name, text)| (*name, text.as_str())))
        .grade(&[])
        .exits(1)
        .says("3 CE");
    ran.says("a build script is not run")
        .says("`rand` is not allowed; this course allows no crates")
        .says("Cargo.toml is not");
}

#[test]
fn the_edition_is_2021_unless_the_course_or_the_project_says_otherwise() {
    let old = format!(
        "static mut SEEN: Vec<u8> = Vec::new();\n{}",
        SUM.replace("let text", "let gen = 1; unsafe { SEEN.push(gen) }; let text")
    );
    let files = [
        ("old.rs", old.as_str()),
        ("project/Cargo.toml", &manifest("edition = \"2021\"")),
        ("project/src/main.rs", &old),
    ];
    let course = course(SUM_SPEC, &files);
    course.grade(&[]).exits(0);
    let ran = course.write("gavel.toml", "[languages.rust]\nedition = \"2024\"\n").grade(&[]);
    ran.verdict("old.rs", "CE");
    ran.verdict("project", "AC");
}

#[test]
fn a_source_builds_however_it_was_saved() {
    let course = course(SUM_SPEC, &[("bom.rs", &format!("\u{feff}{SUM}"))]);
    course.write("submissions/p/utf16.rs", utf16(&SUM.replace('\n', "\r\n")));
    course
        .write("submissions/p/gbk.rs", [b"// \xb0\xcb\xbb\xca\xba\xf3\n", SUM.as_bytes()].concat());
    let ran = course.grade(&[]).exits(0).says("3 AC");
    assert!(ran.result("gbk.rs")["notes"][0].as_str().unwrap().contains("bytes were replaced"));
    assert_eq!(ran.result("utf16.rs")["notes"], serde_json::json!([]));
}

#[test]
fn a_build_that_passes_a_limit_is_a_compile_error_and_the_rest_goes_on() {
    let slow = "#![allow(long_running_const_eval)]\nconst N: u64 = { let mut n = 0; while n < 100_000_000 { n += 1; } n };\nfn main() { println!(\"{N}\"); }";
    let greedy = "static BIG: [u8; 1 << 30] = [1; 1 << 30];\nfn main() { println!(\"{}\", BIG[std::env::args().count()]); }";
    let course = course(SUM_SPEC, &[("greedy.rs", greedy), ("slow.rs", slow), ("sum.rs", SUM)]);
    let ran = course
        .write("gavel.toml", "[languages.rust]\nbuild_time_limit = 4\nbuild_memory_limit = 600\n")
        .grade(&[])
        .exits(1);
    assert_eq!(ran.verdict("slow.rs", "CE")["message"], "the build exceeded its time limit of 4 s");
    assert_eq!(
        ran.verdict("greedy.rs", "CE")["message"],
        "the build exceeded its memory limit of 600 MiB"
    );
    ran.verdict("sum.rs", "AC");
}

#[test]
fn a_source_cannot_make_its_build_a_judge_error() {
    course(SUM_SPEC, &[("library.rs", "#![crate_type = \"lib\"]"), ("empty.rs", "")])
        .grade(&[])
        .exits(1)
        .says("2 CE");
}

#[test]
fn what_is_no_program_is_refused_with_the_reason() {
    let course = course(SUM_SPEC, &[("essay.pdf", "%PDF"), ("sum.rs", SUM)]);
    std::fs::File::create(course.path("submissions/p/huge.rs")).unwrap().set_len(1 << 32).unwrap();
    let ran = course.grade(&[]).exits(1).says("no source file").says("larger than 32 MiB");
    let result = ran.result("essay.pdf");
    assert!(result["status"] == "refused" && result["verdict"].is_null());
}

#[test]
#[ignore = "needs the network, to fetch crates"]
fn allowed_crates_are_built_once_and_no_other_is() {
    let user = "use itertools::Itertools;\n#[proconio::fastout]\nfn main() { proconio::input! { a: i64, b: i64 } println!(\"{}\", [a + b].iter().join(\"\")); }";
    let files = [
        ("user.rs", user),
        (
            "project/Cargo.toml",
            &manifest(
                "edition = \"2021\"\n[dependencies]\nproconio = \"0.5\"\nitertools = \"0.14\"",
            ),
        ),
        ("project/src/main.rs", user),
        ("other.rs", "use rand::Rng;\nfn main() {}"),
    ];
    let course = course(SUM_SPEC, &files);
    course.write("gavel.toml", "[languages.rust.crates]\nitertools = \"0.14\"\nproconio = { version = \"0.5\", features = [\"derive\"] }\n");
    let ran = course.grade(&[]).says("2 AC");
    assert!(
        ran.verdict("other.rs", "CE")["message"]
            .as_str()
            .unwrap()
            .contains("the allowed crates are itertools, proconio;")
    );

    // With no registry to be had, only the cache can supply them.
    course.write("submissions/p/late.rs", format!("// Late.\n{user}"));
    let mut offline = course.command(&["grade", "submissions/p/late.rs"]);
    offline.env("CARGO_HOME", course.outside.join("no-registry")).env("CARGO_NET_OFFLINE", "true");
    crate::support::CommandOutput::from(offline.output().unwrap()).exits(0);
    crate::support::CommandOutput::from(offline.arg("--no-cache").output().unwrap())
        .exits(3)
        .says("did not build");
}
