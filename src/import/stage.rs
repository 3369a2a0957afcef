//! A hidden course inside the real one, where a problem is put together before it is moved in.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::program::PackageProgram;
use crate::model::{Context, Course, Error, Result};
use crate::{files, spec};

pub struct StagedProblem {
    folder: tempfile::TempDir,
    root: PathBuf,
    id: String,
}

impl StagedProblem {
    /// Makes the staging folder. Refuses an id that would replace an existing file.
    pub fn new(course: &Course, id: &str) -> Result<StagedProblem> {
        let spec = course.find_problem(id).map(|taken| course.problems[taken].spec.clone());
        let places =
            [format!("problems/{id}.toml"), format!("problems/{id}"), format!("submissions/{id}")];
        let mut places = spec.into_iter().chain(places.map(|place| course.root.join(place)));
        if let Some(place) = places.find(|place| place.symlink_metadata().is_ok()) {
            return Err(Error::Usage(format!(
                "cannot import `{id}`, as {} is already there; remove it, or rename the package",
                course.label(&place)
            )));
        }
        let folder = tempfile::Builder::new().prefix(files::TEMP_PREFIX).tempdir_in(&course.root);
        let folder = folder.or_usage(format_args!("cannot write in {}", course.root.display()))?;
        Ok(StagedProblem { folder, root: course.root.clone(), id: id.to_owned() })
    }

    fn problem(&self) -> PathBuf {
        self.folder.path().join("problems").join(&self.id)
    }

    pub fn submissions(&self) -> PathBuf {
        self.folder.path().join("submissions").join(&self.id)
    }

    pub fn copy_to_problem(&self, from: &Path, name: &str) -> Result<()> {
        let mut file = files::open_regular(from).or_usage(from.display())?;
        write(&self.problem().join(name), &mut file)
    }

    pub fn save_to_problem(&self, name: &str, content: &[u8]) -> Result<()> {
        write(&self.problem().join(name), &mut &*content)
    }

    pub fn write_to_problem(&self, name: &str, program: &PackageProgram) -> Result<()> {
        write_program(&self.problem().join(name), program)
    }

    pub fn write_submission(&self, name: &str, program: &PackageProgram) -> Result<()> {
        write_program(&self.submissions().join(name), program)
    }

    /// Loads the staged problem with this spec, which shows that the course will still load.
    pub fn load(&self, spec: &str, course: &Course) -> Result<Course> {
        let path = self.folder.path().join(format!("problems/{}.toml", self.id));
        write(&path, &mut spec.as_bytes())?;
        Ok(Course { languages: course.languages.clone(), ..spec::load(self.folder.path())? })
    }

    /// Moves everything into the course, with the spec last. After an error it moves everything
    /// back.
    pub fn commit(self, spec: &str) -> Result<()> {
        let mut moved = Vec::new();
        let mut move_in = || -> std::io::Result<()> {
            for (from, home) in [(self.problem(), "problems"), (self.submissions(), "submissions")]
            {
                let home = self.root.join(home);
                if from.exists() {
                    fs::create_dir_all(&home)?;
                    // This replaces no folder that holds anything.
                    fs::rename(&from, home.join(&self.id))?;
                    moved.push((home.join(&self.id), from));
                }
            }
            let mut temporary = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(self.folder.path())?;
            temporary.write_all(spec.as_bytes())?;
            temporary.persist_noclobber(self.root.join(format!("problems/{}.toml", self.id)))?;
            Ok(())
        };
        let outcome = move_in();
        for (home, staged) in moved.iter().filter(|_| outcome.is_err()) {
            let _ = fs::rename(home, staged);
        }
        outcome.or_usage(format_args!("cannot add `{}` to {}", self.id, self.root.display()))
    }
}

fn write_program(path: &Path, program: &PackageProgram) -> Result<()> {
    program.files.iter().try_for_each(|(name, content)| {
        let path = if program.is_folder { &path.join(name) } else { path };
        write(path, &mut content.as_slice())
    })
}

fn write(path: &Path, content: &mut impl std::io::Read) -> Result<()> {
    fs::create_dir_all(files::folder_of(path))
        .and_then(|()| std::io::copy(content, &mut fs::File::create(path)?))
        .map(drop)
        .or_usage(format_args!("cannot write {}", path.display()))
}
