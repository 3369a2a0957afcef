//! What the server needs to start, and the folder that it keeps.

use std::path::Path;

use crate::helpers::*;

#[test]
fn it_refuses_what_would_not_be_safe() {
    let course = course();
    course.gavel(&["serve", "--isolation", "none"]).exits(2).says("without a sandbox");
    // The address is refused before anything listens on it.
    course.gavel(&["serve", "--listen", "192.0.2.1:0"]).exits(2).says("without --roster");
    course.gavel(&["serve", "problems/dir", "--listen", "127.0.0.1:0"]).exits(2).says("overlaps");
    let server = Server::start(&course, &[]);
    course.gavel(&ARGUMENTS).exits(2).says("is another `gavel serve` using it?");
    course
        .gavel(&["serve", "--listen", &server.nobody.address])
        .exits(2)
        .says("give --listen another");
    drop(server);
    course.gavel(&["serve", "dir", "--listen", "127.0.0.1:0"]).exits(2).says("give its --roster");
    course.write("roster.csv", "id\nstaff\n").gavel(&ARGUMENTS).exits(2).says("which is yours");
}

#[test]
fn with_no_roster_the_guest_needs_no_code_but_only_on_this_machine() {
    let course = course();
    let mut server =
        Server::of(&course, course.command(&["serve", "dir", "--listen", "127.0.0.1:0"]));
    let token =
        server.nobody.get("/problems/sum/").is(200).between("name=\"token\" value=\"", "\"");
    let paste = |client: &Client| {
        client.upload("/problems/sum/", &[("text", RIGHT), ("language", "shell")], &[]).unwrap()
    };
    paste(&server.nobody).is(403);
    let guest = Client { token, ..server.nobody.clone() };
    guest.waits_for(paste(&guest).is(303).header("location"), "data-final").says(">AC<");
    guest.get("/staff").is(403);
    guest.with("Host: example.org").get("/").is(403);
    guest.get("/api/submissions/1").is(401);
    assert_eq!(server.signed_in("guest").state(1)["score"], 100.0);
    course.command_of("kill", &[&server.process.id().to_string()]).status().unwrap();
    assert!(server.process.wait().unwrap().success());
    assert_eq!(std::fs::read_dir(course.outside.join("tmp")).unwrap().count(), 0);
}

#[test]
fn codes_last_and_only_the_staffs_is_made_again_if_the_sheet_is_lost() {
    let course = course();
    drop(Server::start(&course, &[]));
    let [student, staff] = ["s1", "staff"].map(|id| login(&course, id)[2].clone());
    course.write(
        "dir/logins.csv",
        format!("\u{feff}{}", course.read("dir/logins.csv").replace(',', ";")),
    );
    drop(Server::start(&course, &[]));
    assert_eq!([&login(&course, "s1")[2], &login(&course, "staff")[2]], [&student, &staff]);
    std::fs::remove_file(course.path("dir/logins.csv")).unwrap();
    let server = Server::start(&course, &[]);
    assert!(login(&course, "s1")[2].is_empty() && login(&course, "staff")[2] != staff);
    server.nobody.signed_in(&student).get("/").is(200);
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let course = course();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/serve/fixtures/format-1");
    for name in ["dir/gavel.sqlite", "dir/logins.csv", "gavel.toml"] {
        course.write(name, std::fs::read(fixture.join(name)).unwrap());
    }
    assert_eq!(totals(&course, &[]), "s1=100 s2=50 s3=100");
    let server = Server::start(&course, &[]);
    let first = server.signed_in("s1");
    assert_eq!([1, 2].map(|id| first.state(id)["score"].clone()), [50.0, 100.0]);
    first.get("/submissions/1").says("echo 3").says("Read the samples first.");
    assert_eq!(first.get("/submissions/2/files/sum.sh").text(), RIGHT);
    server.signed_in("s2").get("/").says("Extended to");
    // This one was acknowledged, and not yet graded.
    assert_eq!(server.signed_in("s3").result(4)["verdict"], "AC");
    drop(server);

    let mut database = std::fs::read(fixture.join("dir/gavel.sqlite")).unwrap();
    // The last byte of SQLite's `user_version`.
    database[63] = 99;
    course.write("newer/gavel.sqlite", database);
    course.gavel(&["class", "newer", "--out", "out"]).exits(2).says("needs a newer gavel");
}
