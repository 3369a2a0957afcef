//! Uploads that would write outside their folder, or that pass a limit.

use crate::helpers::*;
use crate::support::SUM;

#[test]
fn a_bad_entry_refuses_its_own_submission_and_writes_nothing_outside() {
    let course = course();
    let outside = course.outside.join("tmp/escaped.rs");
    let spec = course.path("problems/sum.toml");
    let nested =
        (0..4).fold(zip(files!["sum.rs" => SUM]), |inner, _| zip(files!["in.zip" => inner]));
    let sent = [
        ("dots", zip(files!["sum.rs" => SUM, "../../escaped.rs" => SUM]), "leads out"),
        ("slashes", zip(files!["..\\..\\escaped.rs" => SUM]), "leads out"),
        ("absolute", zip(files![outside.display() => SUM]), "leads out"),
        ("link", zip_with_link("sum.rs", spec.to_str().unwrap()), "a link"),
        ("huge", zip_that_claims("sum.rs", b"", 3 << 30), "over 256 MiB"),
        ("liar", zip_that_claims("sum.rs", &[b' '; 1 << 20], 10), "cannot be unpacked"),
        (
            "many",
            zip((0..2001).map(|n| (format!("{n}.txt"), Vec::new())).collect()),
            "over 2000 files",
        ),
        ("deep", zip(files!["a/".repeat(40) + "sum.rs" => SUM]), "folders deep"),
        ("nested", nested, "over 3 deep"),
    ];
    let mut upload = files!["good/sum.rs" => SUM];
    upload.extend(sent.iter().map(|(id, bytes, _)| (format!("{id}/work.zip"), bytes.clone())));
    course.write("upload", zip(upload)).class(&["-p", "sum"]).exits(0);
    assert_eq!(course.row("good")["total"], "100");
    for (id, _, reason) in sent {
        assert_eq!(course.row(id)["total"], "");
        course.notes(id, "refused");
        course.notes(id, reason);
    }
    let mut everything = walkdir::WalkDir::new(&course.outside).into_iter().flatten();
    assert!(!everything.any(|entry| entry.file_name() == "escaped.rs"));
}

#[test]
fn so_does_one_in_the_download_itself() {
    let course = with_zip(files![
        "s-01/sum.rs" => SUM,
        "s-02/sum.rs" => SUM,
        "s-02/../../escaped.rs" => SUM,
        "../escaped.rs" => SUM,
    ]);
    course.class(&["-p", "sum"]).exits(1);
    assert_eq!(course.totals(), "s-01=100 s-02=");
    course.notes("s-02", "leads out");
    course.lists("../escaped.rs", "leads out");
}

#[test]
fn a_link_in_a_checkout_is_not_followed() {
    let course = with_folder(files!["s-01/sum.rs" => SUM, "s-02/README.md" => ""]);
    std::os::unix::fs::symlink("../s-01/sum.rs", course.path("upload/s-02/sum.rs")).unwrap();
    course.class(&["-p", "sum"]).exits(0);
    assert_eq!(course.totals(), "s-01=100 s-02=");
    course.notes("s-02", "a link");
}
