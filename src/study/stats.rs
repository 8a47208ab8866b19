//! Estimates with their 95% confidence intervals, and tests of whether two differ.

use std::collections::BTreeMap;

use serde::Serialize;

/// The normal deviate that leaves 2.5% in each tail.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    #[serde(skip)]
    samples: u64,
    /// What a test takes for the value, and the square of its standard error.
    #[serde(skip)]
    tested: f64,
    #[serde(skip)]
    variance: f64,
}

impl Estimate {
    /// Wilson's interval, which stays sound at 0% and 100%. Part of a success, such as a draw, makes it cautious.
    pub fn share(successes: f64, samples: u64) -> Self {
        if samples == 0 {
            return Self { high: 1.0, ..Self::default() };
        }
        let (value, n) = (successes / samples as f64, samples as f64);
        let widened = n + Z * Z;
        let centre = (successes + Z * Z / 2.0) / widened;
        let reach = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt() / widened;
        // Agresti and Caffo's added success and failure keep a test of two rare events honest.
        let tempered = (successes + 1.0) / (n + 2.0);
        let variance = tempered * (1.0 - tempered) / (n + 2.0);
        Self {
            value,
            low: (centre - reach).clamp(0.0, value),
            high: (centre + reach).clamp(value, 1.0),
            samples,
            tested: tempered,
            variance,
        }
    }

    /// The longer side of the interval.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// How often luck alone would part two estimates of one quantity by this much. None with too few games to say.
    pub fn p_value(self, other: Self) -> Option<f64> {
        let (gap, variance) = ((self.tested - other.tested).abs(), self.variance + other.variance);
        let p = if gap < 1e-9 { 1.0 } else { libm::erfc(gap / (2.0 * variance).sqrt()) };
        (self.samples.min(other.samples) >= FEWEST_TO_TEST).then_some(p)
    }
}

/// The normal approximation needs about this many games on each side.
pub const FEWEST_TO_TEST: u64 = 30;

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    samples: u64,
    mean: f64,
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        self.samples += 1;
        let deviation = value - self.mean;
        self.mean += deviation / self.samples as f64;
        self.squares += deviation * (value - self.mean);
    }

    pub fn estimate(self) -> Estimate {
        let n = self.samples as f64;
        let variance = if self.samples < 2 { 0.0 } else { self.squares / (n - 1.0) / n };
        let reach = Z * variance.sqrt();
        Estimate {
            value: self.mean,
            low: self.mean - reach,
            high: self.mean + reach,
            samples: self.samples,
            tested: self.mean,
            variance,
        }
    }
}

/// Which of many tests pass at 5%, by Holm's method: the chance of even one false alarm is then at most that.
pub fn beyond_noise(p_values: &[Option<f64>]) -> Vec<bool> {
    let mut tests: Vec<(f64, usize)> = p_values.iter().zip(0..).filter_map(|(p, index)| Some(((*p)?, index))).collect();
    tests.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut passed = vec![false; p_values.len()];
    let passing = tests.iter().enumerate().take_while(|(rank, (p, _))| p * (tests.len() - rank) as f64 <= 0.05);
    passing.for_each(|(_, &(_, index))| passed[index] = true);
    passed
}

/// How often each whole number came up.
#[derive(Clone, Debug, Default)]
pub struct Counts(BTreeMap<u32, u64>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bar {
    pub from: u32,
    pub to: u32,
    pub games: u64,
}

impl Counts {
    pub fn add(&mut self, value: u32) {
        *self.0.entry(value).or_default() += 1;
    }

    /// The least value that this share of all are at or below.
    pub fn quantile(&self, share: f64) -> u32 {
        let (wanted, mut seen) = (share * self.0.values().sum::<u64>() as f64, 0);
        let reached = self.0.iter().find(|(_, count)| {
            seen += **count;
            seen as f64 >= wanted
        });
        reached.map_or(0, |(&value, _)| value)
    }

    /// About a dozen bars of a round width. A thin tail is gathered into the last.
    pub fn histogram(&self) -> Vec<Bar> {
        const MOST_BARS: u32 = 12;
        let (least, usual, most) = (self.quantile(0.0), self.quantile(0.99), self.quantile(1.0));
        let mut widths = (0..9).flat_map(|power| [1, 2, 5].map(|step| step * 10u32.pow(power)));
        let width = widths.find(|width| usual / width - least / width < MOST_BARS).unwrap_or(u32::MAX);
        let bar = |from: u32, to: u32| Bar { from, to, games: self.0.range(from..=to).map(|(_, count)| count).sum() };
        let mut bars: Vec<Bar> =
            (least / width..=usual / width).map(|n| bar(n * width, n * width + width - 1)).collect();
        let beyond = (usual / width + 1) * width;
        bars.extend((most >= beyond).then(|| bar(beyond, most)));
        if self.0.is_empty() { Vec::new() } else { bars }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(estimate: Estimate) -> [f64; 3] {
        [estimate.value, estimate.low, estimate.high].map(|number| (number * 1e4).round() / 1e4)
    }

    #[test]
    fn intervals_have_their_textbook_values() {
        assert_eq!(rounded(Estimate::share(50.0, 100)), [0.5, 0.4038, 0.5962]);
        assert_eq!(rounded(Estimate::share(0.0, 10)), [0.0, 0.0, 0.2775]);
        let mut mean = Mean::default();
        [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter().for_each(|value| mean.add(value));
        assert_eq!(rounded(mean.estimate()), [5.0, 3.5184, 6.4816]);
    }

    #[test]
    fn a_gap_counts_only_with_enough_games() {
        let p =
            |games: u64| Estimate::share(0.5 * games as f64, games).p_value(Estimate::share(0.6 * games as f64, games));
        assert_eq!(p(10), None);
        assert!(p(100).unwrap() > 0.15 && p(1000).unwrap() < 1e-4);
    }

    #[test]
    fn more_tests_need_more_evidence() {
        assert_eq!(beyond_noise(&[Some(0.04), None]), [true, false]);
        assert_eq!(beyond_noise(&[Some(0.04), Some(0.5), Some(0.001)]), [false, false, true]);
    }

    #[test]
    fn a_histogram_holds_every_game_and_gathers_the_tail() {
        let mut counts = Counts::default();
        (3..=202).chain([9000]).for_each(|value| counts.add(value));
        let bars = counts.histogram();
        assert_eq!(bars[0], Bar { from: 0, to: 19, games: 17 });
        assert_eq!(bars.last(), Some(&Bar { from: 220, to: 9000, games: 1 }));
        assert_eq!((bars.iter().map(|bar| bar.games).sum::<u64>(), counts.quantile(0.5)), (201, 103));
    }
}
