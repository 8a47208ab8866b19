//! Tests of two series that share their seeds. Taking them game by game cancels the luck that they have in common.

use serde::Serialize;
use statrs::distribution::ContinuousCDF;
use statrs::function::beta::beta_reg;
use tiny_sort::stable::sort_by;

use super::{Estimate, Mean, RISK, Size, Z};

/// Lengths are skewed, so the t-test needs about this many pairs.
pub const FEWEST_TO_TEST: u64 = 30;

/// By how much a figure of the second series exceeds that of the first.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Difference {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// How many pairs of games the interval and the test count.
    pub pairs: u64,
    /// How often luck alone would give a difference as large. None with too few pairs to say.
    #[serde(skip)]
    pub p_value: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Paired {
    differences: Mean,
    sizes: [Size; 2],
    /// The sums of the differences above and below 0.
    gained: f64,
    lost: f64,
}

impl Paired {
    /// Takes a figure from each game of a pair, and whether each game is evidence.
    pub fn add(&mut self, [first, second]: [f64; 2], are_evidence: [bool; 2]) {
        self.sizes.iter_mut().zip(are_evidence).for_each(|(size, is_evidence)| size.add(is_evidence));
        self.differences.add(second - first, true);
        self.gained += (second - first).max(0.0);
        self.lost += (first - second).max(0.0);
    }

    /// The pairs are worth no more than the poorer series.
    fn size(&self) -> Size {
        let [first, second] = self.sizes;
        Size { games: first.games, effective: first.effective.min(second.effective) }
    }

    /// Student's paired t-test, and its interval.
    pub fn of_means(&self) -> Option<Difference> {
        const ROUNDING: f64 = 1e-9;
        let differences = Mean { size: self.size(), ..self.differences };
        let gap = differences.mean.abs();
        let p_value = differences.error().map(|(error, t)| if gap < ROUNDING { 1.0 } else { 2.0 * t.sf(gap / error) });
        self.difference(differences.estimate(), p_value)
    }

    /// McNemar's exact test, and Bonett and Price's interval, which stays sound where few pairs disagree.
    /// Part of a success, such as a draw, makes both cautious.
    pub fn of_shares(&self) -> Option<Difference> {
        let Size { games, effective } = self.size();
        let weight = effective as f64 / games.max(1) as f64;
        let (gained, lost) = (self.gained * weight, self.lost * weight);

        let n = effective as f64 + 2.0;
        let (up, down) = ((gained + 1.0) / n, (lost + 1.0) / n);
        let (centre, reach) = (up - down, Z * ((up + down - (up - down).powi(2)) / n).sqrt());
        let value = (self.gained - self.lost) / games.max(1) as f64;

        // The tail of the binomial distribution, in the form that allows fractions.
        let (more, fewer) = (gained.max(lost), gained.min(lost));
        let p_value = if more - fewer <= 1.0 { 1.0 } else { 2.0 * beta_reg(more, fewer + 1.0, 0.5) };
        self.difference(Estimate::within(value, centre - reach, centre + reach, -1.0), Some(p_value.min(1.0)))
    }

    fn difference(&self, estimate: Estimate, p_value: Option<f64>) -> Option<Difference> {
        let Size { games, effective: pairs } = self.size();
        (games > 0).then(|| Difference { estimate, pairs, p_value: p_value.filter(|_| pairs >= FEWEST_TO_TEST) })
    }
}

/// Which of many tests pass at 5%, by Holm's method: the chance of even one false alarm is then at most that.
pub fn beyond_noise(p_values: &[Option<f64>]) -> Vec<bool> {
    let mut tests: Vec<(f64, usize)> = p_values.iter().zip(0..).filter_map(|(p, index)| Some(((*p)?, index))).collect();
    sort_by(&mut tests, |a, b| a.0.total_cmp(&b.0));
    let mut passed = vec![false; p_values.len()];
    let passing = tests.iter().enumerate().take_while(|(rank, (p, _))| p * (tests.len() - rank) as f64 <= RISK);
    passing.for_each(|(_, &(_, index))| passed[index] = true);
    passed
}
