//! Stage 2: lists the upload, reads from its names who sent each file, and unpacks the files.

pub mod layout;
pub mod listing;
pub mod student_files;
