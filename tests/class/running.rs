//! Where a class is graded: in shards, from a saved run, and only in a sandbox.

use crate::helpers::*;
use crate::support::{SUM, program};

#[test]
fn joined_shards_give_the_outputs_of_one_run() {
    let course = with_folder(files![
        "s-01/sum.rs" => SUM,
        "s-01/max-value.rs" => MAX,
        "s-02/sum.rs" => THREE,
        "s-03/sum.pdf" => "%PDF",
    ]);
    course.write("roster.csv", "id,mark\ns-01,\ns-02,\ns-03,\ns-04,\n");
    let roster = ["--roster", "roster.csv", "--column", "mark"];
    let shards = ["1", "2", "3", "4"].map(|index| {
        course.class(&[&roster[..], &["--shard", &format!("{index}/4")]].concat()).exits(0);
        format!("out/shard-{index}-of-4.json")
    });
    assert!(!course.path("out/grades.csv").exists());
    let shards = shards.each_ref().map(String::as_str);
    course.gavel(&[&["report", "--out", "joined"], &shards[..]].concat()).exits(0);
    course.class(&roster).exits(0).says("0 to grade");
    assert_eq!(course.totals(), "s-01=200 s-02=50 s-03= s-04=0");
    for name in ["grades.csv", "gradebook.csv", "unmatched.csv", "feedback/s-02.html"] {
        assert_eq!(
            course.read(format!("joined/{name}")),
            course.read(format!("out/{name}")),
            "{name}"
        );
    }
}

#[test]
fn a_run_saved_in_format_1_still_gives_its_marks() {
    let course = course();
    course.write("run.json", include_str!("fixtures/format-1.json"));
    course.gavel(&["report", "run.json", "--out", "out"]).exits(0);
    assert_eq!(course.totals(), "101=100 102=40 103=0");
    assert_eq!(course.sheet("gradebook.csv")[2]["Week 1 (71)"], "4");
}

#[test]
fn a_program_cannot_read_the_upload_or_the_marks() {
    let course = with_folder(files!["s-01/sum.rs" => SUM]);
    course.class(&[]).exits(0);
    let paths = [course.path("upload/s-01/sum.rs"), course.path("out/grades.csv")];
    let body = format!(
        "if {paths:?}.iter().all(|path| std::fs::read(path).is_err()) {{ println!(\"3\") }}"
    );
    course.write("upload/s-02/sum.rs", program(&body)).class(&[]).exits(0);
    assert_eq!(course.totals(), "s-01=100 s-02=50");
    course.class(&["--isolation", "none"]).exits(0);
    assert_eq!(course.totals(), "s-01=100 s-02=0");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_sandbox_it_refuses_unless_told_to_do_without() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let course = with_folder(files!["s-01/sum.rs" => SUM]);
    let lacking =
        [libc::SYS_unshare, libc::SYS_landlock_create_ruleset].map(|call| (call, Vec::new()));
    let (refusal, arch) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
    let filter =
        SeccompFilter::new(lacking.into(), SeccompAction::Allow, refusal, arch.try_into().unwrap());
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // The filter holds for one thread, and for the programs that it starts.
    let on_a_bare_host = move || {
        seccompiler::apply_filter(&filter).unwrap();
        course.class(&[]).exits(3).says("--isolation none");
        assert!(!course.path("out/grades.csv").exists());
        course.class(&["--isolation", "none"]).exits(0);
        assert_eq!(course.totals(), "s-01=100");
    };
    std::thread::spawn(on_a_bare_host).join().unwrap();
}
