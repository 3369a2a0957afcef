//! Guesses the layout of an input: what it lists, and which number counts each list.

use super::list::{InputList, ListPart};
use super::token_grid::{Place, TokenGrid};

/// A longer line is a list, and only its first token may be a count.
const MAX_HEADER_WIDTH: usize = 5;
/// In a longer input, only a line that is unlike its neighbours may be a header.
const FEW_LINES: usize = 30;
/// Lists that are further away are found as the input shrinks. The limit keeps the search linear in
/// the input's length.
const MAX_HEADERS: usize = 40;
/// How far below its count a list may start.
const FURTHEST_LIST: usize = 3;

/// The likeliest first.
pub fn lists(grid: &TokenGrid) -> Vec<InputList> {
    let width = |line: usize| grid.lines.get(line).map(Vec::len);
    let is_header = |line: &usize| {
        grid.lines.len() <= FEW_LINES
            || *line < 2
            || width(*line) != width(line - 1)
            || width(*line) != width(line + 1)
    };
    let headers: Vec<usize> = (0..grid.lines.len()).filter(is_header).take(MAX_HEADERS).collect();
    let mut lists = Vec::new();
    for &line in &headers {
        let most = if grid.lines[line].len() <= MAX_HEADER_WIDTH { MAX_HEADER_WIDTH } else { 1 };
        for place in grid.places_in(line).take(most) {
            lists.extend(counted(grid, place, &headers));
        }
    }
    lists.extend(uncounted(grid));
    lists
}

fn counted(grid: &TokenGrid, place: Place, headers: &[usize]) -> Vec<InputList> {
    let Some(count) = grid.count(place) else { return Vec::new() };
    let (line, token) = place;
    let mut lists = Vec::new();
    // A tree of n nodes has n - 1 edges.
    for length in [count, count.saturating_sub(1)].into_iter().filter(|length| *length > 0) {
        let mut add = |parts: Vec<ListPart>| {
            let list = InputList { count: Some(place), length, parts };
            if !list.parts.is_empty() && !lists.contains(&list) {
                lists.push(list);
            }
        };
        if grid.lines[line].len() - token - 1 == length {
            add(vec![ListPart::Tokens { line, first: token + 1 }]);
        }
        let below = line + 1..grid.lines.len();
        let across = |line: usize| across(grid, line, length);
        let first = below.clone().take(FURTHEST_LIST).find(|line| across(*line).is_some());
        let block: Vec<ListPart> =
            (first.unwrap_or(below.end)..below.end).map_while(across).collect();
        add(block.clone());
        add(block.iter().take(1).cloned().collect());
        add(block.iter().take(2).cloned().collect());
        add(below.clone().filter_map(across).collect());
        for rows in rows(grid, line, length, headers) {
            add(vec![rows.clone()]);
            // A square, or a row for each item of the list above.
            add([&block[..], &[rows]].concat());
        }
    }
    lists
}

/// The line's tokens, or the letters of its only token, if there are `length` of them.
fn across(grid: &TokenGrid, line: usize, length: usize) -> Option<ListPart> {
    match &grid.lines[line][..] {
        tokens if tokens.len() == length => Some(ListPart::Tokens { line, first: 0 }),
        [word] if word.chars().count() == length => Some(ListPart::Letters((line, 0))),
        _ => None,
    }
}

/// The ways in which `length` records could stand below the line `header`.
fn rows(grid: &TokenGrid, header: usize, length: usize, headers: &[usize]) -> Vec<ListPart> {
    let (top, end) = (header + 1, grid.lines.len());
    if length > end - top {
        return Vec::new();
    }
    let mut found: Vec<Vec<usize>> = records(grid, top);
    found.retain(|bounds| bounds.len() == length + 1);
    let after_other_list =
        grid.places_in(header).take(MAX_HEADER_WIDTH).filter_map(|other| grid.count(other));
    let starts = [0, 1]
        .into_iter()
        .chain(after_other_list)
        .map(|skipped| top.saturating_add(skipped))
        .chain([end - length]);
    let is_edge = |line: usize| line == top || line == end || headers.contains(&line);
    for start in starts.filter(|start| *start <= end - length && is_edge(*start)) {
        let is_even = grid.lines[start..start + length].is_sorted_by(|a, b| a.len() == b.len());
        if is_even || is_edge(start + length) {
            found.push((start..=start + length).collect());
        }
    }
    found.into_iter().map(ListPart::Records).collect()
}

/// The ways to cut the lines from `top` into records, leaving at most a closing line.
/// A record has a fixed height, or one that a number in its first line gives.
fn records(grid: &TokenGrid, top: usize) -> Vec<Vec<usize>> {
    let end = grid.lines.len();
    let cut = |height: &dyn Fn(usize) -> Option<usize>| {
        let next = |line: &usize| {
            let height = height(*line).filter(|height| *height > 0)?;
            line.checked_add(height).filter(|next| *next <= end)
        };
        let bounds: Vec<usize> = std::iter::successors(Some(top), next).collect();
        Some(bounds).filter(|bounds| bounds.len() > 1 && bounds[bounds.len() - 1] + 1 >= end)
    };
    let mut found: Vec<Vec<usize>> = (1..=4).filter_map(|height| cut(&|_| Some(height))).collect();
    for (token, more) in (0..3).flat_map(|token| (0..=3).map(move |more| (token, more))) {
        found.extend(cut(&|line| grid.count((line, token))?.checked_add(more)));
    }
    found
}

/// Lists that end with the input, with their line or with their word.
fn uncounted(grid: &TokenGrid) -> Vec<InputList> {
    let list = |length: usize, part: ListPart| InputList { count: None, length, parts: vec![part] };
    let mut lists: Vec<InputList> = records(grid, 0)
        .into_iter()
        .map(|bounds| list(bounds.len() - 1, ListPart::Records(bounds)))
        .collect();
    let lines = 0..grid.lines.len().min(MAX_HEADERS);
    for line in lines.clone().filter(|line| grid.lines[*line].len() > 1) {
        lists.push(list(grid.lines[line].len(), ListPart::Tokens { line, first: 0 }));
    }
    // A grid with no header: a column goes from every line at once.
    let width = match grid.lines.first().map(Vec::as_slice) {
        Some([word]) => word.chars().count(),
        other => other.map_or(0, <[String]>::len),
    };
    let columns = (0..grid.lines.len()).map(|line| across(grid, line, width));
    let columns = columns.collect::<Option<Vec<ListPart>>>().filter(|_| width > 1);
    lists.extend(columns.map(|parts| InputList { count: None, length: width, parts }));
    let words = lines.flat_map(|line| grid.places_in(line));
    // Among a few numbers, one may really be a string of digits.
    let are_few = grid.numbers_from(0).len() <= MAX_HEADER_WIDTH;
    let is_word = |place: &Place| are_few || grid.number(*place).is_none();
    for place in words.filter(|place| grid[*place].len() > 1).filter(is_word).take(MAX_HEADERS) {
        lists.push(list(grid[place].chars().count(), ListPart::Letters(place)));
    }
    lists
}
