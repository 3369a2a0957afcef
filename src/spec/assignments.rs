//! Checks the assignments of `gavel.toml` against the course's problems.

use std::collections::{BTreeMap, BTreeSet};

use super::assignment_syntax::{AssignmentTable, DateTime, LateTable, RevealTable};
use super::source::SpecSource;
use super::values::Located;
use crate::model::assignment::LateRule;
use crate::model::{Assignment, Course, Reveal, text};

/// The tables as they were written, and their file.
pub struct WrittenAssignments {
    pub source: SpecSource,
    pub tables: BTreeMap<String, AssignmentTable>,
}

impl WrittenAssignments {
    pub fn check(mut self, course: &Course, errors: &mut Vec<String>) -> Vec<Assignment> {
        let tables = self.tables.into_iter();
        let mut all = Vec::from_iter(
            tables.map(|(name, table)| assignment(name, table, course, &mut self.source)),
        );
        all.sort_by(|a, b| natord::compare(&a.name, &b.name));
        errors.append(&mut self.source.errors);
        all
    }
}

fn assignment(
    name: String,
    table: AssignmentTable,
    course: &Course,
    source: &mut SpecSource,
) -> Assignment {
    let times = [("opens", &table.opens), ("due", &table.due), ("closes", &table.closes)];
    let given = Vec::from_iter(times.iter().filter_map(|(key, it)| Some((key, it.as_ref()?))));
    for pair in given.windows(2).filter(|pair| pair[1].1.0 < pair[0].1.0) {
        let title = format!("`{}` is before `{}`", pair[1].0, pair[0].0);
        source.error_at(pair[1].1.span(), title, "the order is opens, due, closes");
    }
    if let Some(attempts) = table.attempts.as_ref().filter(|attempts| ***attempts == 0) {
        source.error_at(attempts.span(), "no attempt is allowed", "for no limit, delete this line");
    }
    let moment = |written: &Option<Located<DateTime>>| written.as_ref().map(|it| it.0);
    let RevealTable { open, closed } = table.reveal.map(|it| it.0).unwrap_or_default();
    let open = open.map_or(Reveal::default(), |level| level.0);
    Assignment {
        name,
        aliases: table.aliases.iter().flat_map(|names| names.all()).cloned().collect(),
        problems: problems(&table, course, source),
        opens: moment(&table.opens),
        due: moment(&table.due),
        closes: moment(&table.closes),
        late: table.late.as_ref().map(|late| late_rule(late, table.due.is_some(), source)),
        attempts: table.attempts.map(|attempts| *attempts),
        counts: table.counts.map(|counts| counts.0).unwrap_or_default(),
        reveal_while_open: open,
        reveal_when_closed: closed.map_or(open.max(Reveal::default()), |level| level.0),
        column: table.column,
    }
}

fn problems(table: &AssignmentTable, course: &Course, source: &mut SpecSource) -> Vec<String> {
    let ids = || course.problems.iter().map(|problem| problem.id.as_str());
    let Some(names) = &table.problems else { return ids().map(str::to_owned).collect() };
    if names.all().is_empty() {
        source.error_at(names.span(), "this list is empty", "name at least one problem");
    }
    let mut chosen = BTreeSet::new();
    for name in names.all() {
        match course.find_problem(name) {
            Some(index) => drop(chosen.insert(index)),
            None => {
                let title = format!("there is no problem `{}`", text::one_line(name));
                source.error_at(names.span(), title, text::suggest(name, ids()));
            }
        }
    }
    chosen.into_iter().map(|index| course.problems[index].id.clone()).collect()
}

fn late_rule(late: &Located<LateTable>, has_due: bool, source: &mut SpecSource) -> LateRule {
    if late.per_day.is_some() && late.flat.is_some() {
        source.error_at(late.span(), "this rule has two costs", "keep `per_day` or `flat`");
    }
    if !has_due {
        let remedy = "add a line like `due = 2026-09-14T23:59:00+02:00`";
        source.error_at(late.span(), "a late rule needs a deadline", remedy);
    }
    LateRule {
        per_day: late.per_day.map_or(0.0, |share| share.0),
        flat: late.flat.map_or(0.0, |share| share.0),
        grace_seconds: late.grace.map_or(0, |grace| grace.0),
        max_days: late.max_days.map(u32::from),
    }
}
