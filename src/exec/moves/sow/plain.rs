//! Which holes a sowing serves, and the plain way of serving them: an action for each seed.

use crate::equipment::{Stop, Track};
use crate::exec::moves::prelude::*;
use crate::ir::Sow;

/// After so many skipped holes in a row Ludii serves the next, so a sowing that skips every hole still ends.
const MOST_SKIPPED: usize = 10_000;

/// One advance along the track.
pub(super) struct Advance {
    /// The hole to be served.
    pub hole: Stop,
    /// The last of the stops that `skipIf` passed over on the way.
    pub skipped: Option<Stop>,
}

impl Sow {
    /// Goes on from `previous` to the next hole of a sowing from `start`. None if there is no move, or a fault.
    #[inline]
    pub(super) fn advance(&self, cx: &mut Cx<'_>, track: &Track, start: Site, previous: Stop) -> Option<Advance> {
        let (mut stop, mut skipped) = (previous, None);
        for passed in 0..=MOST_SKIPPED {
            let Some(next) = track.after(stop) else {
                cx.fault(&self.origin, "seeds are sown past the end of the track");
                return None;
            };
            stop = next;
            cx.set_site(Register::To, track.site(stop));
            if !self.skip.eval_or(cx, false) || passed == MOST_SKIPPED {
                break;
            }
            if !cx.spend(1, &self.origin) {
                return None;
            }
            skipped = Some(stop);
        }
        // As in Ludii, `(to)` stays on an excluded first hole, and `skipIf` is not asked of the hole served instead.
        let hole = if self.skips_start && track.site(stop) == start { track.after(stop)? } else { stop };
        Some(Advance { hole, skipped })
    }

    /// Writes any sowing. None if there is no move; otherwise the stop that it ends on, if that is on the track.
    pub(super) fn seed_by_seed(&self, cx: &mut Cx<'_>, track: &Track, start: Site, count: i32) -> Option<Option<Stop>> {
        let (mut in_hand, mut last) = (count.max(0), track.first_stop(start));
        cx.keeping([Register::From], |cx| {
            if self.sows_start.as_ref().is_some_and(|test| test.at(cx, Register::From, start)) {
                in_hand -= self.serve(cx, start, start, in_hand);
                cx.set_site(Register::To, start);
            }
        });
        // `(value)` counts down by holes and not by seeds, which also ends a sowing that drops none.
        for holes_left in (1..=count).rev() {
            if in_hand == 0 {
                break;
            }
            cx.set(Register::Value, holes_left);
            let hole = self.advance(cx, track, start, last?)?.hole;
            if !cx.spend(1, &self.origin) {
                return None;
            }
            in_hand -= self.serve(cx, start, track.site(hole), in_hand);
            last = Some(hole);
        }
        Some(last)
    }

    /// Writes the effect at a hole and the fall of its seeds, and returns how many fell.
    fn serve(&self, cx: &mut Cx<'_>, start: Site, hole: Site, in_hand: i32) -> i32 {
        let seeds = self.per_hole.eval_or(cx, 1).clamp(0, in_hand);
        if let Some(effect) = &self.each_hole {
            let mark = cx.list.mark();
            effect.eval(cx);
            cx.list.absorb_actions(mark);
        }
        let attributes =
            attributes_on_arrival(cx.top(self.space, start).attributes(), cx.top(self.space, hole).attributes());
        for _ in 0..seeds {
            cx.list.write(Action::MoveWithAttributes {
                from: self.space.slot(start),
                to: self.space.slot(hole),
                attributes,
            });
        }
        seeds
    }
}

/// Attributes belong to the hole, so a seed takes on those that differ from its own.
fn attributes_on_arrival(seed: PieceAttributes, hole: PieceAttributes) -> PieceAttributes {
    let change = |old: i32, new: i32| if old == new { PieceAttributes::KEEP } else { new };
    PieceAttributes {
        state: change(seed.state, hole.state),
        value: change(seed.value, hole.value),
        rotation: change(seed.rotation, hole.rotation),
    }
}
