//! Elo ratings by maximum likelihood in the Bradley-Terry model, by Newton's method.
//!
//! Each pair is given one more game, drawn, so that a clean sweep has a finite rating.

use super::Tally;
use crate::study::stats::Estimate;

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const STEPS: usize = 60;

type Matrix = Vec<Vec<f64>>;

/// From each agent's tally against each. The ratings have a mean of 0, and intervals from Fisher's information.
pub fn ratings(cross: &[Vec<Tally>]) -> Vec<Estimate> {
    let (agents, centring) = (cross.len(), 1.0 / cross.len() as f64);
    let (mut strengths, mut covariance) = (vec![0.0; agents], Matrix::new());
    for _ in 0..STEPS {
        // Only differences are known. A constant in every entry pins the mean, and comes off the inverse unchanged.
        let (mut slopes, mut information) = (vec![0.0; agents], vec![vec![centring; agents]; agents]);
        for (a, b) in (0..agents).flat_map(|a| (0..agents).map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let (games, expected) =
                (cross[a][b].games as f64 + 1.0, 1.0 / (1.0 + libm::exp(strengths[b] - strengths[a])));
            slopes[a] += cross[a][b].points + 0.5 - games * expected;
            information[a][a] += games * expected * (1.0 - expected);
            information[a][b] -= games * expected * (1.0 - expected);
        }
        covariance = inverse(information);
        for (strength, row) in strengths.iter_mut().zip(&covariance) {
            *strength += row.iter().zip(&slopes).map(|(entry, slope)| entry * slope).sum::<f64>().clamp(-1.0, 1.0);
        }
    }
    let error = |agent: usize| (covariance[agent][agent] - centring).max(0.0).sqrt();
    (0..agents).map(|agent| Estimate::normal(ELO_PER_LOGIT * strengths[agent], ELO_PER_LOGIT * error(agent))).collect()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn inverse(mut matrix: Matrix) -> Matrix {
    for step in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        matrix[step].iter_mut().for_each(|entry| *entry /= pivot);
        let scaled = matrix[step].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|(index, _)| *index != step) {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_games_in_four_are_191_points() {
        let tally = |points| Tally { games: 399, points, ..Tally::default() };
        let rated = ratings(&[vec![Tally::default(), tally(299.5)], vec![tally(99.5), Tally::default()]]);
        assert_eq!(rated.iter().map(|it| it.value.round()).collect::<Vec<_>>(), [95.0, -95.0]);
        // The difference has a standard error of 173.7 / sqrt(400 * 3/4 * 1/4), and each rating has half of that.
        assert!((rated[0].margin().unwrap() - 1.96 * 10.03).abs() < 0.05);
    }
}
