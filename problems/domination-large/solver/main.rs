//! `solver greedy` or `solver anneal SEED TEMPERATURE STEPS`, with n on stdin.

pub mod anneal;
pub mod board;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let n = std::io::read_to_string(std::io::stdin())?.trim().parse()?;
    let args: Vec<String> = std::env::args().skip(1).collect();
    let start = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["greedy"] => Vec::new(),
        ["anneal", seed, temperature, steps] => {
            anneal::search(n, seed.parse()?, temperature.parse()?, steps.parse()?)
        }
        _ => return Err("usage: solver greedy | solver anneal SEED TEMPERATURE STEPS".into()),
    };
    let queens = board::complete(n, start);
    println!("{}", queens.len());
    for (row, col) in queens {
        println!("{} {}", row + 1, col + 1);
    }
    Ok(())
}
