//! `gavel run`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;

use super::console::Console;
use super::exit::Exit;
use super::options::RunOptions;
use super::own_work::{self, BlankProblem, OwnOptions};
use super::progress::with_spinner;
use crate::local::Samples;
use crate::model::{
    CaseInput, CaseResult, Context, Course, Error, KIB, Problem, Result, Verdict, WantedExit, text,
};
use crate::report::{self, DIM, safe_line, verdict_style};
use crate::run::{Blob, PreparedProblem, Worker};
use crate::sandbox::{Attachment, LiveInput, Stream};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file or a folder
    path: PathBuf,
    /// The problem whose limits and cases to use
    #[arg(short, long, value_name = "ID")]
    problem: Option<String>,
    /// Run on this case or sample [default: on stdin]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
    #[command(flatten)]
    own: OwnOptions,
    #[command(flatten)]
    running: RunOptions,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut course = own_work::course_or_folder()?;
    let named = (&*arguments.path, arguments.problem.as_ref());
    let mut submissions =
        [own_work::one_submission(&mut course, named, BlankProblem::UnlessThereIsOnlyOne)?];
    let index = submissions[0].problem;
    // A zip's files last as long as this does.
    let _samples = arguments.add_samples(&mut course, index)?;
    arguments.own.apply(&mut course, &mut submissions, std::slice::from_ref(&arguments.path))?;
    let problem = &course.problems[index];
    let case = arguments.case.as_ref().map(|name| case_named(problem, name)).transpose()?;

    let engine = arguments.running.start(&course)?;
    let prepared = PreparedProblem::new(&engine, &course, problem);
    engine.with_worker(|worker| {
        let built = with_spinner("building", |_| match prepared.recipe(&submissions[0])? {
            Ok(recipe) => engine.builder.build(&recipe, &mut worker.tool),
            Err(rejection) => Ok(Err(rejection)),
        })?;
        let program = match built {
            Ok(program) => program,
            Err(rejection) => {
                Console::Stderr.print(&report::block("it cannot be run", &rejection.to_string()));
                return Ok(Exit::Unexpected);
            }
        };
        let (mut input, exit, live) = input_of(&prepared, case, worker)?;
        input.args.extend(arguments.args.iter().cloned());
        let mut screen = Screen::new();
        let mut failure: Option<io::ErrorKind> = None;
        let show = &mut |stream: Stream, bytes: &[u8]| {
            screen.show(stream, bytes).inspect_err(|cause| failure = Some(cause.kind()))
        };
        let attachment = Attachment { input: live, show };
        let result = prepared.run_attached(&program, (&input, exit), attachment, worker)?;
        // A reader such as `head` closes its pipe on purpose.
        if let Some(cause) = failure.filter(|cause| *cause != io::ErrorKind::BrokenPipe) {
            return Err(Error::Usage(format!("cannot write the program's output: {cause}")));
        }
        Console::Stderr.print(&format!(
            "{}{}",
            if screen.is_mid_line { "\n" } else { "" },
            last_line(&result)
        ));
        Ok(match result.verdict {
            Verdict::Ac => Exit::Success,
            Verdict::Je => Exit::JudgeError,
            _ => Exit::Unexpected,
        })
    })
}

impl Arguments {
    fn add_samples(&self, course: &mut Course, index: usize) -> Result<Option<Samples>> {
        if self.case.is_none() || !course.problems[index].is_informal {
            return Ok(None);
        }
        let samples = own_work::samples_of(&self.path, course)?;
        samples.give_to(&mut course.problems[index]);
        Ok(Some(samples))
    }
}

fn case_named(problem: &Problem, name: &str) -> Result<usize> {
    let index = super::options::one_case(problem, name)?;
    if problem.is_interactive() || !problem.cases[index].kind.is_program() {
        let words =
            format!("case `{name}` is no plain input for the program; use `gavel grade --case`");
        return Err(Error::Usage(words));
    }
    Ok(index)
}

/// A terminal or a pipe is passed through as it comes. A file is given as a case would be.
fn input_of(
    prepared: &PreparedProblem<'_>,
    case: Option<usize>,
    worker: &mut Worker,
) -> Result<(CaseInput<Blob>, WantedExit, Option<LiveInput>)> {
    if let Some(index) = case {
        let data = prepared.case(index, worker)?;
        return Ok((data.input, data.effects.exit, None));
    }
    let stdin = File::from(io::stdin().as_fd().try_clone_to_owned().or_usage("cannot read stdin")?);
    let is_file = stdin.metadata().is_ok_and(|found| found.is_file());
    let (content, live) = if is_file || prepared.problem.io.input.is_some() {
        (prepared.store_text(stdin)?, None)
    } else {
        let is_terminal = stdin.is_terminal() && io::stdout().is_terminal();
        if stdin.is_terminal() {
            Console::Stderr.print(&format!("{DIM}Type the input; Ctrl-D ends it.{DIM:#}\n"));
        }
        (Blob::from_bytes(b""), Some(LiveInput { source: Box::new(stdin), is_terminal }))
    };
    let input = CaseInput { args: Vec::new(), ..prepared.input_like_the_cases(content, worker)? };
    Ok((input, WantedExit::SUCCESS, live))
}

/// Passes the output through. On a terminal, control characters are escaped.
struct Screen {
    /// For stdout and for stderr. A read may end in the middle of a character.
    decoders: [encoding_rs::Decoder; 2],
    is_mid_line: bool,
}

impl Screen {
    fn new() -> Screen {
        let decoders = [(); 2].map(|()| encoding_rs::UTF_8.new_decoder_without_bom_handling());
        Screen { decoders, is_mid_line: false }
    }

    fn show(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let (mut out, is_terminal): (Box<dyn Write>, bool) = match stream {
            Stream::Stdout => (Box::new(io::stdout()), io::stdout().is_terminal()),
            Stream::Stderr => (Box::new(io::stderr()), io::stderr().is_terminal()),
        };
        if is_terminal || stream == Stream::Stderr {
            self.is_mid_line = bytes.last().map_or(self.is_mid_line, |last| *last != b'\n');
        }
        if is_terminal {
            let mut decoded = String::with_capacity(bytes.len() * 3 + 12);
            let _ = self.decoders[stream as usize].decode_to_string(bytes, &mut decoded, false);
            out.write_all(text::escape(decoded.replace("\r\n", "\n").as_bytes()).as_bytes())?;
        } else {
            out.write_all(bytes)?;
        }
        out.flush()
    }
}

fn last_line(result: &CaseResult) -> String {
    let (time, memory) = (text::time(result.cpu_ms), text::size(result.memory_kib * KIB));
    let figures = format!("{DIM}{time} of CPU time, {memory} of memory{DIM:#}\n");
    if result.verdict == Verdict::Ac {
        return figures;
    }
    let detail = result.detail.as_deref().cloned().unwrap_or_default();
    let how = detail.signal.or(detail.exit_code.map(|code| format!("exit code {code}")));
    let (style, how) = (verdict_style(Some(result.verdict)), how.map(|how| format!(" ({how})")));
    let message = safe_line(&format!("{}{}", result.message, how.unwrap_or_default()));
    format!("{style}{}{style:#}: {message}\n{figures}", result.verdict)
}
