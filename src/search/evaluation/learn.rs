//! Fits an evaluation to the results of self-play, by logistic regression with a diagonal Kalman filter.
//!
//! Each weight has a variance, so there is no rate of learning to tune, and what is seldom seen stays near its prior.

use std::sync::Arc;

use super::endings::Endings;
use super::pips::Pips;
use super::policy::{Policy, SelfPlay};
use super::shape::Shape;
use super::{EVERY_PLACE, Evaluation, FEATURES, Feature, PLACES, Place, side_of, squash};
use crate::engine::{Cx, Played, Rules};
use crate::equipment::Player;
use crate::search::Meter;
use crate::search::sandbox::{PLAYOUT_MOVES, Sandbox};
use crate::state::{Chance, Register};

/// How far each feature's weights are expected to be from the prior.
const DEVIATIONS: [f32; FEATURES] =
    [0.3, 0.2, 0.1, 0.2, 0.2, 0.05, 0.03, 0.2, 0.05, 0.03, 0.2, 0.05, 0.2, 0.1, 0.08, 0.8, 0.8];
/// Greedy games are few, so they move the weights less.
const GREEDY_VARIANCE: f32 = 0.3;
const GREEDY_MOVES: usize = 400;
const POSITIONS_A_GAME: usize = 4;
/// Fewer games than this teach less than the prior knows.
const FEWEST_DECIDED: u32 = 150;
/// These many teach only which side is favoured, or every other weight would take a share of that.
const GAMES_FOR_COLOURS: u32 = 40;

/// In a war, a multiple of the prior: the least that pieces are worth, and the most that mobility is.
const WAR_SCALE: f32 = 1.5;
/// How much of what was learnt of each piece is kept there, by its [`Place`].
const KEPT: [f32; PLACES] = [0.25, 0.75, 0.75];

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

    fn guess(&self, amounts: &[(usize, f32)]) -> f32 {
        squash(amounts.iter().map(|&(place, amount)| self.evaluation.weights[place] * amount).sum())
    }

    /// A step of gradient descent that shrinks as games go by.
    fn update_colours(&mut self, amounts: &[(usize, f32)], outcome: f32, games: u32) {
        let step = (outcome - self.guess(amounts)) * 4.0 / (4.0 + games as f32);
        let colours = self.evaluation.ranges[Feature::Colour as usize].clone();
        for &(place, amount) in amounts.iter().filter(|(place, _)| colours.contains(place)) {
            self.evaluation.weights[place] += step * amount;
        }
    }

    /// `outcome` is 1 if the first side did better, and 0 if the second did.
    fn update(&mut self, amounts: &[(usize, f32)], outcome: f32) {
        let guess = self.guess(amounts);
        let (weights, variances) = (&mut self.evaluation.weights, &mut self.variances);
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
    /// For two players or more. Plays until the meter is late. None if the games taught nothing to trust. Says how
    /// many were played.
    pub fn learnt(&self, prior: &Self, rules: &Rules, policy: Policy, meter: Meter) -> Played<(Option<Self>, u32)> {
        let (scale, longest) =
            if policy == Policy::Greedy { (GREEDY_VARIANCE, GREEDY_MOVES) } else { (1.0, 2 * PLAYOUT_MOVES) };
        let variances =
            self.ranges.iter().zip(DEVIATIONS).flat_map(|(range, it)| range.clone().map(move |_| scale * it * it));
        let sums = vec![0.0; self.weights.len()];
        let shape = self.shape.clone().or_else(|| Shape::of(rules, self.touch?).map(Arc::new));
        let pips = Pips::of(rules).map(Arc::new);
        let mut learner =
            Learner { evaluation: Self { shape, pips, ..self.clone() }, variances: variances.collect(), sums };
        let mut sandbox = Sandbox::new(&Cx::begin(rules, Chance::seeded(0))?, 0, meter);
        let mut player = SelfPlay::new(policy, &sandbox);
        let mut samples: [Sample; POSITIONS_A_GAME] = Default::default();
        let (mut games, mut decided, mut mean_length) = (0, 0, 0.0);
        let mut endings = Endings::new(&sandbox.cx);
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
                endings.add(&sandbox, &payoffs);
                for Sample { seats: [first, second], amounts } in &samples[..taken] {
                    let order = payoffs.0[*first].total_cmp(&payoffs.0[*second]);
                    let outcome = 0.5 + 0.5 * f32::from(order as i8);
                    if decided < GAMES_FOR_COLOURS {
                        learner.update_colours(amounts, outcome, decided);
                    } else {
                        learner.update(amounts, outcome);
                    }
                }
            }
        }
        let learnt = (decided >= FEWEST_DECIDED && !endings.are_one_sided()).then_some(learner.evaluation);
        Ok((if endings.are_of_war() { learnt.and_then(|learnt| learnt.tempered(prior, rules)) } else { learnt }, games))
    }

    /// Poor play throws strong pieces away, and so underrates them. None if it found some piece to be a burden.
    pub(super) fn tempered(mut self, prior: &Self, rules: &Rules) -> Option<Self> {
        let kinds = rules.equipment.piece_types().map(|(kind, _)| kind);
        let kinds: Vec<_> = kinds.filter(|kind| self.namesakes[kind.index()] == kind.index()).collect();
        let worths = |of: &Self| kinds.iter().map(|&kind| of.weights[of.material(kind, Place::OnBoard)]).collect();
        let (learnt, believed): (Vec<f32>, Vec<f32>) = (worths(&self), worths(prior));
        if learnt.iter().any(|&worth| worth < 0.0) {
            return None;
        }
        let scale = (learnt.iter().sum::<f32>() / believed.iter().sum::<f32>()).max(WAR_SCALE);
        for &kind in &kinds {
            for (place, kept) in EVERY_PLACE.into_iter().zip(KEPT) {
                let place = self.material(kind, place);
                self.weights[place] = kept * self.weights[place] + (1.0 - kept) * scale * prior.weights[place];
            }
        }
        let mobility = self.place(Feature::Mobility, 0);
        let most = WAR_SCALE * prior.weights[mobility];
        self.weights[mobility] = self.weights[mobility].clamp(-most, most);
        // The worth of the pieces in a stack already says what its height would.
        self.weights[self.ranges[Feature::Height as usize].clone()].fill(0.0);
        Some(self)
    }
}
