//! The checker of all the domination problems, by the Kattis protocol:
//!
//! ```text
//! verify INPUT ANSWER FEEDBACK_DIR/ [--independent | --classes | --completion | --objective] < OUTPUT
//! ```
//!
//! This file only reads and writes. What is right and wrong is decided in `rules.rs`.

pub mod board;
pub mod drawing;
pub mod numbers;
pub mod outcome;
pub mod rules;

use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use self::outcome::{Outcome, Verdict};
use self::rules::Mode;

const ACCEPT: u8 = 42;
const REJECT: u8 = 43;
const JUDGE_ERROR: u8 = 1;

fn mode(flags: &[String]) -> io::Result<Mode> {
    match flags.join(" ").as_str() {
        "" => Ok(Mode::Plain),
        "--independent" => Ok(Mode::Independent),
        "--classes" => Ok(Mode::Classes),
        "--completion" => Ok(Mode::Completion),
        "--objective" => Ok(Mode::Objective),
        other => Err(io::Error::other(format!("unknown arguments: {other}"))),
    }
}

fn report(outcome: Outcome, feedback: &Path) -> io::Result<u8> {
    let mut message = outcome.reason + "\n";
    if let Some(board) = &outcome.board {
        if outcome.verdict != Verdict::Accepted {
            message += &drawing::text(board);
        }
        fs::write(feedback.join("teamimage.svg"), drawing::svg(board))?;
    }
    if let Verdict::Partial(credit) = outcome.verdict {
        fs::write(feedback.join("score_multiplier.txt"), format!("{credit}\n"))?;
    }
    if let Some(queens) = outcome.objective {
        fs::write(feedback.join("objective.txt"), format!("{queens}\n"))?;
    }
    let (file, code) = match outcome.verdict {
        Verdict::Accepted | Verdict::Partial(_) => ("teammessage.txt", ACCEPT),
        Verdict::Wrong => ("teammessage.txt", REJECT),
        Verdict::JudgeError => ("judgemessage.txt", JUDGE_ERROR),
    };
    fs::write(feedback.join(file), message)?;
    Ok(code)
}

fn read_and_judge(
    input: &str,
    answer: &str,
    flags: &[String],
    mut stdin: impl Read,
) -> io::Result<Outcome> {
    let mut output = Vec::new();
    stdin.read_to_end(&mut output)?;
    Ok(rules::judge(mode(flags)?, &fs::read(input)?, &fs::read(answer)?, &output))
}

pub fn run(args: &[String], stdin: impl Read) -> io::Result<u8> {
    let [input, answer, feedback, flags @ ..] = args else {
        return Err(io::Error::other("usage: verify INPUT ANSWER FEEDBACK_DIR/ [MODE] < OUTPUT"));
    };
    let outcome = read_and_judge(input, answer, flags, stdin)
        .unwrap_or_else(|error| Outcome::judge_error(error.to_string()));
    report(outcome, Path::new(feedback))
}

fn main() -> io::Result<ExitCode> {
    let args: Vec<String> = env::args().skip(1).collect();
    run(&args, io::stdin()).map(ExitCode::from)
}
