//! Asks a tool a question about a submission, once, and keeps the answer.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Builder, Toolchain};
use crate::cache::{CacheSection, Key};
use crate::memo::Memo;
use crate::model::{Context, Result};
use crate::sandbox::{Role, Sandbox};

const MAX_ANSWERS_IN_MEMORY: usize = 20_000;

#[derive(Default)]
pub struct Answers {
    /// As JSON.
    known: Memo<Key, Arc<Vec<u8>>>,
}

impl Builder {
    /// Calls `ask` with a sandbox for tools, unless the answer for `key` is known. The answer goes
    /// into the cache only if it `is_lasting`.
    pub(super) fn ask_once<T: Serialize + DeserializeOwned>(
        &self,
        toolchain: &Arc<Toolchain>,
        key: Key,
        ask: impl FnOnce(&mut Sandbox) -> Result<T>,
        is_lasting: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let key = Key::for_this_build(&(key, self.host.isolation));
        self.answers.known.limit(MAX_ANSWERS_IN_MEMORY);
        let json = self.answers.known.get(key, || {
            if let Some(json) = self.cache.get(CacheSection::Builds, key) {
                return Ok(Arc::new(json));
            }
            let mut sandbox = Sandbox::new(&self.host, Role::Tool);
            // The self-test may run beside the question. If it fails, it is the better explanation.
            let answer = ask(&mut sandbox);
            self.self_test(toolchain, &mut sandbox)?;
            let answer = answer?;
            let json = serde_json::to_vec(&answer).or_judge("cannot store a tool's answer")?;
            if is_lasting(&answer) {
                self.cache.put(CacheSection::Builds, key, &json);
            }
            Ok(Arc::new(json))
        })?;
        serde_json::from_slice(&json).or_judge("cannot read a tool's answer")
    }
}
