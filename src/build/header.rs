//! A precompiled `bits/stdc++.h`, which is most of the work of building a contest program in C++.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::recipe::{BINARY, Step};
use super::{Builder, Recipe};
use crate::files;
use crate::memo::OnceResult;
use crate::model::{Context, Error, Result};
use crate::sandbox::{RunInput, Sandbox};

const INCLUDE: &str = "#include<bits/stdc++.h>";
const NAME: &str = "precompiled.h";
/// Precompiling costs about as much time as it saves in this many builds.
const BUILDS_BEFORE_IT_PAYS: usize = 4;

/// The precompiled header. It is too large to cache, so it lasts only as long as this process.
#[derive(Default)]
pub struct Header {
    builds_that_wanted_it: AtomicUsize,
    folder: OnceResult<PathBuf>,
}

impl Builder {
    /// A quicker recipe for the same program, if there is one.
    pub(super) fn with_header(&self, recipe: &Recipe, sandbox: &mut Sandbox) -> Option<Recipe> {
        let [Step { argv: step, .. }] = &recipe.attempts[0][..] else { return None };
        let language_flag = step.windows(2).position(|words| words == ["-x", "c++"])?;
        if !recipe.sources().all(|name| starts_with_include(&recipe.files[name])) {
            return None;
        }
        let header = &recipe.toolchain.header;
        if header.builds_that_wanted_it.fetch_add(1, Ordering::Relaxed) < BUILDS_BEFORE_IT_PAYS {
            return None;
        }
        let make = || self.precompile(recipe, &step[..language_flag], sandbox);
        let folder = header.folder.try_get(make)?.ok()?;
        let mut quicker = recipe.with_flags(&["-include", folder.join(NAME).to_str()?]);
        quicker.readable.push(folder);
        Some(quicker)
    }

    /// Precompiles the header. `compiler` is the course's build command, up to its `-x` flag.
    fn precompile(
        &self,
        recipe: &Recipe,
        compiler: &[String],
        sandbox: &mut Sandbox,
    ) -> Result<PathBuf> {
        let argv = [compiler, &["-x", "c++-header", NAME].map(str::to_owned)].concat();
        let files = vec![(NAME.to_owned(), Box::new(INCLUDE.as_bytes()) as Box<dyn Read>)];
        let command = self.tool_command(&recipe.toolchain, argv);
        if !sandbox.run(&command, RunInput { stdin: None, files })?.succeeded() {
            return Err(Error::Judge("the header does not compile".to_owned()));
        }
        let (folder, made) =
            (self.host.new_folder("header")?, sandbox.scratch_path()?.join(BINARY));
        files::place(&folder, NAME, &mut INCLUDE.as_bytes(), 0o644)
            .and_then(|()| File::open(made))
            .and_then(|mut made| files::place(&folder, &format!("{NAME}.gch"), &mut made, 0o644))
            .or_judge("cannot store the header")?;
        Ok(folder)
    }
}

/// Whether the include is the first line of code. A macro or a pragma before it could change its
/// meaning.
fn starts_with_include(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let is_remark = |line: &str| line.is_empty() || line.starts_with("//") && !line.ends_with('\\');
    let first = source.lines().map(str::trim).find(|line| !is_remark(line));
    first.is_some_and(|line| line.replace(' ', "") == INCLUDE)
}
