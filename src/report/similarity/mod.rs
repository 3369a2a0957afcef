//! The staff's page of similar sources. It is one file that loads nothing.
//!
//! The templates escape all that they are given. Only our own style, script and rendered templates
//! are marked `safe`.

mod listing;

use std::collections::HashSet;
use std::io::{self, Write};

use askama::Template;

use crate::model::similarity::{Evidence, Similarity};
use crate::model::text;
use listing::Listing;

const STYLE: &str = concat!(include_str!("../html/page.css"), include_str!("page.css"));
const SCRIPT: &str = include_str!("page.js");
/// The room for all the evidence. The problems share it equally.
const MOST_BYTES: usize = 8 << 20;
const MOST_OUTPUTS: usize = 3;

#[derive(Template)]
#[template(path = "../../similarity/page.html")]
struct Page<'a> {
    /// Lets our script run, and no other.
    nonce: String,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    found: &'a Similarity<'a>,
    /// Each with its rendered `SideBySide`, if there was room.
    pairs: Vec<(&'a Evidence<'a>, Option<String>)>,
}

#[derive(Template)]
#[template(path = "../../similarity/pair.html")]
struct SideBySide<'a> {
    evidence: &'a Evidence<'a>,
    /// Starts the name of each anchor of this pair.
    id: String,
    listings: [Vec<Listing<'a>>; 2],
}

pub fn write_page(problems: &[Similarity], out: &mut dyn Write) -> io::Result<()> {
    let compared = Vec::from_iter(problems.iter().filter(|found| !found.pairs.is_empty()));
    let room = MOST_BYTES / compared.len().max(1);
    let sections = compared.iter().enumerate().map(|(at, found)| Section::new(found, at, room));
    let sections = sections.collect::<askama::Result<Vec<_>>>().map_err(io::Error::other)?;
    // A student cannot predict a hash of text that holds their own.
    let mut hasher = blake3::Hasher::new();
    for html in sections.iter().flat_map(|it| &it.pairs).filter_map(|(_, html)| html.as_ref()) {
        hasher.update(html.as_bytes());
    }
    Page { nonce: format!("{:.32}", hasher.finalize().to_hex()), sections }.write_into(out)
}

impl<'a> Section<'a> {
    fn new(found: &'a Similarity<'a>, number: usize, mut room: usize) -> askama::Result<Self> {
        let mut pairs = Vec::new();
        for evidence in &found.evidence {
            let listings = [0, 1].map(|side| {
                listing::of(&evidence.pair.works[side].result.sources, &evidence.passages[side])
            });
            let id = format!("p{number}-{}", evidence.rank);
            let html = SideBySide { evidence, id, listings }.render()?;
            let html = Some(html).filter(|html| html.len() <= room);
            room -= html.as_ref().map_or(0, String::len);
            pairs.push((evidence, html));
        }
        Ok(Section { found, pairs })
    }

    /// Then its pairs start open. In a longer list, open pairs would hide the ranking.
    fn is_short(&self) -> bool {
        self.pairs.len() <= 3
    }

    /// What is usual differs much between problems, so a reader needs this to judge a figure.
    fn usual(&self) -> Option<u8> {
        const LEAST_STUDENTS: usize = 8;
        let mut seen = HashSet::new();
        let mut closest = Vec::new();
        for pair in &self.found.pairs {
            let new = pair.works.iter().filter(|work| seen.insert(&work.student.id));
            closest.extend(new.map(|_| pair.percent()));
        }
        (closest.len() >= LEAST_STUDENTS).then(|| closest[closest.len() / 2])
    }
}

fn who_else(others: &usize) -> String {
    match others {
        0 => "nobody else printed it".to_owned(),
        _ => format!("{} printed it too", text::count(*others, "other")),
    }
}

fn start_of(output: &str) -> String {
    text::excerpt(output.as_bytes(), 8, 600)
}
