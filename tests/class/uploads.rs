//! Whose a file is, and which problem it is for.

use crate::helpers::*;
use crate::support::SUM;

#[test]
fn canvas_names_give_the_students_with_no_roster() {
    let course = with_zip(files![
        "student01_101_9001_sum.rs" => SUM,
        "student01_LATE_102_9002_sum-1.rs" => THREE,
        "学生_03_103_9003_hw1.rs" => SUM,
        "student04_104_text.html" => "<p>fn main() {}</p>",
        "student05_105_9005_2024_01_answer.rs" => SUM,
    ]);
    course.class(&["-p", "sum"]).exits(0);
    assert_eq!(course.totals(), "101=100 102=50 103=100 104= 105=100");
    assert_eq!([&course.row("101")["late"], &course.row("102")["late"]], ["", "yes"]);
    course.notes("104", "typed into the course site");
}

#[test]
fn anonymous_downloads_are_graded_under_their_anonymous_ids() {
    let canvas =
        with_zip(files!["anon_aB3x9_9001_sum.rs" => SUM, "LATE_anon_Qq7Zk_9002_sum.rs" => THREE]);
    canvas.class(&["-p", "sum"]).exits(0);
    assert_eq!(canvas.totals(), "anon_Qq7Zk=50 anon_aB3x9=100");
    assert_eq!(canvas.row("anon_Qq7Zk")["late"], "yes");
    canvas.class_of("id\n101\n", &[]).exits(1).says("is anonymous");

    let moodle = with_zip(files![
        "Participant_7_assignsubmission_file_/sum.rs" => SUM,
        "Participant_8_assignsubmission_file_/sum.rs" => THREE,
    ]);
    moodle.class(&["-p", "sum"]).exits(0);
    assert_eq!(moodle.totals(), "7=100 8=50");
}

#[test]
fn a_file_that_is_nobodys_is_listed_and_the_exit_code_is_1() {
    let course = with_folder(files![
        "s-01/sum.rs" => SUM,
        "stranger/sum.rs" => SUM,
        "student-02/sum.rs" => SUM,
        "sum.rs" => SUM,
    ]);
    let roster = "id,name\ns-01,student-01\ns-02,student-02\ns-03,student-02\n";
    course.class_of(roster, &[]).exits(1).says("Given to no student");
    assert_eq!(course.totals(), "s-01=100 s-02= s-03=");
    course.lists("stranger/sum.rs", "not on the roster");
    course.lists("student-02/sum.rs", "could be student-02 (s-02) or student-02 (s-03)");
    course.lists("sum.rs", "does not say whose");
}

#[test]
fn two_senders_of_one_name_are_not_both_given_to_one_student() {
    let course = with_zip(files![
        "student 01_7_assignsubmission_file/sum.rs" => SUM,
        "student 01_8_assignsubmission_file/sum.rs" => THREE,
    ]);
    course.class_of("id,name\na1,student 01\n", &[]).exits(1).says("several senders");
    assert_eq!(course.totals(), "a1=");
}

#[test]
fn names_match_in_gbk_and_with_accents_as_macos_writes_them() {
    let course = course();
    course.write(
        "upload",
        gbk_zip(files!["学生-01/sum.rs" => SUM, "e\u{301}le\u{300}ve-02/sum.rs" => THREE]),
    );
    course.class_of("id,name\n1,学生-01\n2,élève-02\n", &[]).exits(0);
    assert_eq!(course.totals(), "1=100 2=50");
}

#[test]
fn a_problem_may_be_named_in_a_file_beside_the_student_or_in_a_folder_above() {
    let beside = with_folder(
        files!["s-01_sum.rs" => SUM, "max-value-s-01.rs" => MAX, "s-02_hw1.rs" => THREE],
    );
    let above = with_folder(
        files!["sum/s-01.rs" => SUM, "max-value/s-01.rs" => MAX, "sum/s-02.rs" => THREE],
    );
    for course in [beside, above] {
        course.class(&[]).exits(0);
        assert_eq!(course.totals(), "s-01=200 s-02=50");
    }
}

#[test]
fn only_the_named_problems_are_graded_and_work_for_another_is_not_taken_for_them() {
    let course = with_folder(files!["s-01/anything.rs" => SUM, "s-02/max-value.rs" => SUM]);
    course.class(&["-p", "sum"]).exits(0);
    assert_eq!(course.totals(), "s-01=100 s-02=");
    assert!(!course.row("s-01").contains_key("max-value"));
    course.lists("s-02/max-value.rs", "which this run does not grade");

    course.class(&["-p", "sum", "-p", "max-value"]).exits(0);
    course.lists("s-01/anything.rs", "matches no problem");
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper_folder() {
    let course = with_folder(files!["week 1/s-01/sum.rs" => SUM]);
    course.class(&[]).exits(0);
    assert_eq!(course.totals(), "s-01=100");
}

#[test]
fn a_download_may_be_zipped_again_and_may_hold_the_roster_and_the_output() {
    let download = files!["a_101_9001_sum.rs" => SUM, "b_102_9002_sum.rs" => THREE];
    let course = with_zip(files!["submissions.zip" => zip(download.clone())]);
    course.class(&[]).exits(0);
    assert_eq!(course.totals(), "101=100 102=50");

    let course = with_folder([download, files!["list.csv" => "id\n101\n102\n"]].concat());
    for _ in 0..2 {
        let arguments = ["class", "upload", "--out", "upload/out", "--roster", "upload/list.csv"];
        course.gavel(&arguments).exits(0).says("2 students marked");
    }
}

#[test]
fn an_upload_that_is_no_class_is_refused_with_the_cause() {
    course().class(&[]).exits(2).says("cannot find the upload");
    course().write("upload", "%PDF").class(&[]).exits(2).says("not a zip file");
    with_zip(files!["README.md" => "notes"]).class(&[]).exits(2).says("no student's work");
}

#[test]
#[ignore = "needs g++, Python and Java"]
fn programs_of_several_files_are_gathered_in_every_language() {
    let java = "public class Sum { public static void main(String[] a) { \
        var in = new java.util.Scanner(System.in); System.out.println(Adder.add(in.nextInt(), in.nextInt())); } }";
    let course = with_folder(files![
        "cpp/sum.cpp" => "#include <iostream>\n#include \"add.h\"\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }",
        "cpp/add.h" => "int add(int a, int b);",
        "cpp/add.cpp" => "int add(int a, int b) { return a + b; }",
        "java/Sum.java" => java,
        "java/Adder.java" => "class Adder { static int add(int a, int b) { return a + b; } }",
        "python/sum.py" => "from reading import numbers\nprint(sum(numbers()))\n",
        "python/max_value.py" => "import reading\nprint(max(reading.numbers()))\n",
        "python/reading.py" => "def numbers():\n    return map(int, input().split())\n",
    ]);
    course.class(&["--time-scale", "10"]).exits(0);
    assert_eq!(course.totals(), "cpp=100 java=100 python=200");
}
