//! Runs Rust tests: one of the teacher's, or all of the submission's own.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::sync::Arc;

use super::judged_run::SolutionRun;
use super::{Blob, CaseData, execute};
use crate::build::{NONCE_FILE, Program, RESULT_FILE, TestMode};
use crate::judge;
use crate::model::{CaseKind, Context, MIB, Result, paths};
use crate::sandbox::{Command, Sandbox};

pub(super) fn run(
    program: &Program,
    command: &Command,
    data: &CaseData,
    sandbox: &mut Sandbox,
) -> Result<SolutionRun> {
    // The keys of this hasher come from the system's source of randomness.
    let nonce = [0, 1].map(|half: u8| RandomState::new().hash_one(half).to_le_bytes()).concat();
    let mut input = data.input.clone();
    let files = Arc::make_mut(&mut input.files);
    for (name, content) in program.data_files() {
        // The case's own files win, also over a folder or a file that is in their way.
        let clashes = |(given, content): (&String, &Option<Blob>)| {
            paths::lies_in(given, name) || content.is_some() && paths::lies_in(name, given)
        };
        if !data.input.files.iter().any(clashes) && !name.starts_with(".gavel") {
            files.insert(name.clone(), Some(Blob::from_bytes(content)));
        }
    }
    files.insert(NONCE_FILE.to_owned(), Some(Blob::from_bytes(&nonce)));
    input.args = program.test_args(match &data.kind {
        CaseKind::Test(_, path) => TestMode::One(path),
        _ => TestMode::All,
    });
    let mut output = execute(program, command, &input, sandbox)?;
    let mut report = Vec::new();
    let mut file = sandbox.left_file(RESULT_FILE)?.unwrap_or_default().take(MIB);
    file.read_to_end(&mut report).or_judge("cannot read the result of a test")?;
    let check = judge::by_test_report(&report, &nonce, &output.stderr);
    output.stderr = judge::without_panic(&output.stderr, &check).to_owned();
    Ok(SolutionRun { output, check: Some(check), check_came_first: false })
}
