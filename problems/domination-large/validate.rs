//! Accepts one line with an odd board size.

use std::io;
use std::process::ExitCode;

const MIN_N: u32 = 27;
const MAX_N: u32 = 65;

pub fn validate(input: &str) -> Result<(), String> {
    if (MIN_N..=MAX_N).step_by(2).any(|n| input == format!("{n}\n")) {
        Ok(())
    } else {
        Err(format!("expected one line with an odd n from {MIN_N} to {MAX_N}"))
    }
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| validate(&input)) {
        Ok(()) => ExitCode::from(42),
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::from(43)
        }
    }
}
