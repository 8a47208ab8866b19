//! Steps to a neighbour, and leaps along a walk.

use std::sync::Arc;

use super::direct;
use super::{Carry, SideEffect, is_listed, top_level};
use crate::engine::{Deed, Make};
use crate::ir::{DirectionList, Gait, Limit, Primitive, Spread, Walk};
use crate::ludemes::prelude::*;

/// Runs `list` with `(from)` set to a site, if that meets the condition of the `from` clause.
#[inline(always)]
fn set_off(cx: &mut Cx<'_>, from: Site, test: &Option<Bool>, list: impl FnOnce(&mut Cx<'_>)) {
    let (outer_from, outer_to) = (cx.site(Register::From), cx.site(Register::To));
    cx.set_site(Register::From, from);
    // As in Ludii, `(from)` stays on a site that fails the condition.
    if test.eval_or(cx, true) {
        list(cx);
        cx.set_site(Register::From, outer_from);
    }
    cx.set_site(Register::To, outer_to);
}

struct Step {
    start: Int,
    start_test: Option<Bool>,
    level: Option<Int>,
    directions: Directions,
    end_test: Bool,
    carry: Carry,
    effect: SideEffect,
}

impl Step {
    fn generate(&self, cx: &mut Cx<'_>) {
        let (space, from) = (self.carry.space, self.start.site(cx));
        if !space.is_on_board(from) {
            return;
        }
        let mut spare = DirectionList::new();
        let directions = self.directions.lend(cx, space, from, &mut spare);
        let level = Level(self.level.eval_or(cx, Level::TOP.0));
        if level.0 >= Level::TOP.0 {
            set_off(cx, from, &self.start_test, |cx| self.list_neighbours(cx, from, directions, level));
        }
    }

    #[inline(always)]
    fn list_neighbours(&self, cx: &mut Cx<'_>, from: Site, directions: &[Direction], level: Level) {
        let (layer, mark) = (cx.equipment().topology.layer(self.carry.space.site_type), cx.list.mark());
        for &direction in directions {
            for &to in layer.steps(from, direction) {
                // A site that two directions reach is tested twice, since the test may draw on chance.
                if self.end_test.at(cx, Register::To, to) && !is_listed(cx, mark, to) {
                    self.list(cx, from, to, level);
                }
            }
        }
    }

    /// `(from)` and `(to)` are set.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, from: Site, to: Site, level: Level) {
        let is_stacking = cx.state.pieces.is_stacking();
        let level = if level.is_top() && is_stacking { top_level(cx, self.carry.space.slot(from)) } else { level };
        let draft = cx.list.draft();
        self.effect.write(cx);
        let head = self.carry.write(cx, from, to, level);
        cx.list.finish(draft, head);
    }
}

struct Leap {
    start: Int,
    start_test: Option<Bool>,
    forward: Option<Bool>,
    ends: Region,
    end_test: Bool,
    carry: Carry,
    effect: SideEffect,
}

impl Leap {
    fn generate(&self, cx: &mut Cx<'_>) {
        let (from, only_forward) = (self.start.site(cx), self.forward.eval_or(cx, false));
        if from == Site::OFF {
            return;
        }
        let facing = if only_forward { cx.equipment().piece(cx.top(self.carry.space, from).what).facing } else { None };
        set_off(cx, from, &self.start_test, |cx| self.list_ends(cx, from, facing));
    }

    /// With a facing, only the ends that lie ahead count.
    #[inline(always)]
    fn list_ends(&self, cx: &mut Cx<'_>, from: Site, facing: Option<Direction>) {
        let layer = cx.equipment().topology.layer(self.carry.space.site_type);
        for to in &self.ends.eval(cx) {
            let is_eligible = facing.is_none_or(|facing| is_ahead(layer, facing, from, to));
            if is_eligible && self.end_test.at(cx, Register::To, to) {
                self.list(cx, to);
            }
        }
    }

    /// Lists the move from the site in `(from)`.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, to: Site) {
        let (draft, from) = (cx.list.draft(), cx.site(Register::From));
        cx.set_site(Register::To, to);
        self.effect.write(cx);
        let head = self.carry.write(cx, from, to, Level::TOP);
        cx.list.finish(draft, head);
    }
}

/// Whether `to` lies ahead of `from` for a piece that faces this way, by rows and columns.
fn is_ahead(layer: &Layer, facing: Direction, from: Site, to: Site) -> bool {
    let name = facing.name();
    let (up, right) = (layer.row(to) - layer.row(from), layer.column(to) - layer.column(from));
    name.len() <= 2
        && name.chars().all(|letter| match letter {
            'N' => up > 0,
            'S' => up < 0,
            'E' => right > 0,
            'W' => right < 0,
            _ => false,
        })
}

ludemes! {
    /// Moves a piece to a neighbouring site.
    ///
    /// Example: `(move Step Orthogonal (to if:(is Empty (to))))`
    #[form("step", "move Step")]
    fn step(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        to: ToClause,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        if let Some(SiteOrSites::Sites(_)) = from.place {
            b.quirk("a step from a region gives no moves", "use `(forEach Site <region> (move Step (from (site)) ...))`");
            return Ok(b.no_moves());
        }
        let (start, directions) = (from.site(b, Register::From)?, Directions::or_adjacent(directions));
        let (carry, end_test) = (Carry::new(b, from.on, stack), to.test.unwrap_or_else(|| b.truth(true)));
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let effect = SideEffect::new(b, effect.as_ref());
        let step = Arc::new(Step { start, start_test: from.test, level: from.level, directions, end_test, carry, effect });
        let limit = Limit::PerRay { space: carry.space, from: step.start.clone(), directions: step.directions.clone(), moves: 1 };
        let mut primitive = Primitive { limit: Some(limit), ..Primitive::default() };
        if step.start_test.is_none() && step.level.is_none() {
            let (gait, is_plain) = (Gait::Step(step.end_test.clone()), carry.decision && !carry.whole_stack && step.effect.is_none());
            let walk = Walk { space: carry.space, from: step.start.clone(), directions: step.directions.clone(), gait, is_plain };
            let (step, effect) = (step.clone(), step.effect.clone());
            let make = Make::new(move |cx, to, _| {
                cx.set_site(Register::To, to);
                step.list(cx, cx.site(Register::From), to, Level::TOP);
            });
            primitive.spread = Some((Spread::Walk(walk), direct(b, make, &[carry.space], Some(Deed::Move), Some(&effect))));
        }
        Ok(b.primitive(primitive, then, move |cx| step.generate(cx)))
    }

    /// Moves a piece to the end of a walk, whatever stands in between. `F` is a step forward; `L` and `R` are turns.
    ///
    /// Example: `(move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))`
    #[form("leap", "move Leap")]
    fn leap(b,
        from: Option<FromClause>,
        walks: Vec<Vec<Stride>>,
        /// Only to sites ahead of the piece.
        #[label("forward")] forward: Option<Bool>,
        /// Set off in every orthogonal direction, as by default, or only in the first.
        #[label("rotations")] rotations: Option<Bool>,
        to: ToClause,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let (start, carry) = (from.site(b, Register::From)?, Carry::new(b, from.on, None));
        let (space, own_space) = (carry.space, b.space(None));
        let ends = b.apart(|b| {
            b.inherit(start.reads() | rotations.as_ref().map_or(Reads::NOTHING, Bool::reads));
            crate::ludemes::regions::walk(b, own_space, start.clone(), walks, rotations)
        });
        let end_test = to.test.unwrap_or_else(|| b.truth(true));
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let effect = SideEffect::new(b, effect.as_ref());
        let is_steady = start.is(Register::From) || !start.reads().intersects(Reads::FROM | Reads::TO | Reads::EFFECTS);
        let leap = Arc::new(Leap { start, start_test: from.test, forward, ends, end_test, carry, effect });
        let mut primitive = Primitive::default();
        if leap.start_test.is_none() && leap.forward.is_none() && is_steady {
            let pairs = Spread::Pairs { from: b.only(leap.start.clone()), to: leap.ends.clone(), test: leap.end_test.clone() };
            let (leap, effect) = (leap.clone(), leap.effect.clone());
            let make = Make::new(move |cx, to, _| leap.list(cx, to));
            primitive.spread = Some((pairs, direct(b, make, &[space], Some(Deed::Move), Some(&effect))));
        }
        Ok(b.primitive(primitive, then, move |cx| leap.generate(cx)))
    }
}
