//! Reads Gradescope's `submission_metadata.json`.

use std::path::Path;

use serde::Deserialize;

use crate::class::matching::request::KnownTimes;
use crate::files;
use crate::model::time::Moment;
use crate::model::{Context, GIB, Result};

#[derive(Deserialize)]
struct Metadata {
    created_at: Moment,
    assignment: Option<Deadline>,
    #[serde(default)]
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    /// With their own extension.
    assignment: Option<Deadline>,
}

#[derive(Deserialize)]
struct Deadline {
    due_date: Option<Moment>,
}

pub fn read_metadata(path: &Path) -> Result<KnownTimes> {
    let context = format!("cannot read Gradescope's metadata in {}", path.display());
    let text = files::read_text(path, GIB).or_usage(&context)?;
    let Metadata { created_at, assignment, users } =
        serde_json::from_str(&text).or_usage(&context)?;
    let deadlines = users.into_iter().map(|user| user.assignment).chain([assignment]);
    Ok(KnownTimes { arrival: created_at, due: deadlines.filter_map(|it| it?.due_date).max() })
}
