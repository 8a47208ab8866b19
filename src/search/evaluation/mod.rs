//! A guess at who is ahead in any game: a linear model of each side's strength, compared as by Bradley and Terry.

mod endings;
mod learn;
mod lines;
mod policy;
mod prior;
mod restlessness;
mod seeds;
#[cfg(test)]
mod tests;
mod trust;

pub use policy::Policy;
pub use restlessness::Restlessness;
pub use trust::{Perturbation, Trust};

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::lines::{FILLINGS, Lines};
use super::Payoffs;
use super::sandbox::Sandbox;
use crate::engine::{Cx, Rules, Traits};
use crate::equipment::{Piece, Player};
use crate::limits::PLAYERS;
use crate::state::{Plane, Rank, Register};

/// A guess stays this far from 0 and 1, so that none is as good as a win.
const MARGIN: f32 = 0.02;
/// Past this many weights of one kind, features share them.
const MOST_WEIGHTS: usize = 1 << 16;
const MOST_STATES: usize = 4;
const HEIGHTS: usize = 8;

/// What a window counts for, by the pieces that it lacks.
const NEARNESS: [f32; FILLINGS] = [1.0, 1.0, 0.25, 0.06, 0.015, 0.004, 0.001, 0.0];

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

/// What a weight is the worth of.
#[derive(Clone, Copy)]
enum Feature {
    /// By player: being that player.
    Colour,
    Turn,
    Score,
    /// The square root of the number of moves.
    Mobility,
    /// By the name of a piece and its [`Place`].
    Material,
    /// By the kind of piece, its state and its row.
    Advancement,
    /// By the kind of piece, its state and its slot.
    Square,
    /// By whether it is the mover's, and by the pieces that it lacks: a window that only one player has pieces in.
    Line,
    /// By player and slot: each seed in a pile that nobody owns, and such a pile as a whole.
    Seed,
    Pile,
    /// By the name of a piece, and how many lie under it.
    Height,
}

const FEATURES: usize = Feature::Height as usize + 1;

#[derive(Clone, Copy)]
enum Place {
    OnBoard,
    Covered,
    InHand,
}

const PLACES: usize = Place::InHand as usize + 1;
const EVERY_PLACE: [Place; PLACES] = [Place::OnBoard, Place::Covered, Place::InHand];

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
    lines: Option<Lines>,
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
        ];
        let ranges = counts.map(|count| {
            let start = end;
            end += count.next_power_of_two().min(MOST_WEIGHTS);
            start..end
        });
        Self { weights: vec![0.0; end], ranges, namesakes, rows, states, lines: Lines::of(rules) }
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

    /// Shows each feature of a position: whose it is from 0, the place of its weight, and its amount.
    #[inline(always)]
    fn each_feature(&self, Sandbox { cx, mobility, .. }: &Sandbox<'_>, mut visit: impl FnMut(usize, usize, f32)) {
        let mut show = |side, feature, number, amount| visit(side, self.place(feature, number), amount);
        let (players, slots, board) = (cx.equipment().players, cx.rules.layout.slots, cx.equipment().board());
        for (side, player) in cx.equipment().all_players().iter().enumerate() {
            show(side, Feature::Colour, side, 1.0);
            show(side, Feature::Turn, 0, f32::from(player == cx.mover()));
            show(side, Feature::Score, 0, cx.state.seat(player).score as f32);
            show(side, Feature::Mobility, 0, f32::from(mobility.0[side]).sqrt());
        }
        if let Some(lines) = &self.lines {
            for (side, counts) in lines.count(cx).chunks_exact(FILLINGS).take(players).enumerate() {
                let first = usize::from(side + 1 == cx.mover().index()) * FILLINGS;
                for lacking in 0..lines.length {
                    let amount = f32::from(counts[lines.length - lacking]) * NEARNESS[lacking];
                    show(side, Feature::Line, first + lacking, amount);
                }
            }
        }
        for &space in cx.rules.layout.spaces() {
            for site in &cx.state.pieces.plane(Plane::OCCUPIED, space) {
                let (slot, is_on_board) = (space.slot(site), space.is_on_board(site));
                let Some((top, covered)) = cx.state.pieces.stack(slot).split_last() else { continue };
                for piece in covered.iter().filter(|piece| piece.who().index().wrapping_sub(1) < players) {
                    let place = if is_on_board { Place::Covered } else { Place::InHand };
                    let number = self.namesakes[piece.what.index()] * PLACES + place as usize;
                    show(piece.who().index() - 1, Feature::Material, number, 1.0);
                }
                let (kind, side, count) = (top.what.index(), top.who().index().wrapping_sub(1), top.count as f32);
                let Some(&namesake) = self.namesakes.get(kind).filter(|_| side < players) else {
                    for side in 0..players {
                        show(side, Feature::Seed, side * slots + slot.index(), count);
                        show(side, Feature::Pile, side * slots + slot.index(), 1.0);
                    }
                    continue;
                };
                let place = if is_on_board { Place::OnBoard } else { Place::InHand };
                show(side, Feature::Material, namesake * PLACES + place as usize, count);
                if is_on_board && !covered.is_empty() {
                    show(side, Feature::Height, namesake * HEIGHTS + covered.len().min(HEIGHTS - 1), 1.0);
                }
                let kind_state = kind * self.states + (top.state as usize & (self.states - 1));
                show(side, Feature::Square, kind_state * slots + slot.index(), count);
                if is_on_board && space.is_default() {
                    show(
                        side,
                        Feature::Advancement,
                        (kind_state * self.rows).wrapping_add(board.row(site) as usize),
                        count,
                    );
                }
            }
        }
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
