//! A guess at who is ahead in any game: a linear model of each side's strength, compared as by Bradley and Terry.

mod endings;
mod features;
mod habits;
mod learn;
mod lines;
mod pips;
mod policy;
mod prior;
mod race;
mod restlessness;
mod seeds;
mod shape;
mod territory;
#[cfg(test)]
mod tests;
mod trust;

pub use policy::Policy;
pub use race::Race;
pub use restlessness::Restlessness;
pub use trust::{Perturbation, Trust};

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::features::{CONTACTS, EVERY_PLACE, FEATURES, Feature, HEIGHTS, PLACES, Place};
use self::lines::{FILLINGS, Lines};
use self::pips::Pips;
use self::shape::{RINGS, Shape};
use self::territory::Territory;
use super::Payoffs;
use super::sandbox::Sandbox;
use crate::board::Relation;
use crate::engine::{Cx, Rules, Traits};
use crate::equipment::{Piece, Player};
use crate::limits::PLAYERS;
use crate::state::{Rank, Register};

/// A guess stays this far from 0 and 1, so that none is as good as a win.
const MARGIN: f32 = 0.02;
/// Past this many weights of one kind, features share them.
const MOST_WEIGHTS: usize = 1 << 16;
const MOST_STATES: usize = 4;

/// How many moves each player had at the start of their latest turn. It costs nothing, as a search finds them anyway.
#[derive(Clone, Copy, Debug)]
pub struct Mobility([u16; PLAYERS]);

impl Mobility {
    /// Until their turn comes, all are taken to have as many.
    pub fn new(moves: usize) -> Self {
        Self([moves.min(u16::MAX.into()) as u16; PLAYERS])
    }

    #[inline]
    pub fn note(&mut self, cx: &Cx<'_>, moves: usize) {
        if cx.get(Register::MovesThisTurn) == 0
            && let Some(noted) = self.0.get_mut(cx.mover().index().wrapping_sub(1))
        {
            *noted = moves.min(u16::MAX.into()) as u16;
        }
    }
}

#[derive(Clone)]
pub struct Evaluation {
    weights: Vec<f32>,
    /// Where each feature's weights are. Their number is a power of two.
    ranges: [Range<usize>; FEATURES],
    /// For each kind of piece, the first kind with its name.
    namesakes: Vec<usize>,
    rows: usize,
    /// How many states of a piece are told apart. It is a power of two.
    states: usize,
    /// The sites that count as touching, if a [`Shape`] is worth learning.
    touch: Option<Relation>,
    /// These four take time to count, so a game has only those that may tell it something.
    lines: Option<Lines>,
    territory: Option<Arc<Territory>>,
    shape: Option<Arc<Shape>>,
    pips: Option<Arc<Pips>>,
}

/// A sigmoid with the logistic function's slope at 0, which is quicker and the same on every processor.
#[inline]
fn squash(lead: f32) -> f32 {
    0.5 + 0.5 * lead / (4.0 + lead * lead).sqrt()
}

fn side_of(cx: &Cx<'_>, player: Player) -> i32 {
    if cx.rules.has(Traits::TEAMS) { cx.state.seat(player).team } else { player.0 }
}

impl Evaluation {
    /// With every weight 0.
    fn blank(rules: &Rules) -> Self {
        let (equipment, slots, mut firsts) = (&rules.equipment, rules.layout.slots, FxHashMap::default());
        let (kinds, players, rows) = (equipment.pieces.len(), equipment.players, equipment.board().rows().len());
        let names = equipment.pieces.iter().map(|piece| piece.stem.as_str()).enumerate();
        let namesakes = names.map(|(kind, name)| *firsts.entry(name).or_insert(kind)).collect();
        let (states, mut end) = (if rules.has(Traits::ATTRIBUTES) { MOST_STATES } else { 1 }, 0);
        let kind_states = kinds * states;
        let counts = [
            players,
            1,
            1,
            1,
            kinds * PLACES,
            kind_states * rows,
            kind_states * slots,
            2 * FILLINGS,
            players * slots,
            players * slots,
            kinds * HEIGHTS,
            2,
            1,
            kinds * RINGS,
            CONTACTS,
            2,
            2,
        ];
        let ranges = counts.map(|count| {
            let start = end;
            end += count.next_power_of_two().min(MOST_WEIGHTS);
            start..end
        });
        Self {
            weights: vec![0.0; end],
            ranges,
            namesakes,
            rows,
            states,
            touch: None,
            lines: Lines::of(rules),
            territory: None,
            shape: None,
            pips: None,
        }
    }

    /// The log odds that give an estimate, in a game for two.
    #[inline]
    pub fn lead(estimate: f32) -> f32 {
        let squashed = ((2.0 * estimate - 1.0) / (1.0 - 2.0 * MARGIN)).clamp(-0.9999, 0.9999);
        2.0 * squashed / (1.0 - squashed * squashed).sqrt()
    }

    pub fn counts_lines(&self) -> bool {
        self.lines.is_some()
    }

    #[inline(always)]
    fn place(&self, feature: Feature, number: usize) -> usize {
        let range = &self.ranges[feature as usize];
        range.start + (number & (range.end - range.start - 1))
    }

    /// The place of the weight of a kind of piece, which it shares with its namesakes.
    #[inline(always)]
    fn material(&self, kind: Piece, place: Place) -> usize {
        self.place(Feature::Material, self.namesakes[kind.index()] * PLACES + place as usize)
    }

    /// A number for each kind of piece that a player owns, in each state that is told apart.
    fn kind_states_of(&self, cx: &Cx<'_>, player: Player) -> impl Iterator<Item = usize> {
        let own = cx.equipment().piece_types().filter(move |(_, piece)| piece.owner == player);
        own.flat_map(|(kind, _)| kind.index() * self.states..(kind.index() + 1) * self.states)
    }

    /// By player, counted from 0.
    #[inline(always)]
    fn strengths(&self, sandbox: &Sandbox<'_>) -> [f32; PLAYERS] {
        let mut strengths = [0.0; PLAYERS];
        self.each_feature(sandbox, |side, place, amount| strengths[side % PLAYERS] += self.weights[place] * amount);
        strengths
    }

    /// Each player is measured against each of their rivals, and a team by its sum.
    pub(super) fn estimate(&self, sandbox: &Sandbox<'_>) -> Payoffs {
        let (cx, mut strengths) = (&sandbox.cx, self.strengths(sandbox));
        let everyone = cx.equipment().all_players();
        if cx.rules.has(Traits::TEAMS) {
            let alone = strengths;
            for (strength, player) in strengths.iter_mut().zip(everyone.iter()) {
                let team = everyone.iter().filter(|&other| side_of(cx, other) == side_of(cx, player));
                *strength = team.map(|member| alone[member.index() - 1]).sum();
            }
        }
        sandbox.seating.by_seat(cx, |player| {
            let (rank, own) = (cx.state.seat(player).rank, strengths[player.index() - 1]);
            if rank != Rank::UNDECIDED {
                return rank.worth(everyone.len());
            }
            let rivals = cx.active().iter().filter(|&rival| side_of(cx, rival) != side_of(cx, player));
            let chances = rivals.map(|rival| squash(own - strengths[(rival.index() - 1) % PLAYERS]));
            let (sum, count) = chances.fold((0.0, 0.0), |(sum, count), chance| (sum + chance, count + 1.0));
            MARGIN + (1.0 - 2.0 * MARGIN) * if count == 0.0 { squash(own) } else { sum / count }
        })
    }
}
