//! The list of what needs a decision.

use serde_json::json;

use crate::helpers::files;
use crate::patching::patched;
use crate::shell::*;
use crate::support::browser::Browser;

#[test]
#[ignore = "needs Chromium"]
fn every_kind_is_listed_and_the_filter_shows_the_same_students() {
    let mut files = files![
        "student01_4021_1_sum.pdf" => "%PDF",
        "student03_4023_3_sum.sh" => HALF,
        "student04_4024_4_sum.sh" => "",
        "visitor_5999_9_sum.sh" => RIGHT,
    ];
    files.extend((5..=9).map(|n| (format!("student0{n}_402{n}_{n}_sum.sh"), RIGHT.into())));
    let course = course(files);
    course.write("roster.csv", canvas(&[""; 9]));
    decided(&course, "4025,sum,60,,,copied").exits(1);
    patched(&course, |report| {
        let class = &mut report["class"];
        class["reference_failures"] =
            json!([{"problem": "sum", "case": "hidden", "verdict": "WA"}]);
        class["students"][5]["is_draft"] = json!(true);
        class["students"][6]["warnings"] = json!(["do this next"]);
        for result in report["results"].as_array_mut().unwrap() {
            if result["student"] == "4028" {
                (result["verdict"], result["score"]) = (json!("JE"), json!(null));
            } else if result["student"] == "4023" {
                result["cases"][1]["near_limit"] = json!(true);
            }
        }
    });
    let mut page = Browser::open(&course.path("out/report.html"));
    let groups = "[...document.querySelectorAll('.group')].map(group => \
        [...group.querySelectorAll('h3, li > :first-child')].map(one => one.innerText).join(': '))";
    assert_eq!(
        page.eval(groups),
        json!([
            "Held marks (1): 01, Student (4021), sum",
            "Files given to no student (1): visitor_5999_9_sum.sh",
            "Judge errors (1): 08, Student (4028), sum",
            "Cases that may be wrong (1): sum, case hidden",
            "Doubtful files (1): 04, Student (4024), sum",
            "Sent nothing (1): 02, Student (4022)",
            "Drafts (1): 06, Student (4026)",
            "TLE near the time limit (1): 03, Student (4023), sum",
            "Passes only the samples (1): 03, Student (4023), sum",
            "Marks below what was earned (1): 05, Student (4025), sum",
            "Other warnings (1): 07, Student (4027)",
        ])
    );
    assert!(page.texts("#looks h2")[0].contains("11 items: 9 about 8 students, and 2 about"));
    page.click("#doubtful");
    assert_eq!(page.texts(".tools label, #count"), ["Needs a look (8)", "8 of 9 students"]);
    assert!(!page.texts("#results tbody small").contains(&"4029".to_owned()));
    for (link, row) in [("#search=4022", "4022"), ("#failed=sum/hidden", "4023")] {
        page.click(&format!("#looks a[href='{link}']"));
        assert_eq!(page.texts("#results tbody small"), [row]);
    }

    let lines = page.texts("#looks li code").join("\n").replace("STUDENT", "4022");
    decided(&course, &format!("{lines}\n4023,sum,50,,,honest\n4024,,0,,,empty")).exits(0);
    page.reload();
    assert_eq!(page.texts("#looks"), ["Needs a look Nothing waits for a decision."]);
}
