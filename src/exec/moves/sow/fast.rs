//! The fast paths for a sowing of one seed a hole: an action for each run of holes, or no actions at all.

use super::plain::Advance;
use super::{SOWING, Sown};
use crate::equipment::{Stop, Track, TrackId};
use crate::exec::moves::prelude::*;
use crate::ir::{ShortSow, Sow};

impl Sow {
    /// Sows `moved` of the `count` seeds round a loop, as one action for each run of holes between skipped ones.
    /// Returns the stop of the last seed, or None after a fault.
    #[inline(always)]
    pub(super) fn write_runs(&self, cx: &mut Cx<'_>, id: TrackId, first: Stop, count: i32, moved: i32) -> Option<Stop> {
        let track = &cx.equipment().tracks[id.index()];
        let (start, last_value) = (track.site(first), count - moved + 1);
        let (from, skips_own) = (self.space.slot(start), self.skips_start);
        let run = |after: Stop, count: i32| Action::Sow { from, track: id, after, count, skips_own };
        if self.skip.is_none() {
            let (last, to) = self.landing(track, first, moved as usize);
            cx.list.write(run(first, moved));
            cx.set_site(Register::To, track.site(to));
            cx.set(Register::Value, last_value);
            return Some(last);
        }
        let (mut last, mut run_after, mut run_length) = (first, first, 0);
        for holes_left in (last_value..=count).rev() {
            cx.set(Register::Value, holes_left);
            let Advance { hole, skipped } = self.advance(cx, track, start, last)?;
            if let Some(gap) = skipped {
                if run_length > 0 {
                    cx.list.write(run(run_after, run_length));
                }
                (run_after, run_length) = (gap, 0);
            }
            (last, run_length) = (hole, run_length + 1);
        }
        cx.list.write(run(run_after, run_length));
        Some(last)
    }

    /// The stop of the last seed, and the stop that `(to)` is left on: the first hole, if that was stepped over last.
    #[inline(always)]
    fn landing(&self, track: &Track, first: Stop, count: usize) -> (Stop, Stop) {
        let holes = track.sites.len();
        // Most sowings go less than once round, and are spared a division.
        let ahead = |steps: usize| match first.index() + steps {
            end if end < holes => Stop(end as u32),
            end if end < 2 * holes => Stop((end - holes) as u32),
            end => Stop((end % holes) as u32),
        };
        if !self.skips_start || count < holes {
            let last = ahead(count);
            return (last, last);
        }
        // Each lap is of the other holes alone.
        let steps = (count - 1) % (holes - 1) + 1;
        (ahead(steps), if steps == 1 { first } else { ahead(steps) })
    }
}

impl Sow {
    /// Makes every capture after a sowing from `(from)` that has ended on `(to)`.
    pub(in crate::exec) fn capture_along(&self, cx: &mut Cx<'_>) {
        let (mark, [start, last]) = (cx.list.mark(), [Register::From, Register::To].map(|register| cx.site(register)));
        if let Some(id) = self.track(cx) {
            self.write_captures(cx, id, start, last);
        }
        cx.perform_since(mark);
    }

    #[inline(never)]
    fn write_captures(&self, cx: &mut Cx<'_>, id: TrackId, start: Site, last: Site) {
        let track = &cx.equipment().tracks[id.index()];
        self.capture.iter().for_each(|capture| capture.write(cx, Sown { start, track, last: track.first_stop(last) }));
    }
}

pub struct ShortSowing<'a> {
    pub sow: &'a Sow,
    pub short: &'a ShortSow,
}

impl ShortSowing<'_> {
    /// Drops the seeds, and gives the last hole. None, having done nothing, for any other sowing.
    #[inline(always)]
    pub fn spread(&self, cx: &mut Cx<'_>, start: Site, id: TrackId, kept: i32) -> Option<Site> {
        let Self { sow, short } = self;
        let circuit = short.circuits.get(id.index())?.as_ref()?;
        let unsown =
            if short.takes_all { 0 } else { cx.top(sow.space, start).count.checked_sub(sow.count.eval(cx))? };
        let left = unsown.checked_add(kept).filter(|_| unsown >= 0)?;
        let skipped = short.skip.as_ref().map_or(0, |skip| skip.apply(cx, SiteSet::from_word(circuit.slots())).head());
        cx.sow_part_way(circuit, start, left, skipped)
    }

    /// The same, with its captures.
    #[inline(always)]
    pub fn apply(self, cx: &mut Cx<'_>) -> Option<()> {
        let Self { sow, short } = self;
        let (start, id) = (sow.start.site(cx), sow.track(cx)?);
        let kept = sow.keeps_one(cx, start).into();
        let last = self.spread(cx, start, id, kept)?;
        let Some(capture) = &sow.capture else { return Some(()) };
        let mark = cx.list.mark();
        cx.keeping(SOWING, |cx| {
            cx.set_site(Register::To, last);
            cx.set(Register::Value, 1 + kept);
            let Some(effect) = &short.capture else { return sow.write_captures(cx, id, start, last) };
            if capture.test.eval(cx) {
                cx.set_site(Register::From, start);
                effect.eval(cx);
            }
        });
        cx.perform_since(mark);
        Some(())
    }
}
