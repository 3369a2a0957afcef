//! `gavel cache`.

use super::console;
use super::exit::Exit;
use crate::cache::{Cache, CacheSection};
use crate::model::{Context, Error, Result, text};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = "show")]
    action: Action,
    /// The same as `gavel cache clear`
    #[arg(long)]
    clear: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    Show,
    Clear,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let folder = Cache::user_folder()
        .ok_or_else(|| Error::Usage("there is no cache folder; set GAVEL_CACHE_DIR".to_owned()))?;
    let cache = Cache::open(Some(folder.clone()))?;
    let usage = CacheSection::ALL.map(|kind| (kind.name(), cache.usage(kind)));
    let total: u64 = usage.iter().map(|(_, (_, bytes))| bytes).sum();
    let (revisions, revision_bytes) = cache.revision_usage();
    if arguments.clear || arguments.action == Action::Clear {
        cache.clear().or_judge(format_args!("cannot clear {}", folder.display()))?;
        let total = text::size(total + revision_bytes);
        console::print(&format!("Cleared {total} from {}.\n", folder.display()));
        return Ok(Exit::Success);
    }
    let rows: String = usage
        .iter()
        .map(|(name, (entries, bytes))| {
            format!("  {name:<8} {entries:>6} {:>10}\n", text::size(*bytes))
        })
        .collect();
    let beside = (revisions > 0)
        .then(|| format!(", and {} of builds for `bench --against`", text::size(revision_bytes)));
    console::print(&format!(
        "{}\n{rows}{} of at most {}{}. `gavel cache clear` empties it.\n",
        folder.display(),
        text::size(total),
        text::size(cache.cap),
        beside.unwrap_or_default()
    ));
    Ok(Exit::Success)
}
