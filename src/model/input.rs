//! What a solution is given in one run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

/// The files of a working folder, by their path in it. `None` is a folder.
pub type GivenFiles<D> = BTreeMap<String, Option<D>>;

/// Everything that a solution is given in one run. `D` is the form of its data: a place in the
/// spec, loaded contents, or a key.
///
/// Cache keys and fingerprints serialise this whole value, so they cover every field.
#[derive(Clone, Debug)]
pub struct CaseInput<D> {
    /// The input itself. It is the program's stdin, unless `io` names a file for it.
    pub content: D,
    pub args: Vec<String>,
    pub files: Arc<GivenFiles<D>>,
    pub io: Io,
    pub allow: Allow,
}

/// What the sandbox lets a solution do beyond the usual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allow {
    pub processes: bool,
    /// A private network that has only 127.0.0.1 and ::1.
    pub loopback: bool,
}

impl Allow {
    pub fn is_any(self) -> bool {
        self != Allow::default()
    }
}

/// The files in the working folder that take the place of stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Io {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl<D> CaseInput<D> {
    pub fn from_stdin(content: D) -> Self {
        CaseInput {
            content,
            args: Vec::new(),
            files: Arc::default(),
            io: Io::default(),
            allow: Allow::default(),
        }
    }

    /// Each piece of data in it.
    pub fn data(&self) -> impl Iterator<Item = &D> {
        std::iter::once(&self.content).chain(self.files.values().flatten())
    }

    pub fn has_args_or_files(&self) -> bool {
        !self.args.is_empty() || !self.files.is_empty()
    }

    /// The same input, with its data in another form.
    pub fn try_map<T, E>(
        &self,
        mut convert: impl FnMut(&D) -> Result<T, E>,
    ) -> Result<CaseInput<T>, E> {
        self.with_content(convert(&self.content)?, convert)
    }

    /// The same arguments and files, with another `content`.
    pub fn with_content<T, E>(
        &self,
        content: T,
        mut convert: impl FnMut(&D) -> Result<T, E>,
    ) -> Result<CaseInput<T>, E> {
        let mut files = GivenFiles::new();
        for (name, data) in self.files.iter() {
            files.insert(name.clone(), data.as_ref().map(&mut convert).transpose()?);
        }
        Ok(CaseInput {
            content,
            args: self.args.clone(),
            files: files.into(),
            io: self.io.clone(),
            allow: self.allow,
        })
    }

    /// The arguments as a shell would take them. `None` if there are none.
    pub fn quoted_args(&self) -> Option<String> {
        let line = shlex::try_join(self.args.iter().map(String::as_str)).ok()?;
        (!self.args.is_empty()).then(|| super::text::escape(line.as_bytes()))
    }
}

/// An input that is only stdin is serialised as its content. Saved reports hold fingerprints that
/// were made in that way.
impl<D: Serialize> Serialize for CaseInput<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let CaseInput { content, args, files, io, allow } = self;
        match self.has_args_or_files() || *io != Io::default() || allow.is_any() {
            true => (content, "with", args, files, io, allow).serialize(serializer),
            false => content.serialize(serializer),
        }
    }
}
