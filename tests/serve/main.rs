//! `gavel serve`.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod crashes;
mod editing;
mod helpers;
mod limits;
mod marks;
mod pages;
mod starting;
mod submitting;
