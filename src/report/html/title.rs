//! What a page is called: the assignment, the section and the dates.

use crate::model::time::{self, Moment};
use crate::model::{Report, text};

pub struct Title {
    pub name: String,
    /// The section, the deadline and the day of the run, as far as they are known.
    pub details: Vec<String>,
}

impl Title {
    pub fn of(report: &Report) -> Title {
        let class = report.class.as_ref();
        let assignment = class.and_then(|class| class.assignment.as_ref());
        let name = assignment.map(|it| it.title()).filter(|name| !name.is_empty());
        let name = name.map(str::to_owned).unwrap_or_else(|| match &report.problems[..] {
            [only] => only.title.clone(),
            [one, other] => format!("{} and {}", one.title, other.title),
            [one, two, three] => format!("{}, {} and {}", one.title, two.title, three.title),
            all => text::count(all.len(), "problem"),
        });
        let section = class.and_then(|class| class.section.as_deref());
        let due = assignment.and_then(|it| it.due);
        let graded = report.date.as_ref().and_then(|date| date.parse().ok());
        let day = |moment| in_course_zone(moment, due).format("%-d %b %Y");
        let details = [
            section.map(|section| format!("Section: {}", text::one_line(section))),
            due.map(|due| format!("Due {}", time::show(due))),
            graded.map(|graded| format!("Graded {}", day(graded))),
        ];
        Title { name: text::one_line(&name), details: details.into_iter().flatten().collect() }
    }

    pub fn whole(&self) -> String {
        self.details.iter().fold(self.name.clone(), |all, detail| format!("{all} · {detail}"))
    }
}

/// Times are easier to compare with the deadline when they are in its time zone.
pub fn in_course_zone(moment: Moment, due: Option<Moment>) -> Moment {
    due.map_or(moment, |due| moment.with_timezone(due.offset()))
}

/// A string of CSS, for the heading of each printed page. No character of `words` can end it.
pub fn css_string(words: &str) -> String {
    let escape = |character: char| match character.is_alphanumeric() || " -".contains(character) {
        true => character.to_string(),
        false => format!("\\{:x} ", character as u32),
    };
    format!("'{}'", String::from_iter(words.chars().map(escape)))
}
