//! `gavel class`, its pages, and the Gradescope autograder.

#[path = "../support/mod.rs"]
mod support;

mod adjusting;
mod archive_formats;
mod archives;
mod assignments;
mod attempts;
mod feedback;
mod feedback_marks;
mod gradebooks;
mod gradescope;
mod handing_back;
mod helpers;
mod holds;
mod kept;
mod large_class;
mod lateness;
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
mod similarity;
mod sites;
mod teams;
mod uploading;
mod uploads;
