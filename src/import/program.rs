//! One program of a package, a file or a folder, held in memory.

pub struct PackageProgram {
    /// Its file or folder name.
    pub name: String,
    pub is_folder: bool,
    /// By path from the folder. A single file is under its own name.
    pub files: Vec<(String, Vec<u8>)>,
}

impl PackageProgram {
    pub fn mentions(&self, word: &str) -> bool {
        self.files
            .iter()
            .any(|(_, content)| memchr::memmem::find(content, word.as_bytes()).is_some())
    }
}
