//! The little that the comparison knows about each language.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Programs are compared only within one of these. C and C++ are one, since they share much code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Rust,
    C,
    Java,
    Python,
    /// A course's own language, with the mark that starts a comment to the end of the line.
    Other(&'static str),
}

const RUST: &str = "as async await break const continue dyn else enum false fn for if impl in let \
    loop match mod move mut pub ref return self Self static struct trait true type unsafe use \
    where while bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize Some \
    None Ok Err Option Result String Vec VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap";
const C: &str = "auto bool break case catch char class const constexpr continue default define \
    delete do double else enum extern false float for goto if inline int long namespace new \
    nullptr operator private protected public return short signed sizeof static struct switch \
    template this throw true try typedef typename union unsigned using virtual void volatile while \
    NULL size_t std cin cout endl vector";
const JAVA: &str = "abstract assert boolean break byte case catch char class continue default do \
    double else enum extends false final finally float for if implements instanceof int interface \
    long new null private protected public return short static super switch synchronized this \
    throw throws true try var void while";
const PYTHON: &str = "and as assert async await break class continue def del elif else except \
    False finally for from global if in is lambda None nonlocal not or pass raise return True try \
    while with yield";
/// Words that many languages reserve.
const OTHER: &str = "and begin break case catch class const continue def do elif else elsif end \
    false fn for foreach fun func function if in int let local loop match new nil not null of or \
    repeat return struct sub switch then true try type unless until val var void when where while";

const C_FUNCTIONS: &str = "printf scanf fprintf fscanf sprintf puts putchar getchar fgets malloc \
    calloc realloc free memset memcpy strlen strcmp strcpy qsort";
const PYTHON_FUNCTIONS: &str = "abs all any dict enumerate float input int len list map max min \
    open print range reversed set sorted str sum tuple zip";

impl Syntax {
    /// `None` for a file that is not code. The extension decides first, because a course may have
    /// its own name for a known language, such as `pypy`.
    pub fn of(file: &str, language: Option<&str>) -> Option<Syntax> {
        let extension = file.rsplit_once('.').map_or("", |(_, end)| end).to_lowercase();
        Some(match (extension.as_str(), language.unwrap_or("")) {
            ("toml" | "lock", _) => return None,
            ("rs", _) => Syntax::Rust,
            ("c" | "h" | "cpp" | "cc" | "cxx" | "c++" | "hpp" | "hh" | "hxx", _) => Syntax::C,
            ("java", _) => Syntax::Java,
            ("py", _) => Syntax::Python,
            ("rb" | "sh" | "bash" | "pl" | "r" | "jl" | "nim" | "cr" | "ex" | "exs" | "awk", _) => {
                Syntax::Other("#")
            }
            ("hs" | "lua" | "sql" | "adb" | "elm", _) => Syntax::Other("--"),
            ("lisp" | "scm" | "rkt" | "clj" | "asm", _) => Syntax::Other(";"),
            ("erl" | "pro", _) => Syntax::Other("%"),
            (_, "rust") => Syntax::Rust,
            (_, "c" | "cpp") => Syntax::C,
            (_, "java") => Syntax::Java,
            (_, "python") => Syntax::Python,
            _ => Syntax::Other("//"),
        })
    }

    pub fn line_comment(self) -> &'static str {
        match self {
            Syntax::Python => "#",
            Syntax::Other(mark) => mark,
            _ => "//",
        }
    }

    /// The words that a student cannot rename: keywords, and the best known types.
    pub fn fixed_words(self) -> &'static HashSet<&'static str> {
        static SETS: LazyLock<[HashSet<&str>; 5]> = LazyLock::new(|| {
            [RUST, C, JAVA, PYTHON, OTHER].map(|words| words.split(' ').collect())
        });
        &SETS[match self {
            Syntax::Rust => 0,
            Syntax::C => 1,
            Syntax::Java => 2,
            Syntax::Python => 3,
            Syntax::Other(_) => 4,
        }]
    }

    pub fn has_function(self, name: &str) -> bool {
        let functions = match self {
            Syntax::C => C_FUNCTIONS,
            Syntax::Python => PYTHON_FUNCTIONS,
            _ => return false,
        };
        functions.split(' ').any(|function| function == name)
    }
}
