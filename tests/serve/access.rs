//! Who gets in where.

use std::os::unix::fs::PermissionsExt;

use crate::helpers::*;
use crate::support::SUM_SPEC;

/// Each route, with its status for no one, for another student and for staff: first before the
/// assignment opens, and then after it has closed. Submission 1 is `s1`'s.
#[rustfmt::skip]
const ROUTES: &[(&str, &str, [u16; 6])] = &[
    ("Get", "/style.css", [200, 200, 200, 200, 200, 200]),
    ("Get", "/script.js", [200, 200, 200, 200, 200, 200]),
    ("Get", "/login", [200, 200, 200, 200, 200, 200]),
    ("Form", "/login", [401, 401, 401, 401, 401, 401]),
    ("Get", "/", [303, 200, 200, 303, 200, 200]),
    ("Get", "/announcements", [303, 200, 200, 303, 200, 200]),
    ("Get", "/problems/{problem}", [303, 404, 303, 303, 303, 303]),
    ("Get", "/problems/{problem}/", [303, 404, 200, 303, 200, 200]),
    ("Upload", "/problems/{problem}/", [401, 404, 303, 401, 403, 303]),
    ("Get", "/problems/{problem}/{*picture}", [303, 404, 200, 303, 200, 200]),
    ("Get", "/handouts/{problem}", [303, 404, 200, 303, 200, 200]),
    ("Get", "/submissions/{id}", [303, 404, 200, 303, 404, 200]),
    ("Get", "/submissions/{id}/result", [303, 404, 200, 303, 404, 200]),
    ("Get", "/submissions/{id}/files/{name}", [303, 404, 200, 303, 404, 200]),
    ("Get", "/staff", [303, 403, 200, 303, 403, 200]),
    ("Get", "/staff/table", [303, 403, 200, 303, 403, 200]),
    ("Get", "/staff/student", [303, 403, 200, 303, 403, 200]),
    ("Form", "/staff/extension", [401, 403, 303, 401, 403, 303]),
    ("Form", "/staff/code", [401, 403, 200, 401, 403, 200]),
    ("Form", "/staff/announce", [401, 403, 303, 401, 403, 303]),
    ("Form", "/staff/withdraw", [401, 403, 303, 401, 403, 303]),
    ("Form", "/staff/regrade", [401, 403, 303, 401, 403, 303]),
    ("Upload", "/api/submissions", [401, 403, 202, 401, 403, 202]),
    ("Get", "/api/submissions/{id}", [401, 404, 200, 401, 404, 200]),
    ("Form", "/logout", [401, 303, 303, 401, 303, 303]),
];

#[test]
fn the_table_has_every_route() {
    let source = include_str!("../../src/serve/http/routes.rs");
    let rows = source.lines().filter_map(|line| line.strip_prefix("    (\"")?.split_once("\", "));
    let mut own = Vec::from_iter(rows.map(|(path, rest)| (rest.split(',').next().unwrap(), path)));
    let mut tested = Vec::from_iter(ROUTES.iter().map(|(kind, path, _)| (*kind, *path)));
    own.sort();
    tested.sort();
    assert_eq!(own, tested);
}

#[test]
fn every_route_as_no_one_another_student_and_staff_before_opening_and_after_closing() {
    let course = course();
    course.write(
        "problems/sum.toml",
        format!("title = 'Secret title'\nstatement = 'sum/s.md'\n{SUM_SPEC}"),
    );
    course
        .write("problems/sum/s.md", "Secret words ![](a.svg)")
        .write("problems/sum/a.svg", "<svg>Secret</svg>");
    let server = Server::start(&course, &[]);
    let owner = server.signed_in("s1");
    owner.result(owner.submit("sum", "sum.sh", format!("{RIGHT}# own work")));
    let stages = [("opens", 60, "Opens"), ("closes", -60, "Closed")];
    for (stage, (key, minutes, words)) in stages.into_iter().enumerate() {
        set_assignment(&course, &format!("due = {0}Z\n{key} = {0}Z", in_minutes(minutes)));
        owner.waits_for("/", words);
        for (at, client) in
            [server.nobody.clone(), server.signed_in("s2"), server.signed_in("staff")]
                .iter()
                .enumerate()
        {
            for (kind, route, statuses) in ROUTES {
                let values = [
                    ("{problem}", "sum"),
                    ("{*picture}", "a.svg"),
                    ("{id}", "1"),
                    ("{name}", "sum.sh"),
                ];
                let path = values
                    .iter()
                    .fold(route.to_string(), |path, (name, it)| path.replace(name, it));
                let id = if path.ends_with("withdraw") { "1" } else { "s3" };
                let reply = match *kind {
                    "Get" => client.get(&format!("{path}?id=s3")),
                    "Form" => client
                        .post(&path, &format!("id={id}&assignment=week&problem=sum&text=x&code=x")),
                    _ => client.upload(&path, &[("problem", "sum")], &[("a.sh", b"echo")]).unwrap(),
                };
                assert_eq!(
                    reply.status,
                    statuses[stage * 3 + at],
                    "{kind} {path}, {words}, client {at}"
                );
                assert!(
                    reply.header("content-security-policy").contains("default-src 'none'"),
                    "{path}"
                );
                if at < 2 {
                    let reply = reply.never_says("own work").never_says("40 2");
                    assert!(stage + at == 2 || !reply.text().contains("Secret"), "{path}");
                }
            }
        }
    }
    for path in ["sum.toml", "s.md", "..%2Fsum.toml", "../../roster.csv", "%2Fetc%2Fpasswd"] {
        owner.get(&format!("/problems/sum/{path}")).is(404);
    }
}

#[test]
fn codes_are_private_hashed_and_in_no_log() {
    let course = course();
    let mut command = course.command(&ARGUMENTS);
    command.env("GAVEL_LOG", "debug");
    let server = Server::of(&course, command);
    let (row, student) = (login(&course, "s1"), server.signed_in("s1"));
    let code = &row[2];
    assert_eq!((code.len(), &row[3]), (29, &format!("http://{}/login#{code}", student.address)));
    student.result(student.submit("sum", "sum.sh", RIGHT));
    student.get(&format!("/login/{code}")).is(404);
    assert!(!course.read("../log").contains(code));
    let cookie = student.headers.lines().next().unwrap().split('=').nth(1).unwrap();
    for name in ["logins.csv", "gavel.sqlite", "gavel.sqlite-wal"] {
        let path = course.path("dir").join(name);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
        let content = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        assert_eq!(
            [code, cookie].map(|it| content.contains(it)),
            [name == "logins.csv", false],
            "{name}"
        );
    }
    let typed = code.to_uppercase().replace('-', "+").replace('0', "O");
    let reply = server.nobody.post("/login", &format!("code={typed}")).is(303);
    assert!(reply.header("set-cookie").ends_with("HttpOnly; SameSite=Lax"));
}

#[test]
fn a_new_code_signing_out_and_leaving_the_roster_each_end_a_session() {
    let course = course();
    let server = Server::start(&course, &[]);
    let [first, second, third, staff] = ["s1", "s2", "s3", "staff"].map(|id| server.signed_in(id));
    let shown = staff.post("/staff/code", "id=s1").between("<code>", "<");
    assert_eq!(shown, login(&course, "s1")[2]);
    first.try_submit("sum", "sum.sh", RIGHT).unwrap().is(401);
    second.post("/logout", "").is(303);
    course.write("roster.csv", "id\ns1\ns2\ns4\n");
    staff.waits_for("/staff/table", "s4");
    for client in [first, second, third] {
        assert_eq!(client.get("/").header("location"), "/login");
    }
    eventually(|| course.read("dir/logins.csv").contains("s4,").then_some(()));
    eventually(|| {
        (server.nobody.post("/login", &format!("code={}", login(&course, "s4")[2])).status == 303)
            .then_some(())
    });
    server.signed_in("s1").get("/").is(200);
}

#[test]
fn a_form_from_another_site_is_refused() {
    let course = course();
    let server = Server::start(&course, &["--public-url", "https://judge.example.org/"]);
    let (staff, row) = (server.signed_in("staff"), login(&course, "s1"));
    for header in ["Origin: https://example.org", "Origin: null", "Sec-Fetch-Site: same-site"] {
        staff.with(header).post("/staff/announce", "text=forged").is(403);
        server.nobody.with(header).post("/login", &format!("code={}", row[2])).is(403);
    }
    let token = server.signed_in("s1").token;
    Client { token, ..staff.clone() }.post("/staff/announce", "text=forged").is(403);
    staff.with("Origin: https://judge.example.org").post("/staff/announce", "text=real").is(303);
    staff.get("/announcements").says("real").never_says("forged");
    let cookie = staff.headers.lines().next().unwrap();
    server.nobody.with(cookie).try_submit("sum", "sum.sh", RIGHT).unwrap().is(401);
    assert!(cookie.contains("__Host-") && row[3].starts_with("https://judge.example.org/login#"));
}

#[test]
fn guessing_is_slowed_but_a_right_code_from_that_address_still_works() {
    let course = course();
    let server = Server::start(&course, &[]);
    let guess = |at: u32| {
        server.nobody.with(&format!("Authorization: Bearer {at}")).get("/api/submissions/1").status
    };
    assert_eq!(guess(0), 401);
    assert!((1..100).any(|at| guess(at) == 429));
    server.signed_in("s1").submit("sum", "sum.sh", RIGHT);
}

#[test]
fn no_program_can_read_the_folder() {
    let course = course();
    let server = Server::start(&course, &[]);
    let (student, folder) = (server.signed_in("s1"), course.path("dir"));
    let spy = format!(
        "for f in {0}/logins.csv {0}/course-copies/*/problems/sum.toml; do read a < $f && echo \"$a\"; done; echo end",
        folder.display()
    );
    let detail =
        student.result(student.submit("sum", "sum.sh", &spy))["cases"][0]["detail"].to_string();
    assert!(detail.contains("Output:\\nend"), "{detail}");
    let unguarded = course.command_of("sh", &["-c", &spy]).output().unwrap().stdout;
    assert!(unguarded.starts_with(b"student,name"));
}
