//! The crates that a course allows: built once by Cargo, then linked with no network.
//!
//! They are the teacher's choice, so Cargo runs outside the sandbox, as it would for the teacher.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Toolchain;
use super::tree::{self, Tree};
use crate::cache::{Cache, CacheSection, Key};
use crate::files;
use crate::model::{Context, CrateSpec, Error, GIB, Language, Result, text};
use crate::sandbox::Host;

/// The entry of the tree that says which file is which crate.
const INDEX: &str = "index.json";
const PACKAGE_NAME: &str = "gavel-crates";

pub struct Crates {
    pub folder: PathBuf,
    pub key: Key,
    /// By the name of the package.
    pub libraries: BTreeMap<String, Library>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Library {
    /// The name that source code uses.
    name: String,
    file: String,
    pub version: String,
    pub features: Vec<String>,
}

impl Crates {
    /// The flag that lets rustc find the crates that the allowed ones depend on.
    pub fn search_flag(&self) -> String {
        format!("-Ldependency={}", self.folder.display())
    }

    /// The flag that offers a package's library to a source, under its own name or `rename`.
    pub fn extern_flag(&self, package: &str, rename: Option<&str>) -> Option<String> {
        let Library { name, file, .. } = self.libraries.get(package)?;
        Some(format!("--extern={}={}", rename.unwrap_or(name), self.folder.join(file).display()))
    }
}

/// The crates of submissions and of tests are built together, so that they agree on their types.
pub fn all_of(language: &Language) -> BTreeMap<&str, &CrateSpec> {
    language
        .dev_crates
        .iter()
        .chain(&language.crates)
        .map(|(name, spec)| (name.as_str(), spec))
        .collect()
}

pub fn allowed_list(language: &Language) -> String {
    let names: Vec<&str> = language.crates.keys().map(String::as_str).collect();
    let list = match names.is_empty() {
        true => "this course allows no crates".to_owned(),
        false => format!("the allowed crates are {}", names.join(", ")),
    };
    format!(
        "{list}; to check your own work, add it to [languages.rust.crates] in gavel.toml, or give --cargo"
    )
}

pub fn provide(toolchain: &Toolchain, host: &Host, cache: &Cache) -> Result<Crates> {
    let key = Key::for_this_build(&("crates", toolchain.key, all_of(&toolchain.language)));
    let built = match cache.get(CacheSection::Builds, key).and_then(|packed| tree::unpack(&packed))
    {
        Some(built) => built,
        None => build(toolchain, host)
            .inspect(|built| cache.put(CacheSection::Builds, key, &tree::pack(built)))?,
    };
    let folder = host.new_folder("crates")?;
    tree::write(&built, &folder)?;
    let libraries =
        serde_json::from_slice(&built[INDEX]).or_judge("cannot read the list of crates")?;
    Ok(Crates { folder, key: tree::key_of(&built), libraries })
}

fn build(toolchain: &Toolchain, host: &Host) -> Result<Tree> {
    let language = &toolchain.language;
    let project = host.new_folder("cargo")?;
    let dependencies =
        toml::Table::try_from(all_of(language)).or_judge("cannot list the crates")?;
    let manifest = toml::toml! {
        dependencies = dependencies
        [package]
        name = PACKAGE_NAME
        edition = "2021"
        resolver = "3"
        [lib]
        path = "lib.rs"
        [workspace]
    };
    tree::write(
        &Tree::from([
            ("Cargo.toml".to_owned(), manifest.to_string().into_bytes()),
            ("lib.rs".to_owned(), Vec::new()),
        ]),
        &project,
    )?;

    let rustc = Path::new(language.build.first().map_or("rustc", String::as_str));
    let cargo = Some(rustc.with_file_name("cargo"))
        .filter(|beside| beside.is_file())
        .unwrap_or("cargo".into());
    let mut command = Command::new(cargo);
    command.args([
        "build",
        "--release",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "--target-dir=target",
    ]);
    // The user's own flags, such as `target-cpu=native`, must not get into a shared cache.
    command.env("RUSTC", rustc).env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("CARGO_BUILD_TARGET");
    log::debug!("run outside the sandbox: {command:?}");
    let output = command.current_dir(&project).stdin(Stdio::null()).output();
    host.cancel.check()?;
    let output = output.or_judge("cannot run `cargo` to build the allowed crates")?;
    if !output.status.success() {
        return Err(Error::Judge(format!(
            "the crates that the course allows did not build; check their names and versions, \
             and that Cargo can download them this once\n{}",
            text::excerpt(&output.stderr, 30, 4000)
        )));
    }
    let built = collect(&output.stdout, language);
    let _ = std::fs::remove_dir_all(project);
    built
}

/// Gathers the libraries that Cargo's messages name.
fn collect(messages: &[u8], language: &Language) -> Result<Tree> {
    #[derive(serde::Deserialize)]
    struct Artifact {
        package_id: String,
        target: ArtifactTarget,
        filenames: Vec<PathBuf>,
        features: Vec<String>,
    }
    #[derive(serde::Deserialize)]
    struct ArtifactTarget {
        name: String,
    }
    let (mut built, mut libraries) = (Tree::new(), BTreeMap::new());
    for artifact in messages
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
    {
        let is_library = |file: &&PathBuf| {
            file.extension().is_some_and(|extension| {
                ["rlib", "rmeta", "so", "dylib"].iter().any(|known| extension == *known)
            })
        };
        let paths: Vec<&PathBuf> = artifact.filenames.iter().filter(is_library).collect();
        for path in &paths {
            built.insert(
                files::name_of(path),
                files::read_regular(path, GIB).or_judge(path.display())?,
            );
        }
        // An id ends in `#name@version`. Of two versions, the one that the course asked for wins.
        let (package, version) = artifact
            .package_id
            .rsplit('#')
            .next()
            .and_then(|id| id.split_once('@'))
            .unwrap_or_default();
        if let (Some(wanted), Some(path)) = (all_of(language).get(package), paths.first()) {
            let is_asked_for =
                is_same_series(version, wanted.version.trim_start_matches(['=', '^', '~', ' ']));
            if is_asked_for || !libraries.contains_key(package) {
                libraries.insert(
                    package.to_owned(),
                    Library {
                        name: artifact.target.name.replace('-', "_"),
                        file: files::name_of(path),
                        version: version.to_owned(),
                        features: artifact.features.clone(),
                    },
                );
            }
        }
    }
    built.insert(
        INDEX.to_owned(),
        serde_json::to_vec(&libraries).or_judge("cannot list the crates")?,
    );
    Ok(built)
}

/// Whether two versions agree up to their first part that is not zero.
pub fn is_same_series(a: &str, b: &str) -> bool {
    let series = |version: &str| {
        version.split('.').map(str::to_owned).enumerate().find(|(_, part)| part != "0")
    };
    series(a) == series(b)
}
