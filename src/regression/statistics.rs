//! Medians and their confidence intervals. Nothing here assumes a distribution of the noise.

/// The chance that the true median lies beyond one end of its interval.
const TAIL_PROBABILITY: f64 = 0.001;
/// With fewer pairs, even the interval from the lowest to the highest value is not that certain.
pub const MIN_PAIRS: usize = 10;

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// 0 for no values.
pub fn median(values: &[f64]) -> f64 {
    match (sorted(values), values.len()) {
        (_, 0) => 0.0,
        (values, count) => (values[(count - 1) / 2] + values[count / 2]) / 2.0,
    }
}

/// The median distance from the median.
pub fn spread(values: &[f64]) -> f64 {
    let middle = median(values);
    median(&values.iter().map(|value| (value - middle).abs()).collect::<Vec<_>>())
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

/// The median with the sign test's interval. Each value is below the true median with probability
/// one half.
pub fn estimate(values: &[f64]) -> Option<Estimate> {
    let (values, count) = (sorted(values), values.len());
    // The probability is kept as a logarithm, because it can be too small for a float.
    let mut exactly = count as f64 * 0.5f64.ln();
    let mut at_most = 0.0;
    let is_unlikely = |heads: &usize| {
        at_most += exactly.exp();
        exactly += ((count - heads) as f64 / (heads + 1) as f64).ln();
        at_most <= TAIL_PROBABILITY
    };
    let outside = (0..count).take_while(is_unlikely).last()?;
    Some(Estimate {
        low: values[outside],
        middle: median(&values),
        high: values[count - 1 - outside],
    })
}

impl Estimate {
    /// Whether this ratio of times is so far from `threshold_ratio` that more pairs would not move
    /// it across.
    pub fn is_clear_of(self, threshold_ratio: f64) -> bool {
        self.low > threshold_ratio || self.high < threshold_ratio
    }

    /// Whether this ratio of times is surely above 1, and probably above `threshold_ratio`.
    pub fn is_above(self, threshold_ratio: f64) -> bool {
        self.low > 1.0 && self.middle > threshold_ratio
    }

    pub fn inverse(self) -> Estimate {
        Estimate { low: 1.0 / self.high, middle: 1.0 / self.middle, high: 1.0 / self.low }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_ends_where_the_binomial_tail_reaches_a_thousandth() {
        let ends = |count: usize| {
            let ranks: Vec<f64> = (1..=count).rev().map(|rank| rank as f64).collect();
            estimate(&ranks).map(|found| (found.low, found.high))
        };
        assert_eq!(ends(MIN_PAIRS - 1), None);
        assert_eq!(ends(MIN_PAIRS), Some((1.0, 10.0)));
        // At most 2 heads in 20 throws has a chance of 211 in 2^20, and at most 3 of 1351.
        assert_eq!(ends(20), Some((3.0, 18.0)));
        assert!(ends(5000).is_some_and(|(low, _)| (2380.0..2400.0).contains(&low)));
    }

    #[test]
    fn heavy_noise_hides_no_slowdown_and_makes_none() {
        let mut random = fastrand::Rng::with_seed(1);
        // Every run is up to a fifth too slow, and one in five is up to three times as slow.
        let mut noise = || 1.0 + random.f64() * if random.f64() < 0.2 { 2.0 } else { 0.2 };
        let mut flagged = |ratio: f64| {
            let is_flagged = |_: &usize| {
                let ratios: Vec<f64> = (0..60).map(|_| ratio * noise() / noise()).collect();
                estimate(&ratios).unwrap().is_above(1.1)
            };
            (0..500).filter(is_flagged).count()
        };
        assert_eq!(flagged(1.0), 0);
        assert!(flagged(1.25) >= 490);
    }
}
