//! Sowing seeds along a track.

mod capture;
mod fast;
mod plain;

use std::sync::Arc;

use self::capture::{Capture, Onward};
use self::fast::{ShortSow, allows_fast_paths};
use super::SideEffect;
use crate::equipment::{Stop, Track, TrackId};
use crate::ir::Primitive;
use crate::ludemes::prelude::*;

/// The registers that a sowing sets for its arguments.
const SOWING: [Register; 3] = [Register::From, Register::To, Register::Value];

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
    is_uniform: bool,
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
                if self.is_uniform
                    && count > self.sows_start.is_some().into()
                    && track.looped
                    && track.sites.len() > 1 =>
            {
                let keeps_one = self.keeps_one(cx, start);
                Some(self.in_runs(cx, id, first, count, count - i32::from(keeps_one))?)
            }
            _ => self.seed_by_seed(cx, track, start, count)?,
        };
        Some(Sown { start, track, last })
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
        let is_uniform = per_hole.is_none() && each_hole.is_none() && allows_fast_paths(b, space);
        let (tracks, skips_start, origin) = (tracks_by_owner(b, &track, owner.is_some())?, include_self == Some(false), b.origin());
        let sow = Arc::new(Sow { space, start, count, owner, tracks, per_hole, each_hole, skip, skips_start, sows_start, is_uniform, capture, origin });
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
