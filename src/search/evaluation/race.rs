//! An evaluation for a race across the board, such as Halma. Random pieces never arrive, so none can be learnt.

use super::{Evaluation, Feature};
use crate::bitboard::MOST_SITES;
use crate::board::{Layer, Relation, Site};
use crate::search::sandbox::Sandbox;
use crate::state::{Plane, Rank};

/// In log odds, for each step that a piece has come towards the far end.
const STEP: f32 = 0.2;
/// In steps. Of sites that are as far, the goal is likelier to be one that a rival has left.
const RIVALS_HOME: f32 = 0.5;

pub struct Race {
    pub evaluation: Evaluation,
    /// By player, counted from 0: their strength if their pieces had gone half as far as they can.
    halfway: Vec<f32>,
}

/// For each site, the sum of its distances from some others.
fn remoteness(board: &Layer, others: &[Site]) -> Vec<u32> {
    let steps = |other, site| board.distance(other, site, Relation::Orthogonal).unwrap_or(0);
    board.sites().map(|site| others.iter().map(|&other| steps(other, site)).sum()).collect()
}

/// For each site, its steps to the far end of the board, as a negative number.
///
/// The steps from home would not do, since they lead into every dead end.
fn progress(board: &Layer, homes: &[Site]) -> Vec<f32> {
    let from_home = remoteness(board, homes);
    let furthest = from_home.iter().max();
    let far_end: Vec<_> = board.sites().filter(|site| from_home.get(site.index()) == furthest).collect();
    remoteness(board, &far_end).into_iter().map(|steps| -(steps as f32) / far_end.len() as f32).collect()
}

impl Race {
    /// None unless every player starts with pieces on the board.
    pub(in crate::search) fn of(prior: &Evaluation, start: &Sandbox<'_>) -> Option<Self> {
        let (cx, layout) = (&start.cx, &start.cx.rules.layout);
        let (board, space) = (cx.equipment().board(), layout.own_space());
        let (mut evaluation, mut halfway) = (prior.clone(), Vec::new());
        for player in cx.equipment().all_players().iter() {
            let own = cx.state.pieces.plane(Plane::owner(player), space);
            let homes: Vec<_> = board.sites().filter(|&site| own.contains(site)).collect();
            (!homes.is_empty() && board.len() <= MOST_SITES).then_some(())?;
            let mut steps = progress(board, &homes);
            for site in board.sites().filter(|&site| !own.contains(site) && !cx.top(space, site).is_empty()) {
                steps[site.index()] += RIVALS_HOME;
            }
            for kind_state in prior.kind_states_of(cx, player) {
                for site in board.sites() {
                    let square = prior.place(Feature::Square, kind_state * layout.slots + space.slot(site).index());
                    evaluation.weights[square] += STEP * steps[site.index()];
                }
            }
            let at_home: f32 = homes.iter().map(|home| steps[home.index()]).sum();
            steps.sort_unstable_by(|a, b| b.total_cmp(a));
            halfway.push(STEP * (steps[..homes.len()].iter().sum::<f32>() - at_home) / 2.0);
        }
        evaluation.even_out(start);
        Some(Self { evaluation, halfway })
    }

    /// Whether a game that was played as a race was won like one: by a player who had got more than halfway.
    pub(in crate::search) fn is_borne_out_by(&self, end: &Sandbox<'_>) -> bool {
        let sides = end.cx.equipment().all_players().iter().zip(self.evaluation.strengths(end)).zip(&self.halfway);
        let mut far_gone = sides.filter(|&((_, strength), &halfway)| strength > halfway);
        far_gone.any(|((player, _), _)| end.cx.state.seat(player).rank == Rank::place(1))
    }
}
