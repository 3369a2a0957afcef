//! Finds the rare wrong outputs that two students share. Right outputs are all alike, but wrong
//! ones seldom are.

use std::collections::{HashMap, HashSet};

use crate::model::similarity::{Pair, Work, WrongOutput};
use crate::model::{CaseResult, Side, Verdict};

/// An output is rare if at most one student in this many printed it, or only the pair did.
const ONE_IN: usize = 10;

/// All that a report knows of a wrong output.
#[derive(PartialEq, Eq, Hash)]
struct Printed<'a> {
    case: &'a str,
    start: &'a str,
    /// The output's lines near its first mistake, which may come long after `start` is cut.
    near_mistake: Vec<(u64, &'a str)>,
}

pub struct WrongOutputs<'a> {
    groups: HashMap<Printed<'a>, HashSet<usize>>,
    most_groups: usize,
}

impl<'a> WrongOutputs<'a> {
    pub fn new(works: &[Work<'a>], groups: &[usize]) -> Self {
        let mut by_output: HashMap<Printed, HashSet<usize>> = HashMap::new();
        for (work, group) in works.iter().zip(groups) {
            for output in work.result.cases.iter().filter_map(printed) {
                by_output.entry(output).or_default().insert(*group);
            }
        }
        let class = HashSet::<&usize>::from_iter(groups).len();
        WrongOutputs { groups: by_output, most_groups: (class / ONE_IN).max(2) }
    }

    pub fn shared_by(&self, pair: &Pair<'a>) -> Vec<WrongOutput<'a>> {
        let [first, second] = pair.works.map(|work| work.result.cases.iter().filter_map(printed));
        let second: HashSet<Printed> = second.collect();
        let if_rare = |output: Printed<'a>| {
            let groups = self.groups[&output].len();
            let others = groups.saturating_sub(2);
            (groups <= self.most_groups).then(|| WrongOutput {
                case: output.case,
                text: output.text(),
                others,
            })
        };
        let mut shared = Vec::from_iter(first.filter(|it| second.contains(it)).filter_map(if_rare));
        shared.sort_by_key(|output| output.others);
        shared
    }
}

/// `None` for an empty output too, since unrelated mistakes give that.
fn printed(case: &CaseResult) -> Option<Printed<'_>> {
    let detail = case.detail.as_ref().filter(|_| case.verdict == Verdict::Wa)?;
    let start = detail.output.as_deref().filter(|output| !output.trim().is_empty())?;
    let lines = detail.diff.iter().flat_map(|diff| &diff.lines);
    let wrong = lines.filter(|line| line.side == Side::Output);
    let near_mistake = wrong.map(|line| (line.number, line.text.as_str())).collect();
    Some(Printed { case: &case.name, start, near_mistake })
}

impl Printed<'_> {
    fn text(&self) -> String {
        match self.near_mistake.is_empty() {
            true => self.start.to_owned(),
            false => (self.near_mistake.iter())
                .map(|(number, text)| format!("line {number}: {text}\n"))
                .collect(),
        }
    }
}
