//! A list in an input, and the input that is left when only some of its items are kept.

use std::collections::HashMap;

use super::token_grid::{Place, TokenGrid};

#[derive(Clone, PartialEq)]
pub struct InputList {
    /// The number that is kept in step with the length.
    pub count: Option<Place>,
    pub length: usize,
    /// Each holds one part of every item, as two parallel arrays do, or a square's rows and columns.
    pub parts: Vec<ListPart>,
}

#[derive(Clone, PartialEq)]
pub enum ListPart {
    /// The first line of each item, and the line after the last.
    Records(Vec<usize>),
    /// The tokens of a line, from `first` to its end.
    Tokens {
        line: usize,
        first: usize,
    },
    Letters(Place),
}

/// What else must change when items go, for the input to stay valid or to go on failing.
#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    Nothing,
    /// The items are labels, as in a permutation or a graph: close the gaps between them.
    Relabel,
    /// The items are edges: join the two ends of each one that goes.
    Contract,
    /// Later lines hold positions in the list: move them with their items.
    Reindex,
    /// The header's other numbers may not exceed the count.
    Clamp,
    /// The sum matters: share what goes among the numbers that stay.
    Merge,
}

impl InputList {
    pub fn repairs(&self, grid: &TokenGrid) -> Vec<Repair> {
        let numbers = self.numbers_of(grid, 0).len();
        let has_edges = matches!(self.parts[..], [ListPart::Records(_)]) && numbers == 2;
        let header = self.count.map_or(0, |(line, _)| grid.lines[line].len());
        let suited = [
            (Repair::Nothing, true),
            (Repair::Clamp, header > 1),
            (Repair::Reindex, header > 0 && self.end() < grid.lines.len()),
            (Repair::Contract, header > 0 && has_edges),
            (Repair::Relabel, header > 0 && numbers > 0),
            (Repair::Merge, numbers == 1),
        ];
        suited.into_iter().filter_map(|(repair, suits)| suits.then_some(repair)).collect()
    }

    /// `kept` is in ascending order.
    pub fn keep(&self, original: &TokenGrid, kept: &[usize], repair: Repair) -> TokenGrid {
        let mut grid = original.clone();
        let mut is_kept = vec![false; self.length];
        kept.iter().for_each(|item| is_kept[*item] = true);
        self.apply_repair(&mut grid, kept, &is_kept, repair);
        if let Some((place, count)) = self.count.and_then(|at| Some((at, original.count(at)?))) {
            grid[place] = (count - (self.length - kept.len())).to_string();
        }
        let mut stays = vec![true; grid.lines.len()];
        for part in &self.parts {
            match part {
                ListPart::Records(bounds) => {
                    for (lines, is_kept) in bounds.windows(2).zip(&is_kept) {
                        stays[lines[0]..lines[1]].fill(*is_kept);
                    }
                }
                ListPart::Tokens { line, first } => {
                    let mut flags = std::iter::repeat_n(&true, *first).chain(&is_kept);
                    grid.lines[*line].retain(|_| flags.next() == Some(&true));
                }
                ListPart::Letters(place) => {
                    let mut flags = is_kept.iter();
                    grid[*place].retain(|_| flags.next() == Some(&true));
                }
            }
        }
        let mut stays = stays.into_iter();
        grid.lines.retain(|_| stays.next() == Some(true));
        grid
    }

    fn apply_repair(&self, grid: &mut TokenGrid, kept: &[usize], is_kept: &[bool], repair: Repair) {
        let header: Vec<Place> =
            self.count.iter().flat_map(|(line, _)| grid.places_in(*line)).collect();
        let gone = || (0..self.length).filter(|item| !is_kept[*item]);
        let (old, new) = (self.length as i128, kept.len() as i128);
        match repair {
            Repair::Nothing => {}
            Repair::Clamp => grid.map(&header, |n| if n <= old { n.min(new) } else { n }),
            Repair::Reindex => {
                let moved = |n: i128| kept.partition_point(|item| (*item as i128) < n).max(1);
                let later = grid.numbers_from(self.end());
                grid.map(&later, |n| if (1..=old).contains(&n) { moved(n) as i128 } else { n });
            }
            Repair::Merge => {
                let lost = gone().flat_map(|item| self.numbers_of(grid, item));
                let lost: i128 = lost.filter_map(|place| grid.number(place)).sum();
                let heirs: Vec<Place> =
                    kept.iter().flat_map(|item| self.numbers_of(grid, *item)).collect();
                grid.map(&heirs, |n| n + lost / new);
                grid.map(&heirs[..heirs.len().min(1)], |n| n + lost % new);
            }
            Repair::Relabel | Repair::Contract => {
                let ends = |item: usize| self.numbers_of(grid, item);
                let labels: Vec<Place> = kept.iter().flat_map(|item| ends(*item)).collect();
                let label = |place: Place| grid.number(place);
                let largest = (0..self.length).flat_map(ends).filter_map(label).max();
                let edges = gone().filter(|_| repair == Repair::Contract);
                let edges = edges.map(|item| ends(item).into_iter().filter_map(label).collect());
                let joined = join(edges);
                grid.map(&labels, |label| *joined.get(&label).unwrap_or(&label));
                let new_largest = grid.rank(&labels);
                grid.map(&header, |n| if Some(n) == largest { new_largest } else { n });
            }
        }
    }

    /// An item's numbers in the first strand. Of a line, only two: a third would be a weight.
    fn numbers_of(&self, grid: &TokenGrid, item: usize) -> Vec<Place> {
        let mut places = match &self.parts[0] {
            ListPart::Records(bounds) if bounds[item + 1] == bounds[item] + 1 => {
                grid.places_in(bounds[item]).take(2).collect()
            }
            ListPart::Tokens { line, first } => vec![(*line, first + item)],
            ListPart::Records(_) | ListPart::Letters(_) => Vec::new(),
        };
        places.retain(|place| grid.number(*place).is_some());
        places
    }

    /// The line after the last one that it touches.
    fn end(&self) -> usize {
        let end = |part: &ListPart| match part {
            ListPart::Records(bounds) => bounds[bounds.len() - 1],
            ListPart::Tokens { line, .. } | ListPart::Letters((line, _)) => line + 1,
        };
        self.parts.iter().map(end).max().unwrap_or(0)
    }
}

/// Gives each label the least label that these edges connect it to.
fn join(edges: impl Iterator<Item = Vec<i128>>) -> HashMap<i128, i128> {
    let mut neighbours: std::collections::BTreeMap<i128, Vec<i128>> = Default::default();
    for ends in edges {
        for end in &ends {
            neighbours.entry(*end).or_default().extend(&ends);
        }
    }
    let mut least = HashMap::new();
    for start in neighbours.keys() {
        let mut unvisited = vec![*start];
        while let Some(label) = unvisited.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = least.entry(label) {
                entry.insert(*start);
                unvisited.extend(&neighbours[&label]);
            }
        }
    }
    least
}
