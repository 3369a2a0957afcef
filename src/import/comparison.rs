//! The flags of the format's default output validator, as the keys of a `[checker]`.

#[derive(Default)]
pub struct Flags {
    case_sensitive: bool,
    pub space_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Flags {
    /// Parses the flags. The error says which flag is wrong.
    pub fn parse(words: &[String]) -> Result<Flags, String> {
        let mut flags = Flags::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let number = words.next().and_then(|number| number.parse().ok());
                let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
                number.map(Some).ok_or(format!("`{word}` needs a number after it, like 1e-6"))
            };
            match word.as_str() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_sensitive = true,
                "float_absolute_tolerance" => flags.absolute = tolerance()?,
                "float_relative_tolerance" => flags.relative = tolerance()?,
                "float_tolerance" => [flags.absolute, flags.relative] = [tolerance()?; 2],
                _ => {
                    return Err(format!(
                        "the default output validator has no flag `{word}`; remove it, or give \
                         the package an output validator of its own"
                    ));
                }
            }
        }
        Ok(flags)
    }

    /// Lines of `key = value`.
    pub fn keys(&self) -> Vec<String> {
        let compare = if self.space_sensitive { "exact" } else { "tokens" };
        let mut keys = vec![format!("compare = \"{compare}\"")];
        keys.extend((!self.case_sensitive).then(|| "ignore_case = true".to_owned()));
        let tolerances = match self.absolute == self.relative {
            true => vec![("", self.absolute)],
            false => vec![("_absolute", self.absolute), ("_relative", self.relative)],
        };
        for (kind, tolerance) in tolerances {
            keys.extend(
                tolerance.map(|tolerance| format!("float{kind}_tolerance = {tolerance:e}")),
            );
        }
        keys
    }
}
