//! File-system helpers that several modules need.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Starts the name of a file that `write_atomically` has not finished.
pub const TEMP_PREFIX: &str = ".gavel-draft-";

pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The last part of a path.
pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Sorts `2` before `10`.
pub fn sort_naturally(paths: &mut [PathBuf]) {
    paths
        .sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b)));
}

/// What a folder holds, without hidden files, in natural order.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !is_hidden(&entry.file_name()) {
            paths.push(entry.path());
        }
    }
    sort_naturally(&mut paths);
    Ok(paths)
}

/// Reads a regular file of at most `max_bytes` bytes. It neither follows a link nor waits on a pipe.
pub fn read_regular(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

pub fn open_regular(path: &Path) -> io::Result<File> {
    let file =
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok(file)
}

/// Reads a text file of at most `max_bytes` bytes, in the encoding that its BOM names or else UTF-8.
pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    let bytes = read_regular(&path.canonicalize()?, max_bytes)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            let message = format!("line {line} is not UTF-8; save the file as UTF-8");
            Err(io::Error::new(io::ErrorKind::InvalidData, message))
        }
    }
}

/// The folder that holds `path`, which may be a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The real path of a file, even if it or some folders above it do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let with_real_start = path.ancestors().find_map(|start| {
        let real = if start.as_os_str().is_empty() { Path::new(".") } else { start };
        let (real, rest) = (real.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        Some(real.iter().chain(rest).collect())
    });
    with_real_start.unwrap_or(path.to_owned())
}

/// Replaces `path` in one step, so that no reader ever sees half of it.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write_draft(path, write)?.persist(path)?;
    Ok(())
}

/// As `write_atomically`, and waits until the file is on the disk, so that it survives a power cut.
pub fn write_durably(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let draft = write_draft(path, write)?;
    sync(draft.as_file())?;
    draft.persist(path)?;
    sync_folder(folder_of(path))
}

/// Waits until the names in a folder are on the disk.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    sync(&File::open(folder)?)
}

fn sync(file: &File) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    match file.sync_all() {
        // Some network file systems cannot do this.
        Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported) => Ok(()),
        other => other,
    }
}

/// Writes a temporary file that can take the place of `path`.
fn write_draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<tempfile::NamedTempFile> {
    let permissions =
        fs::metadata(path).map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut temporary = tempfile::Builder::new()
        .prefix(TEMP_PREFIX)
        .permissions(permissions)
        .tempfile_in(folder_of(path))?;
    let mut writer = BufWriter::with_capacity(1 << 16, temporary.as_file_mut());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(temporary)
}

/// Makes a folder with exactly this mode, whatever the umask.
pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Writes `folder/name`, giving it and the folders between exactly this mode.
/// A name that ends in `/` makes only folders.
pub fn place(folder: &Path, name: &str, content: &mut dyn Read, mode: u32) -> io::Result<()> {
    let mut path = folder.to_owned();
    let (folders, file_name) = name.rsplit_once('/').unwrap_or(("", name));
    for part in Path::new(folders) {
        path.push(part);
        make_folder(&path, mode)?;
    }
    if file_name.is_empty() {
        return Ok(());
    }
    let mut file = File::create(path.join(file_name))?;
    file.set_permissions(Permissions::from_mode(mode))?;
    copy(content, &mut file).map(drop)
}

/// `io::copy` in large steps.
pub fn copy(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<u64> {
    io::copy(&mut io::BufReader::with_capacity(1 << 16, from), to)
}

/// Removes all that a folder holds, even what a program made unreadable.
///
/// A program can nest folders deeper than a path can name or than there are descriptors. So each
/// inner folder is moved up to the top before it is emptied.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    let mut pending = remove_files(folder)?;
    let names = (0_u64..).map(|number| folder.join(format!(".removed-{number}")));
    let mut free_names = names.filter(|name| name.symlink_metadata().is_err());
    while let Some(outer) = pending.pop() {
        for (inner, new_name) in remove_files(&outer)?.into_iter().zip(&mut free_names) {
            fs::rename(inner, &new_name)?;
            pending.push(new_name);
        }
        fs::remove_dir(outer)?;
    }
    Ok(())
}

/// Removes a folder's files. Returns its folders, which it has made readable and writable.
fn remove_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
            folders.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(folders)
}

/// Removes a folder with all that it holds; see `empty_folder`.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir(folder).or_else(|_| {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
        empty_folder(folder)?;
        fs::remove_dir(folder)
    })
}

/// Every regular file below `folder`, hidden ones too. It follows no link.
pub fn regular_files(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file())
}
