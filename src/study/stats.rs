//! Estimates with their 95% confidence intervals, and tests of whether two differ.

mod counts;
mod paired;
#[cfg(test)]
mod tests;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

pub use counts::{Bar, Counts};
pub use paired::{Difference, FEWEST_TO_TEST, Paired, beyond_noise};

/// How often an interval may miss, and a test raise a false alarm.
const RISK: f64 = 0.05;
/// The normal deviate that leaves half of that in each tail.
const Z: f64 = 1.959_963_984_540_054;

/// The games that a figure is taken from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub games: u64,
    /// How many of them are evidence. The others weigh in a value, but do not narrow its interval.
    pub effective: u64,
}

impl Size {
    pub fn add(&mut self, is_evidence: bool) {
        self.games += 1;
        self.effective += u64::from(is_evidence);
    }
}

/// A mean of one game has no `low` or `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    low: Option<f64>,
    high: Option<f64>,
}

impl Estimate {
    /// Wilson's interval, which stays sound at 0% and 100%. Part of a success, such as a draw, makes it cautious.
    pub fn share(successes: f64, size: Size) -> Self {
        let (value, n) = (successes / size.games.max(1) as f64, size.effective as f64);
        let widened = n + Z * Z;
        let centre = (n * value + Z * Z / 2.0) / widened;
        let reach = Z * (n * value * (1.0 - value) + Z * Z / 4.0).sqrt() / widened;
        Self::within(value, centre - reach, centre + reach, 0.0)
    }

    /// A value whose error is normal.
    pub fn normal(value: f64, standard_error: f64) -> Self {
        Self { value, low: Some(value - Z * standard_error), high: Some(value + Z * standard_error) }
    }

    /// The interval is made to hold the value, and to lie between `least` and 1.
    fn within(value: f64, low: f64, high: f64, least: f64) -> Self {
        Self { value, low: Some(low.max(least).min(value)), high: Some(high.min(1.0).max(value)) }
    }

    pub fn interval(self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }

    /// The longer side of the interval.
    pub fn margin(self) -> Option<f64> {
        self.interval().map(|(low, high)| (high - self.value).max(self.value - low))
    }
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    size: Size,
    mean: f64,
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64, is_evidence: bool) {
        self.size.add(is_evidence);
        let deviation = value - self.mean;
        self.mean += deviation / self.size.games as f64;
        self.squares += deviation * (value - self.mean);
    }

    /// Student's interval.
    pub fn estimate(self) -> Estimate {
        let reach = self.error().map(|(error, t)| error * t.inverse_cdf(1.0 - RISK / 2.0));
        Estimate {
            value: self.mean,
            low: reach.map(|reach| self.mean - reach),
            high: reach.map(|reach| self.mean + reach),
        }
    }

    /// The standard error, and how the mean is distributed in units of it. One game shows no spread, so it has none.
    fn error(self) -> Option<(f64, StudentsT)> {
        // Past this, t is normal to four places, and statrs's quantile loses its precision.
        const MOST_FREEDOM: u64 = 100_000;
        let Size { games, effective } = self.size;
        let t = StudentsT::new(0.0, 1.0, effective.saturating_sub(1).min(MOST_FREEDOM) as f64).ok()?;
        Some(((self.squares / (games - 1) as f64 / effective as f64).sqrt(), t))
    }
}
