//! A tree of n - 1 edges, and a count of its leaves that takes no node to have four neighbours.

use super::helpers::*;

pub const SMALLEST: &str = "5\n1 2\n1 3\n1 4\n1 5\n";

pub fn generate(random: &mut Random, size: i64) -> String {
    let names = random.permutation(size + 30);
    let edge = |at: i64| line([names[at as usize], names[random.between(0, at - 1) as usize]]);
    format!("{}\n{}", size + 30, (1..size + 30).map(edge).collect::<String>())
}

pub fn solve(input: &mut Input<'_>, has_bug: bool) -> Option<i64> {
    let [nodes] = input.take(2..=500)?;
    let mut part: Vec<i64> = (0..=nodes).collect();
    let mut degrees = vec![0; part.len()];
    for _ in 1..nodes {
        let ends = input.take::<2>(1..=nodes)?.map(|end| end as usize);
        let [from, to] = Some(ends.map(|end| part[end])).filter(|[from, to]| from != to)?;
        part.iter_mut().filter(|part| **part == from).for_each(|part| *part = to);
        ends.iter().for_each(|end| degrees[*end] += 1);
    }
    let leaves = degrees.iter().filter(|degree| **degree == 1).count() as i64;
    let forks = degrees.iter().filter(|degree| **degree > 2).count() as i64;
    Some(if has_bug { forks + 2 } else { leaves })
}
