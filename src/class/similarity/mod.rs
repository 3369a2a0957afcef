//! Finds the students whose sources are alike. `docs/similarity.md` gives the method.
//!
//! `lexer`, `outline` and `tokens` turn a source into tokens, `index` weighs their triples, and
//! `ranking` scores the pairs. `passages` and `wrong_outputs` find what the page shows.

mod index;
mod lexer;
mod outline;
mod passages;
mod ranking;
mod syntax;
mod teams;
mod tokens;
#[cfg(test)]
mod tokens_tests;
mod wrong_outputs;

use std::collections::{HashMap, HashSet};

use crate::model::class::ClassInfo;
use crate::model::similarity::{Evidence, Pair, Similarity, Work};
use crate::model::{ProblemInfo, Report, SourceFile};
use index::Index;
use ranking::Scored;
use tokens::Reader;
use wrong_outputs::WrongOutputs;

/// The problems share these places on the page, but each has at least `LEAST_SHOWN`.
const MOST_SHOWN: usize = 60;
const LEAST_SHOWN: usize = 10;
/// A pair gives way if both of its students are shown this often already. Otherwise one large ring
/// of copies would hide every other pair.
const TIMES_SHOWN: usize = 3;

/// One for each problem, in the report's order.
pub fn compare<'a>(report: &'a Report, class: &'a ClassInfo) -> Vec<Similarity<'a>> {
    let students: HashMap<&str, _> = class.students.iter().map(|it| (it.id.as_str(), it)).collect();
    let places = (MOST_SHOWN / report.problems.len().max(1)).max(LEAST_SHOWN);
    let of_problem = |problem: &'a ProblemInfo| {
        let results = report.results.iter().filter(|result| result.problem == problem.id);
        let mut works: Vec<Work> = results
            .filter(|result| !result.sources.is_empty())
            .filter_map(|result| {
                Some(Work { student: students.get(result.student.as_deref()?)?, result })
            })
            .collect();
        works.sort_by_key(|work| &work.student.id);
        let given = class.given_code.get(&problem.id).map_or(&[][..], Vec::as_slice);
        compare_works(problem, &works, given, places)
    };
    report.problems.iter().map(of_problem).collect()
}

fn compare_works<'a>(
    problem: &'a ProblemInfo,
    works: &[Work<'a>],
    given: &[SourceFile],
    places: usize,
) -> Similarity<'a> {
    let reader = Reader::new(given);
    let groups = teams::groups(works);
    let index = Index::new(works, &groups, &reader);
    let ranked = ranking::rank(&index, |a, b| teams::are_teammates(&works[a], &works[b]));
    let pair =
        |it: &Scored| Pair { works: it.works.map(|at| works[at]), similarity: it.similarity };
    let wrong_outputs = WrongOutputs::new(works, &groups);
    let evidence = |at: usize| {
        let pair = pair(&ranked[at]);
        let tokens = pair.works.map(|work| reader.tokens(work.result));
        Evidence {
            pair,
            rank: at + 1,
            passages: passages::find(&tokens, |triple| index.is_discounted(triple)),
            wrong_outputs: wrong_outputs.shared_by(&pair),
        }
    };
    Similarity {
        problem,
        students: works.len(),
        pairs: ranked.iter().map(pair).collect(),
        evidence: worth_showing(&ranked, works).take(places).map(evidence).collect(),
    }
}

/// Indexes into `ranked`. The same two files are shown once, however many students own them.
fn worth_showing(ranked: &[Scored], works: &[Work]) -> impl Iterator<Item = usize> {
    let (mut times, mut seen) = (vec![0; works.len()], HashSet::new());
    (0..ranked.len()).take_while(|at| ranked[*at].similarity > 0.0).filter(move |at| {
        let both = ranked[*at].works;
        let mut paths = both.map(|work| &works[work].result.submission);
        paths.sort();
        let is_shown = both.iter().any(|work| times[*work] < TIMES_SHOWN) && seen.insert(paths);
        both.iter().for_each(|work| times[*work] += usize::from(is_shown));
        is_shown
    })
}
