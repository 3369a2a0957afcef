//! What a solution is given in one run.

use serde::Serialize;

/// Everything that a solution is given in one run. `D` is the form of its data: a place in the
/// spec, loaded contents, or a key.
///
/// Cache keys and fingerprints serialise this whole value, so they cover every field.
#[derive(Clone, Debug, Serialize)]
pub struct CaseInput<D> {
    pub stdin: D,
}

impl<D> CaseInput<D> {
    pub fn from_stdin(stdin: D) -> Self {
        CaseInput { stdin }
    }

    /// Each piece of data in it.
    pub fn data(&self) -> impl Iterator<Item = &D> {
        let CaseInput { stdin } = self;
        std::iter::once(stdin)
    }

    /// The same input, with its data in another form.
    pub fn try_map<T, E>(
        &self,
        mut convert: impl FnMut(&D) -> Result<T, E>,
    ) -> Result<CaseInput<T>, E> {
        Ok(CaseInput { stdin: convert(&self.stdin)? })
    }
}
