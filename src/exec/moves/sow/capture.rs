//! The captures that follow a sowing.

use super::Sown;
use crate::equipment::{Stop, Track};
use crate::exec::moves::prelude::*;
use crate::ir::{Capture, Onward};

impl Onward {
    /// The stop that a chain of captures goes on to from `stop`. Its condition must hold at `hole` and there.
    fn follow(&self, cx: &mut Cx<'_>, track: &Track, start: Site, stop: Stop, hole: Site) -> Option<Stop> {
        let (condition, next, barrier) = match self {
            Self::Back(condition) => (condition, track.before(stop)?, Some(start)),
            Self::Forward(condition) => (condition, track.after(stop)?, None),
        };
        let is_linked = [hole, track.site(next)].into_iter().all(|end| condition.at(cx, Register::To, end));
        (is_linked && barrier != Some(track.site(next))).then_some(next)
    }
}

impl Capture {
    /// Writes the captures, each worked out on the position just after the sowing.
    #[inline(always)]
    pub(super) fn write(&self, cx: &mut Cx<'_>, sown: Sown<'_>) {
        let hole = cx.site(Register::To);
        if self.write_at(cx, sown.start)
            && let Some(onward) = &self.onward
        {
            self.write_chain(cx, onward, sown, hole);
        }
    }

    /// Captures at `(to)` if the test holds there, and says whether it did.
    #[inline(always)]
    fn write_at(&self, cx: &mut Cx<'_>, start: Site) -> bool {
        if !self.test.eval(cx) {
            return false;
        }
        // Ludii sets `(from)` only now, so the test at the last hole does not see it.
        cx.set_site(Register::From, start);
        match &self.write {
            Some(effect) => effect.eval(cx),
            None => self.write_with_consequences(cx),
        }
        true
    }

    /// Goes on from the capture at `hole`, at most once round the track.
    fn write_chain(&self, cx: &mut Cx<'_>, onward: &Onward, Sown { start, track, last }: Sown<'_>, mut hole: Site) {
        let Some(mut stop) = last else { return };
        for _ in 1..track.sites.len() {
            match onward.follow(cx, track, start, stop, hole) {
                Some(next) if self.write_at(cx, start) => (stop, hole) = (next, track.site(next)),
                _ => return,
            }
        }
    }

    fn write_with_consequences(&self, cx: &mut Cx<'_>) {
        let mark = cx.list.mark();
        self.moves.eval(cx);
        for index in cx.list.since(mark) {
            let frozen = cx.with_consequences(cx.list.get(index));
            cx.list.set(index, frozen);
        }
        cx.list.absorb(mark);
    }
}
