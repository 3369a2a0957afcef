//! Reads a date and a time of day as course sites and spreadsheets write them, with no time zone.

use chrono::{NaiveDate, NaiveDateTime};

use super::names::lower;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
const MAX_BYTES: usize = 120;

/// A date alone is the end of that day. `3/4/2026` is not read, because it could be two dates.
pub fn read(text: &str) -> Option<NaiveDateTime> {
    let text = lower(Some(text).filter(|text| text.len() <= MAX_BYTES)?);
    let runs = |is_inside: fn(char) -> bool| {
        text.split(move |one: char| !is_inside(one)).filter(|run| !run.is_empty())
    };
    let digits = Vec::from_iter(runs(|one| one.is_ascii_digit()));
    let numbers: Vec<u32> = digits.iter().map(|run| run.parse().ok()).collect::<Option<_>>()?;
    // The name of a weekday comes first, and may start like that of a month.
    let named_month = runs(char::is_alphabetic).filter_map(month).next_back();
    let has_dots = || text.contains(&format!("{}.{}.", digits[0], digits[1]));
    let (year, month, day, clock) = match (named_month, &numbers[..]) {
        (Some(month), [day @ ..=31, year @ 1970..=9999, clock @ ..]) => (*year, month, *day, clock),
        (None, [year @ 1970..=9999, month, day, clock @ ..]) => (*year, *month, *day, clock),
        (None, [day, month, year @ 1970..=9999, clock @ ..]) if has_dots() => {
            (*year, *month, *day, clock)
        }
        _ => return None,
    };
    let (hour, minute, second) = match *clock {
        [] => (23, 59, 59),
        // Brightspace leaves the colon out of a file's name.
        [both] if digits.last()?.len() > 2 => (both / 100, both % 100, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let ending = text.rsplit(|one: char| one.is_ascii_digit()).next()?.replace(['.', ' '], "");
    let says = |words: [&str; 3]| words.iter().any(|word| text.contains(word));
    let hour = match ending.trim() {
        _ if says(["gmt", "utc", "+"]) => return None,
        "pm" => hour % 12 + 12,
        "am" if hour <= 12 => hour % 12,
        _ if says(["下午", "午後", "오후"]) => hour % 12 + 12,
        _ if says(["上午", "午前", "오전"]) => hour % 12,
        "" | "uhr" | "h" | "分" | "日" => hour,
        // It may name a time zone.
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year as i32, month, day)?.and_hms_opt(hour, minute, second)
}

fn month(word: &str) -> Option<u32> {
    let fits = |names: &&str| word.len() >= 3 && names.split(' ').any(|it| it.starts_with(word));
    MONTHS.iter().position(fits).map(|at| at as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_the_sites_and_of_spreadsheets_are_read() {
        for (text, expected) in [
            ("Jan 5, 2026 926 AM", "2026-01-05 09:26:00"),
            ("Jan 5, 2026 1205 AM", "2026-01-05 00:05:00"),
            ("Sept. 5, 2026 1205\u{202f}p.m.", "2026-09-05 12:05:00"),
            ("5 January 2026 2330", "2026-01-05 23:30:00"),
            ("Monday, 5 January 2026, 10:15 PM", "2026-01-05 22:15:00"),
            ("Monday, January 5, 2026, 10:15 AM", "2026-01-05 10:15:00"),
            ("Dienstag, 3. März 2026, 22:15", "2026-03-03 22:15:00"),
            ("mar., 7 de julio de 2026, 08:05", "2026-07-07 08:05:00"),
            ("2026年1月5日 星期一 下午 3:07", "2026-01-05 15:07:00"),
            ("2026년 9월 14일, 월요일, 오후 11:10", "2026-09-14 23:10:00"),
            ("2026-01-05-10-15-30", "2026-01-05 10:15:30"),
            ("05.01.2026 10:15", "2026-01-05 10:15:00"),
            ("2026-01-05", "2026-01-05 23:59:59"),
        ] {
            assert_eq!(
                read(text).map(|time| time.to_string()).as_deref(),
                Some(expected),
                "{text}"
            );
        }
        for text in [
            "",
            "-",
            "3/4/2026 10:15",
            "Feb 30, 2026 926 AM",
            "2026-01-05 10:15 PST",
            "2026-01-05 10:15 GMT+1",
            "5 Jan",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
