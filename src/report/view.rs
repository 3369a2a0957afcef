//! The view of a result: complete for staff, and without hidden data for a student.

use std::borrow::Cow;
use std::collections::HashSet;

use super::plain;
use crate::model::{
    CaseResult, Detail, Diff, KIB, Outcome, Report, Reveal, SubmissionResult, Verdict, text,
};

const JUDGE_ERROR_MESSAGE: &str =
    "the grader could not judge this; that is not your fault, and your teacher can put it right";

/// The reason of a hold may name other students' files, so a student is told only this.
pub const HELD_MESSAGE: &str = "There is no mark yet, because the grader is not sure that it found \
    the program that you meant. Your teacher will decide.";

pub struct View<'a> {
    pub title: &'a str,
    pub submission: &'a str,
    pub outcome: Outcome,
    pub message: &'a str,
    pub score: Option<f64>,
    pub max_score: f64,
    pub time_limit_ms: Option<f64>,
    /// The hidden cases are left out, and `outcome` and `score` are those of the samples.
    pub covers_only_samples: bool,
    pub notes: &'a [String],
    pub doubt: Option<&'a str>,
    pub groups: &'a [crate::model::GroupResult],
    pub evidence: Vec<Evidence<'a>>,
    pub cases: Vec<CaseView<'a>>,
    pub sources: &'a [crate::model::SourceFile],
}

/// The only form in which a result reaches a student. It has only what `Reveal` allows of hidden cases.
pub struct StudentView<'a>(View<'a>);

pub enum CaseView<'a> {
    /// It has no field for the case's data, or for anything that a program or a checker printed.
    Closed(Measured<'a>),
    Open(Measured<'a>, Vec<Evidence<'a>>),
}

pub struct Measured<'a> {
    /// For a student, a hidden case may have only a number.
    pub name: Cow<'a, str>,
    pub sample: bool,
    pub verdict: Verdict,
    /// gavel's own fixed words.
    pub message: &'a str,
    pub fraction: f64,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    /// A student does not get this for a hidden case, because a program could put the input into it.
    pub objective: Option<String>,
}

pub enum Evidence<'a> {
    Text {
        title: &'static str,
        text: String,
    },
    Diff(&'a Diff, Sides),
    /// SVG that is not to be trusted.
    Picture(&'a str),
}

/// What the two sides of a diff are called.
pub type Sides = [&'static str; 2];
pub const OUTPUT_SIDES: Sides = ["answer", "output"];
pub const ASSERTION_SIDES: Sides = ["left", "right"];

#[derive(Clone, Copy, PartialEq)]
enum Audience {
    Staff,
    Student(Reveal),
}

impl<'a> View<'a> {
    pub fn for_staff(report: &'a Report, result: &'a SubmissionResult) -> View<'a> {
        View::of(report, result, Audience::Staff)
    }

    fn of(report: &'a Report, result: &'a SubmissionResult, reader: Audience) -> View<'a> {
        let problem = report.problem(&result.problem);
        let is_student = reader != Audience::Staff;
        let guards_harness = is_student && problem.is_some_and(|problem| problem.has_harness);
        let quoter = HarnessFilter { reader, own_lines: guards_harness.then(|| own_lines(result)) };
        let (mut hidden, mut has_shown_a_failure) = (0, false);
        let case_view = |case: &'a CaseResult| {
            if let (Audience::Student(level), false) = (reader, case.sample) {
                hidden += 1;
                let is_first_failure = case.verdict.is_failure() && !has_shown_a_failure;
                has_shown_a_failure |= is_first_failure;
                match level {
                    Reveal::All => {}
                    Reveal::FirstFailed if is_first_failure => {}
                    Reveal::FirstFailed | Reveal::Names => {
                        return CaseView::Closed(Measured::of(case));
                    }
                    Reveal::Verdicts | Reveal::Nothing => {
                        let name = format!("hidden case {hidden}").into();
                        return CaseView::Closed(Measured { name, ..Measured::of(case) });
                    }
                }
            }
            let cases = problem.filter(|_| case.sample).map_or(&[][..], |problem| &problem.cases);
            let sample = cases.iter().find(|info| info.name == case.name);
            let whole =
                sample.map_or([None; 2], |info| [&info.input, &info.answer].map(Option::as_deref));
            let measured =
                Measured { objective: plain::case_objective(case), ..Measured::of(case) };
            match quoter.evidence(case.detail.as_deref(), whole) {
                evidence if evidence.is_empty() => CaseView::Closed(measured),
                evidence => CaseView::Open(measured, evidence),
            }
        };
        View {
            title: problem.map_or(&result.problem, |problem| &problem.title),
            submission: &result.submission,
            outcome: result.outcome(),
            message: match result.verdict {
                // Its cause may name the teacher's files.
                Some(Verdict::Je) if is_student => JUDGE_ERROR_MESSAGE,
                Some(verdict) if result.message.is_empty() => verdict.meaning(),
                _ => &result.message,
            },
            score: result.score,
            max_score: result.max_score,
            time_limit_ms: result.time_limit_ms,
            covers_only_samples: false,
            notes: &result.notes,
            doubt: result.doubt.as_deref(),
            groups: &result.groups,
            evidence: quoter.evidence(result.detail.as_deref(), [None; 2]),
            cases: result.cases.iter().map(case_view).collect(),
            sources: &result.sources,
        }
    }

    /// Removes all that depends on a hidden case.
    fn keep_only_samples(&mut self) {
        if self.cases.iter().all(|case| case.measured().sample) {
            return;
        }
        self.cases.retain(|case| case.measured().sample);
        let samples = || self.cases.iter().map(CaseView::measured);
        let failed = samples().find(|case| case.verdict.is_failure());
        let short = failed.or_else(|| samples().find(|case| case.verdict == Verdict::Pa));
        let ran = samples().filter(|case| case.verdict != Verdict::Skip).count();
        if self.outcome != Verdict::Je.into() {
            (self.outcome, self.message) = match short {
                Some(case) => (case.verdict.into(), case.message),
                None if ran == 0 => (Verdict::Skip.into(), "it was built, and no sample was run"),
                None => (Verdict::Ac.into(), "accepted on the samples"),
            };
        }
        let share = samples().map(|case| case.fraction).sum::<f64>() / ran as f64;
        self.score =
            self.score.filter(|_| ran > 0).map(|_| text::round_score(share * self.max_score));
        self.doubt = self.doubt.filter(|_| short.is_some());
        (self.groups, self.covers_only_samples) = (&[], true);
    }
}

impl<'a> StudentView<'a> {
    pub fn of(report: &'a Report, result: &'a SubmissionResult) -> StudentView<'a> {
        StudentView::at(report.reveal(), report, result)
    }

    pub fn at(level: Reveal, report: &'a Report, result: &'a SubmissionResult) -> StudentView<'a> {
        let mut view = View::of(report, result, Audience::Student(level));
        if level == Reveal::Nothing {
            view.keep_only_samples();
        }
        StudentView(view)
    }

    /// Hides the scores unless there is a mark, so that a held one is not taken for 0.
    pub fn with_mark(mut self, mark: Option<f64>) -> StudentView<'a> {
        if mark.is_none() && !self.0.covers_only_samples {
            (self.0.score, self.0.groups) = (None, &[]);
        }
        self
    }

    pub fn view(&self) -> &View<'a> {
        &self.0
    }
}

impl<'a> CaseView<'a> {
    pub fn measured(&self) -> &Measured<'a> {
        let (CaseView::Closed(measured) | CaseView::Open(measured, _)) = self;
        measured
    }

    pub fn evidence(&self) -> &[Evidence<'a>] {
        match self {
            CaseView::Closed(_) => &[],
            CaseView::Open(_, evidence) => evidence,
        }
    }
}

impl<'a> Measured<'a> {
    fn of(case: &'a CaseResult) -> Measured<'a> {
        let CaseResult { name, sample, verdict, message, fraction, cpu_ms, memory_kib, .. } = case;
        Measured {
            name: name.into(),
            sample: *sample,
            verdict: *verdict,
            message: if message.is_empty() { verdict.meaning() } else { message },
            fraction: *fraction,
            cpu_ms: *cpu_ms,
            memory_kib: *memory_kib,
            objective: None,
        }
    }

    pub fn has_run(&self) -> bool {
        self.memory_kib > 0
    }

    pub fn time(&self) -> String {
        text::time(self.cpu_ms)
    }

    pub fn memory(&self) -> String {
        text::size(self.memory_kib.saturating_mul(KIB))
    }

    pub fn words(&self) -> String {
        match self.verdict {
            Verdict::Pa => {
                format!("{} ({}%)", self.message, text::round_score(self.fraction * 100.0))
            }
            _ => self.message.to_owned(),
        }
    }
}

struct HarnessFilter<'a> {
    reader: Audience,
    /// Set where a compiler or a traceback could quote the teacher's harness to a student.
    own_lines: Option<HashSet<&'a str>>,
}

impl<'a> HarnessFilter<'a> {
    /// A sample's `input` and `answer` are whole, where the detail has only the start.
    fn evidence(
        &self,
        detail: Option<&'a Detail>,
        [input, answer]: [Option<&str>; 2],
    ) -> Vec<Evidence<'a>> {
        let mut all = Vec::new();
        let titled =
            |title, text: Option<&str>| Some(Evidence::Text { title, text: text?.to_owned() });
        let field = |pick: fn(&Detail) -> &Option<String>| {
            detail.and_then(|detail| pick(detail).as_deref())
        };
        let exit_status = detail.and_then(|detail| {
            let code = detail.exit_code.map(|code| format!("exit code {code}"));
            detail.crash.clone().or(detail.signal.clone()).or(code)
        });
        let compiler = field(|detail| &detail.compiler_output).map(|output| self.compiler(output));
        let stderr = field(|detail| &detail.stderr).map(|stderr| self.traceback(stderr));
        let transcript = field(|detail| &detail.transcript);
        all.extend(titled("Compiler", compiler.as_deref()));
        all.extend(titled("How it ended", exit_status.as_deref()));
        all.extend(titled("The file that was judged", field(|detail| &detail.answer_file)));
        all.extend(titled("Checker", field(|detail| &detail.checker_message)));
        all.extend(field(|detail| &detail.image).map(Evidence::Picture));
        all.extend(titled("What probably went wrong", field(|detail| &detail.explanation)));
        all.extend(detail.and_then(|it| Some(Evidence::Diff(it.diff.as_ref()?, OUTPUT_SIDES))));
        all.extend(
            detail.and_then(|it| Some(Evidence::Diff(it.assertion.as_ref()?, ASSERTION_SIDES))),
        );
        all.extend(titled("Test", field(|detail| &detail.test)));
        all.extend(titled("Findings", field(|detail| &detail.lints)));
        all.extend(titled("Arguments", field(|detail| &detail.args)));
        all.extend(titled("Given files", field(|detail| &detail.files)));
        all.extend(titled("Input", input.or(field(|detail| &detail.input))));
        all.extend(titled("Answer", answer.filter(|answer| !answer.is_empty())));
        all.extend(titled("Output", field(|detail| &detail.output)));
        all.extend(titled("Transcript (> from the program, < to it)", transcript));
        all.extend(titled("Standard error", stderr.as_deref()));
        if self.reader == Audience::Staff {
            all.extend(titled("For staff", field(|detail| &detail.judge_message)));
        }
        all
    }

    /// Keeps the compiler's findings and the student's own lines, and no other source.
    fn compiler(&self, output: &str) -> String {
        self.without_foreign(output, |_, line| {
            let line = line.trim_start();
            let is_finding = ["error", "note:", "help:", "--> ", "= "]
                .iter()
                .any(|start| line.starts_with(start))
                || [": error", ": note", "Error: ", ": undefined reference"]
                    .iter()
                    .any(|words| line.contains(words));
            let is_quotation = quoted_source(line).is_some();
            is_quotation
                || !(is_finding || line.starts_with(['|', '^']) || line.starts_with("File \""))
        })
    }

    /// Python quotes the line below each `File "…"`.
    fn traceback(&self, stderr: &str) -> String {
        self.without_foreign(stderr, |before, line| {
            before.starts_with("  File \"") && line.starts_with("    ")
        })
    }

    fn without_foreign(&self, text: &str, may_be_source: impl Fn(&str, &str) -> bool) -> String {
        let Some(own_lines) = &self.own_lines else { return text.to_owned() };
        let befores = std::iter::once("").chain(text.lines());
        let shown = befores.zip(text.lines()).map(|(before, line)| {
            let source = quoted_source(line).unwrap_or(line).trim();
            let is_foreign =
                may_be_source(before, line) && !source.is_empty() && !own_lines.contains(source);
            if is_foreign { "    (a line that is not from your files)" } else { line }
        });
        let mut lines: Vec<&str> = shown.collect();
        lines.dedup();
        lines.join("\n")
    }
}

fn own_lines(result: &SubmissionResult) -> HashSet<&str> {
    result.sources.iter().flat_map(|source| source.text.lines()).map(str::trim).collect()
}

/// The source in `12 | let x;`, as rustc and gcc quote it, or in a suggested change to it.
fn quoted_source(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let source = rest.strip_prefix(' ')?.trim_start().strip_prefix(['|', '+', '-', '~'])?;
    (rest.len() < line.len()).then(|| source.trim_start_matches([' ', '|', '/']))
}
