//! What a run must do besides giving its output.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Comparison;

/// The exit code and the files that a case asks for. `D` is the form of its data, as in `CaseInput`.
#[derive(Clone, Debug, Serialize)]
pub struct Effects<D> {
    pub exit: WantedExit,
    /// By their path in the working folder.
    pub files: BTreeMap<String, AnswerFile<D>>,
    /// The case has no answer, reference or checker program, so only these effects are judged.
    pub ignores_output: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct AnswerFile<D> {
    pub answer: D,
    pub comparison: Comparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum WantedExit {
    Code(u8),
    Nonzero,
}

impl WantedExit {
    pub const SUCCESS: WantedExit = WantedExit::Code(0);

    pub fn accepts(self, code: i32) -> bool {
        match self {
            WantedExit::Code(wanted) => code == i32::from(wanted),
            WantedExit::Nonzero => code != 0,
        }
    }
}

impl fmt::Display for WantedExit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WantedExit::Code(code) => code.fmt(formatter),
            WantedExit::Nonzero => formatter.write_str("any but 0"),
        }
    }
}

impl<D> Default for Effects<D> {
    fn default() -> Self {
        Effects { exit: WantedExit::SUCCESS, files: BTreeMap::new(), ignores_output: false }
    }
}

impl<D> Effects<D> {
    pub fn is_default(&self) -> bool {
        let Effects { exit, files, ignores_output } = self;
        *exit == WantedExit::SUCCESS && files.is_empty() && !ignores_output
    }

    /// The answer for each file.
    pub fn data(&self) -> impl Iterator<Item = &D> {
        self.files.values().map(|file| &file.answer)
    }

    /// The same effects, with their data in another form.
    pub fn try_map<T, E>(
        &self,
        mut convert: impl FnMut(&D) -> Result<T, E>,
    ) -> Result<Effects<T>, E> {
        let mut files = BTreeMap::new();
        for (name, AnswerFile { answer, comparison }) in &self.files {
            let (answer, comparison) = (convert(answer)?, *comparison);
            files.insert(name.clone(), AnswerFile { answer, comparison });
        }
        Ok(Effects { exit: self.exit, files, ignores_output: self.ignores_output })
    }
}
