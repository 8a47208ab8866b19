//! Sowing seeds along a track.

use std::sync::Arc;

use super::SideEffect;
use crate::compile::{Sieve, SowKernel};
use crate::equipment::{Stop, Track, TrackId};
use crate::ir::Primitive;
use crate::ludemes::prelude::*;
use crate::state::Circuit;

/// How many holes in a row `skipIf` may skip before one gets a seed regardless.
const SKIP_LIMIT: usize = 10_000;

choice! { enum Onward { #[label("backtracking")] Back(Bool), #[label("forward")] Forward(Bool) } }

/// What happens where the last seed lands.
struct Capture {
    test: Bool,
    moves: Moves,
    /// For moves that have no consequences of their own.
    write: Option<SideEffect>,
    onward: Option<Onward>,
}

struct Sow {
    space: Space,
    start: Int,
    count: Int,
    owner: Option<Int>,
    /// The track for each owner, with that for none (-1) first.
    tracks: Vec<Option<TrackId>>,
    per_hole: Option<Int>,
    each_hole: Option<Moves>,
    skip: Option<Bool>,
    skips_start: bool,
    sows_start: Option<Bool>,
    /// One seed goes in each hole and nothing else happens, on piles of the board's own type.
    is_plain: bool,

    capture: Option<Capture>,
    origin: Origin,
}

/// Where a sowing began, and where along its track it ended.
struct Sown<'r> {
    start: Site,
    track: &'r Track,
    last: Option<Stop>,
}

impl Sow {
    #[inline(always)]
    fn track(&self, cx: &mut Cx<'_>) -> Option<TrackId> {
        *self.tracks.get(self.owner.eval_or(cx, -1).wrapping_add(1) as usize).or(self.tracks.last())?
    }

    #[inline(always)]
    fn keeps_one(&self, cx: &mut Cx<'_>, start: Site) -> bool {
        self.sows_start
            .as_ref()
            .is_some_and(|test| cx.keeping([Register::From], |cx| test.at(cx, Register::From, start)))
    }

    /// Applies the move, and says whether there was one.
    #[inline(never)]
    fn apply(&self, cx: &mut Cx<'_>) -> bool {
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
                if self.is_plain
                    && count > self.sows_start.is_some().into()
                    && track.looped
                    && track.sites.len() > 1 =>
            {
                let keeps_one = self.keeps_one(cx, start);
                Some(self.in_runs(cx, id, first, count, count - i32::from(keeps_one)))
            }
            _ => self.seed_by_seed(cx, track, start, count)?,
        };
        Some(Sown { start, track, last })
    }

    /// Sows `moved` of the `count` seeds, as one action for each run of holes between skipped ones.
    #[inline(always)]
    fn in_runs(&self, cx: &mut Cx<'_>, id: TrackId, first: Stop, count: i32, moved: i32) -> Stop {
        let track = &cx.equipment().tracks[id.index()];
        let from = self.space.slot(track.site(first));
        let run = |after, count| Action::Sow { from, track: id, after, count, skips_own: self.skips_start };
        let Some(skip) = self.skip.as_ref().filter(|_| moved > 0) else {
            let (last, seen) = self.landing(track, first, moved as usize);
            cx.list.write(run(first, moved));
            cx.set_site(Register::To, track.site(seen));
            if moved > 0 {
                cx.set(Register::Value, 1 + count - moved);
            }
            return last;
        };
        let (mut after, mut stop, mut length, mut sown, mut skipped) = (first, first, 0, 0, 0);
        while sown < moved {
            stop = track.after(stop).unwrap_or(stop);
            cx.set(Register::Value, count - sown);
            if skip.at(cx, Register::To, track.site(stop)) && skipped < SKIP_LIMIT && cx.spend(1, &self.origin) {
                (length > 0).then(|| cx.list.write(run(after, length)));
                (after, length, skipped) = (stop, 0, skipped + 1);
                continue;
            }
            if self.skips_start && track.site(stop) == track.site(first) {
                stop = track.after(stop).unwrap_or(stop);
            }
            (length, sown, skipped) = (length + 1, sown + 1, 0);
        }
        cx.list.write(run(after, length));
        stop
    }

    /// The stop of the last seed, and the stop that `(to)` is left on: the first hole, if that was stepped over last.
    #[inline(always)]
    fn landing(&self, track: &Track, first: Stop, count: usize) -> (Stop, Stop) {
        let (holes, end) = (track.sites.len(), first.index() + count);
        if self.skips_start && count >= holes {
            let after = |stop| track.after(stop).unwrap_or(stop);
            return (0..count).fold((first, first), |(stop, _), _| {
                let next = after(stop);
                (if track.site(next) == track.site(first) { after(next) } else { next }, next)
            });
        }
        let last = Stop(if end < holes {
            end
        } else if end < 2 * holes {
            end - holes
        } else {
            end % holes
        } as u32);
        (last, last)
    }

    fn seed_by_seed(&self, cx: &mut Cx<'_>, track: &Track, start: Site, count: i32) -> Option<Option<Stop>> {
        let (mut left, mut stop) = (count, track.first_stop(start));
        let outside = cx.set(Register::From, start.0);
        if self.sows_start.eval_or(cx, false) {
            self.drop_seeds(cx, start, start, &mut left);
            cx.set_site(Register::To, start);
        }
        cx.set(Register::From, outside);
        let mut skipped = 0;
        let mut visits_left = count;
        while left > 0 && visits_left > 0 && cx.spend(1, &self.origin) {
            cx.set(Register::Value, visits_left);
            let Some(mut next) = track.after(stop?) else {
                cx.fault(&self.origin, "seeds are sown past the end of the track");
                return None;
            };
            cx.set_site(Register::To, track.site(next));
            if self.skip.eval_or(cx, false) && skipped < SKIP_LIMIT {
                (stop, skipped) = (Some(next), skipped + 1);
                continue;
            }
            // Ludii steps over the first hole without moving `(to)` off it.
            if self.skips_start && track.site(next) == start {
                next = track.after(next)?;
            }
            self.drop_seeds(cx, start, track.site(next), &mut left);
            (stop, skipped, visits_left) = (Some(next), 0, visits_left - 1);
        }
        Some(stop)
    }

    fn drop_seeds(&self, cx: &mut Cx<'_>, start: Site, hole: Site, left: &mut i32) {
        let seeds = self.per_hole.eval_or(cx, 1);
        if let Some(effect) = &self.each_hole {
            let mark = cx.list.mark();
            effect.eval(cx);
            cx.list.absorb_actions(mark);
        }
        let (from, to) = (self.space.slot(start), self.space.slot(hole));
        let (carried, held) = (cx.state.pieces.top(from).marks(), cx.state.pieces.top(to).marks());
        let kept = |carried, held| if carried == held { Marks::KEEP } else { held };
        let marks = Marks {
            state: kept(carried.state, held.state),
            value: kept(carried.value, held.value),
            rotation: kept(carried.rotation, held.rotation),
        };
        (0..seeds.clamp(0, (*left).max(0))).for_each(|_| cx.list.write(Action::MoveMarked { from, to, marks }));
        *left = left.saturating_sub(seeds.max(0));
    }
}

impl Capture {
    /// Writes the captures, each worked out on the position just after the sowing.
    #[inline(always)]
    fn write(&self, cx: &mut Cx<'_>, Sown { start, track, mut last }: Sown<'_>) {
        for _ in 0..track.sites.len().max(1) {
            if !self.test.eval(cx) {
                return;
            }
            cx.set_site(Register::From, start);
            match &self.write {
                Some(effect) => effect.write(cx),
                None => self.write_with_consequences(cx),
            }
            let (goes_on, next) = match &self.onward {
                None => return,
                Some(Onward::Back(goes_on)) => (goes_on, last.and_then(|stop| track.before(stop))),
                Some(Onward::Forward(goes_on)) => (goes_on, last.and_then(|stop| track.after(stop))),
            };
            let Some(site) = next.map(|stop| track.site(stop)) else { return };
            let is_back_at_start = site == start && matches!(self.onward, Some(Onward::Back(_)));
            if !goes_on.eval(cx) || !goes_on.at(cx, Register::To, site) || is_back_at_start {
                return;
            }
            last = next;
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

/// The usual sowing, of a whole pile less than once round, done straight on the piles.
struct ShortSow {
    sow: Arc<Sow>,
    /// By track.
    circuits: Vec<Option<Circuit>>,
    skip: Option<Sieve>,
    /// For a capture at the last hole alone: its test, if it has one, and its effect.
    capture: Option<(Option<Eval<bool>>, Eval<()>)>,
}

impl ShortSow {
    /// None unless the arguments can be worked out twice, and the skipped holes all at once.
    fn new(b: &mut Builder, sow: &Arc<Sow>) -> Option<Self> {
        let is_pure = |reads: Reads| !reads.contains(Reads::EFFECTS);
        let skip = sow.skip.as_ref().map(|skip| b.sieve(skip, Register::To));
        let is_simple = sow.is_plain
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

    fn kernel(&self) -> Option<SowKernel> {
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

    /// None, having done nothing, for any other sowing.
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

    #[inline(always)]
    fn apply(&self, cx: &mut Cx<'_>) -> Option<()> {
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

/// The track for each owner from -1 up; the last entry serves any other number.
fn tracks_by_owner(b: &mut Builder, name: &Option<At<String>>, has_owner: bool) -> Lowered<Vec<Option<TrackId>>> {
    let equipment = b.equipment().clone();
    if equipment.tracks.is_empty() {
        return Err(Diagnostic::error(Code::MissingEquipment, "there is no track to sow along")
            .help("give the board one, such as `(track \"Track\" \"1,E,N,W\" loop:True)`"));
    }
    let Some(name) = name else { return Ok(vec![Some(TrackId(0))]) };
    let find = |owner: i32| {
        let fits = |track: &Track| {
            if owner == -1 {
                track.name == name.value
            } else {
                track.owner.0 == owner && track.name.contains(&name.value)
            }
        };
        equipment.tracks().find(|(_, track)| fits(track)).map(|(id, _)| id)
    };
    let tracks: Vec<_> = (-1..=equipment.shared().0 + 1).map(find).collect();
    if tracks[..if has_owner { tracks.len() } else { 1 }].iter().all(Option::is_none) {
        b.report(doubtful_name("track", name, equipment.tracks.iter().map(|track| track.name.as_str())));
    }
    Ok(tracks)
}

const SOWING: [Register; 3] = [Register::From, Register::To, Register::Value];

ludemes! {
    /// Takes the seeds from a hole and drops them one by one into the holes that follow it on a track.
    ///
    /// Example: `(sow if:(= 2 (count at:(to))) apply:(remove (to)))`
    #[form("sow")]
    fn sow(b,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        start: Option<Int>,
        /// All the seeds of the hole if left out.
        #[label("count")] count: Option<Int>,
        /// How many seeds each hole gets; 1 if left out.
        #[label("numPerHole")] per_hole: Option<Int>,
        /// The first track if left out. With an owner, any of their tracks whose name contains this.
        track: Option<At<String>>,
        /// The player whose track is followed.
        #[label("owner")] owner: Option<Int>,
        /// Whether `apply` happens, asked after the sowing with `(to)` on the last hole.
        #[label("if")] test: Option<Bool>,
        /// Happens at each hole, before its seed lands.
        #[label("sowEffect")] each_hole: Option<Moves>,
        /// Happens after the sowing, with `(from)` on the first hole and `(to)` on the last.
        #[label("apply")] apply: Option<Later<Moves>>,
        /// Whether a long sowing drops seeds in its own hole, as by default.
        #[label("includeSelf")] include_self: Option<bool>,
        /// Whether the first seed goes back in its own hole.
        #[label("origin")] sows_start: Option<Bool>,
        /// Holes that get no seed.
        #[label("skipIf")] skip: Option<Bool>,
        /// While this holds, `if` and `apply` go on to the hole before, or the hole after.
        onward: Option<Onward>,
        then: Option<Then>,
    ) -> Moves {
        b.uses(Traits::COUNTS);
        let consequences = b.rules.thens.len();
        let moves = apply.map(|apply| apply.lower(b)).transpose()?;
        let is_simple = b.rules.thens.len() == consequences && !b.forms_used.contains("forEach Piece");
        let capture = moves.map(|moves| Capture {
            test: test.unwrap_or_else(|| b.truth(true)),
            write: (is_simple && b.optimise).then(|| SideEffect::new(b, Some(&moves))),
            moves,
            onward,
        });
        let (space, start) = (b.space(on), start.unwrap_or_else(|| b.read(Register::LastTo)));
        let count = count.unwrap_or_else(|| {
            let own_space = b.space(None);
            b.field(own_space, Field::Count, start.clone())
        });

        let is_plain = b.optimise && space.is_default() && per_hole.is_none() && each_hole.is_none()
            && !b.has(Traits::STACKING | Traits::HIDDEN | Traits::LARGE_PIECES | Traits::LAST_SITES | Traits::ROSTERS) && !b.equipment().tracks.iter().any(|track| track.revisits() || b.equipment().dice.iter().any(|die| track.first_stop(die.site).is_some()));
        let (tracks, skips_start, origin) = (tracks_by_owner(b, &track, owner.is_some())?, include_self == Some(false), b.origin());
        let sow = Arc::new(Sow { space, start, count, owner, tracks, per_hole, each_hole, skip, skips_start, sows_start, is_plain,  capture, origin });
        let whole = sow.clone();
        let apply = match ShortSow::new(b, &sow) {
            Some(short) => {
                let kernel = short.kernel();
                let apply = Eval::tuned(#[inline(always)] move |cx| short.apply(cx).is_some() || whole.apply(cx));
                kernel.into_iter().fold(apply, Eval::described)
            }
            None => Eval::new(move |cx| whole.apply(cx)),
        };
        Ok(b.primitive(Primitive { at_most_one: true, apply: Some(apply), ..Primitive::default() }, then, move |cx| {
            let (mark, head) = (cx.list.mark(), Move::new(MoveKind::Other));
            cx.keeping(SOWING, |cx| {
                let Some(sown) = sow.spread(cx) else { return cx.list.truncate(mark) };
                if let Some(capture) = sow.capture.as_ref().filter(|_| cx.descend(&origin)) {
                    cx.probe(|cx| {
                        cx.apply(cx.list.seal(mark.draft(), head));
                        capture.write(cx, sown);
                    });
                }
                cx.list.finish(mark.draft(), head);
            });
        }))
    }
}
