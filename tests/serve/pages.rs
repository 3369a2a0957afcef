//! The student's and the staff's jobs, in a browser.

use serde_json::json;

use crate::helpers::*;
use crate::support::browser::Browser;
use crate::support::{Course, SUM_SPEC};

fn fill(page: &mut Browser, selector: &str, value: &str) {
    page.eval(&format!(
        "{{ const field = document.querySelector({selector:?}); field.value = {}; \
         field.dispatchEvent(new Event('input', {{ bubbles: true }})) }}",
        json!(value)
    ));
}

#[track_caller]
fn stayed_at_home(page: &mut Browser, server: &Server) {
    for request in page.seen("Network.requestWillBeSent") {
        let url = request["request"]["url"].as_str().unwrap();
        assert!(
            url.starts_with("data:")
                || url.starts_with(&format!("http://{}/", server.nobody.address)),
            "{url}"
        );
    }
    assert_eq!(
        json!([page.seen("Log.entryAdded"), page.seen("Runtime.exceptionThrown")]),
        json!([[], []])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_newcomer_solves_domination_and_sees_the_verifiers_board() {
    let course = Course::new();
    course.gavel(&["init"]).exits(0);
    let server = Server::of(&course, course.command(&["serve", "--listen", "127.0.0.1:0"]));
    let mut page = Browser::new();
    page.visit(&format!("http://{}", server.nobody.address));
    page.click("a[href='/problems/domination/']");
    page.shows("Control the whole of an n×n board");
    fill(&mut page, "textarea", &course.read("submissions/domination/local_search.rs"));
    fill(&mut page, "select", "rust");
    page.eval(
        "{ const button = document.querySelector('.primary'); button.click(); button.click() }",
    );
    page.shows("100 of 100");
    let is_drawn = "{ const board = document.querySelector('[open] img'); board.decode().then(() => board.checkVisibility()) }";
    assert_eq!(page.eval(is_drawn), true);
    server.nobody.get("/submissions/2").is(404);
    stayed_at_home(&mut page, &server);
}

#[test]
#[ignore = "needs Chromium"]
fn a_student_signs_in_by_link_reads_and_submits_on_a_phone_and_by_keyboard() {
    let course = course();
    set_assignment(&course, &format!("due = {}Z\nattempts = 3", in_minutes(90)));
    course.write("problems/sum.toml", format!("statement = 'sum/s.md'\n{SUM_SPEC}"));
    course.write("problems/sum/s.md", "Print $\\frac{2(a+b)}{2}$.\n\n![A line](img/a%20b.svg)");
    course.write(
        "problems/sum/img/a b.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='9'/>",
    );
    let server = Server::start(&course, &[]);
    let mut page = Browser::new();
    let phone = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true});
    page.call("Emulation.setDeviceMetricsOverride", phone);
    let row = login(&course, "s1");
    page.visit(&row[3]);
    assert!(page.shows("3 attempts left").contains("1 hour 29 minutes left"));
    assert!(
        !page
            .call("Page.getNavigationHistory", json!({}))
            .to_string()
            .contains(&format!("\"url\":\"{}", row[3]))
    );
    page.press(&["Tab", "Tab", "Tab", "Enter"]);
    page.shows("Sample sample");
    let drawn = "[document.querySelector('img').naturalWidth, !!document.querySelector('mfrac'), document.documentElement.scrollWidth]";
    assert_eq!(page.eval(drawn), json!([900, true, 360]));

    course.write("../a.sh", HALF);
    let picker = page
        .call("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
    page.call(
        "DOM.setFileInputFiles",
        json!({"objectId": picker["result"]["objectId"], "files": [course.outside.join("a.sh")]}),
    );
    page.eval("document.querySelector('[type=file]').focus()");
    page.press(&["Tab", "Tab", "Tab", "Enter"]);
    page.shows("50 of 100");
    assert_eq!(page.eval("document.documentElement.scrollWidth"), 360);
    server.signed_in("staff").post("/staff/announce", "text=Ten+minutes+left").is(303);
    page.shows("Ten minutes left");
    page.click(".links a");
    assert!(page.shows("2 attempts left").contains("50 WA"));
    page.click(".site button");
    page.shows("Your code");
    stayed_at_home(&mut page, &server);
}

#[test]
#[ignore = "needs Chromium"]
fn staff_watch_the_class_extend_renew_announce_and_regrade() {
    let course = course();
    set_assignment(&course, &format!("due = {}Z", in_minutes(90)));
    course.write("problems/sum.toml", SUM_SPEC.replace("42", "43"));
    let server = Server::start(&course, &[]);
    let (student, mut page) = (server.signed_in("s2"), Browser::new());
    page.visit(&login(&course, "staff")[3]);
    page.shows("3 students");
    page.search("student 02");
    student.submit("sum", "a.sh", RIGHT);
    page.shows("50 WA");
    assert_eq!(page.texts("#class tbody th"), ["Student 02 (s2)"]);
    page.click("#class .result");
    assert!(page.shows("40 2").contains("echo $((a + b))"));

    page.click("h1 a");
    page.shows("Extend to");
    fill(&mut page, "[name=due]", &in_minutes(600)[..16]);
    page.click(".inline button");
    page.shows("Extended to");
    student.get("/").says("Extended to");
    page.eval("window.confirm = () => true");
    page.click("[action='/staff/code'] button");
    assert!(page.shows("The new code is").contains(&login(&course, "s2")[2]));

    page.click(".site [href='/staff']");
    page.shows("Make an announcement");
    fill(&mut page, "textarea", "The answer was wrong.");
    page.click("#announce .primary");
    page.shows("The answer was wrong.");
    course.write("problems/sum.toml", SUM_SPEC);
    page.shows("1 outdated");
    page.click(".regrade");
    page.shows("100 AC");
    page.click("[action='/staff/withdraw'] button");
    eventually(|| (!page.shows("").contains("The answer was wrong.")).then_some(()));
    stayed_at_home(&mut page, &server);
}
