//! From source to a program that can be run.
//!
//! `submitted` reads the files, `survey` asks the tools about them, `candidates` and `choose` find
//! the program, `staged_sources` adds the harness, `compose` makes the recipe, and `builder` builds it.

mod ask;
mod builder;
mod candidates;
mod cargo;
mod choose;
mod class_file;
mod compile;
mod compose;
mod crates;
mod doubts;
mod editable;
mod harness;
mod header;
mod host;
mod inspect;
mod java;
mod locate;
mod modes;
mod program;
mod read_paths;
mod recipe;
mod rust;
mod rust_crate;
mod source_lists;
mod staged_sources;
mod submitted;
mod survey;
mod tool_run;
mod toolchain;
mod tree;

pub use builder::Builder;
pub use candidates::{Candidate, Strength};
pub use choose::{Chosen, Fallback, ambiguity, choose};
pub use compose::Purpose;
pub use doubts::Doubts;
pub use harness::Programs;
pub use host::HOST_LANGUAGE;
pub use program::Program;
pub use recipe::Recipe;
pub use rust_crate::{ListedTest, NONCE_FILE, RESULT_FILE, TestMode};
pub use submitted::{is_code, is_never_built, sources_in};
pub use toolchain::Toolchain;
pub use tree::digest;

use serde::{Deserialize, Serialize};

/// Why a source could not be built, when that is the source's own fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rejection {
    /// It is not a program, such as a PDF or a link.
    Refused(String),
    /// `message` is gavel's own wording, and `output` the compiler's. A build that was stopped or
    /// killed `is_unfinished`. That may depend on the machine, so it is neither cached nor kept.
    Uncompilable { message: String, output: String, is_unfinished: bool },
}

impl Rejection {
    fn uncompilable(message: impl Into<String>) -> Rejection {
        Rejection::Uncompilable {
            message: message.into(),
            output: String::new(),
            is_unfinished: false,
        }
    }

    pub fn is_unfinished(&self) -> bool {
        matches!(self, Rejection::Uncompilable { is_unfinished: true, .. })
    }
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Rejection::Refused(message) => formatter.write_str(message),
            Rejection::Uncompilable { message, output, .. } => {
                formatter.write_str(format!("{message}\n{output}").trim_end())
            }
        }
    }
}

/// The outer error is a judge error or an interruption; the inner one is the source's fault.
pub type BuildResult<T> = crate::model::Result<Result<T, Rejection>>;
