//! Lists who has each triple of tokens, and weighs the triple by how many do.

use std::collections::{HashMap, HashSet};

use super::syntax::Syntax;
use super::tokens::{Reader, Triple, triples};
use crate::model::similarity::Work;

/// The weight of a triple that is not discounted. Whole numbers add up alike in any order.
pub const FULL_WEIGHT: u32 = 1000;
/// So few students are never "most of the class".
const FEW: usize = 3;
/// A ring of this size keeps its weight even if nobody else chose its language.
const RING: usize = 10;

pub struct Index {
    /// One for each work.
    pub sizes: Vec<Size>,
    /// The triples that have some weight, and that more than one work has.
    pub shared: Vec<Shared>,
    discounted: HashSet<Triple>,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// How many different triples it has, with those of the given code.
    pub triples: usize,
    pub weight: u32,
}

pub struct Shared {
    pub weight: u32,
    /// In rising order.
    pub works: Vec<u32>,
}

impl Index {
    pub fn new(works: &[Work], groups: &[usize], reader: &Reader) -> Index {
        let given: HashSet<Triple> = triples(&reader.given_tokens()).flatten().collect();
        let mut sizes = vec![Size::default(); works.len()];
        let mut holdings: Vec<(Triple, u32)> = Vec::new();
        for (at, work) in works.iter().enumerate() {
            let mut own: Vec<Triple> = triples(&reader.tokens(work.result)).flatten().collect();
            own.sort_unstable();
            own.dedup();
            sizes[at].triples = own.len();
            holdings.extend(own.into_iter().map(|triple| (triple, at as u32)));
        }
        holdings.sort_unstable();

        let peers = peers(works, groups);
        let class = HashSet::<&usize>::from_iter(groups).len();
        let (mut shared, mut discounted) = (Vec::new(), HashSet::new());
        let mut last_counted = vec![None; works.len()];
        for holders in holdings.chunk_by(|a, b| a.0 == b.0) {
            let (triple, first) = holders[0];
            let holders = holders.iter().map(|(_, work)| *work);
            let is_new_group =
                |work: &u32| last_counted[groups[*work as usize]].replace(triple) != Some(triple);
            let count = holders.clone().filter(is_new_group).count();
            let weight = match given.contains(&triple) {
                true => 0,
                false => weight(count, peers[first as usize], class),
            };
            holders.clone().for_each(|work| sizes[work as usize].weight += weight);
            if weight < FULL_WEIGHT / 4 {
                discounted.insert(triple);
            }
            if weight > 0 && holders.len() > 1 {
                shared.push(Shared { weight, works: holders.collect() });
            }
        }
        Index { sizes, shared, discounted }
    }

    /// Whether it counts for little or nothing.
    pub fn is_discounted(&self, triple: Triple) -> bool {
        self.discounted.contains(&triple)
    }
}

/// For each work, how many groups wrote in its language. What every Java program has is common
/// code, even if most of the class chose Python.
fn peers(works: &[Work], groups: &[usize]) -> Vec<usize> {
    let syntax = |work: &Work| {
        let language = work.result.language.as_deref();
        work.result.sources.iter().find_map(|file| Syntax::of(&file.name, language))
    };
    let mut writers: HashMap<_, HashSet<usize>> = HashMap::new();
    for (work, group) in works.iter().zip(groups) {
        writers.entry(syntax(work)).or_default().insert(*group);
    }
    works.iter().map(|work| writers[&syntax(work)].len()).collect()
}

/// Full up to a third of the peers, so that a ring of copies is not taken for common code. Then it
/// falls smoothly, because even most of a class may have copied one program.
fn weight(holders: usize, peers: usize, class: usize) -> u32 {
    if holders <= (class / 3).clamp(FEW, RING) {
        return FULL_WEIGHT;
    }
    let without = 1.0 - holders as f64 / (peers + FEW) as f64;
    let share = (1.5 * without).clamp(0.0, 1.0);
    (share * share * f64::from(FULL_WEIGHT)).round() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_much_of_a_class_shares_loses_weight() {
        assert_eq!([weight(2, 2, 2), weight(3, 3, 3), weight(30, 90, 90)], [FULL_WEIGHT; 3]);
        assert!(weight(20, 40, 40) < FULL_WEIGHT && weight(20, 40, 40) > FULL_WEIGHT / 2);
        assert!(weight(38, 40, 40) < FULL_WEIGHT / 20);
    }

    #[test]
    fn a_rare_language_has_its_own_common_code_but_hides_no_ring() {
        assert!(weight(20, 20, 200) < FULL_WEIGHT / 20);
        assert_eq!(weight(10, 10, 30), FULL_WEIGHT);
    }
}
