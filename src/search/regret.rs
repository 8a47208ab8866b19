//! Tree search for simultaneous play, by regret matching (Lanctot, Lisý and Winands, 2013).
//!
//! A node is known by a key that no sealed choice is part of, so no player answers what another has just chosen. The
//! move is drawn from the average strategy, which in a zero-sum game for two tends to an equilibrium.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::sandbox::Sandbox;
use super::shelf::{Choices, Shelf};
use super::{Evaluation, Meter, Search, Thought};
use crate::engine::{Cx, Played};
use crate::state::{Chance, digest};

/// The share of choices that are made at random, so that every move is tried.
const EXPLORATION: f64 = 0.2;
const MOST_ARMS: usize = 2_000_000;

#[derive(Clone, Copy, Default)]
struct Arm {
    regret: f64,
    /// The sum of its shares in the strategies so far.
    weight: f64,
    mean: f64,
    visits: f64,
}

/// A choice on the way down from the root.
struct Step {
    node: u64,
    arm: usize,
    seat: usize,
}

pub struct RegretMatching {
    evaluation: Arc<Evaluation>,
    chance: Chance,
    nodes: FxHashMap<u64, Vec<Arm>>,
    arms: usize,
    shelf: Shelf,
}

/// Each move in proportion to the regret at not having played it.
fn strategy(arms: &[Arm]) -> Vec<f64> {
    let total: f64 = arms.iter().map(|arm| arm.regret.max(0.0)).sum();
    arms.iter().map(|arm| if total > 0.0 { arm.regret.max(0.0) / total } else { 1.0 / arms.len() as f64 }).collect()
}

fn exploring(share: f64, arms: usize) -> f64 {
    (1.0 - EXPLORATION) * share + EXPLORATION / arms as f64
}

fn draw(chance: &mut Chance, weights: &[f64]) -> usize {
    let mut left = chance.fraction() * weights.iter().sum::<f64>();
    let is_reached = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(is_reached).unwrap_or(weights.len() - 1)
}

fn key(cx: &Cx<'_>, moves: usize) -> u64 {
    digest((cx.state.key(), moves))
}

impl RegretMatching {
    pub fn new(evaluation: Arc<Evaluation>, seed: u64) -> Self {
        Self { evaluation, chance: Chance::seeded(seed), nodes: FxHashMap::default(), arms: 0, shelf: Shelf::default() }
    }

    /// Goes down to the end of the first round that has a new node, plays out, and credits the choices on the way.
    fn iterate(&mut self, sandbox: &mut Sandbox<'_>, root: u64, own: Choices) -> Played<()> {
        let (mut path, mut is_new) = (Vec::new(), false);
        while !(sandbox.cx.state.is_over() || is_new && sandbox.cx.sealed_choices() == 0) {
            // The dice have been rolled for the moves at the root.
            let is_root = key(&sandbox.cx, own.len()) == root;
            let moves = if is_root { own.len() } else { sandbox.survey()? };
            let (node, mut arm) = (key(&sandbox.cx, moves), self.chance.fair(moves));
            if moves > 1 && !self.nodes.contains_key(&node) {
                is_new = true;
                if is_root || self.arms < MOST_ARMS {
                    self.arms += moves;
                    self.nodes.insert(node, vec![Arm::default(); moves]);
                }
            }
            if let Some(arms) = self.nodes.get(&node) {
                arm = draw(
                    &mut self.chance,
                    &Vec::from_iter(strategy(arms).into_iter().map(|share| exploring(share, moves))),
                );
                path.push(Step { node, arm, seat: sandbox.seating.mover(&sandbox.cx) });
            }
            if is_root { self.shelf.play(sandbox, own, arm) } else { sandbox.play_surveyed(arm) }?;
        }
        let Some(payoffs) = sandbox.play_out(&self.evaluation)? else { return Ok(()) };
        for Step { node, arm, seat } in path {
            self.nodes.entry(node).and_modify(|arms| credit(arms, arm, payoffs.0[seat].into()));
        }
        Ok(())
    }
}

/// Each move is taken to be worth its mean, and the one that was played is corrected by importance sampling.
fn credit(arms: &mut [Arm], played: usize, payoff: f64) {
    let (shares, mut worths) = (strategy(arms), Vec::from_iter(arms.iter().map(|arm| arm.mean)));
    worths[played] += (payoff - worths[played]) / exploring(shares[played], arms.len());
    let expected: f64 = shares.iter().zip(&worths).map(|(share, worth)| share * worth).sum();
    for ((arm, share), worth) in arms.iter_mut().zip(shares).zip(worths) {
        (arm.regret, arm.weight) = (arm.regret + worth - expected, arm.weight + share);
    }
    let arm = &mut arms[played];
    arm.visits += 1.0;
    arm.mean += (payoff - arm.mean) / arm.visits;
}

impl Search for RegretMatching {
    fn think(&mut self, cx: &Cx<'_>, meter: Meter) -> Played<Thought> {
        let mut sandbox = Sandbox::new(cx, self.chance.fair(usize::MAX) as u64, meter);
        (self.nodes, self.arms, self.shelf) = Default::default();
        let own = self.shelf.keep(&sandbox);
        sandbox.cx.forget_sealed_choices();
        let (root, start, mut iterations) = (key(cx, own.len()), sandbox.bookmark(), 0);
        while sandbox.meter.allows_iteration(iterations) {
            sandbox.return_to(&start);
            self.iterate(&mut sandbox, root, own)?;
            iterations += 1;
        }
        // Before any playout has ended, every move is as likely.
        let arms = self.nodes.remove(&root).unwrap_or_else(|| vec![Arm::default(); own.len()]);
        let weights = Vec::from_iter(arms.iter().map(|arm| arm.weight + 1e-9));
        let value = arms.iter().zip(&weights).map(|(arm, weight)| arm.mean * weight).sum::<f64>();
        let value = Some((value / weights.iter().sum::<f64>()) as f32);
        Ok(Thought { value, iterations, ..Thought::of(draw(&mut self.chance, &weights), own.len()) })
    }
}
