//! The codes that people sign in with, and `logins.csv`, which is the only place that holds them.

use std::collections::{HashMap, HashSet};
use std::fs::{self, OpenOptions, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::store::Store;
use crate::files;
use crate::memo::lock;
use crate::model::{Context, MIB, Result};
use crate::report::csv::safe_cell;

/// It has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// 125 random bits, in five groups that can be typed from paper.
pub fn new_code() -> Result<String> {
    let mut random = [0; 25];
    getrandom::fill(&mut random).or_judge("cannot get random numbers")?;
    let letter = |byte: &u8| char::from(ALPHABET[usize::from(byte % 32)]);
    Ok(Vec::from_iter(random.chunks(5).map(|it| String::from_iter(it.iter().map(letter))))
        .join("-"))
}

/// A code is too long to guess, so its hash needs no salt and need not be slow. Letter case, spaces
/// and the letters that look like digits are forgiven.
pub fn hash(code: &str) -> String {
    let plain = code.to_ascii_lowercase().replace('o', "0").replace(['i', 'l'], "1");
    let plain = String::from_iter(plain.chars().filter(char::is_ascii_alphanumeric));
    blake3::hash(plain.as_bytes()).to_string()
}

/// What to do if the staff's code is no longer in the file.
#[derive(Clone, Copy, PartialEq)]
pub enum LostStaffCode {
    Keep,
    Renew,
}

pub struct Logins {
    path: Mutex<PathBuf>,
    /// The server's address as students know it, with no `/` at its end.
    pub base_url: String,
}

impl Logins {
    pub fn new(folder: &Path, base_url: String) -> Logins {
        Logins { path: Mutex::new(folder.join("logins.csv")), base_url }
    }

    /// A browser never sends what follows `#`, so the code reaches no log and no referrer.
    pub fn link(&self, code: &str) -> String {
        format!("{}/login#{code}", self.base_url)
    }

    /// Gives a code to everyone who has none, and a new one to `renewed`, which is returned.
    pub fn update(
        &self,
        store: &Store,
        renewed: Option<&str>,
        lost: LostStaffCode,
    ) -> Result<Option<String>> {
        let path = lock(&self.path);
        let context = format!("cannot write {}", path.display());
        let earlier = match files::read_regular(&path, 64 * MIB) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            other => other.or_judge(&context)?,
        };
        // The teacher may have saved it from a spreadsheet, so the codes are found by their hashes.
        let earlier = String::from_utf8_lossy(&earlier);
        let words = earlier.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
        let words = HashSet::<&str>::from_iter(words.filter(|word| word.len() > 20));
        let known: HashMap<String, &str> = words.into_iter().map(|it| (hash(it), it)).collect();
        let (people, mut new_hashes, mut returned) = (store.people()?, Vec::new(), None);
        let mut sheet = csv::Writer::from_writer(Vec::new());
        sheet.write_record(["student", "name", "code", "link"]).or_judge(&context)?;
        for person in &people {
            let found = person.code_hash.as_ref().map(|hash| known.get(hash));
            let code = match found.filter(|_| renewed != Some(person.id())) {
                Some(Some(code)) => (*code).to_owned(),
                Some(None) if !person.is_staff() || lost == LostStaffCode::Keep => String::new(),
                _ => {
                    let code = new_code()?;
                    new_hashes.push((person.id(), hash(&code)));
                    returned = returned.or((renewed == Some(person.id())).then(|| code.clone()));
                    code
                }
            };
            let link = if code.is_empty() { String::new() } else { self.link(&code) };
            let row = [safe_cell(person.id()), safe_cell(&person.student.name), code, link];
            sheet.write_record(row).or_judge(&context)?;
        }
        let content = sheet.into_inner().or_judge(&context)?;
        // The file comes first. After a crash between the two, the next start makes new codes.
        write_privately(&path, &content).or_judge(&context)?;
        store.set_codes(&new_hashes)?;
        Ok(returned)
    }
}

fn write_privately(path: &Path, content: &[u8]) -> io::Result<()> {
    OpenOptions::new().append(true).create(true).mode(0o600).open(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    if fs::read(path)? == content {
        return Ok(());
    }
    files::write_durably(path, |out| out.write_all(content))
}
