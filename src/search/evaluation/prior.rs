//! What is believed before anything is learnt: that it is good to have points, pieces, seeds, lines and moves.

use super::{Evaluation, FILLINGS, Feature, PLACES};
use crate::engine::{Cx, Played, Rules};
use crate::search::sandbox::Sandbox;
use crate::state::{Chance, Plane};

/// In log odds of winning.
const POINT: f32 = 0.25;
const AVERAGE_PIECE: f32 = 0.25;
const MOBILITY: f32 = 0.08;
/// A window that lacks one piece: of a player who waits, and of the mover.
const NEAR_LINE: [f32; 2] = [0.15, 0.25];

const SAMPLED_POSITIONS: usize = 200;
/// A piece that cannot move is still worth this many moves.
const PRESENCE: f32 = 0.5;

/// For one name of a piece, over some positions.
#[derive(Clone, Copy, Default)]
struct Activity {
    moves: f32,
    pieces: f32,
}

impl Activity {
    fn rate(self) -> f32 {
        PRESENCE + self.moves / self.pieces.max(1.0)
    }
}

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
        let mut activities = vec![Activity::default(); prior.namesakes.len()];
        // A fault is left for play to find.
        prior.watch(rules, &mut activities, &is_late).ok();
        prior.value_seeds(rules, &is_late).ok();
        let sum =
            |sum: Activity, one: &Activity| Activity { moves: sum.moves + one.moves, pieces: sum.pieces + one.pieces };
        let mean = activities.iter().fold(Activity::default(), sum).rate();
        for (name, activity) in activities.iter().enumerate().filter(|(_, activity)| activity.pieces > 0.0) {
            let first = prior.place(Feature::Material, name * PLACES);
            prior.weights[first..first + PLACES].fill(AVERAGE_PIECE * activity.rate() / mean);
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

    fn watch(&self, rules: &Rules, activities: &mut [Activity], is_late: impl Fn() -> bool) -> Played<()> {
        let (mut cx, space) = (Cx::begin(rules, Chance::seeded(0))?, rules.layout.own_space());
        for _ in (0..SAMPLED_POSITIONS).take_while(|_| !is_late()) {
            if cx.state.is_over() {
                cx.restart()?;
            }
            let Some(last) = cx.legal_moves()?.len().checked_sub(1) else { break };
            let own = cx.state.pieces.plane(Plane::owner(cx.mover()), space);
            let name = |site| self.namesakes.get(cx.top(space, site).what.index()).copied().unwrap_or(0);
            let is_own = |&site: &_| own.contains(site) && space.is_on_board(site);
            cx.list
                .all()
                .iter()
                .map(|head| head.from)
                .filter(is_own)
                .for_each(|site| activities[name(site)].moves += 1.0);
            own.iter().filter(is_own).for_each(|site| activities[name(site)].pieces += 1.0);
            let chosen = cx.chance.fair(last + 1);
            cx.play_listed(cx.list.get(chosen))?;
        }
        Ok(())
    }
}
