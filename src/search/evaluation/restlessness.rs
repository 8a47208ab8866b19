//! What keeps a search from shuffling for ever between the sites that its evaluation likes best.
//!
//! The longer nothing is gained, the more it wants to close with its rivals, and to exchange pieces if it is ahead.

use super::{Evaluation, Feature, Place, side_of};
use crate::board::Relation;
use crate::engine::Cx;
use crate::equipment::Piece;
use crate::limits::PLAYERS;
use crate::search::sandbox::Sandbox;
use crate::state::{Plane, SiteSet};

/// The urge is nothing after so many idle choices, and grows to the full over so many more.
const PATIENCE: f32 = 3.0;
const GROWTH: f32 = 8.0;
/// Payoffs. A side that expects less than the first is glad to wait.
const HOPEFUL: f32 = 0.35;
const AHEAD: f32 = 0.6;
/// In log odds, for each step that a piece is from the nearest rival, beyond those of one that is in touch.
const PULL: f32 = 0.07;
const IN_TOUCH: f32 = 2.0;
const OUT_OF_REACH: u32 = 12;
/// The shares that it forgets: of its liking for each site, and of the worth of its own pieces.
const FORGOTTEN_HABIT: f32 = 0.5;
const FORGOTTEN_WORTH: f32 = 0.2;

#[derive(Default)]
pub struct Restlessness {
    /// How many sites were occupied when it last looked.
    occupied: usize,
    /// The most that its side has been worth since that changed, and the choices since then.
    peak: f32,
    idle_choices: u32,
}

impl Restlessness {
    /// Notes a position in which it is to choose.
    pub(in crate::search) fn note(&mut self, evaluation: &Evaluation, sandbox: &Sandbox<'_>) {
        let (cx, strength) = (&sandbox.cx, evaluation.strengths(sandbox)[movers_side(&sandbox.cx)]);
        let occupied = cx.state.pieces.plane(Plane::OCCUPIED, cx.rules.layout.own_space()).len();
        if occupied != self.occupied || strength > self.peak {
            *self = Self { occupied, peak: strength, idle_choices: 0 };
        } else {
            self.idle_choices += 1;
        }
    }

    /// Another evaluation for this choice, if it is time for one.
    pub(in crate::search) fn urged(&self, evaluation: &Evaluation, sandbox: &Sandbox<'_>) -> Option<Evaluation> {
        let (cx, side) = (&sandbox.cx, movers_side(&sandbox.cx));
        let urge = ((self.idle_choices as f32 - PATIENCE) / GROWTH).min(1.0);
        let outlook = evaluation.estimate(sandbox).0[sandbox.seating.mover(cx)];
        let mut urged = (urge > 0.0 && outlook > HOPEFUL).then(|| evaluation.urged(cx, urge, outlook > AHEAD))??;
        // The urge ranks moves, but must not make a level game look lost, or a draw look good.
        let colour = urged.place(Feature::Colour, side);
        urged.weights[colour] += evaluation.strengths(sandbox)[side] - urged.strengths(sandbox)[side];
        Some(urged)
    }
}

/// Counted from 0.
fn movers_side(cx: &Cx<'_>) -> usize {
    cx.mover().index().wrapping_sub(1) % PLAYERS
}

impl Evaluation {
    /// Only the worth of the mover's pieces on each site changes, so it costs no more to ask.
    fn urged(&self, cx: &Cx<'_>, urge: f32, is_ahead: bool) -> Option<Self> {
        let (distances, mut urged) = (distances_from_rivals(cx)?, self.clone());
        let (layout, board) = (&cx.rules.layout, cx.equipment().board());
        for kind_state in self.kind_states_of(cx, cx.mover()) {
            let kind = Piece((kind_state / self.states) as u16);
            let worth = if is_ahead { self.weights[self.material(kind, Place::OnBoard)].max(0.0) } else { 0.0 };
            for site in board.sites() {
                let square =
                    self.place(Feature::Square, kind_state * layout.slots + layout.own_space().slot(site).index());
                let row =
                    self.place(Feature::Advancement, (kind_state * self.rows).wrapping_add(board.row(site) as usize));
                let forgotten = FORGOTTEN_HABIT * (self.weights[square] + self.weights[row]) + FORGOTTEN_WORTH * worth;
                let distance = distances[site.index()].min(OUT_OF_REACH) as f32;
                urged.weights[square] -= urge * (forgotten + PULL * (distance - IN_TOUCH));
            }
        }
        Some(urged)
    }
}

/// For each site, the steps to the nearest piece of another side. None if there is none.
fn distances_from_rivals(cx: &Cx<'_>) -> Option<Vec<u32>> {
    let (board, mut rivals) = (cx.equipment().board(), SiteSet::EMPTY);
    for rival in cx.active().iter().filter(|&rival| side_of(cx, rival) != side_of(cx, cx.mover())) {
        rivals.unite(&cx.state.pieces.plane(Plane::owner(rival), cx.rules.layout.own_space()));
    }
    let starts: Vec<_> = board.sites().filter(|&site| rivals.contains(site)).collect();
    (!starts.is_empty()).then(|| board.distances_from_any(starts, Relation::Adjacent))
}
