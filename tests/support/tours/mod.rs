//! A Cargo workspace with a shared library and a randomised solver of the travelling salesman problem.

use super::Course;

pub const LIBRARY_PATH: &str = "tsp/src/lib.rs";
const LIBRARY: &str = include_str!("library.rs.txt");

/// Writes the workspace, its verifier and some instances, but no spec.
pub fn write(course: &Course, instances: usize, cities: usize) {
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    course
        .write(".gitignore", "/target\n")
        .write("Cargo.toml", "[workspace]\nmembers = ['tsp', 'tsp-cli']\nresolver = '2'\n")
        .write("tsp/Cargo.toml", package("tsp"))
        .write(LIBRARY_PATH, LIBRARY)
        .write("tsp-cli/Cargo.toml", package("tsp-cli") + "[dependencies]\ntsp.path = '../tsp'\n")
        .write("tsp-cli/src/main.rs", include_str!("solver.rs.txt"))
        .write("scripts/verify.rs", include_str!("verify.rs.txt"));
    let mut random = fastrand::Rng::with_seed(1);
    for number in 1..=instances {
        let city = |_| format!("{} {}\n", random.u32(..1000), random.u32(..1000));
        course
            .write(format!("instances/map-{number}.tsp"), String::from_iter((0..cities).map(city)));
    }
}

/// The library with another value for one of its constants.
pub fn library_with(constant: &str, value: &str) -> String {
    let line =
        LIBRARY.lines().find(|line| line.starts_with(&format!("const {constant}:"))).unwrap();
    LIBRARY.replace(line, &format!("{} = {value};", line.split_once(" = ").unwrap().0))
}
