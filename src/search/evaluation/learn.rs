//! Fits an evaluation to the results of self-play, by logistic regression with a diagonal Kalman filter.
//!
//! Each weight has a variance, so there is no rate of learning to tune, and what is seldom seen stays near its prior.

use super::policy::{Policy, SelfPlay};
use super::{Evaluation, FEATURES, side_of, squash};
use crate::engine::{Cx, Played, Rules};
use crate::equipment::Player;
use crate::search::Meter;
use crate::search::sandbox::{PLAYOUT_MOVES, Sandbox};
use crate::state::{Chance, Register};

/// How far each feature's weights are expected to be from the prior.
const DEVIATIONS: [f32; FEATURES] = [0.3, 0.2, 0.1, 0.2, 0.2, 0.05, 0.03, 0.05, 0.03];
/// Greedy games are few, so they move the weights less.
const GREEDY_VARIANCE: f32 = 0.3;
const GREEDY_MOVES: usize = 400;
const POSITIONS_A_GAME: usize = 4;
/// Fewer games than this teach less than the prior knows.
const FEWEST_DECIDED: u32 = 300;

/// One side's features less another's, in one position.
#[derive(Default)]
struct Sample {
    seats: [usize; 2],
    amounts: Vec<(usize, f32)>,
}

struct Learner {
    evaluation: Evaluation,
    variances: Vec<f32>,
    /// All 0 between samples.
    sums: Vec<f32>,
}

impl Learner {
    fn take(&mut self, sandbox: &mut Sandbox<'_>, sample: &mut Sample) {
        let players = sandbox.cx.equipment().players;
        let first = sandbox.cx.chance.fair(players);
        let second = (first + 1 + sandbox.cx.chance.fair(players - 1)) % players;
        let (cx, sums) = (&sandbox.cx, &mut self.sums);
        let side = |index: usize| side_of(cx, Player(index as i32 + 1));
        sample.seats = [first, second].map(|index| cx.seat_of(Player(index as i32 + 1)));
        sample.amounts.clear();
        self.evaluation.each_feature(sandbox, |owner, place, amount| {
            sums[place] += amount * (f32::from(side(owner) == side(first)) - f32::from(side(owner) == side(second)));
            sample.amounts.push((place, 0.0));
        });
        sample.amounts.retain_mut(|(place, amount)| {
            *amount = std::mem::take(&mut sums[*place]);
            *amount != 0.0
        });
    }

    /// `outcome` is 1 if the first side did better, and 0 if the second did.
    fn update(&mut self, amounts: &[(usize, f32)], outcome: f32) {
        let (weights, variances) = (&mut self.evaluation.weights, &mut self.variances);
        let guess = squash(amounts.iter().map(|&(place, amount)| weights[place] * amount).sum());
        let spread: f32 = amounts.iter().map(|&(place, amount)| variances[place] * amount * amount).sum();
        let slope = (guess * (1.0 - guess)).max(0.05);
        let gain = 1.0 / (1.0 + slope * spread);
        for &(place, amount) in amounts {
            let pull = variances[place] * amount;
            weights[place] += gain * pull * (outcome - guess);
            variances[place] -= gain * slope * pull * pull;
        }
    }
}

impl Evaluation {
    /// For two players or more. Plays until the meter is late. None if too few games were decided. Says how many were played.
    pub fn learnt(&self, rules: &Rules, policy: Policy, meter: Meter) -> Played<(Option<Self>, u32)> {
        let (scale, longest) =
            if policy == Policy::Greedy { (GREEDY_VARIANCE, GREEDY_MOVES) } else { (1.0, 2 * PLAYOUT_MOVES) };
        let variances =
            self.ranges.iter().zip(DEVIATIONS).flat_map(|(range, it)| range.clone().map(move |_| scale * it * it));
        let sums = vec![0.0; self.weights.len()];
        let mut learner = Learner { evaluation: self.clone(), variances: variances.collect(), sums };
        let mut sandbox = Sandbox::new(&Cx::begin(rules, Chance::seeded(0))?, 0, meter);
        let mut player = SelfPlay::new(policy, &sandbox);
        let mut samples: [Sample; POSITIONS_A_GAME] = Default::default();
        let (mut games, mut decided, mut mean_length) = (0, 0, 0.0);
        while !sandbox.meter.is_late() {
            sandbox.cx.restart()?;
            sandbox.follow(1);
            let mut taken = 0;
            for sample in &mut samples {
                let moves = sandbox.cx.chance.fair(1 + 2 * mean_length as usize / POSITIONS_A_GAME);
                player.play(&mut sandbox, &learner.evaluation, moves)?;
                sandbox.play_round()?;
                if sandbox.is_over() {
                    break;
                }
                learner.take(&mut sandbox, sample);
                taken += 1;
            }
            player.play(&mut sandbox, &learner.evaluation, longest)?;
            games += 1;
            mean_length += (sandbox.cx.get(Register::Moves) as f32 - mean_length) / games as f32;
            let payoffs = sandbox.seating.payoffs(&sandbox.cx);
            if sandbox.is_over() && !payoffs.is_even(rules.equipment.players) {
                decided += 1;
                for Sample { seats: [first, second], amounts } in &samples[..taken] {
                    let order = payoffs.0[*first].total_cmp(&payoffs.0[*second]);
                    learner.update(amounts, 0.5 + 0.5 * f32::from(order as i8));
                }
            }
        }
        Ok(((decided >= FEWEST_DECIDED).then_some(learner.evaluation), games))
    }
}
