//! Makes seeded folders of several files, with litter. Each holds one right program, and `grade` and
//! `class` must both accept it.

use fastrand::Rng;

use crate::*;

const FOLDERS_PER_LANGUAGE: u64 = 12;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn c_folder(rng: &mut Rng, extension: &str) -> Files {
    let (sources, entry) = (pick(rng, &["", "src/"]), pick(rng, &["main", "sum", "hw 1"]));
    let (headers, helper) =
        (pick(rng, &["", "include/", "src/"]), pick(rng, &["", "lib/", "src/"]));
    let (top, helper) = match rng.usize(..4) {
        0 => (format!("#include \"calc.{extension}\""), sources),
        1 => ("int add(int, int); /* main() uses it */".to_owned(), helper),
        2 => ("#include <calc.h>".to_owned(), helper),
        _ => ("#include \"calc.h\"".to_owned(), helper),
    };
    let mut files = files![
        format!("{sources}{entry}.{extension}") => c(&top, "add(a, b)"),
        format!("{headers}calc.h") => "int add(int, int);",
        format!("{helper}calc.{extension}") => format!("// Not a main().\n{C_ADD}"),
    ];
    let test = "int add(int, int);\nint main(void) { return add(1, 1) != 2; }";
    files.extend(rng.bool().then(|| (format!("tests/check.{extension}"), test.to_owned())));
    files
}

fn python_folder(rng: &mut Rng) -> Files {
    let (module, import) = match rng.usize(..3) {
        0 => ("calc.py", "from calc import add"),
        1 => ("pkg/calc.py", "from pkg.calc import (\n    add,\n)"),
        _ => ("pkg/__init__.py", "import pkg\nadd = pkg.add"),
    };
    let own_test = pick(rng, &["", "if __name__ == '__main__':\n    print(add(5, 5))\n"]);
    let entry = pick(rng, &["main.py", "sum.py", "hw 1.py"]);
    let mut files =
        files![entry => python(import, "add(a, b)"), module => format!("{PYTHON_ADD}{own_test}")];
    let test =
        format!("import unittest\n{import}\nif __name__ == '__main__':\n    unittest.main()\n");
    files.extend(rng.bool().then(|| ("test_calc.py".to_owned(), test)));
    files
}

fn java_folder(rng: &mut Rng) -> Files {
    let (folder, package) = match rng.usize(..3) {
        0 => ("", ""),
        1 => ("src/hw/", "package hw;"),
        _ => ("src/main/java/edu/hw/", "package edu.hw;"),
    };
    let own_test =
        pick(rng, &["", "public static void main(String[] x) { System.out.println(add(5, 5)); }"]);
    let helper = format!(
        "{package} class Calc {{ static int add(int a, int b) {{ return a + b; }} {own_test} }}"
    );
    let class = pick(rng, &["Main", "Sum", "Homework"]);
    let mut files = files![
        format!("{folder}{}.java", pick(rng, &[class, "my work"])) => java(package, class, "Calc.add(a, b)"),
        format!("{folder}{}.java", pick(rng, &["Calc", "Helpers"])) => helper,
        "out/Calc.class" => "stale",
    ];
    let test = "import org.junit.Test;\npublic class CalcTest { @Test public void adds() {} }";
    files.extend(rng.bool().then(|| {
        (format!("{}CalcTest.java", pick(rng, &[folder, "src/test/java/"])), test.to_owned())
    }));
    files
}

fn with_litter(rng: &mut Rng, mut files: Files, extension: &str) -> Files {
    let litter = [
        files![format!("tempCodeRunnerFile.{extension}") => "print(a +"],
        files![format!("__MACOSX/._main.{extension}") => "\0", ".DS_Store" => "\0"],
        files![format!("main.{extension}~") => "old", format!(".history/main.{extension}") => "old"],
        files!["env/pyvenv.cfg" => "", "env/lib/main.py" => "print(0)"],
        files!["build/CMakeCache.txt" => "", "build/id/main.c" => "int main() {}"],
        files!["README.md" => "Run main().", "report.pdf" => "%PDF"],
    ];
    files.extend(litter.into_iter().filter(|_| rng.bool()).flatten());
    let wrapper = pick(rng, &["", "week 1/", "sum/"]);
    files.into_iter().map(|(name, content)| (format!("{wrapper}{name}"), content)).collect()
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn grade_and_class_accept_every_folder() {
    let mut folders = Vec::new();
    for extension in ["c", "cpp", "py", "java"] {
        for seed in 0..FOLDERS_PER_LANGUAGE {
            let rng = &mut Rng::with_seed(seed);
            let files = match extension {
                "py" => python_folder(rng),
                "java" => java_folder(rng),
                _ => c_folder(rng, extension),
            };
            folders.push((format!("{extension}-{seed}"), with_litter(rng, files, extension)));
        }
    }
    let students =
        Vec::from_iter(folders.iter().map(|(name, files)| (name.as_str(), files.clone())));
    assert_all_accepted(&course("", &students), &students);
}
