//! Slides and shots in a straight line, and slides along a track.

use super::prelude::*;
use crate::equipment::{Stop, Track};
use crate::ir::{Carry, DirectionList, Shoot, Slide, SlideRule};

impl Slide {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let (space, from, min) = (self.rule.carry.space, self.start.site(cx), self.range.min.eval(cx));
        if !space.is_on_board(from) {
            return;
        }
        let outside = cx.set(Register::From, from.0);
        let (directions, level) = (self.directions.at(cx, space, from), Level(self.level.eval_or(cx, Level::TOP.0)));
        let max = self.range.max.eval(cx);
        // Ludii leaves `(from)` set when the condition fails.
        if level.0 < Level::TOP.0 || !self.start_test.eval_or(cx, true) {
            return;
        }
        let layer = cx.equipment().topology.layer(space.site_type);
        for radial in directions.iter().flat_map(|&direction| layer.radials(from, direction)) {
            cx.keeping([Register::To, Register::Between], |cx| {
                self.rule.along_ray(cx, &radial.sites, (min, max), 0, level)
            });
        }
        cx.set(Register::From, outside);
    }

    /// Lists the slide from `(from)` to the site with an index among those that it reaches, or else voids the indices
    /// past the last.
    pub(super) fn list_nth(&self, cx: &mut Cx<'_>, index: usize) {
        let (space, from, mut spare) = (self.rule.carry.space, cx.site(Register::From), DirectionList::new());
        let (min, max, mut reached) = (self.range.min.eval(cx), self.range.max.eval(cx), 0);
        let layer = cx.equipment().topology.layer(space.site_type);
        for &direction in self.directions.lend(cx, space, from, &mut spare) {
            for radial in layer.radials(from, direction) {
                let length = index - reached + 1;
                reached += cx.keeping([Register::To, Register::Between], |cx| {
                    self.rule.along_ray(cx, &radial.sites, (min, max.min(length as i32)), length, Level::TOP)
                });
                if reached > index {
                    return;
                }
            }
        }
        cx.candidates.void = u64::MAX << reached;
    }

    pub(super) fn list_to(&self, cx: &mut Cx<'_>, to: Site) {
        cx.set_site(Register::To, to);
        self.rule.list(cx, &[cx.site(Register::From), to], Level::TOP, false);
    }
}

impl SlideRule {
    /// `path` runs from the origin to the end, which `(to)` is set to.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, path: &[Site], level: Level, is_stop: bool) {
        let [from, passed @ .., to] = path else { return };
        let (mark, space) = (cx.list.mark(), self.carry.space);
        if self.on_the_way.is_some() {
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
        if self.on_the_way.is_some() {
            passed.last().into_iter().for_each(|&last| cx.set_site(Register::Between, last));
        }
        if self.accept.eval_or(cx, true) { cx.list.finish(mark.draft(), head) } else { cx.list.truncate(mark) }
    }

    /// Lists the slides that are at least `shortest` long, and returns how many sites were reached.
    fn along_ray(&self, cx: &mut Cx<'_>, ray: &[Site], (min, max): (i32, i32), shortest: usize, level: Level) -> usize {
        let mut reached = 0;
        for (length, &to) in ray.iter().enumerate().skip(1).take(max.max(0) as usize) {
            let is_far_enough = length as i32 >= min;
            cx.set_site(Register::To, to);
            let stops = self.stop.eval_or(cx, false) && is_far_enough;
            if !stops && !self.go.at(cx, Register::Between, to) {
                break;
            }
            reached = length;
            if is_far_enough && length >= shortest {
                self.list(cx, &ray[..=length], level, stops);
            }
            if stops {
                break;
            }
        }
        reached
    }

    /// Lists the slides from one stop, nearest first. Unlike on a ray, a piece may land on what blocks it.
    pub fn along_track(&self, cx: &mut Cx<'_>, track: &Track, start: Stop, (min, max): (i32, i32), needs_loop: bool) {
        let (mut previous, mut may_land) = (start, !needs_loop);
        for distance in (1..=max).take(track.sites.len() - 1) {
            let Some(stop) = track.after(previous).filter(|&stop| track.site(stop) != Site::OFF) else { return };
            let (from, to, is_far_enough) = (track.site(start), track.site(stop), distance >= min);
            // A track shows a loop by naming the site before it twice.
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

impl Shoot {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let (from, layer) = (self.start.site(cx), cx.equipment().topology.layer(self.space.site_type));
        let Some(piece) = cx.equipment().piece_numbered(self.piece.eval(cx)) else { return };
        for radial in layer.radials(from, self.direction) {
            cx.keeping([Register::To, Register::Between], |cx| {
                for (length, &to) in radial.sites.iter().enumerate().skip(1) {
                    if !self.go.at(cx, Register::To, to) {
                        break;
                    }
                    cx.set_site(Register::Between, to);
                    self.list(cx, piece, to, &radial.sites[1..length]);
                }
            });
        }
    }

    pub(super) fn list_to(&self, cx: &mut Cx<'_>, to: Site) {
        if let Some(piece) = cx.equipment().piece_numbered(self.piece.eval(cx)) {
            self.list(cx, piece, to, &[]);
        }
    }

    fn list(&self, cx: &mut Cx<'_>, piece: Piece, to: Site, passed: &[Site]) {
        let draft = cx.list.draft();
        cx.list.write(Action::add(self.space.slot(to), piece));
        note_between(cx, passed);
        cx.list.finish(draft, Move::at(MoveKind::Add, self.space, to).decided(self.decision));
    }
}
