//! How far each piece has still to go along its track: the pip count of backgammon.

use crate::engine::{Rules, Traits};
use crate::equipment::Player;
use crate::state::Slot;

pub struct Pips {
    /// By player, counted from 0, and then by slot.
    shares_left: Vec<f32>,
    slots: usize,
}

impl Pips {
    /// None unless the game has chance, and every player a track with an end: their own, or else one that all share.
    pub fn of(rules: &Rules) -> Option<Self> {
        rules.has(Traits::CHANCE).then_some(())?;
        let (equipment, space, slots) = (&rules.equipment, rules.layout.own_space(), rules.layout.slots);
        let owned_by = |owner| equipment.tracks.iter().find(|track| track.owner == owner);
        let mut shares_left = vec![0.0; equipment.players * slots];
        for (side, player) in equipment.all_players().iter().enumerate() {
            let track = owned_by(player).or_else(|| owned_by(Player::NOBODY)).filter(|track| !track.looped)?;
            for site in space.sites() {
                let passed = track.first_stop(site).map_or(0, |stop| stop.index() + 1);
                shares_left[side * slots + space.slot(site).index()] =
                    1.0 - passed as f32 / (track.sites.len() + 1) as f32;
            }
        }
        Some(Self { shares_left, slots })
    }

    /// From 1 for a piece that is not yet on its track, to nearly 0 for one at the end.
    #[inline]
    pub fn share_left(&self, side: usize, slot: Slot) -> f32 {
        self.shares_left[side * self.slots + slot.index()]
    }
}
