//! Takes the place of the crate `test` when gavel builds tests. Its types mirror those that
//! `rustc --test` uses.
//!
//! A pass is reported with a nonce that is known only here, so exiting or printing cannot forge one.

use std::process::{ExitCode, Termination};

// Tests get these from here, so that a submission's macros cannot take their place.
pub use std::{
    assert, assert_eq, assert_ne, debug_assert, debug_assert_eq, debug_assert_ne, format, matches,
    panic, unreachable, vec,
};

pub use TestFn::{StaticBenchFn, StaticTestFn};
pub use TestName::StaticTestName;

pub enum TestName {
    StaticTestName(&'static str),
}

pub enum TestFn {
    StaticTestFn(fn() -> Result<(), String>),
    StaticBenchFn(fn()),
}

pub enum TestType {
    UnitTest,
    IntegrationTest,
    Unknown,
}

pub enum ShouldPanic {
    No,
    Yes,
    YesWithMessage(&'static str),
}

pub struct TestDesc {
    pub name: TestName,
    pub ignore: bool,
    pub ignore_message: Option<&'static str>,
    pub source_file: &'static str,
    pub start_line: usize,
    pub start_col: usize,
    pub end_line: usize,
    pub end_col: usize,
    pub compile_fail: bool,
    pub no_run: bool,
    pub should_panic: ShouldPanic,
    pub test_type: TestType,
}

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

pub fn assert_test_result<T: Termination>(result: T) -> Result<(), String> {
    verdict_of(result.report())
}

#[inline(never)]
fn verdict_of(code: ExitCode) -> Result<(), String> {
    if format!("{code:?}") == format!("{:?}", ExitCode::SUCCESS) {
        Ok(())
    } else {
        Err(String::new())
    }
}

/// The arguments are the prefix of the tests' names, and then `list`, `all` or `one NAME`.
pub fn test_main_static(tests: &[&TestDescAndFn]) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [prefix, mode, wanted @ ..] = &arguments[..] else { std::process::exit(2) };
    let named = tests.iter().filter_map(|test| {
        let StaticTestName(name) = test.desc.name;
        Some((name.strip_prefix(prefix)?, *test))
    });
    if mode == "list" {
        for (name, TestDescAndFn { desc, .. }) in named {
            println!("{name}\t{}\t{}\t{}", desc.ignore, desc.start_line, desc.source_file);
        }
        return;
    }
    let result_file = std::env::current_dir().unwrap().join(".gavel-result");
    let nonce: [u8; 16] = take_nonce().expect("the nonce is there once");
    let is_chosen = |(name, test): &(&str, &TestDescAndFn)| {
        wanted.first().map_or(!test.desc.ignore, |it| it == name)
    };
    let chosen: Vec<(&str, &TestDescAndFn)> = named.filter(is_chosen).collect();
    let _ = match chosen.iter().try_for_each(|(name, test)| run(name, test)) {
        Ok(()) if chosen.is_empty() => std::fs::write(result_file, "none\n\n"),
        Ok(()) => std::fs::write(result_file, nonce),
        Err(report) => std::fs::write(result_file, report),
    };
}

fn take_nonce() -> std::io::Result<[u8; 16]> {
    let mut nonce = [0; 16];
    std::io::Read::read_exact(&mut std::fs::File::open(".gavel-nonce")?, &mut nonce)?;
    std::fs::remove_file(".gavel-nonce").map(|()| nonce)
}

/// An error has a line for its kind, a line for the test's name, and then the panic's message.
fn run(name: &str, test: &TestDescAndFn) -> Result<(), String> {
    let StaticTestFn(body) = test.testfn else { return Ok(()) };
    let thread = std::thread::Builder::new().name(name.to_owned()).spawn(body);
    let ending = thread.expect("a thread can be started").join().map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("").to_owned();
        // Its destructor could panic again.
        std::mem::forget(payload);
        text
    });
    let (kind, message) = match (&test.desc.should_panic, ending) {
        (ShouldPanic::No, Ok(Ok(()))) | (ShouldPanic::Yes, Err(_)) => return Ok(()),
        (ShouldPanic::YesWithMessage(part), Err(text)) if text.contains(part) => return Ok(()),
        (ShouldPanic::No, Ok(Err(_))) => ("error", String::new()),
        (ShouldPanic::No, Err(text)) => ("panic", text),
        (_, Ok(_)) => ("no-panic", String::new()),
        (_, Err(text)) => ("other-panic", text),
    };
    Err(format!("{kind}\n{name}\n{}", message.chars().take(1 << 18).collect::<String>()))
}
