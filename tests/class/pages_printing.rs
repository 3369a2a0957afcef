//! The pages on paper.

use serde_json::json;

use crate::helpers::{Class, files};
use crate::patching::patched;
use crate::shell::{HALF, course};
use crate::support::SUM_SPEC;
use crate::support::browser::Browser;

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn the_table_is_printed_whole_and_light_with_its_headings_on_each_page() {
    for problems in [4, 20] {
        let course = course(files!["s-10/sum.sh" => HALF]);
        for number in 1..problems {
            course.write(format!("problems/a-long-name-of-a-problem-{number}.toml"), SUM_SPEC);
        }
        let ids = Vec::from_iter((10..90).map(|number| format!("s-{number}")));
        course.write("roster.csv", format!("id\n{}\n", ids.join("\n")));
        course.class(&["--roster", "roster.csv"]).exits(0);
        patched(&course, |report| {
            report["date"] = json!("2026-09-20T23:30:00Z");
            report["class"]["section"] = json!("B");
            report["class"]["assignment"] = json!({"name": "w1", "column": "Week 1"});
            report["class"]["students"][0]["late"] = json!("yes");
        });
        let mut page = Browser::open(&course.path("out/report.html"));
        page.click("#theme");
        let pages = page.print();
        assert!(pages.iter().all(|it| it.contains("Week 1 · Section: B · Graded 20 Sep 2026")));
        let of_table = Vec::from_iter(pages.iter().filter(|page| page.contains("missing:")));
        assert!(of_table.len() > 1, "{pages:#?}");
        for page in &of_table {
            assert!(
                ["Student", "Total", "Late", "Notes"].iter().all(|it| page.contains(it)),
                "{page}"
            );
        }
        assert!(ids.iter().all(|id| of_table.iter().any(|page| page.contains(id))));
        assert_eq!(pages.concat().matches("missing:").count(), 79);

        page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
        assert_eq!(page.eval("getComputedStyle(document.body).color"), "rgb(27, 34, 48)");
    }
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn a_submission_and_its_feedback_print_each_line_once() {
    let lines = String::from_iter((100..300).map(|number| format!("# line-{number}\n")));
    let source = format!("{HALF}{lines}# {}far-end\n", "wide ".repeat(80));
    let course = course(files!["s-01/sum.sh" => source]);
    course.write("problems/sum.toml", SUM_SPEC.replace("1 2", "1 2 closed-sample"));
    course.class(&[]).exits(0);
    let mut page = Browser::open(&course.path("out/report.html"));
    page.click("#results a");
    let submission = page.print();
    page.go(&course.path("out/feedback/s-01.html"));
    for pages in [submission, page.print()] {
        assert!(pages.len() > 2 && pages.iter().all(|page| page.contains("s-01")), "{pages:#?}");
        let text = pages.concat();
        let lines = (100..300).map(|number| format!("line-{number}"));
        for words in lines.chain(["far-end", "closed-sample", "Total"].map(String::from)) {
            assert_eq!(text.matches(&words).count(), 1, "{words} in {text}");
        }
    }
}
