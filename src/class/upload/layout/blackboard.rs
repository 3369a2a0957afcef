//! Finds where the login starts in Blackboard's `ASSIGNMENT_LOGIN`. Both parts may hold `_`.

use std::collections::{BTreeSet, HashMap};

use crate::class::roster::index::RosterIndex;

/// The login in each of these names.
pub fn logins(names: &BTreeSet<String>, roster_index: &RosterIndex) -> HashMap<String, String> {
    let (Some(first), Some(last)) = (names.first(), names.last()) else { return HashMap::new() };
    let starts = |name: &str| Vec::from_iter(name.match_indices('_').map(|(at, _)| at + 1));
    // The assignment is the same in all the names, so it is a prefix of the first and of the last.
    let shared = starts(first).into_iter().filter(|at| last.starts_with(&first[..*at]));
    let known = |at: usize| names.iter().filter(|name| roster_index.has_id(&name[at..])).count();
    let mut readings = Vec::from_iter(shared.map(|at| (known(at), at)));
    readings.sort_unstable();
    // One name alone may end in the logins of two students, such as `j_smith` and `smith`.
    if let [.., (count @ 1.., longer), (same, shorter)] = readings[..]
        && count == same
    {
        let either =
            |name: &String| (name.clone(), format!("{} or {}", &name[longer..], &name[shorter..]));
        return names.iter().map(either).collect();
    }
    let best = readings.pop();
    let login = |name: &String| {
        // A folder with the files of several assignments has no one prefix.
        let own = || starts(name).into_iter().find(|at| roster_index.has_id(&name[*at..]));
        let at = match best {
            Some((1.., at)) => Some(at),
            _ => own().or(best.map(|(_, at)| at)).or(starts(name).pop()),
        };
        (name.clone(), name[at.filter(|at| *at < name.len()).unwrap_or(0)..].to_owned())
    };
    names.iter().map(login).collect()
}
