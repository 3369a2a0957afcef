use std::collections::BTreeSet;

use rustix::time::{ClockId, clock_gettime};

use super::passages;
use super::tokens::{Reader, Token, Triple, triples};
use crate::model::{SourceFile, text};

const FILES: [&str; 8] = ["a.rs", "a.c", "a.java", "a.py", "a.go", "a.rb", "a.hs", "a.scm"];
/// Whatever starts or ends something in some language.
const PIECES: [&str; 48] = [
    "\"",
    "'",
    "`",
    "\"\"\"",
    "'''",
    "\\",
    "\\u{",
    "\\x",
    "/*",
    "*/",
    "//",
    "#",
    "--",
    "r",
    "r#",
    "r#\"",
    "\"#",
    "R\"",
    "R\"x(",
    "b",
    "f",
    "(",
    ")",
    "{",
    "}",
    "[",
    ";",
    ",",
    ".",
    "::",
    "!",
    "\n",
    " ",
    "1",
    "1'",
    "é",
    "八",
    "\u{301}",
    "\0",
    "use ",
    "\nimport ",
    "\nfrom (",
    "#include",
    "\ndef ",
    "fn ",
    "a ",
    "\n\"a\"",
    "a(b, 1);",
];

fn tokens(name: &str, text: &str) -> Vec<Token> {
    Reader::new(&[]).tokens_of(&[SourceFile { name: name.into(), text: text.into() }], None)
}

fn triples_of(name: &str, text: &str) -> BTreeSet<Triple> {
    triples(&tokens(name, text)).flatten().collect()
}

#[track_caller]
fn assert_alike(name: &str, one: &str, other: &str) {
    assert!(triples_of(name, one).len() > 10);
    assert_eq!(triples_of(name, one), triples_of(name, other));
}

#[test]
fn names_comments_layout_and_order_change_nothing_in_rust() {
    assert_alike(
        "a.rs",
        r##"use std::io; const N: u8 = b'"'; fn f<'a>(s: &'a str) -> usize { s.len() + 1_000 }
            fn main() { let n = x.f(r#"// "a" "#); println!("{n}", ); }"##,
        r##"const TOP: u8 = b'"'; /* a /* b */ " */ fn main() {
            let size = it.measure(r#"// "a" "#); // It's so.
            println!("{size}"); }
            use std::{fmt, io}; fn measure<'t>(text: &'t str) -> usize { text.len()+1000 }"##,
    );
}

#[test]
fn names_comments_layout_and_order_change_nothing_in_c_and_cpp() {
    assert_alike(
        "a.cpp",
        "#include <cstdio>\n#define N 1'000\nint f(int a) { return a * N; }\n\
         int main() { auto s = R\"x(/* \" )x\"; printf(\"%d\", f('\\'')); }",
        "#define MAX \\\n 1000\nint main()\n{ /* /* */ auto text = R\"x(/* \" )x\";\n\
         printf(\"%d\", big('\\'')); } // It's so.\nint big(int n) {\n return n*MAX;\n}",
    );
}

#[test]
fn names_comments_layout_and_order_change_nothing_in_java() {
    assert_alike(
        "a.java",
        "import java.util.*; class A { int n = 1; int f() { return n + 2; } \
         void g() { System.out.println(this.f() + \"\"\"\n\" //\"\"\"); } }",
        "package b; class B { int top = 1; /** Shows. */ void show() {\n\
         System.out.println(this.get() + \"\"\"\n\" //\"\"\"); }\n int get() { return top+2; } }",
    );
}

#[test]
fn names_comments_layout_and_order_change_nothing_in_python() {
    assert_alike(
        "a.py",
        "import sys\ndef f(a):\n  return a // 2\ndef g(b): return len(b)\nx = g('#'); print(f'{x}')",
        "from os import (a,\n b)\ndef size(\n  text,\n):\n    '''It's\n long.'''\n    return len(text)\n\
         # Half.\ndef half(n):\n    return n \\\n// 2\n\nlast = size(\"#\")\nprint(f\"{last}\")\n",
    );
}

#[test]
fn a_courses_own_language_is_read_by_its_extension() {
    assert_alike(
        "a.go",
        "func f(a int) int { return a + 1 }\nfunc main() { fmt.Println(f(2)) }",
        "func main() { // It's so.\n fmt.Println(up(2))\n}\nfunc up(n int) int { return n+1 }",
    );
    assert_alike(
        "a.rb",
        "def f(a)\n a * 2 + 1\nend\ndef g(b)\n b.sort() - [3]\nend",
        "# It's so.\ndef tidy(list)\n list.sort()-[3]\nend\ndef odd(n)\n n*2+1\nend",
    );
}

#[test]
fn literals_keywords_and_library_calls_do_count() {
    let original = triples_of("a.rs", "if a.min(1) { \"x\" }");
    for other in ["while a.min(1) { \"x\" }", "if a.max(1) { \"x\" }", "if a.min(2) { \"x\" }"] {
        assert_ne!(original, triples_of("a.rs", other), "{other}");
    }
    assert_ne!(original, triples_of("a.rs", "if a.min(1) { \"y\" }"));
}

#[test]
fn what_a_report_adds_to_a_source_is_not_code() {
    let code = "int main() { return f(1) + g(2); }\n";
    let saved = text::excerpt(format!("\u{feff}\x0c\r{code}more").as_bytes(), 1, 1000);
    assert_alike("a.c", code, &saved);
}

#[test]
fn any_text_gives_tokens_and_passages_in_order() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let piece = |_| match random.u8(..10) {
            0 => random.char(..).to_string(),
            _ => PIECES[random.usize(..PIECES.len())].to_owned(),
        };
        let half: String = (0..40).map(piece).collect();
        let texts = [half.clone(), half.repeat(2)];
        for name in FILES {
            let both = texts.each_ref().map(|text| tokens(name, text));
            let found = passages::find(&both, |triple| triple % 4 > 0);
            for ((text, tokens), passages) in texts.iter().zip(&both).zip(&found) {
                let of_tokens = Vec::from_iter(tokens.iter().map(|it| it.bytes.clone()));
                let of_passages = Vec::from_iter(passages.iter().map(|it| it.bytes.clone()));
                for ranges in [of_tokens, of_passages] {
                    assert!(ranges.iter().all(|it| text.get(it.clone()).is_some()), "{text:?}");
                    assert!(ranges.is_sorted_by(|a, b| a.end <= b.start), "{name} {text:?}");
                }
            }
        }
    }
}

/// Unlike wall time, this does not grow while other programs have the cores.
fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[test]
fn the_time_is_linear_on_repeated_text() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut piece = || PIECES[random.usize(..PIECES.len())];
    let mixed = Vec::from_iter((0..24).map(|_| [piece(), piece()].concat()));
    for unit in PIECES.into_iter().chain(mixed.iter().map(String::as_str)) {
        for name in &FILES[..5] {
            let seconds = |repeats: usize| {
                let (text, started) = (unit.repeat(repeats), cpu_seconds());
                tokens(name, &text);
                cpu_seconds() - started
            };
            // Linear is 32 times as long, and quadratic 1,024. A noisy machine gets more tries.
            let is_linear = (0..10).any(|_| seconds(3200) < 128.0 * seconds(100));
            assert!(is_linear, "{name} {unit:?}");
        }
    }
}
