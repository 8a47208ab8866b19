//! Slides and shots in a straight line, and slides along a track.

use std::sync::Arc;

use super::direct;
use super::{Carry, SideEffect, note_between, reads_of};
use crate::engine::{Deed, Make};
use crate::equipment::{Stop, Track, TrackId};
use crate::ir::{Gait, Limit, Primitive, Spread, Walk};
use crate::ludemes::prelude::*;

/// How far a slide goes if no range is given.
const UNLIMITED: i32 = 1000;
/// The name that stands for all of a board's tracks, on which captures must first pass a loop.
const ALL_TRACKS: &str = "AllTracks";

struct Slide {
    carry: Carry,
    go: Bool,
    stop: Option<Bool>,
    /// A last condition on every end.
    accept: Option<Bool>,
    trail: Option<Int>,
    at_end: SideEffect,
    on_the_way: SideEffect,
}

impl Slide {
    /// `path` runs from the origin to the end, which `(to)` is set to.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, path: &[Site], level: Level, is_stop: bool) {
        let [from, passed @ .., to] = path else { return };
        let (mark, space) = (cx.list.mark(), self.carry.space);
        if !self.on_the_way.is_none() {
            let current = cx.site(Register::Between);
            for &site in passed.iter().rev() {
                cx.set_site(Register::Between, site);
                self.on_the_way.write(cx);
            }
            cx.set_site(Register::Between, current);
        }
        // Ludii drops the effect from a slide of a stack or a level, unless it ends on a stop.
        let is_simple = level.is_top() && !self.carry.whole_stack;
        if is_simple || is_stop {
            self.at_end.write(cx);
        }
        let head = self.carry.write(cx, *from, *to, level).decided(self.carry.decision || !is_simple);
        let trail = self.trail.as_ref().and_then(|trail| cx.equipment().piece_numbered(trail.eval(cx)));
        for (&site, piece) in path[..path.len() - 1].iter().zip(trail.into_iter().cycle()) {
            cx.list.write(Action::add(space.slot(site), piece));
        }
        note_between(cx, passed);
        if !self.on_the_way.is_none() {
            passed.last().into_iter().for_each(|&last| cx.set_site(Register::Between, last));
        }
        if self.accept.eval_or(cx, true) { cx.list.finish(mark.draft(), head) } else { cx.list.truncate(mark) }
    }

    fn along_ray(&self, cx: &mut Cx<'_>, ray: &[Site], (min, max): (i32, i32), level: Level) {
        for (length, &to) in ray.iter().enumerate().skip(1).take(max.max(0) as usize) {
            let is_far_enough = length as i32 >= min;
            cx.set_site(Register::To, to);
            if self.stop.eval_or(cx, false) && is_far_enough {
                return self.list(cx, &ray[..=length], level, true);
            }
            if !self.go.at(cx, Register::Between, to) {
                return;
            }
            if is_far_enough {
                self.list(cx, &ray[..=length], level, false);
            }
        }
    }

    /// Lists the slides from one stop, nearest first. Unlike on a ray, a piece may land on what blocks it.
    fn along_track(&self, cx: &mut Cx<'_>, track: &Track, start: Stop, (min, max): (i32, i32), needs_loop: bool) {
        let (mut previous, mut may_land) = (start, !needs_loop);
        for distance in (1..=max).take(track.sites.len() - 1) {
            let Some(stop) = track.after(previous).filter(|&stop| track.site(stop) != Site::OFF) else { return };
            let (from, to, is_far_enough) = (track.site(start), track.site(stop), distance >= min);
            // A track marks a loop by naming the site before it twice.
            may_land |= track.bumps[previous.index()] > 0;
            cx.set_site(Register::To, to);
            if may_land {
                if self.stop.eval_or(cx, false) && is_far_enough {
                    return self.list_on_track(cx, from, to, true);
                }
                if is_far_enough && self.accept.eval_or(cx, true) {
                    self.list_on_track(cx, from, to, false);
                }
            }
            if !self.go.at(cx, Register::Between, to) {
                return;
            }
            previous = stop;
        }
    }

    /// On a track only the top piece moves, nothing happens on the way, and only a capture has the effect.
    fn list_on_track(&self, cx: &mut Cx<'_>, from: Site, to: Site, is_capture: bool) {
        let draft = cx.list.draft();
        if is_capture {
            self.at_end.write(cx);
        }
        let head = Carry { whole_stack: false, ..self.carry }.write(cx, from, to, Level::TOP);
        cx.list.finish(draft, head);
    }
}

fn is_on_empty_board_site(b: &mut Builder, space: Space, register: Register) -> Bool {
    let (site, empty) = (b.read(register), b.holding(space, Occupant::None, space.board_sites().collect()));
    b.is_in(site, empty)
}

fn track_slide(
    b: &mut Builder,
    name: &At<String>,
    slide: Slide,
    start: Int,
    test: Option<Bool>,
    range: Range,
    then: Option<Then>,
) -> Moves {
    let (equipment, needs_loop) = (b.equipment().clone(), name.value == ALL_TRACKS);
    let tracks: Vec<TrackId> =
        equipment.tracks().filter(|(_, track)| needs_loop || track.name == name.value).map(|(id, _)| id).collect();
    if tracks.is_empty() {
        b.report(doubtful_name("track", name, equipment.tracks.iter().map(|track| track.name.as_str())));
    }
    b.moves(then, move |cx| {
        let from = start.site(cx);
        cx.keeping([Register::From, Register::To, Register::Between], |cx| {
            cx.set_site(Register::From, from);
            if from == Site::OFF || !test.eval_or(cx, true) {
                return;
            }
            let lengths = (range.min.eval(cx), range.max.eval(cx));
            for track in tracks.iter().map(|id| &equipment.tracks[id.index()]) {
                track.stops_at(from).for_each(|stop| slide.along_track(cx, track, stop, lengths, needs_loop));
            }
        });
    })
}

ludemes! {
    /// Moves a piece any distance in a straight line, or along a track.
    ///
    /// Example: `(move Slide Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))`
    #[form("slide", "move Slide")]
    fn slide(b,
        from: Option<FromClause>,
        /// A track to follow in place of the directions, or `"AllTracks"`.
        track: Option<At<String>>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// The sites that it may cross or rest on: the empty ones if left out.
        between: Option<BetweenClause>,
        /// The sites that it may end on but not cross.
        to: Option<ToClause>,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let (from, between, to) = (from.unwrap_or_default(), between.unwrap_or_default(), to.unwrap_or_default());
        let (start, directions) = (from.site(b, Register::From)?, Directions::or_adjacent(directions));
        let (carry, own_space, end) = (Carry::new(b, from.on, stack), b.space(None), to.apply.unwrap_or_default());
        let on_the_way = between.apply.and_then(|apply| apply.guarded(b));
        let slide = Slide {
            carry,
            go: between.test.unwrap_or_else(|| is_on_empty_board_site(b, own_space, Register::Between)),
            stop: to.test,
            accept: end.test,
            trail: between.trail,
            at_end: SideEffect::new(b, end.effect.as_ref()),
            on_the_way: SideEffect::new(b, on_the_way.as_ref()),
        };
        let range = between.range.unwrap_or_else(|| Range { min: b.constant(-1), max: b.constant(UNLIMITED) });
        if let Some(name) = track {
            return Ok(track_slide(b, &name, slide, start, from.test, range, then));
        }
        let (slide, space, mut primitive) = (Arc::new(slide), carry.space, Primitive::default());
        let moves = match range.max.as_constant() {
            _ if range.min == range.max => 1,
            max => max.map_or(usize::MAX, |max| max.max(0) as usize),
        };
        primitive.limit = Some(Limit::PerRay { space, from: start.clone(), directions: directions.clone(), moves });
        let ends_tell_all = slide.on_the_way.is_none() && slide.trail.is_none() && !carry.whole_stack
            && !slide.accept.iter().any(|test| test.reads().intersects(Reads::BETWEEN | Reads::EFFECTS))
            && !reads_of(&end.effect).contains(Reads::BETWEEN) && from.test.is_none() && from.level.is_none();
        if let (Some(min), Some(max)) = (range.min.as_constant(), range.max.as_constant()) && ends_tell_all && !b.has(Traits::BETWEEN) {
            let gait = Gait::Slide { min: min.max(0) as usize, max: max.max(0) as usize, go: (Register::Between, slide.go.clone()), stop: slide.stop.clone() };
            let (walk, slide) = (Walk { space, from: start.clone(), directions: directions.clone(), gait, is_plain: false }, slide.clone());
            let (effect, test) = (slide.at_end.clone(), slide.accept.as_ref().map(|test| (Register::To, test.closure())));
            let mut make = Make::new(move |cx, to, _| {
                cx.set_site(Register::To, to);
                slide.list(cx, &[cx.site(Register::From), to], Level::TOP, false);
            });
            make.test = test;
            primitive.spread = Some((Spread::Walk(walk), direct(b, make, &[space], Some(Deed::Move), Some(&effect))));
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let (origin, min) = (start.site(cx), range.min.eval(cx));
            if !space.is_on_board(origin) {
                return;
            }
            let outside = cx.set(Register::From, origin.0);
            let (directions, level) = (directions.at(cx, space, origin), Level(from.level.eval_or(cx, -1)));
            let max = range.max.eval(cx);
            // Ludii leaves `(from)` set when the condition fails.
            if level.0 < -1 || !from.test.eval_or(cx, true) {
                return;
            }
            let layer = cx.equipment().topology.layer(space.site_type);
            for radial in directions.iter().flat_map(|&direction| layer.radials(origin, direction)) {
                cx.keeping([Register::To, Register::Between], |cx| slide.along_ray(cx, &radial.sites, (min, max), level));
            }
            cx.set(Register::From, outside);
        }))
    }

    /// Puts a new piece on any site in a clear straight line from another, `(last To)` if left out.
    ///
    /// Example: `(move Shoot (piece (mover)))`
    #[form("shoot", "move Shoot")]
    fn shoot(b,
        piece: PieceClause,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        #[ignored("put the condition in the `to`, which tests the sites on the way too")]
        _between: Option<BetweenClause>,
        /// The sites that it may cross or land on: the empty ones if left out.
        to: Option<ToClause>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let (start, space, decision) = (from.site(b, Register::LastTo)?, b.space(from.on), b.is_decision());
        let direction = direction.unwrap_or(Direction::Adjacent);
        let go = match to {
            Some(to) => to.test.unwrap_or_else(|| b.truth(true)),
            None => is_on_empty_board_site(b, space, Register::To),
        };
        let what = piece.numbers(b).into_iter().next().unwrap_or_else(|| b.constant(-1));
        let list = move |cx: &mut Cx<'_>, piece: Piece, to: Site, passed: &[Site]| {
            let draft = cx.list.draft();
            cx.list.write(Action::add(space.slot(to), piece));
            note_between(cx, passed);
            cx.list.finish(draft, Move::at(MoveKind::Add, space, to).decided(decision));
        };
        let mut primitive = Primitive::default();
        if let Some(piece) = what.as_constant().and_then(|number| b.equipment().piece_numbered(number)) && !b.has(Traits::BETWEEN) {
            let gait = Gait::Slide { min: 0, max: usize::MAX, go: (Register::To, go.clone()), stop: None };
            let walk = Walk { space, from: start.clone(), directions: direction.into(), gait, is_plain: false };
            let deed = (!b.has(Traits::STACKING)).then_some(Deed::Add(Register::Zero, piece.number()));
            let make = Make::new(move |cx, to, _| list(cx, piece, to, &[]));
            primitive.spread = Some((Spread::Walk(walk), direct(b, make, &[space], deed, None)));
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let (origin, layer) = (start.site(cx), cx.equipment().topology.layer(space.site_type));
            let Some(piece) = cx.equipment().piece_numbered(what.eval(cx)) else { return };
            for radial in layer.radials(origin, direction) {
                cx.keeping([Register::To, Register::Between], |cx| {
                    for (length, &to) in radial.sites.iter().enumerate().skip(1) {
                        if !go.at(cx, Register::To, to) {
                            break;
                        }
                        cx.set_site(Register::Between, to);
                        list(cx, piece, to, &radial.sites[1..length]);
                    }
                });
            }
        }))
    }
}
