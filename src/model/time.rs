//! Dates with a time of day, and how they are written for people.

use std::time::SystemTime;

use chrono::{DateTime, FixedOffset, TimeDelta, Utc};

use super::text;

pub type Moment = DateTime<FixedOffset>;

pub fn now() -> Moment {
    DateTime::<Utc>::from(SystemTime::now()).fixed_offset()
}

/// Reads `2026-09-14T23:59:00+02:00`, also with a space for the `T` and without the seconds.
pub fn with_offset(text: &str) -> Option<Moment> {
    let text = text.trim().to_uppercase().replacen('T', " ", 1);
    let formats = ["%Y-%m-%d %H:%M:%S%.f %#z", "%Y-%m-%d %H:%M %#z"];
    formats.into_iter().find_map(|format| DateTime::parse_from_str(&text, format).ok())
}

/// As in `14 Sep 2026, 23:59 +02:00`.
pub fn show(moment: Moment) -> String {
    moment.format("%-d %b %Y, %H:%M %:z").to_string()
}

/// The two largest units, as in `1 day 2 hours`.
pub fn show_span(span: TimeDelta) -> String {
    let parts = [
        (span.num_days(), "day"),
        (span.num_hours() % 24, "hour"),
        (span.num_minutes() % 60, "minute"),
        (span.num_seconds() % 60, "second"),
    ];
    let words = parts.into_iter().filter(|(count, _)| *count > 0).take(2);
    Vec::from_iter(words.map(|(count, unit)| text::count(count as usize, unit))).join(" ")
}
