//! Hops over other pieces.

use super::prelude::*;
use crate::ir::{DirectionList, Hop};

/// How many sites may lie before a hurdle, in it and after it.
#[derive(Clone, Copy)]
struct Extent {
    before: i32,
    min: i32,
    max: i32,
    after: i32,
}

impl Hop {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let (space, from) = (self.carry.space, self.start.site(cx));
        if !space.is_on_board(from) {
            return;
        }
        let mut spare = DirectionList::new();
        let (directions, extent) = (self.directions.lend(cx, space, from, &mut spare), self.extent(cx));
        cx.keeping([Register::From, Register::To, Register::Between], |cx| {
            cx.set_site(Register::From, from);
            if !self.start_test.eval_or(cx, true) {
                return;
            }
            if extent.min == 0 {
                self.list_steps(cx, from, directions);
            }
            if extent.max > 0 {
                self.list_hops(cx, from, directions, extent);
            }
        });
    }

    #[inline(always)]
    fn extent(&self, cx: &mut Cx<'_>) -> Extent {
        let (min, max) = self.range.as_ref().map_or((1, 1), |range| {
            let min = range.min.eval(cx);
            (min, if self.is_exact { min } else { range.max.eval(cx) })
        });
        Extent { before: self.before.eval_or(cx, 0), min, max, after: self.after.eval_or(cx, 0) }
    }

    /// A hop over no sites is a step.
    fn list_steps(&self, cx: &mut Cx<'_>, from: Site, directions: &[Direction]) {
        let (layer, mark) = (cx.equipment().topology.layer(self.carry.space.site_type), cx.list.mark());
        for &to in directions.iter().flat_map(|&direction| layer.steps(from, direction)) {
            if self.is_open.at(cx, Register::To, to) && !is_listed(cx, mark, to) {
                let draft = cx.list.draft();
                self.at_hurdle.write(cx);
                let head = self.carry.write(cx, from, to, Level::TOP);
                cx.list.finish(draft, head);
            }
        }
    }

    #[inline(always)]
    fn list_hops(&self, cx: &mut Cx<'_>, from: Site, directions: &[Direction], extent: Extent) {
        let layer = cx.equipment().topology.layer(self.carry.space.site_type);
        let hurdles = self.hurdles.as_ref().map(|sites| sites.eval(cx));
        for radial in directions.iter().flat_map(|&direction| layer.radials(from, direction)) {
            // A hurdle needs a site beyond it, unless the hop may end on it.
            let ray = &radial.sites[1..];
            let inner = &ray[..ray.len().saturating_sub((extent.min > 0).into())];
            if hurdles.is_none_or(|hurdles| inner.iter().fold(0, |any, site| any | hurdles >> site.0) & 1 != 0) {
                self.along(cx, from, ray, extent);
            }
        }
    }

    pub(super) fn list_to(&self, cx: &mut Cx<'_>, to: Site, over: Site) {
        cx.set_site(Register::To, to);
        cx.set_site(Register::Between, over);
        self.list(cx, cx.site(Register::From), to, &[over], self.is_stop.is_none().into());
    }

    /// The same, if the two sites pass their tests.
    pub(super) fn list_over(&self, cx: &mut Cx<'_>, over: Site, to: Site) {
        self.along(cx, cx.site(Register::From), &[over, to], Extent { before: 0, min: 1, max: 1, after: 0 });
    }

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
