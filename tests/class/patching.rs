//! Changes a saved class run, to reach what is slow or awkward to bring about by grading.

use serde_json::Value;

use crate::support::Course;

/// Changes `out/report.json`, and writes `out` again from it.
#[track_caller]
pub fn patched(course: &Course, change: impl FnOnce(&mut Value)) {
    let mut report: Value = serde_json::from_str(&course.read("out/report.json")).unwrap();
    change(&mut report);
    course.write("patched.json", report.to_string());
    course.gavel(&["report", "patched.json", "--out", "out"]).says("report.html");
}
