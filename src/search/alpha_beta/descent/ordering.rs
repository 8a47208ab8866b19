//! The order in which moves are tried.

use tiny_sort::stable::sort_by;

use super::{Depth, Descent, Fork, Stop, Value, Window};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::Register;

/// Before so many moves or more are reduced, it pays to sort them by their static value.
pub const FEWEST_SORTED: usize = 8;
pub const HISTORY_SLOTS: usize = 1 << 12;
/// Above any success in the history.
pub const CAPTURE: u32 = 1 << 30;

/// A move in the order of trying.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub promise: u32,
    pub listed: u32,
    /// In the history.
    pub slot: u16,
}

impl Descent<'_, '_> {
    /// Adds the surveyed moves to `ranked`: the one that was best before, then captures, then those that have done well.
    pub(super) fn rank(&mut self, earlier_best: Option<usize>) {
        let (cx, first) = (&self.sandbox.cx, self.ranked.len());
        let (space, mover, mut listed) = (cx.rules.layout.own_space(), cx.mover(), 0);
        self.sandbox.each_move(|[Site(from), to]| {
            let slot = (from.wrapping_mul(67).wrapping_add(to.0) as usize).wrapping_mul(2).wrapping_add(mover.index())
                % HISTORY_SLOTS;
            let victim = cx.top(space, to).who();
            let is_capture = from != to.0 && victim != mover && victim != Player::NOBODY;
            let promise = self.history[slot] + if is_capture { CAPTURE } else { 0 };
            let promise = if earlier_best == Some(listed as usize) { u32::MAX } else { promise };
            self.ranked.push(Ranked { promise, listed, slot: slot as u16 });
            listed += 1;
        });
        self.ranked[first..].sort_unstable_by_key(|ranked| u64::from(!ranked.promise) << 32 | u64::from(ranked.listed));
    }

    /// Sorts the ranked moves from `first` on by the value that each leads to at once, captures still leading.
    pub(super) fn sort_by_value(&mut self, here: Fork, first: usize, ours: bool) -> Result<(), Stop> {
        let guesses = self.guesses;
        for place in first..self.ranked.len() {
            self.advance(here, self.ranked[place].listed as usize, 0)?;
            let value = if ours { self.value_here() } else { 1.0 - self.value_here() };
            let promise = &mut self.ranked[place].promise;
            *promise = *promise & CAPTURE | (value * (CAPTURE / 2) as Value) as u32;
        }
        self.guesses = guesses;
        self.ranked[first..].sort_by_key(|ranked| !ranked.promise);
        Ok(())
    }

    /// The history heuristic.
    pub(super) fn note_success(&mut self, best: Ranked, depth: Depth) {
        let success = &mut self.history[usize::from(best.slot)];
        *success = (*success + (depth.max(1) as u32).pow(2)).min(CAPTURE - 1);
    }

    /// Even the first round may not end if it has to follow a turn of several wide choices, so the best are put first.
    pub(super) fn sort_if_turn_goes_on(&mut self, order: &mut [usize]) -> Result<(), Stop> {
        if order.len() < FEWEST_SORTED {
            return Ok(());
        }
        self.advance(self.root, order[0], 0)?;
        if self.sandbox.cx.get(Register::MovesThisTurn) == 0 || self.sandbox.surveyed() < FEWEST_SORTED {
            return Ok(());
        }
        let mut values = vec![Window::OPEN.low; order.len()];
        let valued = order.iter().try_for_each(|&listed| {
            self.advance(self.root, listed, 0)?;
            values[listed] = self.value_here();
            Ok(())
        });
        // If the budget has run out, the best of those that were valued is played.
        sort_by(order, |&a, &b| values[b].total_cmp(&values[a]));
        valued
    }
}
