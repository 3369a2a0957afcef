//! Shows a run as it goes: a progress bar, and each row once those above it are done.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::Console;
use crate::memo::lock;
use crate::model::{Course, Event, Submission, SubmissionResult};
use crate::report::TerminalTable;

/// A run that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// `None` shows only the bar.
    console: Option<Console>,
    state: Mutex<ProgressState>,
}

struct ProgressState {
    table: TerminalTable,
    /// Cases of each submission that the bar has not counted yet.
    uncounted: Vec<u64>,
    graded: usize,
    next_row: usize,
    early: BTreeMap<usize, SubmissionResult>,
    is_drawn: bool,
}

impl Progress {
    pub fn new(course: &Course, submissions: &[Submission], rows_to: Option<Console>) -> Progress {
        let problem_of = |submission: &Submission| &course.problems[submission.problem];
        let uncounted: Vec<u64> = submissions
            .iter()
            .map(|submission| problem_of(submission).cases.len() as u64)
            .collect();
        let cases = Some(uncounted.iter().sum());
        let bar = styled(ProgressBar::with_draw_target(cases, ProgressDrawTarget::hidden()));
        bar.set_message(format!("0/{} graded", submissions.len()));
        let table = TerminalTable::new(
            submissions
                .iter()
                .map(|submission| (problem_of(submission).id.as_str(), submission.label.as_str())),
        );
        let state = ProgressState {
            table,
            uncounted,
            graded: 0,
            next_row: 0,
            early: BTreeMap::new(),
            is_drawn: false,
        };
        Progress { bar, started: Instant::now(), console: rows_to, state: Mutex::new(state) }
    }

    pub fn observe(&self, event: Event<'_>) {
        let state = &mut *lock(&self.state);
        if !state.is_drawn && self.started.elapsed() > BAR_DELAY {
            state.is_drawn = true;
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            if !self.bar.is_hidden() {
                self.bar.enable_steady_tick(Duration::from_millis(500));
            }
        }
        match event {
            Event::Case { submission, .. } if state.uncounted[submission] > 0 => {
                state.uncounted[submission] -= 1;
                self.bar.inc(1);
            }
            Event::Case { .. } | Event::Retry => {}
            Event::Graded { submission, result } => {
                state.graded += 1;
                self.bar.set_message(format!("{}/{} graded", state.graded, state.uncounted.len()));
                self.bar.inc(std::mem::take(&mut state.uncounted[submission]));
                let Some(console) = self.console else { return };
                state.early.insert(submission, result.clone());
                while let Some(result) = state.early.remove(&state.next_row) {
                    state.next_row += 1;
                    self.bar.suspend(|| console.print(&state.table.row(&result)));
                }
            }
        }
    }

    /// Takes the bar away, and prints the rows that an interruption left waiting.
    pub fn finish(self) {
        self.bar.finish_and_clear();
        let state = &mut *lock(&self.state);
        let Some(console) = self.console else { return };
        for result in state.early.values() {
            console.print(&state.table.row(result));
        }
    }
}

/// Gives a bar the look that all of ours have.
pub fn styled(bar: ProgressBar) -> ProgressBar {
    if let Ok(style) = ProgressStyle::with_template("  {bar:30} {msg}, {elapsed}") {
        bar.set_style(style.progress_chars("━╸ "));
    }
    bar
}

/// Shows on a terminal that `work` is under way. The work may say more by the spinner's message.
pub fn with_spinner<T>(context: &str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(context.to_owned());
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(250));
    }
    let outcome = work(&spinner);
    spinner.finish_and_clear();
    outcome
}
