//! How far pieces have come along tracks that cross themselves, where a site alone does not tell.

use super::Cx;
use crate::board::Site;
use crate::equipment::{Piece, Stop, TrackId};
use crate::state::{Slot, Variable};

impl Cx<'_> {
    #[inline(always)]
    pub fn tracks_progress(&self) -> bool {
        !self.rules.stores.track_progress.is_empty()
    }

    #[inline(always)]
    fn tally(&self, track: TrackId, piece: Piece, stop: Stop) -> Variable {
        let stops = self.equipment().tracks[track.index()].sites.len();
        self.rules.stores.track_progress[track.index()].nth(piece.index() * stops + stop.index())
    }

    /// The earliest of a site's stops at which a piece of this kind stands. Only if the game tracks progress.
    #[inline]
    pub fn occupied_stop(&self, track: TrackId, piece: Piece, site: Site) -> Option<Stop> {
        let mut stops = self.equipment().tracks[track.index()].stops_at(site);
        stops.find(|&stop| self.state.variable(self.tally(track, piece, stop)) > 0)
    }

    #[inline(always)]
    fn adjust(&mut self, track: TrackId, piece: Piece, stop: Option<Stop>, change: i32) {
        if let Some(stop) = stop {
            let tally = self.state.variable_mut(self.tally(track, piece, stop));
            *tally = tally.saturating_add(change);
        }
    }

    pub(super) fn note_arrival(&mut self, piece: Piece, at: Slot, count: i32) {
        for (id, track) in self.equipment().tracks() {
            self.adjust(id, piece, track.first_stop(self.rules.layout.site(at)), count);
        }
    }

    pub(super) fn note_removal(&mut self, piece: Piece, at: Slot) {
        for (id, track) in self.equipment().tracks() {
            track.stops_at(self.rules.layout.site(at)).for_each(|stop| self.adjust(id, piece, Some(stop), -1));
        }
    }

    pub(super) fn note_advance(&mut self, piece: Piece, from: Slot, to: Slot, count: i32) {
        let (from, to) = (self.rules.layout.site(from), self.rules.layout.site(to));
        for (id, track) in self.equipment().tracks() {
            if let Some(left) = self.occupied_stop(id, piece, from) {
                let reached = track.stops_at(to).find(|&stop| stop > left).or(track.first_stop(to));
                self.adjust(id, piece, Some(left), -count);
                self.adjust(id, piece, reached, count);
            } else if track.first_stop(from).is_none() {
                self.adjust(id, piece, track.first_stop(to), 1);
            }
        }
    }
}
