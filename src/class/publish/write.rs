//! Writes the outputs of a whole class run, each in one step, and loses no earlier marks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::history::{self, MarkChange};
use super::{feedback, sheets, similarity, warnings};
use crate::class::names::is_number;
use crate::files;
use crate::model::class::ClassInfo;
use crate::model::{Context, Report, Result, Shard};
use crate::report::{html, json};
use crate::run::open_saved;

/// The marks, the teacher's own sheet with the marks in it, the part of that sheet to upload, and
/// the files that were not graded.
pub const SHEETS: [&str; 4] = ["grades.csv", "gradebook.csv", "upload.csv", "unmatched.csv"];
/// How many of `SHEETS` hold marks.
const SHEETS_OF_MARKS: usize = 3;

pub struct Published {
    /// `None` on the first run.
    pub changes: Option<Vec<MarkChange>>,
    /// Where the earlier marks went, if they differ.
    pub history: Option<PathBuf>,
    pub warnings: Vec<String>,
    /// What the comparison of the sources found, in a few words.
    pub similarity: Option<String>,
}

pub fn publish(report: &Report, class: &ClassInfo, out: &Path) -> Result<Published> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    let write = |path: &Path, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        files::write_durably(path, content).or_judge(failed(path))
    };
    let pages = out.join(feedback::FOLDER);
    fs::create_dir_all(&pages).or_usage(failed(&pages))?;
    // Two runs must not mix their files. Some network file systems have no locks.
    let _turn = File::open(out).inspect(|folder| drop(folder.lock()));

    let marks = class.marks(report);
    let gradebook = class.gradebook.as_ref();
    let shaped = gradebook.and_then(|sheet| Some((sheet, sheet.upload.as_ref()?)));
    let contents = [
        Some(sheets::grades(report, class, &marks).or_judge("cannot list the marks")?),
        gradebook.map(|sheet| sheets::gradebook(report, class, sheet, &marks)).transpose()?,
        shaped
            .map(|(sheet, shape)| sheets::upload(report, class, sheet, shape, &marks))
            .transpose()?,
        Some(sheets::unplaced(class).or_judge("cannot list the files")?),
    ];
    let earlier = open_saved(&out.join("report.json")).ok();
    let changes = earlier.as_ref().map(|earlier| history::changes(earlier, report, &marks));
    // The files are compared byte by byte, so that anything the teacher typed into them is saved
    // too.
    let had_gradebook =
        earlier.as_ref().and_then(|run| run.class.as_ref()?.gradebook.as_ref()).is_some();
    let would_be_lost = |(name, new): (&&str, &Option<Vec<u8>>)| {
        (new.is_some() || had_gradebook)
            && out.join(name).exists()
            && fs::read(out.join(name)).ok() != *new
    };
    let mut saved = SHEETS[..SHEETS_OF_MARKS].to_vec();
    if earlier.as_ref().is_some_and(|earlier| warnings::drops_results(earlier, report, class)) {
        saved.push("report.json");
    }
    let history = (SHEETS.iter().zip(&contents).take(SHEETS_OF_MARKS).any(would_be_lost))
        .then(|| history::save(out, &saved, changes.as_deref().unwrap_or(&[])))
        .transpose()
        .or_judge(failed(&out.join("history")))?;

    let earlier_class = earlier.as_ref().and_then(|run| run.class.as_ref());
    let earlier_students = earlier_class.map_or(&[][..], |class| &class.students);
    let unreached =
        feedback::write(report, &marks, earlier_students, out).or_judge(failed(&pages))?;
    let similarity = similarity::write(report, class, out)?;
    write(&out.join("report.html"), &|out| {
        html::write_in_folder(report, similarity.is_some(), out)
    })?;
    for (name, content) in SHEETS.iter().zip(&contents) {
        let path = out.join(name);
        match content {
            Some(content) => write(&path, &|out| out.write_all(content))?,
            // An earlier run's sheet must not be uploaded for this one's. The history has it.
            None if had_gradebook => {
                let _ = fs::remove_file(path);
            }
            None => {}
        }
    }
    // This is written last, so that after a crash the next run still sees which marks changed.
    write(&out.join("report.json"), &|out| json::write(report, out))?;
    let mut warnings = warnings::of_run(report, class, &marks, unreached);
    if let Some(earlier) = &earlier {
        warnings.extend(warnings::since(earlier, report, &marks, history.as_deref()));
    }
    Ok(Published { changes, history, warnings, similarity })
}

/// Saves one part of a run, for `gavel report` to join.
pub fn save_shard(report: &Report, shard: &Shard, out: &Path) -> Result<PathBuf> {
    let path = out.join(format!("shard-{}-of-{}.json", shard.index, shard.count));
    files::write_durably(&path, |out| json::write(report, out))
        .or_judge(format_args!("cannot write {}", path.display()))?;
    Ok(path)
}

/// Clears away the parts that a cluster's nodes saved, once they are joined.
pub fn remove_shards(out: &Path) {
    for path in files::entries(out).unwrap_or_default() {
        let name = files::name_of(&path);
        let numbers = name
            .strip_prefix("shard-")
            .and_then(|rest| rest.strip_suffix(".json")?.split_once("-of-"));
        if numbers.is_some_and(|(index, count)| is_number(index) && is_number(count)) {
            let _ = fs::remove_file(path);
        }
    }
}
