//! `gavel class`, its pages, and the Gradescope autograder.

#[path = "../support/mod.rs"]
mod support;

mod adjusting;
mod archive_formats;
mod archives;
mod browser;
mod feedback;
mod gradebooks;
mod gradescope;
mod helpers;
mod holds;
mod kept;
mod large_class;
mod owners;
mod pages;
mod regrading;
mod rosters;
mod running;
mod shell;
mod similarity;
mod uploading;
mod uploads;
