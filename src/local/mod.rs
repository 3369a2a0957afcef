//! Checks a contestant's own file: on the samples beside it, and with flags in place of a spec.

mod added_case;
mod cargo;
mod layouts;
mod owners;
mod samples;
mod search;

pub use added_case::{add_to_samples, add_to_spec};
pub use cargo::with_own_cargo;
pub use owners::name_of;
pub use samples::Samples;
