//! Relative paths as text, with `/` between their parts. The top folder is the empty path.

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    name(path).rsplit_once('.').map_or(name(path), |(stem, _)| stem)
}

/// In lower case, and without the dot.
pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

/// The path itself, and then each folder that holds it, ending with the top one.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder(path)))
}

/// Whether `path` is `folder` itself, or lies below it.
pub fn lies_in(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// How many folders lie between two files.
pub fn distance(a: &str, b: &str) -> usize {
    let (a, b) = (folder(a).split_terminator('/'), folder(b).split_terminator('/'));
    let shared = a.clone().zip(b.clone()).take_while(|(a, b)| a == b).count();
    a.count() + b.count() - 2 * shared
}

/// Resolves `.` and `..`. Returns `None` if the path is absolute, or leads out of the top folder.
pub fn normalise(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

/// A name as a path that stays inside its folder. Different names give different paths.
pub fn safe_path(name: &str) -> String {
    let safe_part = |part: &str| match part {
        "" => "%".to_owned(),
        "." | ".." => part.replace('.', "%2E"),
        _ => part.replace('%', "%25").replace('\0', "%00"),
    };
    Vec::from_iter(name.split('/').map(safe_part)).join("/")
}

/// Whether a build can use this path. The limits leave room for the folders and the suffixes that
/// it adds. A file with a longer path is ignored.
pub fn is_short_enough(path: &str) -> bool {
    path.len() <= 1024 && path.split('/').all(|part| part.len() <= 253)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_split_only_at_slashes() {
        assert_eq!(Vec::from_iter(ancestors("a/b.c/d")), ["a/b.c/d", "a/b.c", "a", ""]);
        assert_eq!((stem("a.b/c"), stem("a/b.c.D"), &*extension("a/b.c.D")), ("c", "b.c", "d"));
        assert!(lies_in("a/b", "a") && lies_in("a", "") && !lies_in("ab/c", "a"));
        assert_eq!(
            [distance("a/x", "a/y"), distance("x", "a/y"), distance("a/x", "b/y")],
            [0, 1, 2]
        );
    }

    #[test]
    fn a_path_may_not_lead_out() {
        assert_eq!(normalise("a/./b/../../c").unwrap(), "c");
        assert_eq!([normalise("a/../../c"), normalise("/a")], [None, None]);
        assert_eq!(safe_path("/../a%/b.c"), "%/%2E%2E/a%25/b.c");
    }
}
