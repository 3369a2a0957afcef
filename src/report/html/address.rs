//! The addresses of places in the staff's page, which `report.js` reads. They hold names and no
//! positions, so that they still lead to the same place after a regrade.

use crate::model::SubmissionResult;

pub fn of_result(result: &SubmissionResult) -> String {
    let problem = encode(&result.problem);
    match &result.student {
        Some(student) => format!("#student={}&problem={problem}", encode(student)),
        None => format!("#submission={}&problem={problem}", encode(&result.submission)),
    }
}

/// The table, with only this student's row.
pub fn of_row(student: &str) -> String {
    format!("#search={}", encode(student))
}

/// The table, with only those who failed this case.
pub fn of_case(problem: &str, case: &str) -> String {
    format!("#failed={}/{}", encode(problem), encode(case))
}

fn encode(name: &str) -> String {
    let mut encoded = String::new();
    for byte in name.bytes() {
        match byte.is_ascii_alphanumeric() || b"-_./@".contains(&byte) {
            true => encoded.push(byte.into()),
            false => encoded += &format!("%{byte:02X}"),
        }
    }
    encoded
}
