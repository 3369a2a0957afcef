//! The other languages, and languages that a course defines.

use std::os::unix::fs::PermissionsExt;

use crate::course;
use crate::support::{CommandOutput, Course, SUM, SUM_SPEC};

/// Each file is named after the verdict that it must get.
fn check_verdicts(files: &[(&str, &str)]) -> CommandOutput {
    let spec = "time_limit = 10\nmemory_limit = 128\n[[case]]\ninput = \"1 2\"\nanswer = \"3\"\n";
    let course = course(spec, files);
    let [first, second] =
        ["namespaces", "landlock"].map(|layer| course.grade(&["--isolation", layer]));
    for (name, _) in files {
        let entry = name.split('/').next().unwrap();
        for ran in [&first, &second] {
            ran.verdict(entry, name.split(['-', '.']).next().unwrap());
        }
    }
    first
}

#[test]
#[ignore = "needs gcc, g++ and user namespaces"]
fn c_and_cpp() {
    check_verdicts(&[
        ("AC.c", "#include <math.h>\n#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%.0f\\n\", cbrt(27.0 * a)); }"),
        ("AC.CPP", "#include <thread>\n#include <cstdio>\nint main() { std::thread([] { puts(\"3\"); }).join(); }"),
        ("AC-parts/a.cpp", "#include \"b.h\"\nint main() { show(); }"),
        ("AC-parts/b.h", "void show();"),
        ("AC-parts/b.cpp", "#include <cstdio>\nvoid show() { puts(\"3\"); }"),
        ("CE.cpp", "int main() { oops; }"),
        ("RE.c", "int main() { return *(volatile int *)0; }"),
        ("MLE.cpp", "int main() { char *volatile p = new char[1ull << 46]; return *p; }"),
    ])
    .says("CE.cpp:1:14");
}

#[test]
#[ignore = "needs g++"]
fn a_precompiled_header_serves_only_programs_that_start_with_it() {
    let source = |name: &str, before: &str, body: &str| {
        let main = format!("int main() {{ std::cout << {body}; }}");
        (format!("{name}.cpp"), format!("// {name}\n{before}#include <bits/stdc++.h>\n{main}"))
    };
    let mut sources = ["1", "2", "3", "4", "5"].map(|name| source(name, "", "QUICK")).to_vec();
    sources.extend([source("6", "#define NDEBUG\n", "QUICK"), source("7", "", "oops")]);
    let course = course("[[case]]\ninput = \"\"\nanswer = \"1\"\n", &[]);
    for (name, source) in sources {
        course.write(format!("submissions/p/{name}"), source);
    }
    // This compiler tells each program whether it was given a header that could be used.
    let script = "#!/bin/sh\n\
                  case $* in *c++-header*) ;; *-include*) quick=-DQUICK=1;; *) quick=-DQUICK=0;; esac\n\
                  exec g++ -Werror=invalid-pch $quick \"$@\"\n";
    executable(&course, "tools/compile", script);
    let build = r#"["tools/compile", "-o", "{binary}", "-x", "c++", "{sources}"]"#;
    let ran = course.write("gavel.toml", format!("languages.cpp.build = {build}")).grade(&["-j1"]);
    for (name, verdict) in [("4.cpp", "WA"), ("5.cpp", "AC"), ("6.cpp", "WA"), ("7.cpp", "CE")] {
        ran.verdict(name, verdict);
    }
    ran.says("7.cpp:3").never_says("precompiled");
}

#[test]
#[ignore = "needs Python and user namespaces"]
fn python() {
    let threaded = "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(sum(map(int, open('/dev/stdin').read().split())))).start()";
    check_verdicts(&[
        ("AC.py", threaded),
        ("AC-parts/main.py", "import parts\nprint(parts.THREE)"),
        ("AC-parts/parts.py", "THREE = 3"),
        ("CE.py", "print(3"),
        ("RE.py", "\nprint(1 // 0)"),
        ("MLE.py", "x = [0] * (1 << 44)"),
    ])
    .says("File \"RE.py\", line 2");
}

#[test]
#[ignore = "needs Java and user namespaces"]
fn java() {
    let class = |name: &str, body: &str| {
        format!(
            "{name} {{ static Object kept; static int depth(int n) {{ return n == 0 ? 3 : Math.min(depth(n - 1), n + 3); }}\npublic static void main(String[] a) {{ {body} }} }}"
        )
    };
    check_verdicts(&[
        ("AC-named otherwise.java", &class("package hw.one; public class Sum", "System.out.println(depth(300000));")),
        ("AC-garbage.java", &class("class Main", "for (int i = 0; i < 2000; i++) kept = new byte[1 << 20]; kept = new byte[100 << 20]; System.out.println(3);")),
        ("AC-one large array.java", &class("class Main", "kept = new byte[124 << 20]; System.out.println(3);")),
        ("CE.java", &class("public class Main", "oops")),
        ("RE.java", &class("public class Main", "kept.toString();")),
        ("MLE.java", &class("public class Main", "kept = new byte[200 << 20];")),
    ])
    .says("CE.java:2");
}

fn executable(course: &Course, name: &str, script: &str) {
    course.write(name, script);
    std::fs::set_permissions(course.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs Python"]
fn a_version_managers_shim_is_seen_through() {
    let course = course(SUM_SPEC, &[("sum.py", "print(sum(map(int, input().split())))")]);
    // Like a real shim, it starts processes and reads its own settings, which no solution may.
    course.write("../manager/version", "/usr/bin/python3");
    executable(
        &course,
        "../manager/shims/python3",
        "#!/bin/sh\nexec \"$(cat \"${0%/*}/../version\")\" \"$@\"\n",
    );
    let search = format!("{}/manager/shims:/usr/bin:/bin", course.outside.display());
    CommandOutput::from(course.command(&["grade"]).env("PATH", search).output().unwrap()).exits(0);
}

#[test]
fn a_missing_compiler_is_a_judge_error_only_where_it_is_used() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM), ("sum.c", "")]);
    let ran = course
        .write("gavel.toml", "[languages.c]\nbuild = [\"no-such-cc\", \"{source}\"]\n")
        .grade(&[])
        .exits(3);
    assert!(ran.verdict("sum.c", "JE")["score"].is_null());
    ran.says("`no-such-cc` was not found").says("install it").verdict("sum.rs", "AC");
}

#[test]
fn a_broken_toolchain_fails_its_self_test_and_blames_no_student() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    course.write("gavel.toml", "[languages.rust]\nbuild = [\"rustc\", \"-Clinker=/nowhere\", \"-o\", \"{binary}\", \"{source}\"]\n");
    course.grade(&[]).exits(3).says("rust fails its self-test").verdict("sum.rs", "JE");
    CommandOutput::from(course.doctor().output().unwrap()).exits(3).says("✗ rust");
}

#[test]
fn a_course_can_add_a_language() {
    let course = course(SUM_SPEC, &[("sum.sh", "read a b; echo $((a + b))"), ("broken.sh", "if")]);
    executable(&course, "tools/compile", "#!/bin/sh\nsh -n \"$1\" && cat \"$1\" > \"$2\"\n");
    let config = "[languages.shell]\nextensions = [\".SH\"]\nbuild = [\"tools/compile\", \"{source}\", \"{binary}\"]\nrun = [\"sh\", \"{binary}\"]\n";
    let ran = course.write("gavel.toml", config).grade(&[]);
    ran.verdict("sum.sh", "AC");
    ran.verdict("broken.sh", "CE");

    // The compiler changes, though not in size or in its time of change.
    crate::caching::change_quietly(&course, "tools/compile", "sh -n", "true ");
    course.grade(&[]).verdict("broken.sh", "RE");
}

#[test]
fn a_language_may_not_read_the_course() {
    let course = course(SUM_SPEC, &[("sum.rs", SUM)]);
    course
        .write("gavel.toml", "[languages.rust]\nread = [\"..\"]\n")
        .grade(&[])
        .exits(3)
        .says("move it elsewhere");
}
