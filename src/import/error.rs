//! Why a package was not imported.

use crate::model::Error;

/// Why a package was not imported. The course is then unchanged.
pub enum ImportError {
    /// The package is valid, but has a rule that gavel does not support.
    Unsupported(String),
    Failed(Error),
}

impl From<Error> for ImportError {
    fn from(error: Error) -> ImportError {
        ImportError::Failed(error)
    }
}

pub type ImportResult<T> = Result<T, ImportError>;

pub fn unsupported<T>(rule: impl Into<String>) -> ImportResult<T> {
    Err(ImportError::Unsupported(rule.into()))
}
