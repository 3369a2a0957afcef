//! Runs clippy and rustfmt on a submission, with only the course's settings.

use std::io::Read;

use crate::build::recipe::Step;
use crate::build::rust::RustcCall;
use crate::build::tool_run::printed;
use crate::build::tree::Tree;
use crate::build::{BuildResult, Builder, Program, Recipe, Rejection};
use crate::cache::Key;
use crate::model::{Error, Lint, LintTool, MIB, Result, text};
use crate::rust_source::{Crate, Source};
use crate::sandbox::{RunInput, Sandbox};

const CONFIG_FOLDER: &str = ".lint";
const UNKNOWN_LINT: &str = "E0602";

impl Builder {
    /// What the tool finds, as it would print each. `library` is what `first_build` made.
    pub fn lint(
        &self,
        recipe: &Recipe,
        library: &Program,
        lint: &Lint,
        sandbox: &mut Sandbox,
    ) -> BuildResult<Vec<String>> {
        self.check_lint(recipe, lint).map_err(|cause| match cause {
            Error::Usage(words) => Error::Judge(words),
            other => other,
        })?;
        let plan = recipe.plan();
        let roots: Vec<&RustcCall> = plan.dependencies.iter().chain(plan.roots()).collect();
        let is_judged = |name: &str| {
            plan.rules.editable.is_empty() || plan.rules.editable.iter().any(|it| it == name)
        };
        let mut findings = Vec::new();
        for call in roots {
            let found = match lint.tool {
                LintTool::Clippy => {
                    self.clippy(recipe, call, &library.library, lint, &is_judged, sandbox)?
                }
                LintTool::Rustfmt => {
                    self.rustfmt(recipe, call, &library.library, lint, &is_judged, sandbox)?
                }
            };
            match found {
                Ok(found) => findings.extend(
                    found.into_iter().filter(|it| !findings.contains(it)).collect::<Vec<_>>(),
                ),
                Err(rejection) => return Ok(Err(rejection)),
            }
        }
        Ok(Ok(findings))
    }

    /// Runs the tool on an empty crate. A usage error means that the spec's settings are wrong.
    pub fn check_lint(&self, like: &Recipe, lint: &Lint) -> Result<()> {
        let (call, files) = empty_crate(like);
        let ask = |sandbox: &mut Sandbox| match lint.tool {
            LintTool::Clippy => self.complaint(
                like,
                &clippy_step(like, &call, lint)?,
                &with_config(files, lint),
                sandbox,
            ),
            LintTool::Rustfmt => {
                let formatted = self.format(like, &call, b"fn a() {}\n", lint, sandbox)?;
                Ok(formatted.err().map(|rejection| rejection.to_string()))
            }
        };
        match self.ask_once(
            &like.toolchain,
            Key::of(&(like.toolchain.key, lint)),
            ask,
            Option::is_none,
        )? {
            None => Ok(()),
            Some(words) => Err(Error::Usage(format!(
                "{} does not accept `deny` or `config`: {words}",
                lint.tool.name()
            ))),
        }
    }

    /// Fails with a usage error if rustc does not know one of these lints.
    pub fn check_forbidden(&self, like: &Recipe, lints: &[String]) -> Result<()> {
        let (mut call, files) = empty_crate(like);
        call.flags.extend(["--force-warn=unknown_lints", "--emit=metadata"].map(str::to_owned));
        call.flags.extend(lints.iter().map(|lint| format!("--force-warn={lint}")));
        let ask =
            |sandbox: &mut Sandbox| self.complaint(like, &like.rust_step(&call), &files, sandbox);
        match self.ask_once(
            &like.toolchain,
            Key::of(&(like.toolchain.key, lints)),
            ask,
            Option::is_none,
        )? {
            None => Ok(()),
            Some(words) => Err(Error::Usage(format!("rustc does not accept `forbid`: {words}"))),
        }
    }

    /// What a step has against its own flags, if anything.
    fn complaint(
        &self,
        like: &Recipe,
        step: &Step,
        files: &Tree,
        sandbox: &mut Sandbox,
    ) -> Result<Option<String>> {
        let (diagnostics, rejection) = self.diagnose(like, step, files, sandbox)?;
        let is_about_settings = |it: &&super::diagnostics::Diagnostic| {
            it.is_error() || it.code.as_ref().is_some_and(|it| it.code == UNKNOWN_LINT)
        };
        match (diagnostics.iter().find(is_about_settings), rejection) {
            (Some(found), _) => {
                Ok(Some(text::excerpt(found.rendered.trim_end().as_bytes(), 12, 2000)))
            }
            (None, Some(cause)) => {
                Err(Error::Judge(format!("{} fails on an empty crate: {cause}", step.argv[0])))
            }
            (None, None) => Ok(None),
        }
    }

    fn clippy(
        &self,
        recipe: &Recipe,
        call: &RustcCall,
        files: &Tree,
        lint: &Lint,
        is_judged: &dyn Fn(&str) -> bool,
        sandbox: &mut Sandbox,
    ) -> BuildResult<Vec<String>> {
        let mut files = with_config(files.clone(), lint);
        // A module may be in a file of any name.
        let hides = |(_, text): &(&String, &mut Vec<u8>)| {
            str::from_utf8(text).is_ok_and(|text| text.contains("clippy"))
        };
        for (name, text) in files.iter_mut().filter(hides) {
            match without_clippy_settings(text) {
                Some(plain) => *text = plain.into_bytes(),
                None if text.len() as u64 > MIB => {
                    return Ok(Ok(vec![format!("{name} is too large to lint\n")]));
                }
                None => {}
            }
        }
        let (diagnostics, rejection) =
            self.diagnose(recipe, &clippy_step(recipe, call, lint)?, &files, sandbox)?;
        // Every other lint is off, so each warning is one that the course denies.
        let denied = diagnostics.into_iter().filter(|it| {
            it.level == "warning"
                && it
                    .code
                    .as_ref()
                    .is_some_and(|it| ![UNKNOWN_LINT, "unknown_lints"].contains(&&*it.code))
                && it.places().any(|place| is_judged(&place.file_name))
        });
        let shown = |rendered: String| {
            let lines = rendered.lines().filter(|line| !line.contains("--force-warn"));
            lines.flat_map(|line| [line, "\n"]).collect::<String>()
        };
        Ok(rejection.map_or_else(|| Ok(denied.map(|it| shown(it.rendered)).collect()), Err))
    }

    fn rustfmt(
        &self,
        recipe: &Recipe,
        call: &RustcCall,
        files: &Tree,
        lint: &Lint,
        is_judged: &dyn Fn(&str) -> bool,
        sandbox: &mut Sandbox,
    ) -> BuildResult<Vec<String>> {
        let (found, mut findings) = (Crate::of_files(&call.source, files), Vec::new());
        if found.modules.is_empty() {
            return Ok(Ok(vec![format!(
                "{} cannot be read as Rust, or is too large\n",
                call.source
            )]));
        }
        for (name, source) in found.sources.iter().filter(|(name, _)| is_judged(name)) {
            // rustfmt leaves an item alone if it has `#[rustfmt::skip]`, or the older `rustfmt_skip`.
            let text = source.with_capitals(|at| {
                source.has(at, &["rustfmt", ":", ":"]) || source.word(at) == "rustfmt_skip"
            });
            let text = text.replace("\r\n", "\n");
            let formatted = match self.format(recipe, call, text.as_bytes(), lint, sandbox)? {
                Ok(formatted) => formatted.replace("\r\n", "\n"),
                Err(rejection) => return Ok(Err(rejection)),
            };
            if formatted != text {
                let diff = similar::TextDiff::configure()
                    .timeout(std::time::Duration::from_secs(1))
                    .diff_lines(&text, &formatted);
                let diff =
                    diff.unified_diff().context_radius(2).to_string().replace("RUSTFMT", "rustfmt");
                findings.push(format!("rustfmt would change {name}:\n{diff}"));
            }
        }
        Ok(Ok(findings))
    }

    /// The text goes through stdin, so that rustfmt follows no module and finds no other settings.
    fn format(
        &self,
        recipe: &Recipe,
        call: &RustcCall,
        text: &[u8],
        lint: &Lint,
        sandbox: &mut Sandbox,
    ) -> BuildResult<String> {
        let tool = recipe
            .toolchain
            .rust_tool("rustfmt", "a case needs it; run `rustup component add rustfmt`")?;
        let argv = vec![
            tool,
            format!("--edition={}", call.edition),
            format!("--config-path={CONFIG_FOLDER}/rustfmt.toml"),
        ];
        let (command, files) =
            (self.tool_command(&recipe.toolchain, argv), with_config(Tree::new(), lint));
        let measured = sandbox.run(
            &command,
            RunInput { stdin: Some(Box::new(text)), ..RunInput::of_files(&files) },
        )?;
        let mut formatted = String::new();
        Ok(match measured.succeeded() && sandbox.output().read_to_string(&mut formatted).is_ok() {
            true => Ok(formatted),
            false => {
                Err(Rejection::of_tool(&measured, &command.limits, &printed(sandbox, &measured)))
            }
        })
    }
}

fn empty_crate(like: &Recipe) -> (RustcCall, Tree) {
    (
        like.plain_call("lib.rs", "empty", "rlib", &[]),
        Tree::from([("lib.rs".to_owned(), Vec::new())]),
    )
}

fn with_config(mut files: Tree, lint: &Lint) -> Tree {
    files.insert(
        format!("{CONFIG_FOLDER}/{}.toml", lint.tool.name()),
        lint.config.clone().into_bytes(),
    );
    files
}

/// `--force-warn` is the only level that neither `#[allow]` nor `--cap-lints` can lower.
fn clippy_step(recipe: &Recipe, call: &RustcCall, lint: &Lint) -> Result<Step> {
    let mut step =
        recipe.rust_step(&RustcCall { output: ".lint.rmeta".to_owned(), ..call.clone() });
    step.argv[0] = recipe
        .toolchain
        .rust_tool("clippy-driver", "a case needs it; run `rustup component add clippy`")?;
    step.argv.extend(
        [
            "--emit=metadata",
            "--cap-lints=allow",
            "--force-warn=unknown_lints",
            "-Cdebug-assertions=on",
        ]
        .map(str::to_owned),
    );
    step.argv.extend(lint.deny.iter().map(|name| format!("--force-warn={name}")));
    // An old `rust-version` in the student's manifest would turn lints off.
    step.env.retain(|(name, _)| name != "CARGO_PKG_RUST_VERSION");
    step.path_env.push(("CLIPPY_CONF_DIR".to_owned(), CONFIG_FOLDER.to_owned()));
    Ok(step)
}

/// A source that hides nothing behind `cfg(clippy)`, and has no attribute such as `#[clippy::msrv]`.
fn without_clippy_settings(text: &[u8]) -> Option<String> {
    let source = Source::read(Source::read(text)?.without_cfg("clippy", &[]).as_bytes())?;
    let mut text = source.text.clone();
    for at in (1..source.tokens.len())
        .rev()
        .filter(|at| source.has(*at, &["clippy", ":", ":"]) && source.word(at + 4) == "=")
    {
        text.replace_range(source.bytes_of(&(at..at + 4)), "doc");
    }
    Some(text)
}
