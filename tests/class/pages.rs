//! The pages, as Chromium shows them.

use serde_json::json;

use crate::helpers::*;
use crate::patching::patched;
use crate::shell::{self, HALF, RIGHT};
use crate::support::browser::Browser;
use crate::support::{SUM, SUM_SPEC, program};

const NAMES: &str = "#results tbody th";

fn teachers_page() -> (Browser, crate::support::Course) {
    let course = with_folder(
        files!["1/sum.rs" => SUM, "2/sum.rs" => THREE, "3/sum.rs" => "fn main( {", "4/sum.pdf" => ""],
    );
    course.class_of("id,name\n1,student-10\n2,élève-2\n3,student-9\n4,学生-4\n", &[]).exits(0);
    (Browser::open(&course.path("out/report.html")), course)
}

fn ids(browser: &mut Browser) -> String {
    browser.texts(&format!("{NAMES} small")).concat()
}

#[test]
#[ignore = "needs Chromium"]
fn the_table_sorts_searches_and_opens_a_submission() {
    let (mut page, _course) = teachers_page();
    assert_eq!(ids(&mut page), "1234");
    assert_eq!(page.texts(".histogram b").concat(), "1000010001");
    assert_eq!(page.texts(".hardest .name"), ["sum hidden"]);

    for (column, order) in [(3, "4321"), (3, "1234"), (1, "2314")] {
        page.click(&format!("#results thead th:nth-child({column}) button"));
        assert_eq!(ids(&mut page), order);
    }
    for (typed, found) in
        [("ELEVE", "2"), ("学生", "4"), ("CE", "3"), ("student AC", "1"), ("", "2314")]
    {
        page.search(typed);
        assert_eq!(ids(&mut page), found, "{typed}");
    }
    page.click("#doubtful");
    assert_eq!(
        (ids(&mut page), page.texts("#count").concat()),
        ("24".into(), "2 of 4 students".into())
    );
    page.click("#doubtful");

    page.click("#results tbody a");
    assert_eq!(page.texts("#panel .diff > span"), ["1 - 42", "1 + 3"]);
    assert_eq!(page.texts("#panel .listing code"), [THREE.trim()]);
    assert!(page.texts("#panel h3")[0].contains("the time limit is 500 ms"));
    page.click("#next");
    assert!(page.texts("#panel figure")[0].contains("unclosed delimiter"));
    assert!(page.seen("Runtime.exceptionThrown").is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn it_works_by_keyboard_alone_and_in_the_dark() {
    let (mut page, _course) = teachers_page();
    page.press(&["/", "s", "t", "u"]);
    assert_eq!(ids(&mut page), "13");
    page.press(&["Tab", "Tab", "Enter"]);
    assert_eq!(ids(&mut page), "31");
    page.press(&["Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter"]);
    assert_eq!(page.texts("#who"), ["student-10 1"]);
    page.press(&["k"]);
    assert_eq!(page.texts("#who"), ["student-9 3"]);
    page.press(&["Escape"]);
    page.eval("new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)))");
    assert!(page.texts("dialog").is_empty());
    assert_eq!(page.eval("document.activeElement.innerText"), "0 CE");

    let background =
        |page: &mut Browser| page.eval("getComputedStyle(document.body).backgroundColor");
    let light = background(&mut page);
    page.call(
        "Emulation.setEmulatedMedia",
        json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
    );
    assert_ne!(background(&mut page), light);
    page.click("#theme");
    assert_eq!(background(&mut page), light);
}

const MARKUP: &str =
    "</script></code></pre><!--<script>window.ran=1</script><img src=x.png onerror=window.ran=1>";

const DRAWING_CHECKER: &str = r#"
fn main() {
    let folder = std::env::args().nth(3).unwrap();
    let output = std::io::read_to_string(std::io::stdin()).unwrap();
    let picture = "<svg xmlns='http://www.w3.org/2000/svg' width='37' height='9' onload='top.ran=1'>\
        <script>top.ran=1</script><image href='x.png'/></svg>";
    std::fs::write(format!("{folder}teammessage.txt"), output).unwrap();
    std::fs::write(format!("{folder}teamimage.svg"), picture).unwrap();
    std::process::exit(43);
}
"#;

#[test]
#[ignore = "needs Chromium"]
fn no_script_of_a_students_runs_and_no_request_leaves_a_page() {
    let printer = program(&format!("println!({MARKUP:?}); eprintln!({MARKUP:?});"));
    let course = with_folder(files![
        "1/sum.rs" => &*printer,
        "1/max-value.rs" => &*printer,
        "1/<img src=x.png onerror=window.ran=1>.rs" => "",
        "2/sum.rs" => format!("compile_error!({MARKUP:?});"),
    ]);
    course.write(
        "problems/sum.toml",
        course.read("problems/sum.toml") + "[checker]\nprogram = \"check.rs\"\n",
    );
    course.write("problems/check.rs", DRAWING_CHECKER);
    course
        .write("roster.csv", format!("id,name\n1,{MARKUP}\n2,b\n"))
        .class(&["--roster", "roster.csv"])
        .exits(0);

    patched(&course, |report| {
        let student = &mut report["class"]["students"][0];
        (student["team"], student["logins"]) = (json!(MARKUP), json!([format!("\"'{MARKUP}")]));
        student["warnings"] = json!([MARKUP]);
        student["adjustments"] =
            json!([{"comment": MARKUP}, {"problem": "sum", "comment": MARKUP}]);
        let name = format!("'; background: url(x.png); \"{MARKUP}");
        report["class"]["assignment"] = json!({"name": name});
    });

    let is_inert = |page: &mut Browser| {
        page.eval("Promise.all([...document.images].map(image => image.decode()))");
        assert_eq!(
            page.eval(
                "[window.ran, [...document.images].every(image => image.naturalWidth == 37)]"
            ),
            json!([null, true])
        );
        assert!(page.texts("body")[0].contains(MARKUP));
    };
    let mut page = Browser::open(&course.path("out/report.html"));
    let mut pictures = 0;
    for index in 0..4 {
        page.click(&format!("[data-panel='{index}']"));
        is_inert(&mut page);
        pictures += page.texts("#panel img").len();
    }
    assert_eq!(pictures, 1);
    for student in 1..=2 {
        page.go(&course.path(format!("out/feedback/{student}.html")));
        is_inert(&mut page);
    }
    let requests = page.seen("Network.requestWillBeSent");
    let urls = requests.iter().map(|request| request["request"]["url"].as_str().unwrap());
    let files: Vec<&str> = urls
        .filter(|url| !url.starts_with("data:"))
        .map(|url| url.rsplit('/').next().unwrap())
        .collect();
    assert_eq!(files, ["report.html", "1.html", "2.html"]);
    // The pages' own policy would log whatever got past the escaping.
    assert!(page.seen("Log.entryAdded").is_empty());
}

#[test]
#[ignore = "needs Chromium"]
fn grade_and_report_write_the_page_too() {
    let course = course();
    course.write("submissions/sum/right.rs", SUM).write("submissions/sum/wrong.rs", THREE);
    course.gavel(&["grade", "--json", "run.json", "--html", "graded.html"]).exits(1);
    course.gavel(&["report", "run.json", "--html", "again.html"]).exits(1);
    assert_eq!(course.read("again.html"), course.read("graded.html"));
    let mut page = Browser::open(&course.path("graded.html"));
    page.click("#doubtful");
    assert_eq!(page.texts(NAMES), ["wrong.rs"]);
    page.click(".doubtful a");
    page.reload();
    assert_eq!(page.texts("#panel .score"), ["50 of 100"]);
    assert_eq!(
        page.eval("decodeURIComponent(location.hash)"),
        "#look=1&submission=submissions/sum/wrong.rs&problem=sum"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_search_knows_verdicts_on_problems_and_also_logins_and_teams() {
    let course = shell::course(files![
        "s-1/sum.sh" => RIGHT, "s-1/sum-two.sh" => HALF,
        "s-2/sum.sh" => HALF, "s-2/sum-two.sh" => RIGHT,
        "s-20/sum.sh" => HALF, "s-20/sum-two.sh" => HALF,
    ]);
    course.write("problems/sum-two.toml", SUM_SPEC);
    course.write("roster.csv", "id\ns-1\ns-2\ns-20\n").class(&["--roster", "roster.csv"]).exits(0);
    patched(&course, |report| {
        let students = &mut report["class"]["students"];
        (students[0]["team"], students[1]["team"]) = (json!("Team 1"), json!("Team 10"));
        students[2]["logins"] = json!(["login-c@example.org"]);
    });
    let mut page = Browser::open(&course.path("out/report.html"));
    for (typed, found) in [
        ("sum WA", "s-2 s-20"),
        ("wa SUM-TWO", "s-1 s-20"),
        ("sum WA sum-two AC", "s-2"),
        ("team sum WA", "s-2"),
        ("sum RE", ""),
        ("team 1", "s-1"),
        ("login-c", "s-20"),
        ("s-2", "s-2"),
    ] {
        page.search(typed);
        let names = page.texts(NAMES);
        let ids = Vec::from_iter(names.iter().flat_map(|name| name.split_whitespace().next()));
        assert_eq!(ids.join(" "), found, "{typed}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_cases_failed_most_are_the_true_top_and_lead_to_those_who_failed() {
    let course = shell::course(files![
        "s-1/sum.sh" => HALF, "s-1/many.sh" => RIGHT,
        "s-2/sum.sh" => RIGHT, "s-2/many.sh" => HALF,
        "s-3/sum.sh" => RIGHT, "s-3/many.sh" => HALF,
    ]);
    let case = |n| format!("[[case]]\nname = 'c{n}'\ninput = '{n} 9'\nanswer = '{}'\n", n + 9);
    course.write("problems/many.toml", String::from_iter((1..=9).map(case))).class(&[]).exits(0);
    let mut page = Browser::open(&course.path("out/report.html"));
    assert_eq!(page.texts(".hardest .name"), Vec::from_iter((1..=8).map(|n| format!("many c{n}"))));
    assert!(page.texts(".charts")[0].contains("1 more case with as many failures"));
    assert!(page.texts(".figures")[0].contains("among the 3 who sent work and got a total"));

    page.search("s-1");
    page.click(".hardest li:nth-child(3) a");
    page.reload();
    assert_eq!(page.texts(NAMES), ["s-2", "s-3"]);
    page.click("#results a[href='#student=s-2&problem=many']");
    assert!(page.texts("#panel [open] .name").iter().any(|name| name.starts_with("c3")));
    let closed = page.texts("#panel div.case em");
    assert_eq!(closed, ["Its details were not kept."; 4]);
    assert_eq!(page.texts("#panel .aside code"), ["gavel grade -p many --case c6 FILE"]);
    let command = ["grade", "-p", "many", "--case", "c6", "upload/s-2/many.sh"];
    course.gavel(&command).exits(1).says("6 9");
    page.click("#close");
    page.click("#failed");
    assert_eq!(page.texts(NAMES).len(), 3);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_the_summary_first_and_the_whole_of_a_checkers_sentence() {
    let course = shell::course(files!["s-1/sum.sh" => HALF]);
    course.class(&[]).exits(0);
    patched(&course, |report| {
        let sample = &mut report["results"][0]["cases"][0];
        sample["verdict"] = json!("WA");
        sample["detail"]["checker_message"] = json!("this sentence goes on ".repeat(60));
    });
    let mut page = Browser::open(&course.path("out/feedback/s-1.html"));
    let phone = json!({"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", phone);
    let fits = "const box = document.querySelector('.sentences pre'); [
        summary.getBoundingClientRect().bottom < innerHeight,
        document.documentElement.scrollWidth <= 390,
        box.scrollWidth == box.clientWidth && box.scrollHeight == box.clientHeight,
    ]";
    assert_eq!(page.eval(fits), json!([true, true, true]));
}
