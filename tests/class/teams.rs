//! `--teams`.

use crate::helpers::*;
use crate::shell::{HALF, RIGHT};

const ROSTER: &str = "id\ns1\ns2\ns3\ns4\ns5\n";
const TEAMS: &str = "Team,Student\npair-a,s1\npair-a,s2\nTeam 7,s3\nTeam 7,s4\n,s5\n";
const FLAGS: [&str; 4] = ["-a", "week", "--teams", "teams.csv"];

#[test]
fn the_work_of_one_member_or_of_the_team_counts_for_all() {
    let course = with_assignment("", files!["s2/sum.sh" => RIGHT, "lab1-team-7/sum.sh" => HALF]);
    course.write("teams.csv", TEAMS).class_of(ROSTER, &FLAGS).exits(0);
    assert_eq!(course.totals(), "s1=100 s2=100 s3=50 s4=50 s5=0");
    course.write("adjust.csv", "student,bonus\nteam 7,5\ns4,1\n");
    course.class(&[&FLAGS[..], &["--adjust", "adjust.csv"]].concat()).exits(0);
    assert_eq!(course.totals(), "s1=100 s2=100 s3=55 s4=56");
}

#[test]
fn different_work_from_two_members_is_held_unless_its_order_is_known() {
    let course = with_assignment(
        "",
        files![
            "s1/sum.sh" => RIGHT, "s2/sum.sh" => HALF,
            "s3/sum.sh" => HALF, "s4/sum.sh" => HALF,
        ],
    );
    course.write("teams.csv", TEAMS).class(&FLAGS).exits(0).says("s1,sum,,,s2/sum.sh,");
    assert_eq!(course.totals(), "s1= s2= s3=50 s4=50");
    course.write("adjust.csv", "student,problem,file,reason\ns2,sum,s1/sum.sh,Asked\n");
    course.class(&[&FLAGS[..], &["--adjust", "adjust.csv"]].concat()).exits(0);
    assert_eq!(course.totals(), "s1=100 s2=100 s3=50 s4=50");

    let course = with_assignment(
        "late = { flat = '20%' }",
        files![
            blackboard("s1", "15-11-00", "sum.sh") => RIGHT,
            blackboard("s2", "14-10-00", "sum.sh") => HALF,
            blackboard("s3", "15-11-00", "sum.sh") => RIGHT,
        ],
    );
    course.write("teams.csv", TEAMS).write("adjust.csv", "student,due\ns4,2026-09-15\n");
    course.class(&[&FLAGS[..], &["--adjust", "adjust.csv"]].concat()).exits(0);
    assert_eq!(course.totals(), "s1=80 s2=80 s3=100 s4=100");
}

#[test]
fn a_canvas_group_needs_no_hold_once_its_team_is_known() {
    let course = with_assignment("", files!["paira_101_7_sum.sh" => RIGHT]);
    let roster = "Student,ID,SIS Login ID\n\"01, Student\",101,s1\n\"02, Student\",102,s2\n\"03, Student\",103,s3\n";
    course
        .write("teams.csv", "team,student\nPair A,s1\nPair A,s2\n")
        .class_of(roster, &FLAGS)
        .exits(0);
    assert_eq!(course.totals(), "101=100 102=100 103=0");
}

#[test]
fn a_sheet_of_teams_that_is_not_clear_is_refused() {
    let course = with_assignment("", files!["s1/sum.sh" => RIGHT]);
    for (sheet, words) in [
        ("team,student\na,s1\nb,s1\n", "line 3: `s1` is already in `a`"),
        ("team,student\na,s9\n", "line 2: there is no student `s9`"),
        ("team,student\na,s1\n,s2\nb,s3\n,s4\n", "line 3: this row has no team"),
        ("team,student\na,s1,s2\n", "give each member a row"),
        ("team,student,student\na,s1,s2\n", "give each member a row"),
        ("pair,first,second\na,s1,s2\n", "the headings must be `team` and `student`"),
    ] {
        course.write("teams.csv", sheet).class_of(ROSTER, &FLAGS).exits(2).says(words);
    }
}

#[test]
fn a_surname_is_not_a_team_and_similar_names_are_not_one_team() {
    let course = with_assignment("", files!["Student Green/sum.sh" => RIGHT, "s4/sum.sh" => HALF]);
    course.write("teams.csv", "team,student\nGreen,s2\nC++,s3\nC#,s4\n");
    course.class_of("id,name\ns1,Student Green\ns2,\ns3,\ns4,\n", &FLAGS).exits(0);
    assert_eq!(course.totals(), "s1=100 s2=0 s3=0 s4=50");
    course.write("teams.csv", "section,team,student\nA,Team 1,s1\nB,Team 1,s2\n");
    course.class_of(ROSTER, &FLAGS).exits(2).says("also in another section");
}
