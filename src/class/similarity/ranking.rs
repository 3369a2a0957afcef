//! Scores every pair of works, and keeps the closest.

use super::index::{FULL_WEIGHT, Index, Size};

/// Up to this many students, every pair is kept.
const SMALL_CLASS: usize = 100;
/// In a larger class, each student keeps this many partners.
const PARTNERS: usize = 10;
/// When discounting leaves fewer triples than this, even a full match is weak evidence.
const ENOUGH_TRIPLES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    /// The lower index first.
    pub works: [usize; 2],
    pub similarity: f64,
}

/// Highest first. Every pair is scored exactly, so no student's closest partner is missed.
pub fn rank(index: &Index, are_teammates: impl Fn(usize, usize) -> bool) -> Vec<Scored> {
    let count = index.sizes.len();
    let partners = if count <= SMALL_CLASS { count } else { PARTNERS };
    // For each work, the weight of each of its triples and the later works that have it too.
    let mut lists: Vec<Vec<(u32, &[u32])>> = vec![Vec::new(); count];
    for triple in &index.shared {
        for (at, work) in triple.works.iter().enumerate() {
            lists[*work as usize].push((triple.weight, &triple.works[at + 1..]));
        }
    }
    let roots = Vec::from_iter(index.sizes.iter().map(|it| f64::from(it.weight).sqrt().sqrt()));
    let mut closest: Vec<Vec<Scored>> = vec![Vec::new(); count];
    // What a pair must beat to be among each work's closest.
    let mut bars = vec![-1.0; count];
    let mut shared = vec![0_u32; count];
    for (a, list) in lists.iter().enumerate() {
        for (weight, later) in list {
            later.iter().for_each(|b| shared[*b as usize] += weight);
        }
        for b in a + 1..count {
            let whole = whole([index.sizes[a], index.sizes[b]], [roots[a], roots[b]]);
            let similarity = f64::from(std::mem::take(&mut shared[b])) / whole;
            for own in [a, b] {
                if similarity > bars[own] && !are_teammates(a, b) {
                    let best = &mut closest[own];
                    let place = best.partition_point(|it| it.similarity >= similarity);
                    best.insert(place, Scored { works: [a, b], similarity });
                    best.truncate(partners);
                    bars[own] = best.get(partners - 1).map_or(-1.0, |last| last.similarity);
                }
            }
        }
    }
    let mut pairs = closest.concat();
    pairs.iter_mut().for_each(|it| it.similarity = (it.similarity * 1e4).round() / 1e4);
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity).then(a.works.cmp(&b.works)));
    pairs.dedup();
    pairs
}

/// What the shared weight is divided by. `roots` are the fourth roots of the two weights.
///
/// It is near the smaller weight, so that padding hides little. The larger one has a part in it,
/// because a long program holds much of any short one by chance.
fn whole(sizes: [Size; 2], roots: [f64; 2]) -> f64 {
    let (small, large) = (roots[0].min(roots[1]), roots[0].max(roots[1]));
    let least = sizes[0].triples.max(sizes[1].triples).clamp(1, ENOUGH_TRIPLES);
    (small * small * small * large).max(least as f64 * f64::from(FULL_WEIGHT))
}
