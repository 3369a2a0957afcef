//! `gavel run`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{CommandOutput, GAVEL, program};
use crate::{RIGHT, folder};

#[test]
fn output_passes_through_unchanged_and_the_figures_go_to_stderr() {
    let folder =
        folder(&[("a.sh", "read a; printf '%s\\033%s' $a $1; echo note >&2"), ("own", "7\n")]);
    let mut gavel = folder.command(&["run", "a.sh", "--", "--x"]);
    let ran = CommandOutput::from(
        gavel.stdin(std::fs::File::open(folder.path("own")).unwrap()).output().unwrap(),
    );
    assert_eq!(ran.stdout, "7\x1b--x");
    assert!(ran.stderr.starts_with("note\n"), "{ran:?}");
    ran.exits(0).says("of CPU time").says("of memory");
}

#[test]
fn it_runs_on_a_sample_or_a_case_without_judging_it() {
    let folder = folder(&[("a.sh", RIGHT), ("test/2.in", "40 2"), ("test/2.out", "0")]);
    assert_eq!(folder.gavel(&["run", "a.sh", "--case=2"]).exits(0).stdout, "42\n");
    folder.gavel(&["run", "a.sh", "--case=3"]).exits(2).says("test/2");
    let spec = "io = { input = 'i', output = 'o' }\ncase = [{ input = '5 5', answer = '0' }]";
    folder.write("problems/p.toml", spec).write("a.sh", "read a b < i; echo $((a * b)) > o");
    assert_eq!(folder.gavel(&["run", "a.sh", "--case=1"]).exits(0).stdout, "25\n");
}

#[test]
fn a_fault_is_named_and_exits_with_1() {
    let folder = folder(&[]);
    for (source, words) in [
        ("exit 7", "RE: "),
        ("while :; do :; done", "TLE: "),
        ("while :; do printf '%9999999s' x; done", "OLE: "),
    ] {
        let limit = if words == "TLE: " { "--time-limit=50ms" } else { "--time-limit=20s" };
        let mut gavel = folder.write("a.sh", source).command(&["run", "a.sh", limit]);
        CommandOutput::from(gavel.stdout(Stdio::null()).output().unwrap()).exits(1).says(words);
    }
    folder.write("a.rs", program("std::thread::sleep(std::time::Duration::from_secs(100));"));
    folder.gavel(&["run", "a.rs", "--time-limit=50ms"]).exits(1).says("wall-clock limit");
    folder
        .write("a.rs", program("oops"))
        .gavel(&["run", "a.rs"])
        .exits(1)
        .says("cannot find value");
}

#[test]
fn it_answers_each_line_as_it_comes_however_long_the_wait() {
    let folder = folder(&[("a.sh", "while read a; do echo $((a * 2)); done")]);
    let mut gavel = folder.command(&["run", "a.sh", "--time-limit=100ms"]);
    let mut gavel =
        gavel.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut answers = BufReader::new(gavel.stdout.take().unwrap()).lines();
    for (question, answer) in [(1, "2"), (5, "10")] {
        writeln!(gavel.stdin.as_ref().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
        std::thread::sleep(std::time::Duration::from_millis(800));
    }
    assert!(gavel.wait().unwrap().success());
}

#[test]
#[ignore = "needs gcc and script"]
fn on_a_terminal_a_prompt_shows_at_once_and_control_characters_stay_text() {
    let source = "#include <stdio.h>\nint main() { int n; printf(\"n?\"); while (scanf(\"%d\", &n) == 1) printf(\"\\033[%dm\\n\", n); }";
    let folder = folder(&[("a.c", source)]);
    let mut script = folder
        .command_of("timeout", &["60", "script", "-qec", &format!("{GAVEL} run a.c"), "/dev/null"]);
    let mut script = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut screen, mut seen) = (BufReader::new(script.stdout.take().unwrap()), Vec::new());
    screen.read_until(b'?', &mut seen).unwrap();
    script.stdin.as_ref().unwrap().write_all(b"31\n\x04").unwrap();
    let rest = std::io::read_to_string(screen).unwrap();
    assert!(seen.ends_with(b"n?") && rest.contains("\\x1b[31m"), "{rest}");
    assert!(script.wait().unwrap().success());
}

#[test]
fn a_slow_reader_of_the_output_causes_no_timeout() {
    let folder = folder(&[("a.sh", "printf '%999999s' x"), ("empty", "")]);
    let inputs = [Stdio::null(), std::fs::File::open(folder.path("empty")).unwrap().into()];
    let mut gavel = folder.command(&["run", "a.sh", "--time-limit=300ms"]);
    gavel.stdout(Stdio::piped()).stderr(Stdio::piped());
    let running = inputs.map(|input| gavel.stdin(input).spawn().unwrap());
    std::thread::sleep(std::time::Duration::from_secs(4));
    for gavel in running {
        let ran = CommandOutput::from(gavel.wait_with_output().unwrap()).exits(0);
        assert_eq!(ran.stdout.len(), 999_999);
    }
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let folder = folder(&[("a.sh", "echo lost")]);
    let mut gavel = folder.command(&["run", "a.sh"]);
    gavel.stdout(std::fs::File::create("/dev/full").unwrap());
    CommandOutput::from(gavel.output().unwrap()).exits(2).says("cannot write the program's output");
}
