//! Which student a name in an upload stands for.

use super::index::RosterIndex;
use super::read::{KNOWN, Roster};
use super::sender::{Sender, Site};
use super::sheet::Sheet;

/// The ids that each sender gets, or `?`.
fn owners(roster: &str, senders: &[Sender]) -> String {
    let roster = Roster::of(Sheet::parse(String::new(), roster, KNOWN).unwrap()).unwrap();
    let index = RosterIndex::of(&roster.members, Some(&roster));
    let pattern = index.pattern(senders.iter());
    let ids = |sender| match index.find(sender, &pattern) {
        Ok(found) => {
            Vec::from_iter(found.iter().map(|at| &*roster.members[*at].student.id)).join("+")
        }
        Err(_) => "?".to_owned(),
    };
    Vec::from_iter(senders.iter().map(ids)).join(" ")
}

fn of_folders(roster: &str, names: &[&str]) -> String {
    let sender = |id: &&str| Sender { site: Site::None, id: id.to_string(), name: String::new() };
    owners(roster, &Vec::from_iter(names.iter().map(sender)))
}

fn from_moodle(name: &str, id: &str) -> Sender {
    Sender { site: Site::Moodle, id: id.to_owned(), name: name.to_owned() }
}

#[test]
fn a_number_is_an_id_only_if_something_confirms_it() {
    let roster =
        "id,name\n1014,Student 01\n1015,Student 02\n2026,Student 03\n2023001,\n20260105,\n";
    for (names, expected) in [
        (&["1015 Student 02"][..], "1015"),
        (&["week-1-1014", "week-1-1015"], "1014 1015"),
        (&["2023001学生"], "2023001"),
        (&["Student 01 1015"], "?"),
        (&["Student 01 1015", "Student 02 1014"], "? ?"),
        (&["a 2026", "b 2026"], "? ?"),
        (&["a 1014 AM", "b 1015 PM"], "? ?"),
        (&["a 2026-01-05 1014", "b 5 Jan 2026 1015"], "? ?"),
        (&["a_20260105_1014", "b_20260105_1015"], "? ?"),
        (&["1014 Student 01 2026", "1015 Student 02 2026"], "1014 1015"),
    ] {
        assert_eq!(of_folders(roster, names), expected, "{names:?}");
    }
}

#[test]
fn a_login_is_all_that_follows_the_shared_prefix() {
    let roster = "id\nab\nanne\nanne-lee\ns-11-1\n";
    for (names, expected) in [
        (&["hw1-ab"][..], "ab"),
        (&["hw1-ab", "hw1-anne-lee", "hw1-anne-main"], "ab anne-lee anne"),
        (&["hw1-ab", "hw1-mary-anne", "hw1-anne-marie", "hw1-x-ab"], "ab ? ? ?"),
        (&["hw1_anne_attempt_2026-01-05-10-15-30", "anne_x_attempt_2026-01-05-10-15-30"], "anne ?"),
        (&["s-1-11"], "?"),
    ] {
        assert_eq!(of_folders(roster, names), expected, "{names:?}");
    }
}

#[test]
fn a_moodle_folder_goes_only_to_the_group_of_that_very_name() {
    let groups = ["Lab 1-11", "Lab 1-11", "Lab 11-1", "A+", "A-", "B_1", "C/1", "C:1"];
    let row = |(group, n)| format!("Participant {n},Student 0{n},,{group},\n");
    let roster = "Identifier,Full name,Status,Group,Grade\n".to_owned()
        + &String::from_iter(groups.iter().zip(1..).map(row));
    let folders = ["Lab 1-11", "A-", "B 1", "C1", "Lab 111"].map(|name| from_moodle(name, "3"));
    assert_eq!(owners(&roster, &folders), "1+2 5 6 ? ?");
}

#[test]
fn a_participants_number_is_not_the_id_of_someone_with_another_name() {
    let senders = ["Student 02", "Student A. 01", "Participant"].map(|name| from_moodle(name, "7"));
    assert_eq!(owners("id,name\n7,Student 01\n", &senders), "? 7 7");
}

#[test]
fn an_id_may_have_been_saved_as_a_decimal_number() {
    assert_eq!(of_folders("id\n4021.0\n1.10\n", &["4021", "1.10"]), "4021 1.10");
}
