//! One run on several machines: the split into shards, their join, and Slurm.

mod dispatch;
mod folder;
mod join;
mod slurm;
mod split;

pub use dispatch::{Dispatch, DispatchEvent, ShardCounts};
pub use folder::Invocation;
pub use join::{NamedReport, join};
pub use split::{MAX_SHARDS, ShardNumber};
