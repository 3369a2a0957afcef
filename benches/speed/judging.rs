//! The cost of judging a very large output.

use std::io::Write;

use crate::Row;
use crate::course::{BenchCourse, pairs, seconds, seconds_and_mib};

const REPEATS: usize = 100;

/// Prints its input `REPEATS` times.
const REPEATER: &str = r#"fn main() {
    let block = std::io::read_to_string(std::io::stdin()).unwrap();
    (0..100).for_each(|_| print!("{block}"));
}"#;

pub fn large_output() -> Vec<Row> {
    let course = BenchCourse::new();
    let (mut answer, mut number) = (Vec::new(), 1_u64);
    for token in 1.. {
        number = number.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        write!(answer, "{}{}", number >> 40, if token % 10 == 0 { '\n' } else { ' ' })
            .expect("memory");
        if token % 10 == 0 && answer.len() >= 200_000_000 / REPEATS {
            break;
        }
    }
    course.write("problems/answer.txt", answer.repeat(REPEATS));
    // The output differs on every line, in a way that is forgiven, so that it cannot just be raced over.
    let block = String::from_utf8_lossy(&answer).replace('\n', " \n");
    course.write("problems/block.txt", &block);
    course.write("problems/output.txt", block.repeat(REPEATS));
    course.write("repeat.rs", REPEATER);

    let row = |(work, compare): (&'static str, &str)| {
        let case = "[[case]]\ninput_file = \"block.txt\"\nanswer_file = \"answer.txt\"\n";
        course.write(
            "problems/large.toml",
            format!(
                "output_limit = 256\ntime_limit = 10\n[checker]\ncompare = \"{compare}\"\n{case}"
            ),
        );
        seconds(&mut course.grade(&["repeat.rs", "-p", "large"]));
        let mut peak: f64 = 0.0;
        let grade = || {
            course.clear_cache("results");
            let (time, mib) = seconds_and_mib(&mut course.grade(&["repeat.rs", "-p", "large"]));
            peak = peak.max(mib);
            time
        };
        let count_words = || {
            seconds(course.command("wc", &["-w", "problems/output.txt"]).env("LC_ALL", "C.UTF-8"))
        };
        let (ours, wc, ratio) = pairs(3, grade, count_words);
        let measured = format!(
            "{ratio:.2}× the time of `wc -w` ({ours:.2} s against {wc:.2} s), in {peak:.0} MiB"
        );
        Row { work, measured, target: "≤ 1×, under 64 MiB", holds: ratio <= 1.0 && peak < 64.0 }
    };
    [
        ("200 MB of output by `lines`, the run included", "lines"),
        ("200 MB of output by `tokens`, the run included", "tokens"),
    ]
    .map(row)
    .into()
}
