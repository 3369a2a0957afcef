//! Reads the rule for Make in which gcc and rustc list the files that they read.

use std::collections::BTreeSet;

use crate::build::tree::Tree;
use crate::model::paths;

/// The prerequisites of the first rule that are among `files`, except for `source` itself.
pub fn included_files(rule: &[u8], files: &Tree, source: &str) -> BTreeSet<String> {
    let rule = String::from_utf8_lossy(rule).replace("\\\n", " ");
    let list = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1;
    // No file's name holds a NUL, so it can stand for an escaped space.
    let list = list.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let names = list.split(' ').filter_map(|word| paths::normalise(&word.replace('\0', " ")));
    names.filter(|name| name != source && files.contains_key(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_submissions_own_files_are_listed() {
        let files =
            Tree::from(["src/a.c", "my #1.h", "b.h", "c.h"].map(|name| (name.into(), Vec::new())));
        let rule = b"a.o: ./src/a.c /usr/include/b.h \\\n src/../my\\ \\#1.h\nother: c.h\n";
        assert_eq!(Vec::from_iter(included_files(rule, &files, "src/a.c")), ["my #1.h"]);
    }
}
