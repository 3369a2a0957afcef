//! The ranking and the plots of `gavel bench`.

use std::collections::HashSet;

use crate::{bench, course, timed};

const SWEEP: &str = "[[variant]]\nname = 'v'\nsource = '../add.sh'\nargs = ['{x}']\n\
    sweep.x = [100, 0, 20, 3, 4, 5, 6, 7, 8, 9, 10, 11]\n";

/// The part of the page from this plot's title to its end.
fn plot<'a>(page: &'a str, title: &str) -> &'a str {
    page.split_once(&format!("<h3>{title}</h3>")).unwrap().1.split_once("</figure>").unwrap().0
}

#[test]
fn variants_are_ranked_and_plotted_by_their_objective() {
    let course = course(SWEEP);
    let ran = bench(&course, &["--repeats=1", "--html=page", "--markdown=md"]).exits(0);
    assert_eq!(["v,x=0", "v,x=100"].map(|name| timed(&ran, name)["pace"]["rank"].clone()), [1, 12]);
    assert_eq!(timed(&ran, "v,x=100")["gap_percent"], 75.0);

    let page = course.read("page");
    assert!(page.contains("ranked by their gap"));
    let profile = plot(&page, "Performance profile: objective");
    assert!(profile.contains("v,x=20, 1 of 2 runs within 10%"), "{profile}");
    assert!(profile.contains("v,x=20, 2 of 2 runs within 20%"));
    assert!(plot(&page, "Cactus plot").contains("v,x=3, 2 runs within "));
    let sweep = plot(&page, "v: objective against x");
    assert!(sweep.contains("v, x=20: 170") && sweep.find(">20<") < sweep.find(">100<"));
    let legend = profile.split_once("</ul>").unwrap().0;
    let without_colour = |entry: &str| {
        let marker = entry.split_once("class=\"mark\"").unwrap().1.split_once("/>").unwrap().0;
        (entry.contains("hollow"), marker.to_owned())
    };
    assert_eq!(HashSet::<_>::from_iter(legend.split("<li>").skip(1).map(without_colour)).len(), 12);
    assert!(course.read("md").contains("| `b` | **200 ("));
}
