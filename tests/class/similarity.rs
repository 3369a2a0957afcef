//! `similarity.csv` and `similarity.html`.

use serde_json::{Value, json};

use crate::helpers::{Class, files, with_folder};
use crate::support::browser::Browser;
use crate::support::{Course, SUM, SUM_SPEC, program};

const INDEPENDENT: &str = include_str!("similarity/independent.txt");
const COPIES: &str = include_str!("similarity/copies.txt");
const ISLANDS: &str = r#"
[[case]]
input = "4 5\n##..#\n#...#\n..#..\n####.\n"
answer = "3 5\n"
"#;
const HOSTILE: &str = "</script></pre><img src=x onerror=alert(1)>";

/// The sources in a file of fixtures.
fn programs(fixtures: &str) -> Vec<String> {
    let parts = fixtures.split("\n=== ").skip(1);
    parts.map(|part| format!("{}\n", part.split_once('\n').unwrap().1)).collect()
}

fn id(index: usize) -> String {
    format!("student-{:02}", index + 1)
}

/// The rows of the sheet, with each student as an index.
fn pairs(course: &Course) -> Vec<(usize, usize, f64)> {
    let index = |id: &str| id.strip_prefix("student-").unwrap().parse::<usize>().unwrap() - 1;
    let pair = |row: &crate::helpers::Row| {
        let (a, b) = (index(&row["student_a"]), index(&row["student_b"]));
        (a.min(b), a.max(b), row["similarity"].parse().unwrap())
    };
    course.sheet("similarity.csv").iter().map(pair).collect()
}

fn similarity(course: &Course, a: usize, b: usize) -> Option<f64> {
    pairs(course).iter().find(|pair| (pair.0, pair.1) == (a, b)).map(|pair| pair.2)
}

/// Publishes a saved run that has these sources, so that none of them is compiled.
fn published(sources: &[String], change: impl FnOnce(&mut Value)) -> Course {
    let course = with_folder(files!["one/sum.rs" => SUM]);
    course.gavel(&["class", "upload", "-p", "sum", "--out", "first"]).exits(0);
    let mut report: Value = serde_json::from_str(&course.read("first/report.json")).unwrap();
    let result = |(index, text)| {
        let mut result = report["results"][0].clone();
        result["student"] = json!(id(index));
        result["submission"] = json!(format!("{}/sum.rs", id(index)));
        result["sources"] = json!([{"name": "sum.rs", "text": text}]);
        result
    };
    report["results"] = sources.iter().enumerate().map(result).collect();
    report["class"]["students"] = (0..sources.len()).map(|at| json!({"id": id(at)})).collect();
    change(&mut report);
    course.write("run.json", report.to_string());
    course.gavel(&["report", "run.json", "--out", "out"]).exits(0);
    course
}

#[test]
fn ten_disguised_copies_rank_above_every_honest_pair() {
    let course = Course::new().unoptimised();
    course.write("problems/islands.toml", ISLANDS);
    let (honest, copies) = (programs(INDEPENDENT), programs(COPIES));
    assert_eq!((honest.len(), copies.len()), (20, 10));
    for (index, source) in honest.iter().chain(&copies).enumerate() {
        course.write(format!("upload/{}/islands.rs", id(index)), source);
    }
    course.class(&[]).exits(0).says("similarity.html (closest pair 100%)");
    assert!(course.sheet("grades.csv").iter().all(|row| row["total"] == "100"));

    let sheet = course.read("out/similarity.csv");
    assert!(sheet.starts_with("\u{feff}problem,student_a,student_b,similarity\r\n"));
    let pairs = pairs(&course);
    assert_eq!(pairs.len(), 30 * 29 / 2);
    assert!(pairs.is_sorted_by(|a, b| a.2 >= b.2));
    let is_in_ring = |student: usize| student == 0 || student >= honest.len();
    let (ring, others) = pairs.split_at(11 * 10 / 2);
    assert!(ring.iter().all(|pair| is_in_ring(pair.0) && is_in_ring(pair.1)), "{ring:?}");
    assert!(ring[ring.len() - 1].2 > others[0].2 + 0.1, "{ring:?} {:?}", others[0]);
    // These differ only in names, comments, layout and the order of functions.
    assert_eq!([20, 21, 22, 23].map(|copy| similarity(&course, 0, copy)), [Some(1.0); 4]);

    course.gavel(&["report", "out/report.json", "--out", "again"]).exits(0);
    for name in ["similarity.csv", "similarity.html"] {
        assert!(course.read(format!("again/{name}")) == course.read(format!("out/{name}")));
    }
}

#[test]
fn identical_programs_score_one_in_a_tiny_class() {
    let other = programs(INDEPENDENT).remove(1);
    for sources in [&[SUM, SUM][..], &[SUM, SUM, SUM], &[SUM, SUM, &other]] {
        let sources = Vec::from_iter(sources.iter().map(|it| it.to_string()));
        assert_eq!(similarity(&published(&sources, |_| {}), 0, 1), Some(1.0));
    }
}

#[test]
fn the_starter_counts_for_nothing_and_broken_work_is_compared() {
    let honest = programs(INDEPENDENT);
    let broken = format!("{}\n{{ (", honest[3]);
    let course = with_folder(files![
        "student-01/sum.rs" => honest[0].as_str(),
        "student-02/sum.rs" => programs(COPIES).remove(0),
        "student-03/sum.rs" => format!("{}{broken}", honest[0]),
        "student-04/sum.rs" => format!("{}{broken}", honest[0]),
    ]);
    course.write("problems/starter.rs", &honest[0]);
    course.write("problems/sum.toml", format!("starter = \"starter.rs\"\n{SUM_SPEC}"));
    course.class(&["-p", "sum"]).exits(0);
    let scores = Vec::from_iter(pairs(&course).iter().map(|pair| pair.2));
    assert_eq!((scores, pairs(&course)[0]), (vec![1.0, 0.0, 0.0, 0.0, 0.0, 0.0], (2, 3, 1.0)));
    assert!(course.read("out/similarity.html").contains("<i>fn read_map()"));
}

#[test]
fn what_most_of_the_class_shares_is_discounted() {
    let honest = programs(INDEPENDENT);
    let mut sources = Vec::from_iter(honest[2..].iter().map(|own| format!("{}{own}", honest[0])));
    let alone = similarity(&published(&sources[..2], |_| {}), 0, 1).unwrap();
    sources.push(sources[5].clone());
    let course = published(&sources, |_| {});
    assert!(alone > 0.6 && similarity(&course, 0, 1).unwrap() < 0.25, "{alone}");
    assert_eq!(pairs(&course)[0], (5, 18, 1.0));
}

#[test]
fn teammates_are_left_out_and_count_once() {
    // Without teams, this program would be what nearly the whole class has.
    let course = published(&vec![SUM.to_owned(); 41], |report| {
        for at in 0..20 {
            report["class"]["students"][at]["team"] = json!("red");
            report["results"][20 + at]["submission"] = json!("blue/sum.rs");
        }
    });
    let pairs = pairs(&course);
    assert_eq!(pairs.len(), 20 * 20 + 40);
    assert!(pairs.iter().all(|(a, b, similarity)| a / 20 != b / 20 && *similarity == 1.0));
}

#[test]
fn a_large_class_lists_each_students_closest_partner() {
    let honest = programs(INDEPENDENT);
    let source = |at: usize| format!("{}const OWN: u32 = {} + 1;", honest[at % 20], at % 120);
    let course = published(&Vec::from_iter((0..240).map(source)), |_| {});
    let pairs = pairs(&course);
    assert!(pairs.len() <= 240 * 10);
    assert!((0..120).all(|at| pairs[..120].contains(&(at, at + 120, 1.0))));
}

#[test]
fn the_page_has_a_bounded_size() {
    let source = |at: usize| {
        let own = String::from_iter((0..30).map(|line| format!("f({}{line});\n", at / 2 + 1)));
        format!("{own}// {}", "<".repeat(60_000))
    };
    let page = published(&Vec::from_iter((0..40).map(source)), |_| {}).read("out/similarity.html");
    assert!(page.len() < 9 << 20 && page.contains("no room for these sources"), "{}", page.len());
}

#[test]
fn only_a_rare_wrong_output_is_shown() {
    let course = course_with_outputs(&["-70701", "-70701", "-80802", "-80802", "-80802"]);
    let page = course.read("out/similarity.html");
    assert!(page.contains("line 1: -70701") && page.contains("nobody else printed it"));
    assert!(!page.contains("line 1: -80802"));
    assert_eq!(page.matches(">same wrong output<").count(), 1);
}

fn course_with_outputs(outputs: &[&str]) -> Course {
    let file = |(at, output)| {
        let source = program(&format!("println!(\"{{}}\", {output});"));
        (format!("{}/sum.rs", id(at)), source.into_bytes())
    };
    let course = with_folder(outputs.iter().enumerate().map(file).collect());
    course.class(&["-p", "sum"]).exits(0);
    course
}

#[test]
fn with_no_pair_the_sheet_is_empty_and_an_old_page_goes() {
    let course = published(&[SUM.to_owned(), SUM.to_owned()], |_| {});
    assert!(course.path("out/similarity.html").exists());
    course.class(&["-p", "sum"]).exits(0).never_says("closest pair");
    assert!(pairs(&course).is_empty() && !course.path("out/similarity.html").exists());
}

fn hostile_class() -> Course {
    let source = format!("// {HOSTILE}\n{}const A: &str = \"{HOSTILE}\";", programs(COPIES)[0]);
    published(&[source.clone(), source], |report| {
        for (at, id) in ["=1+1", HOSTILE].into_iter().enumerate() {
            report["class"]["students"][at] = json!({"id": id, "name": HOSTILE});
            let result = &mut report["results"][at];
            result["student"] = json!(id);
            result["submission"] = json!(format!("{HOSTILE}{at}"));
            result["sources"][0]["name"] = json!(HOSTILE);
            result["cases"][0]["name"] = json!(HOSTILE);
            result["cases"][0]["verdict"] = json!("WA");
            result["cases"][0]["detail"] = json!({"output": HOSTILE});
        }
    })
}

#[test]
fn a_students_text_stays_text() {
    let course = hostile_class();
    assert_eq!(course.sheet("similarity.csv")[0]["student_b"], "'=1+1");
    let page = course.read("out/similarity.html");
    assert!(page.contains("onerror") && page.contains("same wrong output"));
    assert!(!page.contains("<img") && page.matches("</script>").count() == 1);
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_a_phone_and_a_number_leads_to_its_partner() {
    let course = hostile_class();
    let mut browser = Browser::open(&course.path("out/similarity.html"));
    for width in [1280, 390] {
        let screen =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    }
    assert_eq!(browser.texts(".files pre > span")[0], format!("// {HOSTILE}"));
    browser.click("#p0-1-0-1");
    assert_eq!(browser.eval("document.activeElement.id + location.hash"), "p0-1-1-1");
    assert_eq!(browser.seen("Log.entryAdded"), [Value::Null; 0]);
}
