//! The name of a cache entry: a hash of everything that the entry depends on.

use std::fmt;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key([u8; blake3::OUT_LEN]);

impl Key {
    /// Hashes any serialisable value. Lengths are hashed too, so different values never give the
    /// same bytes.
    pub fn of(parts: &impl Serialize) -> Key {
        Key::of_bytes(&postcard::to_stdvec(parts).expect("key ingredients are plain data"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Key {
        Key(blake3::hash(bytes).into())
    }

    /// As `of`, but different for every build of gavel.
    pub fn for_this_build(parts: &impl Serialize) -> Key {
        Key::of(&(env!("CARGO_PKG_VERSION"), env!("GAVEL_BUILD_ID"), parts))
    }

    pub fn of_stream(content: &mut dyn Read) -> io::Result<Key> {
        let mut hasher = blake3::Hasher::new();
        crate::files::copy(content, &mut hasher)?;
        Ok(Key(hasher.finalize().into()))
    }

    /// A checksum of `bytes` and the key, so an entry under the wrong name counts as damaged.
    pub(super) fn checksum(self, bytes: &[u8]) -> [u8; blake3::OUT_LEN] {
        blake3::keyed_hash(&self.0, bytes).into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(formatter)
    }
}
