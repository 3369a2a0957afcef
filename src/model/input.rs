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
    /// It is in `GAVEL_SEED`, and takes the place of `{seed}` in `args` and `env`.
    pub seed: Option<u64>,
    /// Only a variant has variables of its own.
    pub env: BTreeMap<String, String>,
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
            seed: None,
            env: BTreeMap::new(),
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
            seed: self.seed,
            env: self.env.clone(),
        })
    }

    fn with_seed(&self, word: &str) -> String {
        self.seed.map_or_else(|| word.to_owned(), |seed| word.replace("{seed}", &seed.to_string()))
    }

    /// The arguments as the program gets them.
    pub fn filled_args(&self) -> Vec<String> {
        self.args.iter().map(|word| self.with_seed(word)).collect()
    }

    /// The variables as the program gets them.
    pub fn filled_env(&self) -> impl Iterator<Item = (String, String)> {
        let own = self.env.iter().map(|(name, value)| (name.clone(), self.with_seed(value)));
        own.chain(self.seed.map(|seed| ("GAVEL_SEED".to_owned(), seed.to_string())))
    }

    /// The arguments as a shell would take them. `None` if there are none.
    pub fn quoted_args(&self) -> Option<String> {
        let line = shlex::try_join(self.filled_args().iter().map(String::as_str)).ok()?;
        (!self.args.is_empty()).then(|| super::text::escape(line.as_bytes()))
    }
}

/// An input that is only stdin is serialised as its content. Saved reports hold fingerprints that
/// were made in that way.
impl<D: Serialize> Serialize for CaseInput<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let CaseInput { content, args, files, io, allow, seed, env } = self;
        match self.has_args_or_files() || *io != Io::default() || allow.is_any() {
            _ if seed.is_some() || !env.is_empty() => {
                (content, "seeded", args, files, io, allow, seed, env).serialize(serializer)
            }
            true => (content, "with", args, files, io, allow).serialize(serializer),
            false => content.serialize(serializer),
        }
    }
}
