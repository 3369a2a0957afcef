//! Reads a solution's expected result from its folder's name and from `submissions.yaml`.

use super::package::Package;
use super::program::PackageProgram;
use super::yaml::YamlTable;
use crate::model::{Expectation, Result, Verdict, text};

const RESULTS: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "message",
];

/// The problem's settings that affect what a label means.
pub struct LabelRules {
    pub is_legacy: bool,
    pub points: f64,
    /// A solution can pass a secret group and still earn nothing.
    pub has_a_group_worth_nothing: bool,
    pub checker_scores: bool,
    /// Scores are shares of the best known, so those in labels do not apply.
    pub has_objective: bool,
    /// The jury's verdict is the worst failure, and ours the first.
    pub reports_the_worst: bool,
}

pub struct Label {
    pub expectation: Expectation,
    pub bounds_time_limit: bool,
    pub language: Option<String>,
    pub entry_point: Option<String>,
    /// It has requirements on single groups or on messages, which `[expect]` cannot hold.
    pub is_simplified: bool,
}

pub struct Labels<'a> {
    label_rules: LabelRules,
    rules: Vec<(String, YamlTable<'a>)>,
}

type AllowedResults = Vec<&'static str>;

impl<'a> Labels<'a> {
    pub fn read(package: &'a Package, label_rules: LabelRules) -> Result<Labels<'a>> {
        let file = YamlTable::read(package, "submissions/submissions.yaml")?;
        let rule = |key: &str| {
            let pattern = key.trim_end_matches('/');
            fast_glob::validate(pattern)
                .map_err(|cause| file.fault(key, format_args!("is not a glob: {cause}")))?;
            Ok((pattern.to_owned(), file.table(key)?))
        };
        Ok(Labels { label_rules, rules: file.keys().map(rule).collect::<Result<_>>()? })
    }

    /// The results that any case may have, and those of which one must occur.
    fn of_folder(&self, folder: &str) -> Option<(AllowedResults, AllowedResults)> {
        let worst = self.label_rules.reports_the_worst;
        let (permitted, required): (&[&str], &[&str]) = match folder {
            "accepted" => (&["AC"], &RESULTS),
            "partially_accepted" => (&RESULTS, &RESULTS),
            "wrong_answer" => (&["AC", "WA"], &["WA"]),
            "time_limit_exceeded" if worst => (&["AC", "WA", "TLE"], &["TLE"]),
            "time_limit_exceeded" => (&["AC", "TLE"], &["TLE"]),
            "run_time_error" if worst => (&RESULTS, &["RTE"]),
            "run_time_error" => (&["AC", "RTE"], &["RTE"]),
            "rejected" => (&RESULTS, &["WA", "TLE", "RTE"]),
            "brute_force" => (&["AC", "TLE", "RTE"], &["TLE", "RTE"]),
            _ => return None,
        };
        Some((permitted.to_vec(), required.to_vec()))
    }

    /// `None` if nothing says what `folder` means.
    pub fn of(&self, folder: &str, name: &str) -> Result<Option<Label>> {
        let default = self.of_folder(folder);
        let mut is_known = default.is_some();
        let (mut permitted, mut required) = default.unwrap_or((RESULTS.into(), RESULTS.into()));
        let path = format!("{folder}/{name}");
        let rules = self.rules.iter().filter(|(glob, _)| {
            text::matches_glob(glob, folder) || text::matches_glob(glob, &path)
        });
        // A rule for the folder itself replaces its default. Any other adds to it.
        for (_, rule) in rules.clone().filter(|(pattern, _)| pattern == folder) {
            permitted = results(rule, "permitted")?.unwrap_or(permitted);
            required = results(rule, "required")?.unwrap_or(required);
        }
        let mut must_fail = !required.contains(&"AC");
        let least = if self.label_rules.has_a_group_worth_nothing { 0.0 } else { 0.01 };
        let mut score = (folder == "partially_accepted")
            .then(|| (least, crate::model::text::round_score(self.label_rules.points - 0.01)));
        let (mut language, mut entry_point, mut timing) = (None, None, None);
        let mut is_simplified = false;
        for (_, rule) in rules {
            if let Some(allowed) = results(rule, "permitted")? {
                permitted.retain(|result| allowed.contains(result));
            }
            let parts = rule.keys().filter(|key| !KEYS.contains(key)).map(|key| rule.table(key));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            for part in parts.iter().chain([rule]) {
                must_fail |= results(part, "required")?.is_some_and(|it| !it.contains(&"AC"));
                is_known |= KEYS[..3].iter().any(|key| part.get(key).is_some());
            }
            is_simplified |= !parts.is_empty() || rule.get("message").is_some();
            score = score_range(rule)?.or(score);
            language = rule.text("language")?.or(language);
            entry_point = rule.text("entrypoint")?.or(entry_point);
            timing =
                rule.choice("use_for_time_limit", &["true", "false", "lower", "upper"])?.or(timing);
        }
        let bounds_time_limit = match timing {
            Some("lower") => true,
            Some("false" | "upper") => false,
            _ if self.label_rules.is_legacy => folder == "accepted",
            _ => !permitted.contains(&"TLE"),
        };
        permitted.retain(|result| !must_fail || *result != "AC");
        let expectation =
            self.expectation(&permitted, score.filter(|_| !self.label_rules.has_objective));
        let label = Label { expectation, bounds_time_limit, language, entry_point, is_simplified };
        Ok(is_known.then_some(label))
    }

    /// The label of a comment such as `@EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT`, which DOMjudge
    /// and BAPCtools read.
    pub fn in_source(&self, program: &PackageProgram) -> Option<Label> {
        let listed = program.files.iter().find_map(|(_, content)| {
            let text = String::from_utf8_lossy(content).to_uppercase();
            Some(text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.replace('_', "-"))
        })?;
        let spellings: [&[&str]; 4] = [
            &["ACCEPTED", "CORRECT", "AC"],
            &["WRONG-ANSWER", "NO-OUTPUT", "WA"],
            &["TIME-LIMIT-EXCEEDED", "TIMELIMIT", "TLE"],
            &["RUN-TIME-ERROR", "RUN-ERROR", "RTE"],
        ];
        let is_listed = |(_, own): &(&str, &[&str])| {
            listed.split([',', ' ', '\t']).any(|word| own.contains(&word))
        };
        let permitted =
            Vec::from_iter(RESULTS.into_iter().zip(spellings).filter(is_listed).map(|it| it.0));
        (!permitted.is_empty()).then(|| Label {
            expectation: self.expectation(&permitted, None),
            bounds_time_limit: permitted == ["AC"],
            language: None,
            entry_point: None,
            is_simplified: false,
        })
    }

    fn expectation(&self, permitted: &[&str], score: Option<(f64, f64)>) -> Expectation {
        // A grader can give part of a score even where the checker gives none.
        let only_score_matters = permitted.len() == RESULTS.len() && score.is_some();
        let allows_partial = self.label_rules.checker_scores || only_score_matters;
        let verdicts_for = |result: &&str| match *result {
            "AC" if allows_partial => vec![Verdict::Ac, Verdict::Pa],
            "AC" => vec![Verdict::Ac],
            "WA" => vec![Verdict::Wa],
            "TLE" => vec![Verdict::Tle],
            // The format has no label for the memory limit.
            _ => vec![Verdict::Re, Verdict::Mle],
        };
        let mut verdicts: Vec<Verdict> = permitted.iter().flat_map(verdicts_for).collect();
        if RESULTS[1..].iter().all(|failure| permitted.contains(failure)) {
            verdicts.push(Verdict::Ole);
        }
        Expectation { verdicts, score }
    }
}

fn results(rule: &YamlTable<'_>, key: &str) -> Result<Option<AllowedResults>> {
    rule.get(key).map(|_| rule.choices(key, &RESULTS)).transpose()
}

fn score_range(rule: &YamlTable<'_>) -> Result<Option<(f64, f64)>> {
    let Some(ends) = rule.words("score")? else { return Ok(None) };
    let round = crate::model::text::round_score;
    match ends.iter().map(|end| end.parse::<f64>().map(round)).collect::<Vec<_>>()[..] {
        [Ok(score)] => Ok(Some((score, score))),
        [Ok(low), Ok(high)] => Ok(Some((low, high))),
        _ => Err(rule.fault("score", "must be a number, or a list of two")),
    }
}
