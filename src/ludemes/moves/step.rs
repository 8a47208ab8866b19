//! Steps to a neighbour, and leaps along a walk.

use std::sync::Arc;

use super::direct;
use super::{Carry, SideEffect, is_listed, top_level};
use crate::engine::{Deed, Make};
use crate::ir::{Gait, Limit, Primitive, Spread, Walk};
use crate::ludemes::prelude::*;

struct Step {
    carry: Carry,
    level: Option<Int>,
    effect: SideEffect,
}

impl Step {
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
        let (carry, test) = (Carry::new(b, from.on, stack), to.test.unwrap_or_else(|| b.truth(true)));
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let step = Arc::new(Step { carry, level: from.level, effect: SideEffect::new(b, effect.as_ref()) });
        let limit = Limit::PerRay { space: carry.space, from: start.clone(), directions: directions.clone(), moves: 1 };
        let mut primitive = Primitive { limit: Some(limit), ..Primitive::default() };
        if from.test.is_none() && step.level.is_none() {
            let (step, is_plain) = (step.clone(), carry.decision && !carry.whole_stack && step.effect.is_none());
            let walk = Walk { space: carry.space, from: start.clone(), directions: directions.clone(), gait: Gait::Step(test.clone()), is_plain };
            let effect = step.effect.clone();
            let make = Make::new(move |cx, to, _| {
                cx.set_site(Register::To, to);
                step.list(cx, cx.site(Register::From), to, Level::TOP);
            });
            primitive.spread = Some((Spread::Walk(walk), direct(b, make, &[carry.space], Some(Deed::Move), Some(&effect))));
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let (space, origin) = (carry.space, start.site(cx));
            if !space.is_on_board(origin) {
                return;
            }
            let mut spare = Default::default();
            let (directions, level) = (directions.lend(cx, space, origin, &mut spare), Level(step.level.eval_or(cx, -1)));
            if level.0 < -1 {
                return;
            }
            let outside = cx.set(Register::From, origin.0);
            // Ludii leaves `(from)` set when the condition fails.
            if !from.test.eval_or(cx, true) {
                return;
            }
            let (layer, mark) = (cx.equipment().topology.layer(space.site_type), cx.list.mark());
            cx.keeping([Register::To], |cx| {
                for &direction in directions {
                    for &to in layer.steps(origin, direction) {
                        if test.at(cx, Register::To, to) && !is_listed(cx, mark, to) {
                            step.list(cx, origin, to, level);
                        }
                    }
                }
            });
            cx.set(Register::From, outside);
        }))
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
        let test = to.test.unwrap_or_else(|| b.truth(true));
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let effect = SideEffect::new(b, effect.as_ref());
        let side_effect = effect.clone();
        let list = move |cx: &mut Cx<'_>, to: Site| {
            let (draft, from) = (cx.list.draft(), cx.site(Register::From));
            cx.set_site(Register::To, to);
            effect.write(cx);
            let head = carry.write(cx, from, to, Level::TOP);
            cx.list.finish(draft, head);
        };
        let mut primitive = Primitive::default();
        let is_steady = start.is(Register::From) || !start.reads().intersects(Reads::FROM | Reads::TO | Reads::EFFECTS);
        if from.test.is_none() && forward.is_none() && is_steady {
            let (list, pairs) = (list.clone(), Spread::Pairs { from: b.only(start.clone()), to: ends.clone(), test: test.clone() });
            let make = Make::new(move |cx, to, _| list(cx, to));
            primitive.spread = Some((pairs, direct(b, make, &[space], Some(Deed::Move), Some(&side_effect))));
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let origin = start.site(cx);
            let facing = forward.eval_or(cx, false).then(|| cx.equipment().piece(cx.top(space, origin).what).facing).flatten();
            if origin == Site::OFF {
                return;
            }
            let outside = cx.set(Register::From, origin.0);
            if !from.test.eval_or(cx, true) {
                return;
            }
            let layer = cx.equipment().topology.layer(space.site_type);
            cx.keeping([Register::To], |cx| {
                for to in &ends.eval(cx) {
                    if facing.is_none_or(|facing| is_ahead(layer, facing, origin, to)) && test.at(cx, Register::To, to) {
                        list(cx, to);
                    }
                }
            });
            cx.set(Register::From, outside);
        }))
    }
}
