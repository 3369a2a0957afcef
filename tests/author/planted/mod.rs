//! Bugs of different kinds, in problems with inputs of different shapes. `stress` must find each,
//! and shrink it to at most twice `SMALLEST`, the smallest input that shows it.

use crate::support::Course;
mod helpers;

const SPEC: &str = r#"
time_limit = "300ms"
reference = "tool.rs"
validator = "tool.rs"
generator = "tool.rs"
[[case]]
generate = { seed = 1, size = 1 }
validator_args = ["0"]
"#;

/// With two arguments it is the generator, with one the validator, and with none the reference.
const TOOL: &str = "
    let arguments: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    match arguments[..] {
        [seed, size] => print!(\"{}\", planted::generate(&mut helpers::Random(seed), size as i64)),
        [_] => std::process::exit(if answer(false).is_some() { 42 } else { 43 }),
        _ => println!(\"{}\", answer(false).unwrap()),
    }";

fn source(planted: &str, main: &str) -> String {
    format!(
        "mod helpers {{\n{}}}\nmod planted {{\n{planted}}}
        fn answer(has_bug: bool) -> Option<i64> {{
            helpers::answer(planted::solve, &std::io::read_to_string(std::io::stdin()).unwrap(), has_bug)
        }}
        fn main() {{ {main} }}",
        include_str!("helpers.rs")
    )
}

struct Planted {
    text: &'static str,
    verdict: &'static str,
    smallest: &'static str,
    generate: fn(&mut helpers::Random, i64) -> String,
    solve: helpers::Solve,
}

fn tokens(text: &str) -> usize {
    text.split_whitespace().count()
}

impl Planted {
    fn is_valid_and_fails(&self, input: &str) -> bool {
        let right = helpers::answer(self.solve, input, false);
        let wrong = || std::panic::catch_unwind(|| helpers::answer(self.solve, input, true));
        let never_ends = |line: &str| line.split_once(' ').is_some_and(|(a, b)| a == b && a != "0");
        right.is_some()
            && match self.verdict {
                "WA" => wrong().unwrap() != right,
                "RE" => wrong().is_err(),
                _ => input.lines().any(never_ends),
            }
    }

    /// Tries each text of fewer tokens than `smallest`, up to five, from its own and small numbers.
    fn has_nothing_smaller(&self) {
        let words = self.smallest.split_whitespace().chain(["-1", "0", "1", "2"]);
        let words: std::collections::BTreeSet<&str> = words.collect();
        let mut starts = vec![String::new()];
        for _ in 1..tokens(self.smallest).min(6) {
            let longer = starts.iter().flat_map(|start| words.iter().map(|it| start.clone() + it));
            starts = longer.flat_map(|text| [format!("{text} "), text + "\n"]).collect();
            let mut inputs = starts.iter().filter(|text| text.ends_with('\n'));
            assert_eq!(inputs.find(|input| self.is_valid_and_fails(input)), None);
        }
    }

    /// Returns the tokens of the generated input that failed.
    fn is_found_and_shrunk(&self) -> usize {
        let course = Course::new().unoptimised();
        course.write("problems/p.toml", SPEC).write("problems/tool.rs", source(self.text, TOOL));
        course.write("p.rs", source(self.text, "println!(\"{}\", answer(true).unwrap())"));
        let seed = std::env::var("PLANTED_SEED").unwrap_or("1".to_owned());
        let patient = ["--time", "10m", "--shrink-time", "10m"];
        let ran = course
            .gavel(
                &[&["stress", "p.rs", "--seed", &seed, "--save", "small.in"], &patient[..]]
                    .concat(),
            )
            .exits(1)
            .says(&format!("{} on case shrunk", self.verdict));
        let small = course.read("small.in");
        let figure = |before: &str| -> u64 {
            let rest = ran.stdout.split("input from").nth(1).unwrap().split_once(before).unwrap().1;
            rest.split([',', ' ']).next().unwrap().parse().unwrap()
        };
        let found = (self.generate)(&mut helpers::Random(figure("seed ")), figure("size ") as i64);
        println!("{} tokens to {small:?}; the smallest is {:?}", tokens(&found), self.smallest);
        for input in [&found, &small, self.smallest] {
            assert!(self.is_valid_and_fails(input), "{input:?}");
        }
        self.has_nothing_smaller();
        assert!(tokens(&small) <= 2 * tokens(self.smallest), "{small:?}");
        assert!(small.len() <= 2 * self.smallest.len(), "{small:?}");
        tokens(&found)
    }
}

/// Each with its verdict, and the fewest tokens that the generator's failing input has.
macro_rules! planted {
    ($($name:ident $verdict:literal $tokens:literal,)*) => {$(
        #[test]
        fn $name() {
            let planted = Planted {
                text: include_str!(concat!(stringify!($name), ".rs")),
                verdict: $verdict,
                smallest: $name::SMALLEST,
                generate: $name::generate,
                solve: $name::solve,
            };
            assert!(planted.is_found_and_shrunk() >= $tokens);
        }
    )*};
}

mod brackets;
mod endless;
mod graph;
mod grid;
mod knapsack;
mod many_tests;
mod negatives;
mod overflow;
mod permutation;
mod queries;
mod repeats;
mod square;
mod tree;

planted! {
    brackets "WA" 1,
    endless "TLE" 80,
    graph "WA" 120,
    grid "WA" 10,
    knapsack "WA" 40,
    many_tests "WA" 50,
    negatives "WA" 20,
    overflow "WA" 200,
    permutation "WA" 50,
    queries "RE" 120,
    repeats "WA" 200,
    square "WA" 140,
    tree "WA" 60,
}
