//! The fast paths for a sowing of one seed a hole: an action for each run of holes, or no actions at all.

use std::sync::Arc;

use super::capture::Capture;
use super::plain::Advance;
use super::{SOWING, Sow, Sown};
use crate::compile::{Sieve, SowKernel};
use crate::equipment::{Stop, Track, TrackId};
use crate::ludemes::prelude::*;
use crate::state::Circuit;

/// Whether the holes are bare piles of the board's own type, each at most once on a track.
pub(super) fn allows_fast_paths(b: &mut Builder, space: Space) -> bool {
    let equipment = b.equipment().clone();
    let has_die = |track: &Track| equipment.dice.iter().any(|die| track.first_stop(die.site).is_some());
    b.optimise
        && space.is_default()
        && !b.has(Traits::STACKING | Traits::HIDDEN | Traits::LARGE_PIECES | Traits::LAST_SITES | Traits::ROSTERS)
        && !equipment.tracks.iter().any(|track| track.revisits() || has_die(track))
}

impl Sow {
    /// Sows `moved` of the `count` seeds round a loop, as one action for each run of holes between skipped ones.
    /// Returns the stop of the last seed, or None after a fault.
    #[inline(always)]
    pub(super) fn in_runs(&self, cx: &mut Cx<'_>, id: TrackId, first: Stop, count: i32, moved: i32) -> Option<Stop> {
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

/// The usual sowing, of a whole pile less than once round, done straight on the piles.
pub(super) struct ShortSow {
    sow: Arc<Sow>,
    /// By track.
    circuits: Vec<Option<Circuit>>,
    skip: Option<Sieve>,
    /// For a capture at the last hole alone: its test, if it has one, and its effect.
    capture: Option<(Option<Eval<bool>>, Eval<()>)>,
}

impl ShortSow {
    /// None unless the arguments can be worked out twice, and the skipped holes all at once.
    pub fn new(b: &mut Builder, sow: &Arc<Sow>) -> Option<Self> {
        let is_pure = |reads: Reads| !reads.contains(Reads::EFFECTS);
        let skip = sow.skip.as_ref().map(|skip| b.sieve(skip, Register::To));
        let is_simple = sow.is_uniform
            && sow.count == b.field(sow.space, Field::Count, sow.start.clone())
            && is_pure(sow.start.reads())
            && sow.owner.iter().all(|owner| is_pure(owner.reads()))
            && sow.sows_start.iter().all(|test| is_pure(test.reads()))
            && sow.skip.iter().all(|skip| !skip.reads().contains(Reads::VALUE))
            && skip.iter().all(|skip| skip.is_setwise);
        let circuit = |track: &Track| {
            Circuit::new(&track.sites.iter().map(|&site| sow.space.slot(site)).collect::<Vec<_>>())
                .filter(|_| track.looped)
        };
        let circuits = b.equipment().tracks.iter().map(circuit).collect();
        let capture = sow.capture.as_ref().filter(|capture| capture.write.is_some() && capture.onward.is_none());
        let capture = capture.map(|Capture { test, moves, .. }| {
            ((test.as_constant() != Some(true)).then(|| test.closure()), b.applier(moves))
        });
        is_simple.then(|| Self { sow: sow.clone(), circuits, skip, capture })
    }

    pub fn kernel(&self) -> Option<SowKernel> {
        let sow = &*self.sow;
        let capture = sow.capture.as_ref().map(|capture| {
            let effect = self.capture.as_ref().map_or_else(|| self.captures_along(), |(_, effect)| effect.clone());
            (capture.test.closure(), effect)
        });
        // Captures along the track begin by asking their test again, with `(from)` set.
        let is_asked_once = |capture: &Capture| {
            capture.write.is_none() || capture.test.reads().intersects(Reads::EFFECTS | Reads::FROM)
        };
        if self.capture.is_none() && sow.capture.iter().any(is_asked_once) {
            return None;
        }
        let (start, owner, tracks, skips_start) =
            (sow.start.clone(), sow.owner.clone(), sow.tracks.clone(), sow.skips_start);
        Some(SowKernel {
            start,
            owner,
            tracks,
            keeps_one: sow.sows_start.clone(),
            skip: sow.skip.clone(),
            skips_start,
            capture,
        })
    }

    /// Makes every capture after a sowing from `(from)` that has ended on `(to)`.
    fn captures_along(&self) -> Eval<()> {
        let sow = self.sow.clone();
        Eval::new(move |cx| {
            let (mark, ends) = (cx.list.mark(), [Register::From, Register::To].map(|register| cx.site(register)));
            if let Some((capture, id)) = sow.capture.as_ref().zip(sow.track(cx)) {
                Self::capture_along(cx, capture, id, ends[0], ends[1]);
            }
            cx.perform_since(mark);
        })
    }

    /// None, having done nothing, for any other sowing.
    #[inline(always)]
    pub fn apply(&self, cx: &mut Cx<'_>) -> Option<()> {
        let sow = &*self.sow;
        let (start, id) = (sow.start.site(cx), sow.track(cx)?);
        let (circuit, kept) = (self.circuits.get(id.index())?.as_ref()?, sow.keeps_one(cx, start).into());
        let last = match &self.skip {
            None => cx.sow_part_way(circuit, start, kept, 0)?,
            Some(skip) => {
                let skipped = skip.apply(cx, SiteSet::from_word(circuit.slots())).head();
                cx.sow_part_way(circuit, start, kept, skipped)?
            }
        };
        let Some(capture) = &sow.capture else { return Some(()) };
        let mark = cx.list.mark();
        cx.keeping(SOWING, |cx| {
            cx.set_site(Register::To, last);
            cx.set(Register::Value, 1 + kept);
            let Some((test, effect)) = &self.capture else { return Self::capture_along(cx, capture, id, start, last) };
            if test.as_ref().is_none_or(|test| test(cx)) {
                cx.set_site(Register::From, start);
                effect(cx);
            }
        });
        cx.perform_since(mark);
        Some(())
    }

    #[inline(never)]
    fn capture_along(cx: &mut Cx<'_>, capture: &Capture, id: TrackId, start: Site, last: Site) {
        let track = &cx.equipment().tracks[id.index()];
        capture.write(cx, Sown { start, track, last: track.first_stop(last) });
    }
}
