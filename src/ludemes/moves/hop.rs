//! Hops over other pieces.

use std::sync::Arc;

use super::direct;
use super::{Carry, SideEffect, is_listed, note_between};
use crate::engine::{Deed, Make};
use crate::ir::{Gait, Limit, Primitive, Spread, Walk};
use crate::ludemes::prelude::*;

struct Hop {
    carry: Carry,
    /// Whether a site is part of a hurdle; with none, nothing is.
    is_hurdle: Option<Bool>,
    is_open: Bool,
    /// With this, the only landing is the first site past the hurdle that is not open, if it passes.
    is_stop: Option<Bool>,
    at_hurdle: SideEffect,
    at_landing: SideEffect,
}

/// How many sites may lie before a hurdle, in it and after it.
#[derive(Clone, Copy)]
struct Extent {
    before: i32,
    min: i32,
    max: i32,
    after: i32,
}

impl Hop {
    /// `(to)` is set. The effects on the hurdle come first, from its far end.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, from: Site, to: Site, hurdle: &[Site], jumped: usize) {
        let draft = cx.list.draft();
        for &site in hurdle[..jumped].iter().rev() {
            cx.set_site(Register::Between, site);
            self.at_hurdle.write(cx);
        }
        hurdle[..jumped].last().into_iter().for_each(|&last| cx.set_site(Register::Between, last));
        self.at_landing.write(cx);
        let head = self.carry.write(cx, from, to, Level::TOP);
        note_between(cx, hurdle);
        cx.list.finish(draft, head);
    }

    #[inline(always)]
    fn along(&self, cx: &mut Cx<'_>, from: Site, ray: &[Site], extent: Extent) {
        let is_hurdle = |cx: &mut Cx<'_>, site| {
            cx.set_site(Register::Between, site);
            self.is_hurdle.eval_or(cx, false)
        };
        let mut start = 0;
        loop {
            let Some(&site) = ray.get(start) else { return };
            if is_hurdle(cx, site) {
                break;
            }
            start += 1;
            cx.set_site(Register::To, site);
            if start as i32 > extent.before || !self.is_open.eval(cx) {
                return;
            }
        }
        let further = ray[start + 1..].iter().take(extent.max as usize - 1).take_while(|&&site| is_hurdle(cx, site));
        let hurdle = &ray[start..=start + further.count()];
        let shortest = extent.min.max(0) as usize;
        for jumped in shortest..=hurdle.len() {
            for &to in ray[start + jumped..].iter().take(extent.after.max(0) as usize + 1) {
                if !self.is_open.at(cx, Register::To, to) {
                    if self.is_stop.eval_or(cx, false) {
                        self.list(cx, from, to, hurdle, 0);
                    }
                    break;
                }
                if self.is_stop.is_none() {
                    self.list(cx, from, to, hurdle, jumped);
                }
            }
        }
    }
}

ludemes! {
    /// Moves a piece over a hurdle of other sites, in a straight line.
    ///
    /// Example: `(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))`
    #[form("hop", "move Hop")]
    fn hop(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// The hurdle: one site of any kind if left out.
        between: Option<BetweenClause>,
        /// The sites before and after the hurdle. With a condition in its `apply`, the hop ends on the first site that
        /// is not one of them, if it passes.
        to: ToClause,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let start = match &from.place {
            Some(SiteOrSites::Sites(_)) => {
                b.quirk("a hop starts from `(from)`, whatever region is given", "use `(forEach Site <region> (move Hop (from (site)) ...))`");
                b.read(Register::From)
            }
            _ => from.site(b, Register::From)?,
        };
        let between = between.unwrap_or_else(|| BetweenClause { test: Some(b.truth(true)), ..Default::default() });
        let (directions, landing) = (Directions::or_adjacent(directions), to.apply.unwrap_or_default());
        let at_hurdle = between.apply.and_then(|apply| apply.guarded(b));
        let hop = Arc::new(Hop {
            carry: Carry::new(b, from.on, stack),
            is_hurdle: between.test,
            is_open: to.test.unwrap_or_else(|| b.truth(true)),
            is_stop: landing.test,
            at_hurdle: SideEffect::new(b, at_hurdle.as_ref()),
            at_landing: SideEffect::new(b, landing.effect.as_ref()),
        });
        let (space, before, range, after) = (hop.carry.space, between.before, between.range, between.after);
        let is = |number: Option<&Int>, value| number.is_none_or(|number| number.as_constant() == Some(value));
        let is_short = is(before.as_ref(), 0) && is(after.as_ref(), 0) && range.iter().all(|range| is(Some(&range.min), 1) && is(Some(&range.max), 1));
        let is_exact = range.as_ref().is_some_and(|range| range.min == range.max);
        let mut primitive = Primitive::default();
        let has_one_length = range.as_ref().is_none_or(|range| is_exact || is(Some(&range.min), 1) && is(Some(&range.max), 1));
        if has_one_length {
            let moves = if is(after.as_ref(), 0) || hop.is_stop.is_some() { 1 } else { usize::MAX };
            primitive.limit = Some(Limit::PerRay { space, from: start.clone(), directions: directions.clone(), moves });
        }
        if let Some(over) = hop.is_hurdle.clone().filter(|_| is_short && from.test.is_none() && hop.is_stop.is_none()) {
            let (gait, hop) = (Gait::Hop { over, land: hop.is_open.clone() }, hop.clone());
            let walk = Walk { space, from: start.clone(), directions: directions.clone(), gait, is_plain: false };
            let (effect, deed) = (hop.at_hurdle.clone(), hop.at_landing.is_none().then_some(Deed::Move));
            let make = Make::new(move |cx, to, over| {
                cx.set_site(Register::To, to);
                hop.list(cx, cx.site(Register::From), to, &[over], 1);
            });
            primitive.spread = Some((Spread::Walk(walk), direct(b, make, &[space], deed, Some(&effect))));
        }
        let looks_far = !is(before.as_ref(), 0) && !hop.is_open.reads().contains(Reads::EFFECTS) && space.is_default() && !b.equipment().has_hands();
        let hurdles = hop.is_hurdle.as_ref().filter(|_| looks_far).and_then(|test| b.bitwise(test, Register::Between));
        Ok(b.primitive(primitive, then, move |cx| {
            let origin = start.site(cx);
            if !space.is_on_board(origin) {
                return;
            }
            let mut spare = Default::default();
            let (directions, layer) = (directions.lend(cx, space, origin, &mut spare), cx.equipment().topology.layer(space.site_type));
            let (min, max) = range.as_ref().map_or((1, 1), |range| {
                let min = range.min.eval(cx);
                (min, if is_exact { min } else { range.max.eval(cx) })
            });
            let extent = Extent { before: before.eval_or(cx, 0), min, max, after: after.eval_or(cx, 0) };
            cx.keeping([Register::From, Register::To, Register::Between], |cx| {
                cx.set_site(Register::From, origin);
                if !from.test.eval_or(cx, true) {
                    return;
                }
                let mark = cx.list.mark();
                for &to in if min == 0 { directions } else { &[] }.iter().flat_map(|&direction| layer.steps(origin, direction)) {
                    if hop.is_open.at(cx, Register::To, to) && !is_listed(cx, mark, to) {
                        let draft = cx.list.draft();
                        hop.at_hurdle.write(cx);
                        let head = hop.carry.write(cx, origin, to, Level::TOP);
                        cx.list.finish(draft, head);
                    }
                }
                let hurdles = hurdles.as_ref().map(|sites| sites(cx));
                for &direction in if max > 0 { directions } else { &[] } {
                    for radial in layer.radials(origin, direction) {
                        // A hurdle needs a site beyond it, unless the hop may end on it.
                        let ray = &radial.sites[1..];
                        let inner = &ray[..ray.len().saturating_sub((min > 0).into())];
                        if hurdles.is_none_or(|hurdles| inner.iter().fold(0, |any, site| any | hurdles >> site.0) & 1 != 0) {
                            hop.along(cx, origin, ray, extent);
                        }
                    }
                }
            });
        }))
    }
}
