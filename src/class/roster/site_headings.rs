//! The headings of the columns of marks in a sheet from Blackboard or Brightspace.

use super::sheet;
use crate::class::names::{is_number, lower};

pub struct MarkHeading<'a> {
    pub title: &'a str,
    /// Blackboard's number for the column.
    pub id: &'a str,
    /// The mark that is 100%. `None` for a column that is calculated, or takes no number.
    pub maximum: Option<f64>,
}

/// `Week 1 [Total Pts: 100 Score] |4021`. A calculated column says `up to 100`.
pub fn blackboard(heading: &str) -> Option<MarkHeading<'_>> {
    let (rest, id) = heading.trim().rsplit_once('|').filter(|(_, id)| is_number(id))?;
    let (title, details) = rest.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    let mut words = details.split_once([':', '：'])?.1.split_whitespace();
    // A comma before three digits separates thousands.
    let points = words.next().and_then(|points| match points.split_once(',') {
        Some((_, rest)) if rest.len() == 3 => sheet::number(&points.replace(',', "")),
        _ => sheet::number(points),
    });
    let maximum = match lower(words.next().unwrap_or("")).as_str() {
        "text" | "letter" | "complete/incomplete" => None,
        "percentage" => points.map(|_| 100.0),
        _ => points,
    };
    Some(MarkHeading { title: title.trim(), id, maximum })
}

/// `Week 1 Points Grade <Numeric MaxPoints:100 Weight:5>`.
pub fn brightspace(heading: &str) -> Option<MarkHeading<'_>> {
    let (title, details) = heading.rsplit_once(" Points Grade")?;
    let points = details.split_once("MaxPoints:").and_then(|(_, it)| it.split([' ', '>']).next());
    // Without the details, the maximum is not known, and 0 raises no warning about it.
    Some(MarkHeading { title, id: "", maximum: points.and_then(sheet::number).or(Some(0.0)) })
}

pub fn of_either_site(heading: &str) -> Option<MarkHeading<'_>> {
    blackboard(heading).or_else(|| brightspace(heading))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_gives_its_title_and_its_maximum() {
        for (heading, title, maximum) in [
            ("Set #1 [EXTRA] [Total Pts: 4 Score] |3229", "Set #1 [EXTRA]", Some(4.0)),
            ("Project [Total Pts: 2,000 Score] |7", "Project", Some(2000.0)),
            ("Lab [Total Pts: 20 Percentage] |7", "Lab", Some(100.0)),
            ("Total [Total Pts: up to 191.7 Score] |7", "Total", None),
            ("Tutor [Total Pts: 0 Text] |7", "Tutor", None),
            ("Week 1 Points Grade <Numeric MaxPoints:12.5 Weight:1>", "Week 1", Some(12.5)),
        ] {
            let found = of_either_site(heading).unwrap();
            assert_eq!((found.title, found.maximum), (title, maximum));
        }
        assert!(of_either_site("Final Calculated Grade Numerator").is_none());
    }
}
