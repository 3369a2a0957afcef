//! Names a student's page as their course site's bulk upload of feedback expects it.

use crate::class::names::is_number;
use crate::class::roster::read::RosterEntry;
use crate::class::roster::sender::Site;
use crate::class::upload::layout::SentFile;

/// `own` are the files that the site lists under this student alone.
pub(super) fn feedback_file(member: &RosterEntry, own: &[&SentFile]) -> Option<String> {
    if member.times.is_some() {
        return Some(for_moodle(&member.student.name, &member.student.id));
    }
    // Canvas takes feedback only for an attachment of the latest attempt.
    let from_a_site = own.iter().filter(|item| !item.is_from(Site::None));
    let latest = from_a_site.max_by_key(|item| (item.stamp.file_id, item.stamp.time))?;
    let sender = latest.sender.as_ref()?;
    match sender.site {
        Site::Moodle => is_number(&sender.id).then(|| for_moodle(&sender.name, &sender.id)),
        Site::Canvas => {
            // Canvas takes the first two fields that are numbers for the ids.
            let fields = sender.name.split('_').filter(|field| !is_number(field));
            let name = safe(&Vec::from_iter(fields).join("_"));
            let start = if sender.id.starts_with("anon_") { String::new() } else { name + "_" };
            Some(format!(
                "{start}{}_{}_feedback.html",
                safe_part(&sender.id),
                latest.stamp.file_id?
            ))
        }
        Site::Brightspace => Some(format!("{} - feedback.html", safe_part(latest.site_prefix()?))),
        Site::Blackboard | Site::Server | Site::None => None,
    }
}

/// Moodle splits the folder's name at each `_`.
fn for_moodle(name: &str, participant: &str) -> String {
    let name = safe(&name.replace('_', " "));
    format!("{name}_{participant}_assignsubmission_file_/feedback.html")
}

fn safe_part(name: &str) -> String {
    let is_safe = |letter: &char| !letter.is_control() && !"/\\:*?\"<>|".contains(*letter);
    name.chars().filter(is_safe).take(100).collect()
}

/// The sites skip a name that starts like that of a hidden file.
fn safe(name: &str) -> String {
    match safe_part(name).trim_start_matches(['.', '~', ' ']) {
        "" => "student".to_owned(),
        name => name.chars().take(50).collect(),
    }
}
