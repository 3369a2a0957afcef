//! Removes the items of a test crate that do not compile, so that the other tests can still run.
//!
//! A removed name could come to mean something else, such as the standard `Vec` or a function of
//! the student's. So whatever uses that name is removed too.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::diagnostics::Diagnostic;
use crate::build::tree::Tree;
use crate::rust_source::{Crate, Source};

/// An item, or one name of a `use`. It is kept or removed as a whole.
struct Piece {
    module: usize,
    tokens: Range<usize>,
    defines: Option<String>,
    is_import: bool,
    /// Whether modules beside its own may use it.
    is_public: bool,
    has_methods: bool,
    /// The compiler's error that removed it.
    error: Option<String>,
}

pub struct Pruner {
    tests: Crate,
    pieces: Vec<Piece>,
}

impl Pruner {
    pub fn new(root: &str, files: &Tree) -> Pruner {
        let (tests, mut pieces) = (Crate::of_files(root, files), Vec::new());
        for (module, body) in tests.modules.iter().enumerate() {
            let source = &tests.sources[&body.file];
            for item in &body.items {
                let after = |word: &str| item.tokens.clone().find(|at| source.word(*at) == word);
                let has_methods = source.word(item.keyword) == "impl"
                    && after("for").is_none_or(|at| Some(at) > after("{"));
                let mut add = |tokens: Range<usize>, defines: Option<&str>, is_import: bool| {
                    pieces.push(Piece {
                        module,
                        has_methods: has_methods && tokens == item.tokens,
                        tokens,
                        defines: defines.map(str::to_owned),
                        is_import,
                        is_public: (item.tokens.start..item.keyword)
                            .any(|at| source.word(at) == "pub"),
                        error: None,
                    });
                };
                match source.word(item.keyword) {
                    "mod" => {}
                    "use" => {
                        add(item.tokens.clone(), None, true);
                        for (tokens, name) in imports(source, item.keyword + 1..item.tokens.end) {
                            // The outermost branch takes the whole item with it.
                            let is_whole = tokens.start == item.keyword + 1;
                            add(if is_whole { item.tokens.clone() } else { tokens }, name, true);
                        }
                    }
                    // Nothing fails to compile when this is missing, so its type must go with it.
                    "impl" if after("for").is_some_and(|at| source.word(at - 1) == "Drop") => {
                        add(item.tokens.clone(), after("for").map(|at| source.word(at + 1)), false);
                    }
                    "impl" if has_methods => {
                        add(item.tokens.clone(), None, false);
                        let body = after("{").map_or(0..0, |at| at + 1..source.tokens[at].end);
                        source.items(body).into_iter().for_each(|it| add(it.tokens, None, false));
                    }
                    _ => add(item.tokens.clone(), source.name_of(item), false),
                }
            }
        }
        Pruner { tests, pieces }
    }

    /// Removes what these errors are in. Returns false if that is nothing new.
    pub fn remove(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let mut has_removed = false;
        for error in diagnostics.iter().filter(|it| it.is_error()) {
            for place in error.places() {
                let holds = |piece: &&Piece| {
                    let (file, bytes) = self.place_of(piece);
                    file == place.file_name && bytes.contains(&place.byte_start)
                };
                let smallest = self.pieces.iter().filter(holds).min_by_key(|it| it.tokens.len());
                let Some((module, tokens)) = smallest.map(|it| (it.module, it.tokens.clone()))
                else {
                    continue;
                };
                let inner = self.pieces.iter_mut().filter(|it| {
                    it.module == module
                        && tokens.start <= it.tokens.start
                        && it.tokens.end <= tokens.end
                });
                for piece in inner.filter(|it| it.error.is_none()) {
                    (piece.error, has_removed) = (Some(error.rendered.clone()), true);
                }
            }
        }
        self.remove_users_of_traits();
        while self.remove_users() {}
        has_removed
    }

    /// A trait is used without its name, and a standard method may take the place of a missing one.
    /// So after an import is removed that nothing names, a test in its module stays only if it names
    /// something else that is imported or defined here, or starts a path as that import does.
    fn remove_users_of_traits(&mut self) {
        let words_of = |piece: &Piece| {
            let source = &self.tests.sources[&self.tests.modules[piece.module].file];
            piece.tokens.clone().map(|at| source.word(at)).collect::<HashSet<&str>>()
        };
        let (imports, items): (Vec<_>, Vec<_>) = self.pieces.iter().partition(|it| it.is_import);
        let named: HashSet<&str> = items.iter().flat_map(|it| words_of(it)).collect();
        let is_trait = |it: &&&Piece| {
            let name = it.defines.as_deref().unwrap_or("");
            name == "_" || name.starts_with(char::is_uppercase) && !named.contains(name)
        };
        let kept = self.pieces.iter().filter(|it| it.error.is_none());
        let known: HashSet<&str> = kept.filter_map(|it| it.defines.as_deref()).collect();
        let mut users = Vec::new();
        for import in imports.iter().filter(is_trait).filter(|it| it.error.is_some()) {
            let beside = imports.iter().filter(|it| it.module == import.module);
            let mut starts: HashSet<&str> = beside.flat_map(|it| words_of(it)).collect();
            if starts.contains("*") {
                continue;
            }
            starts.retain(|word| word.starts_with(char::is_alphabetic) && *word != "std");
            for (at, piece) in self.pieces.iter().enumerate() {
                if piece.module == import.module
                    && !piece.is_import
                    && !piece.has_methods
                    && piece.error.is_none()
                {
                    let mut words = words_of(piece);
                    words.remove(piece.defines.as_deref().unwrap_or(""));
                    if words.contains(".")
                        && words.is_disjoint(&known)
                        && words.is_disjoint(&starts)
                    {
                        users.push((at, import.error.clone()));
                    }
                }
            }
        }
        users.into_iter().for_each(|(at, error)| self.pieces[at].error = error);
    }

    /// One pass over the pieces that use a removed name. Returns whether there were any.
    fn remove_users(&mut self) -> bool {
        let mut definers: HashMap<&str, Vec<&Piece>> = HashMap::new();
        for piece in &self.pieces {
            piece.defines.iter().for_each(|name| definers.entry(name).or_default().push(piece));
        }
        definers.retain(|_, pieces| pieces.iter().any(|it| it.error.is_some()));
        let path_of = |piece: &Piece| &self.tests.modules[piece.module].path;
        let error_for = |user: &Piece| {
            let source = &self.tests.sources[&self.tests.modules[user.module].file];
            // The methods of an `impl` with no trait are pieces of their own.
            let is_own = |at: &usize| !user.has_methods || source.word(*at) != "{";
            user.tokens
                .clone()
                .take_while(is_own)
                .filter(|at| is_use_of_a_name(source, *at))
                .find_map(|at| {
                    let all = definers.get(source.word(at))?;
                    let in_scope = all.iter().filter(|it| path_of(user).starts_with(path_of(it)));
                    let nearest = in_scope.max_by_key(|it| (path_of(it).len(), it.error.is_some()));
                    nearest.map_or_else(
                        || all.iter().filter(|it| it.is_public).find_map(|it| it.error.clone()),
                        |it| it.error.clone(),
                    )
                })
        };
        let kept =
            self.pieces.iter().enumerate().filter(|(_, it)| it.error.is_none() && !it.is_import);
        let users: Vec<(usize, String)> =
            kept.filter_map(|(at, it)| Some((at, error_for(it)?))).collect();
        let has_users = !users.is_empty();
        users.into_iter().for_each(|(at, error)| self.pieces[at].error = Some(error));
        has_users
    }

    fn place_of(&self, piece: &Piece) -> (&str, Range<usize>) {
        let file = &self.tests.modules[piece.module].file;
        (file, self.tests.sources[file].bytes_of(&piece.tokens))
    }

    /// Writes spaces over the removed pieces, so that everything else keeps its place.
    pub fn apply(&self, files: &mut Tree) {
        for (file, bytes) in
            self.pieces.iter().filter(|it| it.error.is_some()).map(|it| self.place_of(it))
        {
            let text = files.get_mut(file).into_iter().flat_map(|text| &mut text[bytes.clone()]);
            text.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }

    /// The error that removed each item, by its path.
    pub fn errors(&self) -> BTreeMap<String, String> {
        let entry = |piece: &Piece| {
            let path = self.tests.modules[piece.module].path.iter().cloned();
            Some((
                Vec::from_iter(path.chain([piece.defines.clone()?])).join("::"),
                piece.error.clone()?,
            ))
        };
        self.pieces.iter().filter(|it| !it.is_import).filter_map(entry).collect()
    }
}

/// The tokens of each branch of a `use`, with the comma after it. A leaf also has its name.
fn imports(source: &Source, tree: Range<usize>) -> Vec<(Range<usize>, Option<&str>)> {
    let (mut found, mut start, mut parents) = (Vec::new(), tree.start, Vec::new());
    let with_comma = |end: usize| end + usize::from(source.word(end) == ",");
    for at in tree {
        let mark = source.word(at);
        if [",", "}", ";"].contains(&mark) && at > start {
            let name = match source.word(at - 1) {
                "self" => parents.last().copied(),
                name => Some(name),
            };
            found.push((start..with_comma(at), name));
        } else if mark == "{" {
            found.push((start..with_comma(source.tokens[at].end + 1), None));
            parents.push(source.word(at.saturating_sub(3)));
        }
        if mark == "}" {
            parents.pop();
        }
        if ["{", ",", "}"].contains(&mark) {
            start = at + 1;
        }
    }
    found
}

/// Whether a token surely refers to an item, and not to a variable, a field or a part of a path.
fn is_use_of_a_name(source: &Source, at: usize) -> bool {
    let before = |back: usize| at.checked_sub(back).map_or("", |at| source.word(at));
    let is_qualified = before(1) == ":" && before(2) == ":" || before(1) == "." && before(2) != ".";
    let is_called = source.word(at + 1) == "(" || source.has(at + 1, &[":", ":", "<"]);
    let is_macro = source.word(at + 1) == "!" && source.word(at + 2) != "=";
    let is_capital = source.word(at).starts_with(char::is_uppercase);
    !is_qualified && before(1) != "fn" && (is_capital || is_called || is_macro)
}
