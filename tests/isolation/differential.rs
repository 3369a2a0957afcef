//! Ordinary programs print the same under each layer as with no sandbox. Every difference is one
//! that the manual lists.

use std::collections::BTreeMap;

use crate::setup::{PLAIN_C, Setup, User};

const MANUAL: &str = include_str!("../../docs/sandbox.md");

/// Each with the layers under which it fails, and the words with which the manual says so.
const DIFFERENCES: [(&str, &[&str], &str); 2] = [
    ("start-process", &["namespaces", "landlock", "user"], "Start a process"),
    ("slash-tmp", &["landlock"], "Name a file in `/tmp`"),
];

type Source = (&'static str, &'static str);

const RUST: Source = ("programs.rs", include_str!("stdlib/programs.rs.txt"));
const C: Source = ("programs.c", include_str!("stdlib/programs.c"));
const CPP: Source = ("programs.cpp", include_str!("stdlib/programs.cpp"));
const PYTHON: Source = ("programs.py", include_str!("stdlib/programs.py"));
const JAVA: Source = ("Programs.java", include_str!("stdlib/Programs.java"));

/// What each program of a source prints, or `None` if it fails. Also returns the layer.
fn outputs(setup: &Setup, (file, source): Source) -> (BTreeMap<String, Option<String>>, String) {
    let names = source.lines().filter_map(|line| Some(line.split_once(" program: ")?.1));
    let case = |name| {
        format!(
            "[[case]]\nname = '{name}'\nsample = true\ninput = \"{name}\\n20 22\"\nanswer = '?'\n"
        )
    };
    let cases: String = names.map(case).collect();
    setup.course.write("gavel.toml", PLAIN_C);
    setup.course.write("problems/p.toml", format!("time_limit = 20\n{cases}"));
    setup.course.write(format!("submissions/p/{file}"), source);
    let result = setup.grade(&[&format!("submissions/p/{file}")]).exits(1).result(file);
    let output = |case: &serde_json::Value| {
        let printed = case["detail"]["output"].as_str().filter(|_| case["verdict"] == "WA");
        if printed.is_none() {
            println!("{file} under {}: {case:#}", setup.layer);
        }
        (case["name"].as_str().unwrap().to_owned(), printed.map(str::to_owned))
    };
    let all = result["cases"].as_array().unwrap().iter().map(output).collect();
    (all, result["isolation"].as_str().unwrap().to_owned())
}

fn compare(source: Source, setups: &[(&'static str, User)]) {
    let (plain, _) = outputs(&Setup::new("none", User::Current), source);
    assert!(plain.len() >= 15 && plain.values().all(Option::is_some), "{plain:#?}");
    for (layer, user) in setups {
        let (guarded, layer) = outputs(&Setup::new(layer, *user), source);
        let mut expected = plain.clone();
        for (name, _, words) in
            DIFFERENCES.iter().filter(|(_, layers, _)| layers.contains(&&*layer))
        {
            assert!(MANUAL.contains(words), "{words}");
            expected.entry(name.to_string()).and_modify(|output| *output = None);
        }
        assert_eq!(guarded, expected, "{} under {layer}", source.0);
    }
}

#[test]
fn c_under_the_layers_that_need_no_root() {
    compare(C, &[("auto", User::Current), ("landlock", User::Current)]);
}

macro_rules! under_every_layer {
    ($($test:ident $source:ident),+) => {$(
        #[test]
        #[ignore = "needs root, user namespaces and the language's tools"]
        fn $test() {
            let as_root = ["namespaces", "landlock", "user"].map(|layer| (layer, User::Current));
            let as_another = ["namespaces", "landlock"].map(|layer| (layer, User::Ordinary));
            compare($source, &[&as_root[..], &as_another].concat());
        }
    )+};
}

under_every_layer!(rust RUST, c C, cpp CPP, python PYTHON, java JAVA);
