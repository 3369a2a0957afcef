//! The addresses of the staff's page, with Back, Forward and reload.

use serde_json::json;

use crate::helpers::{Class, files};
use crate::shell::{HALF, RIGHT, course};
use crate::support::browser::Browser;

/// The search, the rows and the open submission.
fn place(page: &mut Browser) -> String {
    let search = page.eval("search.value + (doubtful.checked ? '!' : '')");
    let (rows, open) = (page.texts("#results tbody th").join(" "), page.texts("#who").concat());
    format!("{}|{rows}|{open}", search.as_str().unwrap())
}

#[test]
#[ignore = "needs Chromium"]
fn back_forward_and_reload_keep_the_place() {
    let course = course(files![
        "a-1/sum.sh" => HALF, "a-2/sum.sh" => RIGHT, "a-3/sum.sh" => HALF, "b-4/sum.sh" => HALF,
    ]);
    course.class(&[]).exits(0);
    let mut page = Browser::open(&course.path("out/report.html"));
    let mut places = vec![place(&mut page)];
    page.press(&["/", "a", "-"]);
    places.push(place(&mut page));
    let student = "[data-name=Student]";
    for control in
        ["#doubtful", student, student, "tr:not([hidden]) [data-panel]", "#next", "#close"]
    {
        page.click(control);
        places.push(place(&mut page));
    }
    assert_eq!(
        places,
        [
            "|a-1 a-2 a-3 b-4|",
            "a-|a-1 a-2 a-3|",
            "a-!|a-1 a-3|",
            "a-!|a-1 a-3|",
            "a-!|a-3 a-1|",
            "a-!|a-3 a-1|a-3",
            "a-!|a-3 a-1|a-1",
            "a-!|a-3 a-1|",
        ]
    );
    for expected in places.iter().rev().skip(1) {
        page.travel(-1);
        assert_eq!(place(&mut page), *expected);
    }
    page.travel(5);
    assert_eq!(place(&mut page), places[5]);
    page.reload();
    assert_eq!(place(&mut page), places[5]);
    page.travel(1);
    assert_eq!(place(&mut page), places[6]);
    assert!(page.seen("Runtime.exceptionThrown").is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn an_address_leads_to_the_same_submission_after_a_regrade() {
    let course = course(files!["学生 2&x=+%/sum.sh" => HALF]);
    course.class(&[]).exits(0);
    let mut page = Browser::open(&course.path("out/report.html"));
    page.eval("location.hash = document.querySelector('#results a').hash");
    course.write("upload/a-1/sum.sh", RIGHT).class(&[]).exits(0);
    page.reload();
    assert_eq!(place(&mut page), "|a-1 学生 2&x=+%|学生 2&x=+%");
    assert_eq!(page.texts("#panel .score"), ["50 of 100"]);
    assert!(page.texts("#lost").is_empty());

    std::fs::remove_dir_all(course.path("upload/学生 2&x=+%")).unwrap();
    course.class(&[]).exits(0);
    page.reload();
    assert_eq!((place(&mut page), page.texts("#lost").len()), ("|a-1|".to_owned(), 1));
}

#[test]
#[ignore = "needs Chromium"]
fn the_table_stays_scrolled_to_where_it_was() {
    let course = course(Vec::from_iter((10..70).map(|n| (format!("s-{n}/sum.sh"), RIGHT.into()))));
    course.class(&[]).exits(0);
    let mut page = Browser::open(&course.path("out/report.html"));
    page.eval(
        "new Promise(done => { scroller.onscrollend = () => done(); scroller.scrollTop = 900 })",
    );
    page.reload();
    assert_eq!(page.eval("scroller.scrollTop"), json!(900));
    page.search("s-11");
    assert_eq!(page.eval("scroller.scrollTop"), json!(0));
    page.travel(-1);
    assert_eq!(page.eval("scroller.scrollTop"), json!(900));
}
