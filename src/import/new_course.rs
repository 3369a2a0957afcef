//! A course that is started only to take in packages.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::model::{Context, Result};

const PYPY_CONFIG: &str = r#"# Juries time Python with PyPy. Without these lines, python3 runs it.
[languages.python]
run = ["pypy3", "-B", "{source}"]
"#;

/// A new course. If it still has no problem when this is dropped, it is removed.
pub struct NewCourse {
    pub root: PathBuf,
    pub chose_pypy: bool,
}

impl NewCourse {
    pub fn start(folder: &Path) -> Result<NewCourse> {
        let root = folder.canonicalize().or_usage(folder.display())?;
        let context = format!("cannot start a course in {}", root.display());
        fs::create_dir(root.join("problems")).or_usage(&context)?;
        let mut course = NewCourse { root, chose_pypy: false };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let config = course.root.join("gavel.toml");
        if !config.exists() && std::env::split_paths(&path).any(|it| it.join("pypy3").is_file()) {
            let mut file = File::create_new(config).or_usage(&context)?;
            course.chose_pypy = true;
            file.write_all(PYPY_CONFIG.as_bytes()).or_usage(&context)?;
        }
        Ok(course)
    }
}

impl Drop for NewCourse {
    fn drop(&mut self) {
        if fs::remove_dir(self.root.join("problems")).is_ok() && self.chose_pypy {
            let _ = fs::remove_file(self.root.join("gavel.toml"));
        }
    }
}
