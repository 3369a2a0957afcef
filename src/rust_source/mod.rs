//! Reads Rust as far as tokens, items and modules, to find places in it. Whether a source is valid
//! is always the compiler's decision.

mod items;
mod modules;
mod tokens;

pub use items::Item;
pub use modules::Crate;
pub use tokens::Source;
