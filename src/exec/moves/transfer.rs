//! Moves from any site to any other.

use super::prelude::*;
use crate::ir::Transfer;

/// The ways that a large piece can face, for each of its walks.
const POSES_PER_WALK: usize = 4;
/// The work of trying a large piece on one site, in one pose.
const PLACEMENT_WORK: usize = 8;

/// An action, and the levels that it goes from and to.
type Relocation = (Action, Level, Level);

impl Transfer {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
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
        if !self.start_test.eval_or(cx, true) {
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

    /// A quick [`Self::generate`] for a [`Self::single_pair`].
    pub(super) fn generate_single(&self, cx: &mut Cx<'_>) {
        cx.keeping([Register::From, Register::To], |cx| {
            if let Some((from, to, relocation)) = self.single_relocation(cx) {
                self.try_pair(cx, from, to, relocation);
            }
        });
    }

    /// Writes the action of such a move, which has no condition and no side effect.
    pub(in crate::exec) fn write_single(&self, cx: &mut Cx<'_>) {
        if let Some((_, _, (action, ..))) = self.single_relocation(cx) {
            cx.list.write(action);
        }
    }

    /// The two sites and what happens between them, if the first has a piece and the second exists.
    #[inline(always)]
    fn single_relocation(&self, cx: &mut Cx<'_>) -> Option<(Site, Site, Relocation)> {
        let (start, end) = (self.starts.as_site()?, self.ends.as_site()?);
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
            cx.list.write(Action::SetAttributes {
                at: self.spaces[1].slot(to),
                level: Level::TOP,
                attributes: PieceAttributes { rotation, ..PieceAttributes::NONE },
            });
            cx.list.finish(draft, head);
        }
    }

    /// For a transfer whose `copy` is a constant, and whose `count` does not read `(to)`.
    pub(super) fn list_to(&self, cx: &mut Cx<'_>, to: Site) {
        let (from, count, copies) = (cx.site(Register::From), self.count.eval_or(cx, 1), self.copy.eval_or(cx, false));
        cx.set_site(Register::To, to);
        let relocation = self.action(cx, from, to, count, copies);
        self.list(cx, from, to, relocation);
    }

    /// One move for each way that the piece fits on the given sites and on those that it leaves.
    fn list_large(&self, cx: &mut Cx<'_>, from: Site, mut roots: SiteSet) {
        let (equipment, Contents { what, state, .. }) = (cx.equipment(), cx.top(self.spaces[0], from));
        let poses = (POSES_PER_WALK * equipment.piece(what).walks.len()) as i32;
        let may_overlap = may_overlap(cx, what);
        roots.extend(equipment.footprint(what, from, state).iter().copied().skip(1));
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
        cx.list.write(Action::MoveWithAttributes { from, to, attributes: PieceAttributes::state(pose) });
        cx.list.finish(draft, head);
    }
}

/// Whether a large piece may cover sites that it was not proposed. A domino may, on a board or as the first move.
fn may_overlap(cx: &Cx<'_>, piece: Piece) -> bool {
    let equipment = cx.equipment();
    equipment.piece(piece).domino.is_some() && (!equipment.boardless || cx.get(Register::Moves) == 0)
}
