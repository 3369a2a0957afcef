//! Finds the real program behind a name, outside the sandbox, and the folders that it needs.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::files;
use crate::sandbox::is_system_path;

/// The programs of a Rust toolchain that can build a source.
const RUST_COMPILERS: [&str; 2] = ["rustc", "clippy-driver"];

pub struct InstalledTool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
}

/// Finds the real program for `name`. Rustup's proxies and the shims of version managers cannot run
/// in a sandbox, so they are resolved here. They run in `course`, so that its `rust-toolchain.toml`
/// or `.python-version` applies.
pub fn locate(name: &str, course: &Path) -> Option<InstalledTool> {
    let found = search_path(name)?;
    let own_name = files::name_of(&found);
    let ask = |arguments: &[&str]| ask(&found, arguments, course).unwrap_or_default();
    let mut installations = Vec::new();
    let real = if RUST_COMPILERS.contains(&&*own_name) {
        let sysroot = rustup_sysroot(&found, course).unwrap_or_else(|| {
            PathBuf::from(ask(&["--print", "sysroot"]).lines().next().unwrap_or(""))
        });
        installations.push(sysroot.clone());
        is_rustup_or_shim(&found).then(|| sysroot.join("bin").join(&own_name))
    } else if own_name.starts_with("python") || own_name.starts_with("pypy") {
        let answer =
            ask(&["-I", "-c", "import sys; print(sys.executable); print(sys.base_prefix)"]);
        installations.extend(answer.lines().nth(1).map(PathBuf::from));
        answer.lines().next().map(PathBuf::from)
    } else if own_name.starts_with("java") && is_rustup_or_shim(&found) {
        let settings = self::ask(
            &found.with_file_name("java"),
            &["-XshowSettings:properties", "-version"],
            course,
        );
        let home = settings
            .as_deref()
            .and_then(|settings| settings.split("java.home = ").nth(1)?.lines().next());
        home.map(|home| Path::new(home).join("bin").join(&own_name))
    } else {
        None
    };
    let path = real.filter(|real| real.is_absolute() && real.is_file()).unwrap_or(found);

    let mut readable: Vec<PathBuf> = installations
        .iter()
        .filter(|home| home.is_absolute())
        .flat_map(|home| parts_of(home, course))
        .collect();
    // Each link on the way to the real file must be visible too.
    let follow = |link: &PathBuf| Some(files::folder_of(link).join(link.read_link().ok()?));
    for hop in std::iter::successors(Some(path.clone()), follow).take(40) {
        let Ok(folder) = files::folder_of(&hop).canonicalize() else { continue };
        match folder.parent() {
            Some(home) if folder.ends_with("bin") => readable.extend(parts_of(home, course)),
            _ => readable.push(folder.join(files::name_of(&hop))),
        }
    }
    readable.retain(|path| path.exists() && !is_system_path(path));
    let folder = files::folder_of(&path).canonicalize().ok()?;
    Some(InstalledTool { path: folder.join(files::name_of(&path)), readable })
}

/// The toolchain behind one of rustup's proxies. Asking rustup is quicker than starting rustc.
fn rustup_sysroot(proxy: &Path, course: &Path) -> Option<PathBuf> {
    let rustup = proxy.with_file_name("rustup");
    let inode = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if inode(&rustup)? != inode(proxy)? {
        return None;
    }
    let answer = ask(&rustup, &["which", "rustc"], course)?;
    Some(Path::new(answer.lines().next()?).parent()?.parent()?.to_owned())
}

/// The folders of an installation that programs may read. That is all of it, unless `home` holds
/// other things too.
fn parts_of(home: &Path, course: &Path) -> Vec<PathBuf> {
    let home = home.canonicalize().unwrap_or(home.to_owned());
    let is_shared =
        ["/", "/usr", "/usr/local", "/opt"].iter().any(|shared| home == Path::new(shared))
            || course.starts_with(&home)
            || dirs::home_dir()
                .is_some_and(|user| user.starts_with(&home) || home == user.join(".local"));
    match is_shared {
        true => ["bin", "lib", "lib64", "libexec", "include"].map(|part| home.join(part)).to_vec(),
        false => vec![home],
    }
}

fn search_path(name: &str) -> Option<PathBuf> {
    let is_executable = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    if name.contains('/') {
        return Some(PathBuf::from(name)).filter(is_executable);
    }
    // A compiler cache such as ccache is skipped, because it needs a writable folder of its own.
    let is_compiler_cache = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| files::name_of(&real).ends_with("ccache"))
    };
    let search = std::env::var_os("PATH")?;
    let candidates = std::env::split_paths(&search)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name));
    candidates.filter(is_executable).find(|path| !is_compiler_cache(path))
}

fn is_rustup_or_shim(path: &Path) -> bool {
    path.with_file_name("rustup").exists()
        || files::folder_of(path).ends_with("shims")
        || path.canonicalize().is_ok_and(|real| files::name_of(&real) == "rustup")
}

/// What a trusted tool prints on stdout and then on stderr, if it succeeds.
pub fn ask(
    tool: &Path,
    arguments: &[impl AsRef<std::ffi::OsStr>],
    folder: &Path,
) -> Option<String> {
    let mut command = Command::new(tool);
    command.args(arguments).current_dir(folder).stdin(Stdio::null());
    log::debug!("run outside the sandbox: {command:?}");
    let output = command.output().ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// Whether the C library can be linked statically. Some distributions put that in a separate
/// package.
pub fn has_static_libc(linker: &Path) -> bool {
    cfg!(target_os = "linux")
        && ask(linker, &["-print-file-name=libc.a"], Path::new("/"))
            .is_some_and(|answer| Path::new(answer.trim()).is_absolute())
}

/// The paths that `pattern` stands for. A final `*` matches any suffix.
pub fn expand(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = files::folder_of(Path::new(pattern));
    let mut paths = files::entries(folder).unwrap_or_default();
    paths.retain(|path| path.to_string_lossy().starts_with(start));
    paths
}
