//! Moves from any site to any other.

use std::sync::Arc;

use super::direct;
use super::place::{check_mover, existing};
use super::{SideEffect, top_level};
use crate::compile::ActionKernel;
use crate::engine::{Deed, Make};
use crate::ir::{Primitive, Spread};
use crate::ludemes::prelude::*;

/// The ways that a large piece can face, for each of its walks.
const POSES_PER_WALK: usize = 4;
/// The work of trying a large piece on one site, in one pose.
const PLACEMENT_WORK: usize = 8;

/// An action, and the levels that it goes from and to.
type Relocation = (Action, Level, Level);

struct Transfer {
    spaces: [Space; 2],
    starts: SiteOrSites,
    start_test: Bool,
    from_level: Option<Int>,
    ends: SiteOrSites,
    /// None if it always holds.
    end_test: Option<Bool>,
    to_level: Option<Int>,
    count: Option<Int>,
    copy: Option<Bool>,
    whole_stack: bool,
    decision: bool,
    has_large: bool,
    rotations: Option<Ints>,
    effect: SideEffect,
    origin: Origin,
}

impl Transfer {
    fn generate(&self, cx: &mut Cx<'_>) {
        let outer_from = cx.site(Register::From);
        cx.keeping([Register::From, Register::To], |cx| match &self.starts {
            SiteOrSites::Site(start) => {
                let from = start.site(cx);
                self.list_source(cx, from, outer_from);
            }
            SiteOrSites::Sites(starts) => {
                starts.eval(cx).iter().for_each(|from| self.list_source(cx, from, outer_from));
            }
        });
    }

    /// Lists the moves of the piece on a site, if there is one. `(to)` stays on the last target that was tried.
    fn list_source(&self, cx: &mut Cx<'_>, from: Site, outer_from: Site) {
        let piece = cx.top(self.spaces[0], from).what;
        if piece == Piece::NONE {
            return;
        }
        cx.set_site(Register::From, from);
        let copies = self.copy.eval_or(cx, false);
        if !self.start_test.eval(cx) {
            return;
        }
        let (ends, count) = (self.ends.eval(cx), self.count.eval_or(cx, 1));
        // The side effect of a large piece, and the levels for the first target, do not see the source.
        cx.set_site(Register::From, outer_from);
        if self.has_large && cx.equipment().piece(piece).is_large() {
            return self.list_large(cx, from, ends);
        }
        for to in ends.iter().filter(|&to| self.spaces[1].has(to)) {
            let relocation = self.action(cx, from, to, count, copies);
            if cx.spend(1, &self.origin) {
                self.try_pair(cx, from, to, relocation);
            }
        }
    }

    /// A quick [`Self::generate`] between two single sites, with no `copy`, condition on the start or large piece.
    fn generate_single(&self, cx: &mut Cx<'_>, start: &Int, end: &Int) {
        cx.keeping([Register::From, Register::To], |cx| {
            if let Some((from, to, relocation)) = self.single_pair(cx, start, end) {
                self.try_pair(cx, from, to, relocation);
            }
        });
    }

    /// The two sites and what happens between them, if the first has a piece and the second exists.
    #[inline(always)]
    fn single_pair(&self, cx: &mut Cx<'_>, start: &Int, end: &Int) -> Option<(Site, Site, Relocation)> {
        let from = start.site(cx);
        if cx.top(self.spaces[0], from).what == Piece::NONE {
            return None;
        }
        let outer_from = cx.set(Register::From, from.0);
        let (to, count) = (end.site(cx), self.count.eval_or(cx, 1));
        cx.set(Register::From, outer_from);
        if !self.spaces[1].has(to) {
            return None;
        }
        Some((from, to, self.action(cx, from, to, count, false)))
    }

    /// Lists the moves of a pair that meets the condition of the `to` clause. `(from)` and `(to)` are left set.
    #[inline(always)]
    fn try_pair(&self, cx: &mut Cx<'_>, from: Site, to: Site, relocation: Relocation) {
        cx.set_site(Register::From, from);
        cx.set_site(Register::To, to);
        if self.end_test.eval_or(cx, true) {
            self.list(cx, from, to, relocation);
        }
    }

    #[inline(always)]
    fn head(&self, from: Site, to: Site) -> Move {
        let mut head = Move::between(MoveKind::Move, self.spaces[0], from, to).decided(self.decision);
        head.to_type = self.spaces[1].site_type;
        head
    }

    #[inline(always)]
    fn action(&self, cx: &mut Cx<'_>, from: Site, to: Site, count: i32, copies: bool) -> Relocation {
        let (from, to, ground) = (self.spaces[0].slot(from), self.spaces[1].slot(to), Level(0));
        let level = |cx: &mut Cx<'_>, level: &Option<Int>| level.as_ref().map(|level| level.level(cx));
        match (level(cx, &self.from_level), level(cx, &self.to_level)) {
            (_, Some(to_level)) if self.whole_stack => (Action::MoveStack { from, to, to_level }, ground, to_level),
            (None, None) if self.count.is_some() => {
                let levels = match cx.state.pieces.is_stacking() {
                    true => (
                        Level(cx.state.pieces.top(from).count.saturating_sub(count)),
                        Level(cx.state.pieces.top(to).count),
                    ),
                    false => (ground, ground),
                };
                (Action::MoveMany { from, to, count }, levels.0, levels.1)
            }
            (None, None) if copies => (Action::Copy { from, to }, top_level(cx, from), ground),
            (None, None) if self.whole_stack => (Action::MoveStack { from, to, to_level: Level::TOP }, ground, ground),
            (None, None) => (Action::Move { from, to }, ground, ground),
            (from_level, to_level) => {
                let (from_level, to_level) = (from_level.unwrap_or(Level::TOP), to_level.unwrap_or(Level::TOP));
                (
                    Action::MoveLevel { from, to, from_level, to_level },
                    Level(from_level.0.max(0)),
                    Level(to_level.0.max(0)),
                )
            }
        }
    }

    /// `(from)` and `(to)` are set.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, from: Site, to: Site, (action, from_level, to_level): Relocation) {
        let head = self.head(from, to).with_levels(from_level, to_level);
        let Some(rotations) = &self.rotations else {
            let draft = cx.list.draft();
            self.effect.write(cx);
            cx.list.write(action);
            return cx.list.finish(draft, head);
        };
        for rotation in rotations.eval(cx) {
            let draft = cx.list.draft();
            cx.list.write(action);
            cx.list.write(Action::SetMarks {
                at: self.spaces[1].slot(to),
                level: Level::TOP,
                marks: Marks { rotation, ..Marks::NONE },
            });
            cx.list.finish(draft, head);
        }
    }

    fn make(self: Arc<Self>, count: i32, copies: bool) -> Make {
        Make::new(move |cx, to, _| {
            let from = cx.site(Register::From);
            cx.set_site(Register::To, to);
            let action = self.action(cx, from, to, count, copies);
            self.list(cx, from, to, action);
        })
    }

    /// One move for each way that the piece fits on the given sites and on those that it leaves.
    fn list_large(&self, cx: &mut Cx<'_>, from: Site, mut roots: SiteSet) {
        let (equipment, Contents { what, state, .. }) = (cx.equipment(), cx.top(self.spaces[0], from));
        let poses = (POSES_PER_WALK * equipment.piece(what).walks.len()) as i32;
        let may_overlap = may_overlap(cx, what);
        roots.extend(equipment.footprint(what, from, state).into_iter().skip(1));
        let has_room = |cell: &Site| may_overlap || *cell == from || roots.contains(*cell);
        let fits = |root, pose| {
            let covered = equipment.footprint(what, root, pose);
            !covered.is_empty() && covered.iter().all(has_room)
        };
        for root in &roots {
            for pose in 0..poses {
                if cx.spend(PLACEMENT_WORK, &self.origin) && (root, pose) != (from, state) && fits(root, pose) {
                    self.list_placement(cx, from, root, pose);
                }
            }
        }
    }

    fn list_placement(&self, cx: &mut Cx<'_>, from: Site, root: Site, pose: i32) {
        let (draft, head) = (cx.list.draft(), self.head(from, root));
        let (from, to) = (self.spaces[0].slot(from), self.spaces[1].slot(root));
        self.effect.write(cx);
        cx.list.write(Action::MoveMarked { from, to, marks: Marks::state(pose) });
        cx.list.finish(draft, head);
    }
}

/// Whether a large piece may cover sites that it was not offered. A domino may, on a board or as the first move.
fn may_overlap(cx: &Cx<'_>, piece: Piece) -> bool {
    let equipment = cx.equipment();
    equipment.piece(piece).domino.is_some() && (!equipment.boardless || cx.get(Register::Moves) == 0)
}

ludemes! {
    /// Moves a piece from any of some sites to any of some others, however far apart.
    ///
    /// Example: `(move (from (sites Occupied by:Mover)) (to (sites Empty)))`
    #[form("fromTo", "move")]
    fn from_to(b,
        from: FromClause,
        to: ToClause,
        /// How many pieces of a pile or a stack.
        #[label("count")] count: Option<Int>,
        /// Leave the piece where it is too.
        #[label("copy")] copy: Option<Bool>,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        mover: Option<Role>,
        then: Option<Then>,
    ) -> Moves {
        check_mover(b, mover);
        if stack == Some(true) || from.level.is_some() {
            b.uses(Traits::STACKING);
        }
        if count.is_some() {
            b.uses(Traits::MOVES_MANY);
        }
        if !b.equipment().boardless && b.equipment().pieces.iter().any(|piece| piece.domino.is_some()) {
            b.quirk("on a board, the rest of a domino may lie on other pieces", "play on `(boardless Square)`, or declare a `tile`");
        }
        let has_level = from.level.is_some() || to.level.is_some();
        if count.is_some() && has_level || copy.is_some() && (has_level || count.is_some()) {
            b.quirk("a `level:` overrides `count:`, and either overrides `copy:`", "keep only one of them");
        }
        if to.rotations.is_some() && to.apply.is_some() {
            b.quirk("with rotations, the `apply` never happens", "put the effect in a `then`");
        }
        if to.rotations.is_some() {
            b.uses(Traits::ROTATION | Traits::MARKS);
        }
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let (spaces, origin, has_large) = ([b.space(from.on), b.space(to.on)], b.origin(), b.has(Traits::LARGE_PIECES));
        let effect = SideEffect::new(b, effect.as_ref());
        let starts = from.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::From)));
        let ends = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To)));
        let (start_test, end_test) = (from.test.unwrap_or_else(|| b.truth(true)), to.test.unwrap_or_else(|| b.truth(true)));
        let transfer = Arc::new(Transfer {
            spaces,
            starts: starts.clone(),
            start_test: start_test.clone(),
            from_level: from.level,
            ends: ends.clone(),
            end_test: Some(end_test.clone()).filter(|test| test.as_constant() != Some(true)),
            to_level: to.level,
            count: count.clone(),
            copy: copy.clone(),
            whole_stack: stack == Some(true),
            decision: b.is_decision(),
            has_large,
            rotations: to.rotations,
            effect,
            origin,
        });
        let is_single = !has_large && transfer.rotations.is_none();
        let mut primitive = Primitive::default();
        if let (SiteOrSites::Site(_), SiteOrSites::Site(_)) = (&starts, &ends) {
            primitive.at_most_one = is_single;
        } else if is_single && let Some(copies) = copy.as_ref().map_or(Some(false), Bool::as_constant)
            && let Some(moved) = count.as_ref().map_or(Some(1), Int::as_constant) && transfer.from_level.is_none() && transfer.to_level.is_none()
            && !(ends.reads() | start_test.reads()).contains(Reads::TO)
        {
            let site = b.read(Register::From);
            let tests = vec![b.is_occupied(spaces[0], site), start_test.clone()];
            let (test, from, to) = (b.all(tests), starts.clone().into_region(b), ends.clone().into_region(b));
            let spread = Spread::Pairs { from: b.filter(from, Register::From, test), to: existing(b, spaces[1], to), test: end_test.clone() };
            let (make, effect) = (transfer.clone().make(moved, copies), transfer.effect.clone());
            primitive.spread = Some((spread, direct(b, make, &spaces, (count.is_none() && !copies).then_some(Deed::Move), Some(&effect))));
        }
        if let (SiteOrSites::Site(from), SiteOrSites::Site(to), true) = (starts.clone(), ends.clone(), primitive.at_most_one)
            && copy.is_none() && transfer.effect.is_none() && [&start_test, &end_test].iter().all(|test| test.as_constant() == Some(true))
            && transfer.from_level.is_none() && transfer.to_level.is_none()
        {
            let transfer = transfer.clone();
            let is_plain = spaces.iter().all(|space| space.is_default()) && !transfer.whole_stack;
            let kernel = is_plain.then(|| ActionKernel::Transfer { from: from.clone(), to: to.clone(), count: count.clone() });
            let write = Eval::new(move |cx| {
                if let Some((_, _, (action, ..))) = transfer.single_pair(cx, &from, &to) {
                    cx.list.write(action);
                }
            });
            primitive.write = Some(kernel.into_iter().fold(write, Eval::described));
        }
        if let (SiteOrSites::Site(from), SiteOrSites::Site(to), true) = (starts, ends, primitive.at_most_one && b.optimise)
            && copy.is_none() && start_test.as_constant() == Some(true)
        {
            let is_plain = count.is_none() && transfer.from_level.is_none() && transfer.to_level.is_none();
            if from.is(Register::From) && is_plain && spaces.iter().all(|space| space.is_default()) {
                let mut make = direct(b, transfer.clone().make(1, false), &spaces, Some(Deed::Move), Some(&transfer.effect));
                make.test = transfer.end_test.as_ref().map(|test| (Register::To, test.closure()));
                primitive.aim = Some((to.clone(), make));
            }
            return Ok(b.primitive(primitive, then, move |cx| transfer.generate_single(cx, &from, &to)));
        }
        Ok(b.primitive(primitive, then, move |cx| transfer.generate(cx)))
    }
}
