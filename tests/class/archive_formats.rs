//! Tars, Deflate64, old encodings of names, links, and entries that share a name.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::EntryType;

use crate::helpers::*;
use crate::support::SUM;

/// One entry of a tar. The name is not checked, and `size` need not be true.
fn entry(name: &str, kind: EntryType, size: u64, content: &[u8]) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    let mut bytes = [header.as_bytes(), content].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

fn tar(files: Files) -> Vec<u8> {
    let regular = |(name, content): &(String, Vec<u8>)| {
        entry(name, EntryType::Regular, content.len() as u64, content)
    };
    files.iter().flat_map(regular).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Replaces bytes by as many others.
fn replaced(mut bytes: Vec<u8>, old: &str, new: &[u8]) -> Vec<u8> {
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, old)) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn tars_and_deflate64_are_opened_for_a_student_and_as_the_upload() {
    let work = tar(
        files!["./hw/sum.rs" => SUM, "./hw/out/CACHEDIR.TAG" => "", "./hw/out/sum.rs" => THREE],
    );
    // So short a Deflate stream is a Deflate64 stream too.
    let mut deflate64 = zip(files!["sum.rs" => SUM]);
    let listing = memchr::memmem::rfind(&deflate64, b"PK\x01\x02").unwrap();
    (deflate64[8], deflate64[listing + 10]) = (9, 9);
    let upload = tar(files![
        "s-01.tar" => work.clone(),
        "s-02.tar.gz" => gzip(&work),
        "s-03/work.TGZ" => [gzip(&work[..600]), gzip(&work[600..]), vec![0; 99]].concat(),
        "s-04.zip" => deflate64,
    ]);
    let course = course();
    for upload in [gzip(&upload), upload] {
        course.write("upload", upload).class(&["-p", "sum"]).exits(0);
        assert_eq!(course.totals(), "s-01=100 s-02=100 s-03=100 s-04=100");
    }
}

#[test]
fn a_tar_has_the_guards_of_a_zip() {
    let long_name = entry("name", EntryType::GNULongName, 2 << 20, &[b'a'; 2 << 20]);
    let nested =
        (0..4).fold(tar(files!["sum.rs" => SUM]), |inner, _| tar(files!["in.tar" => inner]));
    let sent = [
        ("dots", tar(files!["sum.rs" => SUM, "../../escaped.rs" => SUM]), "leads out"),
        ("absolute", tar(files!["/escaped.rs" => SUM]), "leads out"),
        ("link", entry("sum.rs", EntryType::Symlink, 0, b""), "it is a link"),
        ("hard", entry("sum.rs", EntryType::Link, 0, b""), "it is a link"),
        ("pipe", entry("sum.rs", EntryType::Fifo, 0, b""), "a special file"),
        ("huge", entry("sum.rs", EntryType::Regular, 3 << 30, b""), "over 2 GiB"),
        ("cut", entry("sum.rs", EntryType::Regular, 9000, b"fn"), "damaged"),
        ("header", long_name, "a header is too long"),
        ("many", tar((0..2001).map(|n| (format!("{n}.txt"), vec![])).collect()), "over 2000 files"),
        ("deep", tar(files!["a/".repeat(40) + "sum.rs" => SUM]), "folders deep"),
        ("nested", nested, "over 3 deep"),
    ];
    let mut upload = files!["good/sum.rs" => SUM];
    upload.extend(sent.iter().map(|(id, bytes, _)| (format!("{id}/work.tgz"), gzip(bytes))));
    let course = with_zip(upload);
    course.class(&["-p", "sum"]);
    assert_eq!(course.row("good")["total"], "100");
    for (id, _, reason) in sent {
        assert_ne!(course.row(id)["total"], "100");
        course.notes(id, reason);
    }
}

#[test]
fn names_are_cp437_unless_an_encoding_is_given() {
    let upload = |name: &[u8]| replaced(zip(files!["~~~~~-01/sum.rs" => SUM]), "~~~~~", name);
    let course = course();
    course.write("upload", upload(b"\x90l\x8ave")).class(&["-p", "sum"]).exits(0);
    assert_eq!(course.totals(), "Élève-01=100");
    course.write("upload", upload(b"\xc9l\xe8ve"));
    course.class(&["-p", "sum", "--encoding", "windows-1252"]).exits(0);
    assert_eq!(course.totals(), "Élève-01=100");
}

#[test]
fn of_two_different_entries_of_one_name_neither_is_taken() {
    let sent = files![
        "s-01/sum.rs" => THREE,
        "s-01/su~.rs" => SUM,
        "s-02/sum.rs" => SUM,
        "s-02/su~.rs" => SUM,
        "s-03/sum.rs" => SUM,
        "s-03/sum.rs/notes.txt" => "",
    ];
    let renamed = sent.iter().map(|(name, content)| (name.replace('~', "m"), content.clone()));
    for upload in [replaced(zip(sent.clone()), "su~", b"sum"), tar(renamed.collect())] {
        let course = course();
        course.write("upload", upload).class(&["-p", "sum"]);
        assert_eq!(course.row("s-02")["total"], "100");
        for student in ["s-01", "s-03"] {
            course.notes(student, "two different files of this name");
        }
    }
}

#[test]
fn a_link_leaves_the_other_files_to_be_graded() {
    let with_link = |name: &str| {
        let files = tar(files!["hw/sum.rs" => SUM, "hw/pyvenv.cfg" => ""]);
        [files, entry(name, EntryType::Symlink, 0, b"")].concat()
    };
    let course = with_folder(
        files!["s-01.tar" => with_link("hw/data"), "s-02.tar" => with_link("hw/bin/python")],
    );
    course.class(&["-p", "sum"]);
    assert_eq!(course.totals(), "s-01=100 s-02=100");
    course.lists("s-01.tar/hw/data", "it is a link");
    assert_eq!(course.sheet("unmatched.csv").len(), 1);
}
