//! What is believed before anything is learnt: that it is good to have points, pieces, seeds, lines, room and moves.

use std::sync::Arc;

use super::habits::Habits;
use super::territory::Territory;
use super::{Evaluation, FILLINGS, Feature, PLACES};
use crate::engine::Rules;
use crate::search::sandbox::Sandbox;

/// In log odds of winning.
const POINT: f32 = 0.25;
const AVERAGE_PIECE: f32 = 0.25;
const MOBILITY: f32 = 0.08;
const SITE_OF_TERRITORY: f32 = 0.04;
/// A window that lacks one piece: of a player who waits, and of the mover.
const NEAR_LINE: [f32; 2] = [0.15, 0.25];

impl Evaluation {
    /// With all pieces worth the same.
    pub fn plain(rules: &Rules) -> Self {
        let mut plain = Self::blank(rules);
        for (feature, weight) in
            [(Feature::Score, POINT), (Feature::Mobility, MOBILITY), (Feature::Material, AVERAGE_PIECE)]
        {
            plain.weights[plain.ranges[feature as usize].clone()].fill(weight);
        }
        for (is_movers, weight) in NEAR_LINE.into_iter().enumerate() {
            let first = plain.place(Feature::Line, is_movers * FILLINGS);
            plain.weights[first..first + FILLINGS].fill(weight);
        }
        plain
    }

    /// Values each kind of piece by how many moves it has in random play. It stops early once `is_late`.
    pub fn prior(rules: &Rules, is_late: impl Fn() -> bool) -> Self {
        let mut prior = Self::plain(rules);
        let habits = Habits::of(rules, &prior.namesakes, &is_late);
        // A fault is left for play to find.
        prior.value_seeds(rules, &is_late).ok();
        let mean = habits.mean_rate();
        for (name, activity) in habits.activities.iter().enumerate().filter(|(_, activity)| activity.pieces > 0.0) {
            let first = prior.place(Feature::Material, name * PLACES);
            prior.weights[first..first + PLACES].fill(AVERAGE_PIECE * activity.rate() / mean);
        }
        // Scaled to the commonest piece, so that a search does not give up a pawn for a few more legal moves.
        let mobility = prior.place(Feature::Mobility, 0);
        prior.weights[mobility] *= (habits.commonest_rate() / mean).min(1.0);
        // Where pieces are mostly taken, random play teaches shapes that good play refutes.
        prior.touch = (!habits.thin_the_board()).then(|| habits.relation());
        if !prior.counts_lines() {
            prior.territory = Territory::of(rules, &habits, &prior.namesakes).map(Arc::new);
            let site = prior.place(Feature::Territory, 0);
            prior.weights[site] = SITE_OF_TERRITORY;
        }
        if let Ok(start) = Sandbox::at_start(rules, 0) {
            prior.even_out(&start);
        }
        prior
    }

    /// The set-up is taken to be fair, though it be one tiger against twenty goats.
    pub(super) fn even_out(&mut self, start: &Sandbox<'_>) {
        for (side, strength) in self.strengths(start).into_iter().enumerate().take(start.cx.equipment().players) {
            let colour = self.place(Feature::Colour, side);
            self.weights[colour] -= strength;
        }
    }
}
