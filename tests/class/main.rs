//! `gavel class`, its pages, and the Gradescope autograder.

#[path = "../support/mod.rs"]
mod support;

mod adjusting;
mod archive_formats;
mod archives;
mod browser;
mod feedback;
mod feedback_marks;
mod gradebooks;
mod gradescope;
mod helpers;
mod holds;
mod kept;
mod large_class;
mod owners;
mod pages;
mod pages_history;
mod pages_looks;
mod pages_printing;
mod patching;
mod regrading;
mod rosters;
mod running;
mod shell;
mod uploading;
mod uploads;
