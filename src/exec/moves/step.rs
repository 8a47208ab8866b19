//! Steps to a neighbour, and leaps along a walk.

use super::prelude::*;
use crate::ir::{DirectionList, Leap, Step};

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

impl Step {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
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

    pub(super) fn list_to(&self, cx: &mut Cx<'_>, to: Site) {
        cx.set_site(Register::To, to);
        self.list(cx, cx.site(Register::From), to, Level::TOP);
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

impl Leap {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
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
    pub(super) fn list(&self, cx: &mut Cx<'_>, to: Site) {
        let (draft, from) = (cx.list.draft(), cx.site(Register::From));
        cx.set_site(Register::To, to);
        self.effect.write(cx);
        let head = self.carry.write(cx, from, to, Level::TOP);
        cx.list.finish(draft, head);
    }
}

/// Whether `to` lies ahead of `from` for a piece that faces this way, by rows and columns.
pub fn is_ahead(layer: &Layer, facing: Direction, from: Site, to: Site) -> bool {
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
