//! Sowing seeds along a track.

mod capture;
mod fast;
mod plain;

pub use self::fast::ShortSowing;
use super::prelude::*;
use crate::equipment::{Stop, Track, TrackId};
use crate::ir::Sow;

/// The registers that a sowing sets for its arguments.
const SOWING: [Register; 3] = [Register::From, Register::To, Register::Value];

/// Where a sowing began, and where along its track it ended.
struct Sown<'r> {
    start: Site,
    track: &'r Track,
    last: Option<Stop>,
}

impl Sow {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let (mark, head) = (cx.list.mark(), Move::new(MoveKind::Other));
        cx.keeping(SOWING, |cx| {
            let Some(sown) = self.spread(cx) else { return cx.list.truncate(mark) };
            if let Some(capture) = self.capture.as_ref().filter(|_| cx.descend(&self.origin)) {
                cx.probe(|cx| {
                    cx.apply(cx.list.seal(mark.draft(), head));
                    capture.write(cx, sown);
                });
            }
            cx.list.finish(mark.draft(), head);
        });
    }

    #[inline(always)]
    pub(in crate::exec) fn track(&self, cx: &mut Cx<'_>) -> Option<TrackId> {
        *self.tracks.get(self.owner.eval_or(cx, -1).wrapping_add(1) as usize).or(self.tracks.last())?
    }

    #[inline(always)]
    pub(in crate::exec) fn keeps_one(&self, cx: &mut Cx<'_>, start: Site) -> bool {
        self.sows_start
            .as_ref()
            .is_some_and(|test| cx.keeping([Register::From], |cx| test.at(cx, Register::From, start)))
    }

    /// Applies the move, and says whether there was one.
    #[inline(never)]
    pub(in crate::exec) fn apply(&self, cx: &mut Cx<'_>) -> bool {
        let mark = cx.list.mark();
        let sows = cx.keeping(SOWING, |cx| {
            let Some(sown) = self.spread(cx) else { return false };
            cx.perform_since(mark);
            if let Some(capture) = &self.capture {
                capture.write(cx, sown);
            }
            true
        });
        if sows {
            cx.perform_since(mark)
        } else {
            cx.list.truncate(mark)
        }
        sows
    }

    /// Writes the actions that spread the seeds, and leaves `(to)` on the last hole. None if there is no move.
    #[inline(always)]
    fn spread<'r>(&self, cx: &mut Cx<'r>) -> Option<Sown<'r>> {
        let (start, count, id) = (self.start.site(cx), self.count.eval(cx), self.track(cx)?);
        let track = &cx.equipment().tracks[id.index()];
        let first = track.first_stop(start);
        if !cx.spend(count.max(0) as usize, &self.origin) {
            return None;
        }
        let last = match first {
            Some(first)
                if self.in_runs
                    && count > self.sows_start.is_some().into()
                    && track.looped
                    && track.sites.len() > 1 =>
            {
                let keeps_one = self.keeps_one(cx, start);
                Some(self.write_runs(cx, id, first, count, count - i32::from(keeps_one))?)
            }
            _ => self.seed_by_seed(cx, track, start, count)?,
        };
        Some(Sown { start, track, last })
    }
}
