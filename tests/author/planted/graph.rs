//! A simple graph, and a count of its parts that takes each edge to join two of them.

use super::helpers::*;

pub const SMALLEST: &str = "3 3\n1 2\n1 3\n2 3\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let nodes = 30 + size;
    let mut edges = std::collections::BTreeSet::new();
    while (edges.len() as i64) < nodes * 2 {
        let first = random.between(1, nodes - 1);
        edges.insert([first, random.between(first + 1, nodes)]);
    }
    format!("{nodes} {}\n{}", edges.len(), edges.into_iter().map(line).collect::<String>())
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [nodes, count] = input.take(1..=500)?;
    let mut part: Vec<i64> = (0..=nodes).collect();
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..count {
        let [a, b] = input.take(1..=nodes).filter(|[a, b]| a < b && seen.insert([*a, *b]))?;
        let (from, to) = (part[a as usize], part[b as usize]);
        part.iter_mut().filter(|part| **part == from).for_each(|part| *part = to);
    }
    let parts = (1..=nodes).filter(|node| part.contains(node)).count() as i64;
    Some(if has_bug { nodes - count } else { parts })
}
