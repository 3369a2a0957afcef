//! `--debug`, and the sanitizers in explanations.

use crate::lone;
use crate::support::program;

#[test]
fn debug_turns_on_overflow_checks_in_rust() {
    let folder = lone("a.rs", &program("println!(\"{}\", std::hint::black_box(255_u8) + 4);"));
    folder.grade(&["a.rs"]).verdict("a.rs", "AC");
    folder.grade(&["a.rs", "--debug"]).says("with overflow").verdict("a.rs", "RE");
    folder.gavel(&["run", "a.rs", "--debug"]).exits(1).says("with overflow");
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_sanitizer_names_the_line_after_a_wrong_answer_or_a_crash() {
    let start = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b);\n";
    for (name, line, words) in [
        ("a.c", "printf(\"%d\", 2147483647 + a);", "An integer overflows at a.c:4:"),
        ("a.c", "int *p = calloc(2, 4); printf(\"%d\", p[b]);", "outside an array at a.c:4"),
        ("a.c", "printf(\"%d\", b / (a - 1));", "It divides by zero at a.c:4:"),
        (
            "a.cpp",
            "std::vector<int> v(2); printf(\"%d\", v[b]);",
            "An index is out of bounds at a.cpp:5",
        ),
    ] {
        let include = if name == "a.cpp" { "#include <vector>\n" } else { "" };
        let folder = lone(name, &format!("{include}{start}{line}\n}}\n"));
        folder.grade(&[name]).exits(1).says(words).says(&format!("│     {line}"));
        folder.gavel(&["run", name, "--case=1", "--debug"]).exits(1);
    }
    lone("a.c", &format!("{start}puts(\"4\"); }}"))
        .grade(&["a.c"])
        .exits(1)
        .never_says("went wrong");
}
