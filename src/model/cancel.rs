//! The signal that tells every worker to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Error, Result};

#[derive(Clone, Default)]
pub struct Cancel {
    /// Set by Ctrl-C, and never cleared.
    pub interrupted: Arc<AtomicBool>,
    /// Set when the current run is no longer wanted, as after a save under `--watch`.
    pub stale: Arc<AtomicBool>,
}

impl Cancel {
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_interrupted() || self.stale.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}
