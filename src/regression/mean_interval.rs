//! A mean over cases with its 99% confidence interval, by Student's t.

use super::statistics::Estimate;
use crate::model::by_case::mean;

/// For these degrees of freedom, the t that is exceeded with a chance of 0.5%.
const T_VALUES: [(f64, f64); 16] = [
    (1.0, 63.657),
    (2.0, 9.925),
    (3.0, 5.841),
    (4.0, 4.604),
    (5.0, 4.032),
    (6.0, 3.707),
    (7.0, 3.499),
    (8.0, 3.355),
    (9.0, 3.250),
    (10.0, 3.169),
    (12.0, 3.055),
    (15.0, 2.947),
    (20.0, 2.845),
    (30.0, 2.750),
    (60.0, 2.660),
    (120.0, 2.617),
];

/// The mean of the cases' means. Returns `None` if there is only one value in all.
///
/// If each case has several values, noise is what differs within a case, so a large effect on one
/// case does not widen the interval. Otherwise only the differences between cases can show it.
pub fn of_cases(cases: &[Vec<f64>]) -> Option<Estimate> {
    let means: Vec<f64> = cases.iter().map(|values| mean(values)).collect();
    let has_repeats = cases.iter().all(|values| values.len() > 1);
    let samples = if has_repeats { cases } else { std::slice::from_ref(&means) };
    if samples.first()?.len() < 2 {
        return None;
    }
    let (mut variance, mut spread_of_variance) = (0.0, 0.0);
    for values in samples {
        let (middle, count) = (mean(values), values.len() as f64);
        let squares: f64 = values.iter().map(|value| (value - middle).powi(2)).sum();
        let of_mean = squares / (count - 1.0) / count;
        variance += of_mean;
        spread_of_variance += of_mean.powi(2) / (count - 1.0);
    }
    // The Welch-Satterthwaite equation.
    let freedom = variance.powi(2) / spread_of_variance + 1e-6;
    let row = T_VALUES.iter().rev().find(|(least, _)| freedom >= *least).unwrap_or(&T_VALUES[0]);
    let (middle, margin) = (mean(&means), row.1 * variance.sqrt() / samples.len() as f64);
    Some(Estimate { low: middle - margin, middle, high: middle + margin })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn margin(cases: &[&[f64]]) -> Option<f64> {
        let found = of_cases(&Vec::from_iter(cases.iter().map(|values| values.to_vec())))?;
        Some(((found.high - found.middle) * 1000.0).round() / 1000.0)
    }

    #[test]
    fn noise_is_measured_within_cases_if_it_can_be() {
        // The standard error of 1 to 5 is the root of one half, with 4 degrees of freedom.
        assert_eq!(margin(&[&[1.0, 2.0, 3.0, 4.0, 5.0]]), Some(3.256));
        assert_eq!(margin(&[&[1.0], &[2.0], &[3.0], &[4.0], &[5.0]]), Some(3.256));
        assert_eq!(margin(&[&[0.0, 0.0], &[9.0, 9.0]]), Some(0.0));
        assert_eq!(margin(&[&[1.0]]), None);
    }

    #[test]
    fn the_interval_misses_the_true_mean_about_once_in_a_hundred() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut misses = |_: &usize| {
            let mut noise = |size: usize| (random.f64() + random.f64() - 1.0) * size as f64;
            let cases =
                Vec::from_iter((1..=6).map(|size| vec![noise(size), noise(size), noise(size)]));
            of_cases(&cases).is_some_and(|found| found.low > 0.0 || found.high < 0.0)
        };
        assert!((5..=60).contains(&(0..4000).filter(&mut misses).count()));
    }
}
