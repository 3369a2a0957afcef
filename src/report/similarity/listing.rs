//! Cuts a source into numbered lines, and each line into the pieces that the page marks.

use crate::model::SourceFile;
use crate::model::similarity::Passage;

/// For one work. A source of empty lines would otherwise take the room of many pairs.
const MOST_LINES: usize = 3000;
/// As many as `page.css` has.
const COLOURS: usize = 4;

pub struct Listing<'a> {
    pub name: &'a str,
    pub lines: Vec<Vec<Piece<'a>>>,
    pub is_cut: bool,
}

pub struct Piece<'a> {
    pub text: &'a str,
    pub style: Style,
    /// The number of the passage that starts here.
    pub starts: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Discounted,
    /// With its colour.
    Matched(usize),
}

pub fn of<'a>(sources: &'a [SourceFile], passages: &[Passage]) -> Vec<Listing<'a>> {
    let mut room = MOST_LINES;
    let listing = |(file, source): (usize, &'a SourceFile)| {
        let text = source.text.as_str();
        let (mut lines, mut done) = (vec![Vec::new()], 0);
        for Passage { bytes, number, .. } in passages.iter().filter(|it| it.file == file) {
            let style = number.map_or(Style::Discounted, |number| Style::Matched(number % COLOURS));
            add(&mut lines, &text[done..bytes.start], Style::Plain, None);
            add(&mut lines, &text[bytes.clone()], style, *number);
            done = bytes.end;
        }
        add(&mut lines, text[done..].trim_end(), Style::Plain, None);
        let is_cut = lines.len() > room;
        lines.truncate(room);
        room -= lines.len();
        Listing { name: &source.name, lines, is_cut }
    };
    sources.iter().enumerate().map(listing).collect()
}

fn add<'a>(
    lines: &mut Vec<Vec<Piece<'a>>>,
    text: &'a str,
    style: Style,
    mut starts: Option<usize>,
) {
    for (at, text) in text.split('\n').enumerate() {
        if at > 0 {
            lines.push(Vec::new());
        }
        if let Some(line) = lines.last_mut().filter(|_| !text.is_empty()) {
            line.push(Piece { text, style, starts: starts.take() });
        }
    }
}
