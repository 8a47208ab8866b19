//! Moves from any site to any other.

use std::sync::Arc;

use super::direct;
use super::place::{check_mover, existing};
use super::{SideEffect, top_level};
use crate::compile::ActionKernel;
use crate::engine::{Deed, Make};
use crate::ir::{Primitive, Spread};
use crate::ludemes::prelude::*;

struct Transfer {
    spaces: [Space; 2],
    from_level: Option<Int>,
    to_level: Option<Int>,
    has_count: bool,
    whole_stack: bool,
    decision: bool,
    rotations: Option<Ints>,
    effect: SideEffect,
}

impl Transfer {
    #[inline(always)]
    fn head(&self, from: Site, to: Site) -> Move {
        let mut head = Move::between(MoveKind::Move, self.spaces[0], from, to).decided(self.decision);
        head.to_type = self.spaces[1].site_type;
        head
    }

    /// The action, and the levels that it goes from and to.
    #[inline(always)]
    fn action(&self, cx: &mut Cx<'_>, from: Site, to: Site, count: i32, copies: bool) -> (Action, Level, Level) {
        let (from, to, ground) = (self.spaces[0].slot(from), self.spaces[1].slot(to), Level(0));
        let level = |cx: &mut Cx<'_>, level: &Option<Int>| level.as_ref().map(|level| level.level(cx));
        match (level(cx, &self.from_level), level(cx, &self.to_level)) {
            (_, Some(to_level)) if self.whole_stack => (Action::MoveStack { from, to, to_level }, ground, to_level),
            (None, None) if self.has_count => {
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
    fn list(&self, cx: &mut Cx<'_>, from: Site, to: Site, (action, from_level, to_level): (Action, Level, Level)) {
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
    fn list_large(&self, cx: &mut Cx<'_>, from: Site, mut open: SiteSet, origin: &Origin) {
        let (equipment, held) = (cx.equipment(), cx.top(self.spaces[0], from));
        open.extend(equipment.footprint(held.what, from, held.state).into_iter().skip(1));
        // Only the root of a domino need be on an open site, unless it joins a line of play.
        let is_free =
            equipment.piece(held.what).domino.is_some() && (cx.get(Register::Moves) == 0 || !equipment.boardless);
        for to in &open {
            for state in 0..4 * equipment.piece(held.what).walks.len() as i32 {
                let covered = equipment.footprint(held.what, to, state);
                let fits =
                    !covered.is_empty() && covered.iter().all(|&cell| is_free || open.contains(cell) || cell == from);
                if cx.spend(8, origin) && fits && (from, held.state) != (to, state) {
                    let draft = cx.list.draft();
                    self.effect.write(cx);
                    cx.list.write(Action::MoveMarked {
                        from: self.spaces[0].slot(from),
                        to: self.spaces[1].slot(to),
                        marks: Marks::state(state),
                    });
                    cx.list.finish(draft, self.head(from, to));
                }
            }
        }
    }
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
        let transfer = Arc::new(Transfer {
            spaces,
            from_level: from.level,
            to_level: to.level,
            has_count: count.is_some(),
            whole_stack: stack == Some(true),
            decision: b.is_decision(),
            rotations: to.rotations,
            effect: SideEffect::new(b, effect.as_ref()),
        });
        let starts = from.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::From)));
        let ends = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To)));
        let (start_test, end_test) = (from.test.unwrap_or_else(|| b.truth(true)), to.test.unwrap_or_else(|| b.truth(true)));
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
            let (transfer, count) = (transfer.clone(), count.clone());
            let is_plain = spaces.iter().all(|space| space.is_default()) && !transfer.whole_stack;
            let kernel = is_plain.then(|| ActionKernel::Transfer { from: from.clone(), to: to.clone(), count: count.clone() });
            let write = Eval::new(move |cx| {
                let from = from.site(cx);
                if cx.top(spaces[0], from).what != Piece::NONE {
                    let outside = cx.set(Register::From, from.0);
                    let (to, count) = (to.site(cx), count.eval_or(cx, 1));
                    cx.set(Register::From, outside);
                    if spaces[1].has(to) {
                        let (action, ..) = transfer.action(cx, from, to, count, false);
                        cx.list.write(action);
                    }
                }
            });
            primitive.write = Some(kernel.into_iter().fold(write, Eval::described));
        }
        if let (SiteOrSites::Site(from), SiteOrSites::Site(to), true) = (starts.clone(), ends.clone(), primitive.at_most_one && b.optimise)
            && copy.is_none() && start_test.as_constant() == Some(true)
        {
            let end_test = Some(end_test).filter(|test| test.as_constant() != Some(true));
            let is_plain = count.is_none() && transfer.from_level.is_none() && transfer.to_level.is_none();
            if from.is(Register::From) && is_plain && spaces.iter().all(|space| space.is_default()) {
                let mut make = direct(b, transfer.clone().make(1, false), &spaces, Some(Deed::Move), Some(&transfer.effect));
                make.test = end_test.as_ref().map(|test| (Register::To, test.closure()));
                primitive.aim = Some((to.clone(), make));
            }
            return Ok(b.primitive(primitive, then, move |cx| {
                let from = from.site(cx);
                if cx.top(spaces[0], from).what == Piece::NONE {
                    return;
                }
                cx.keeping([Register::From, Register::To], |cx| {
                    let outside = cx.set(Register::From, from.0);
                    let (to, count) = (to.site(cx), count.eval_or(cx, 1));
                    if spaces[1].has(to) {
                        cx.set(Register::From, outside);
                        let action = transfer.action(cx, from, to, count, false);
                        cx.set_site(Register::From, from);
                        cx.set_site(Register::To, to);
                        if end_test.eval_or(cx, true) {
                            transfer.list(cx, from, to, action);
                        }
                    }
                });
            }));
        }
        let from_one = move |cx: &mut Cx<'_>, from: Site, outside: i32| {
            let piece = cx.top(spaces[0], from).what;
            if piece == Piece::NONE {
                return;
            }
            cx.set_site(Register::From, from);
            let copies = copy.eval_or(cx, false);
            if !start_test.eval(cx) {
                return;
            }
            let (sites, count) = (ends.eval(cx), count.eval_or(cx, 1));
            cx.set(Register::From, outside);
            if has_large && cx.equipment().piece(piece).is_large() {
                return transfer.list_large(cx, from, sites, &origin);
            }
            for to in sites.iter().filter(|&to| spaces[1].has(to)) {
                let action = transfer.action(cx, from, to, count, copies);
                cx.set_site(Register::From, from);
                if cx.spend(1, &origin) && end_test.at(cx, Register::To, to) {
                    transfer.list(cx, from, to, action);
                }
            }
        };
        Ok(b.primitive(primitive, then, move |cx| {
            let outside = cx.get(Register::From);
            cx.keeping([Register::From, Register::To], |cx| match &starts {
                SiteOrSites::Site(from) => {
                    let from = from.site(cx);
                    from_one(cx, from, outside);
                }
                SiteOrSites::Sites(starts) => starts.eval(cx).iter().for_each(|from| from_one(cx, from, outside)),
            });
        }))
    }
}
