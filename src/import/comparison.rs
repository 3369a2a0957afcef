//! The flags of the format's default output validator.

use crate::model::{Compare, Comparison, Tolerance};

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

    pub fn comparison(&self) -> Comparison {
        let tolerance = self.absolute.or(self.relative).map(|_| Tolerance {
            absolute: self.absolute.unwrap_or(0.0),
            relative: self.relative.unwrap_or(0.0),
        });
        let by = if self.space_sensitive { Compare::Exact } else { Compare::Tokens };
        Comparison { by, ignore_case: !self.case_sensitive, tolerance }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Comparison, String> {
        Flags::parse(&Vec::from_iter(text.split_whitespace().map(str::to_owned)))
            .map(|flags| flags.comparison())
    }

    #[test]
    fn the_default_validator_compares_tokens_in_any_letter_case() {
        let default = parse("").unwrap();
        assert!(
            default.by == Compare::Tokens && default.ignore_case && default.tolerance.is_none()
        );
        let strict = parse("case_sensitive space_change_sensitive").unwrap();
        assert!(strict.by == Compare::Exact && !strict.ignore_case);
    }

    #[test]
    fn a_tolerance_needs_a_number() {
        let tolerance = parse("float_relative_tolerance 0.5").unwrap().tolerance.unwrap();
        assert_eq!((tolerance.absolute, tolerance.relative), (0.0, 0.5));
        assert!(parse("float_tolerance").is_err() && parse("float_tolerance -1").is_err());
    }
}
