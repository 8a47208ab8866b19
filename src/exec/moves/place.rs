//! Moves on one site: adding, removing and selecting.

use super::prelude::*;
use crate::ir::{Add, Remove, Select};

impl Add {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        cx.keeping([Register::From, Register::To], |cx| {
            let count = self.count.eval_or(cx, 1);
            for what in self.pieces.iter().filter(|_| count >= 1) {
                let (number, mark) = (what.eval(cx), cx.list.mark());
                let Some(piece) = piece_or_fault(cx, number, &self.origin) else { continue };
                if self.has_large && cx.equipment().piece(piece).is_large() {
                    let sites = self.place.eval(cx);
                    self.list_large(cx, piece, &sites);
                    continue;
                }
                self.list_each(cx, piece, count);
                self.own_then.iter().for_each(|then| cx.list.attach(mark, then.id));
                // Of several pieces, Ludii lists only the first on a single site.
                if self.place.as_site().is_some() && cx.list.grew(mark) {
                    return;
                }
            }
        });
    }

    #[inline(always)]
    fn list_each(&self, cx: &mut Cx<'_>, piece: Piece, count: i32) {
        let list = |cx: &mut Cx<'_>, site| {
            if self.test.at(cx, Register::To, site) {
                self.list(cx, piece, site, count);
            }
        };
        match &self.place {
            SiteOrSites::Site(site) => {
                let site = site.site(cx);
                list(cx, site);
            }
            SiteOrSites::Sites(region) => {
                for site in &region.eval(cx) {
                    if cx.spend(1, &self.origin) {
                        list(cx, site);
                    }
                }
            }
        }
    }

    /// For an addition of one piece of one kind.
    pub(super) fn list_to(&self, cx: &mut Cx<'_>, site: Site) {
        let (count, number, mark) = (self.count.eval_or(cx, 1), self.pieces[0].eval(cx), cx.list.mark());
        cx.set_site(Register::To, site);
        piece_or_fault(cx, number, &self.origin).into_iter().for_each(|piece| self.list(cx, piece, site, count));
        self.own_then.iter().for_each(|then| cx.list.attach(mark, then.id));
    }

    /// `(to)` is set to the site.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, what: Piece, site: Site, count: i32) {
        let (draft, to, state) =
            (cx.list.draft(), self.space.slot(site), self.state.eval_or(cx, PieceAttributes::KEEP));
        let (action, level) = match &self.level {
            Some(level) => {
                let level = level.level(cx);
                (Action::Insert { to, level, what, state }, level)
            }
            None if cx.state.pieces.is_stacking() => (
                Action::Add { to, what, count: 1, attributes: PieceAttributes::state(state) },
                Level(cx.state.pieces.top(to).count),
            ),
            None => (Action::Add { to, what, count: 1, attributes: PieceAttributes::state(state) }, Level(0)),
        };
        if self.effect.is_some() {
            cx.set_site(Register::From, site);
            self.effect.write(cx);
        }
        cx.list.write(action);
        if count > 1 && cx.spend(count as usize, &self.origin) {
            (1..count.min(crate::limits::STORED_ITEMS as i32 + 1)).for_each(|_| cx.list.write(action));
        }
        cx.list.finish(draft, self.head(site).with_levels(level, level));
    }

    #[inline(always)]
    fn head(&self, site: Site) -> Move {
        Move::at(MoveKind::Add, self.space, site).decided(self.decision).echoing(self.echoes)
    }

    /// One move for each way that the piece fits on empty cells.
    fn list_large(&self, cx: &mut Cx<'_>, what: Piece, sites: &SiteSet) {
        let (equipment, wanted) = (cx.equipment(), self.state.eval_or(cx, PieceAttributes::KEEP));
        let states = (0..4 * equipment.piece(what).walks.len() as i32)
            .filter(|&state| wanted == PieceAttributes::KEEP || wanted == state);
        for (site, state) in sites.iter().flat_map(|site| states.clone().map(move |state| (site, state))) {
            let covered = equipment.footprint(what, site, state);
            if cx.spend(8, &self.origin)
                && !covered.is_empty()
                && covered.iter().all(|&cell| cx.top(self.space, cell).is_empty())
            {
                let action = Action::Add {
                    to: self.space.slot(site),
                    what,
                    count: 1,
                    attributes: PieceAttributes::state(state),
                };
                cx.list.push(self.head(site), action);
            }
        }
    }
}

/// The piece with a number that the rules computed. None for -1, and a fault for any other that the game lacks.
#[inline(always)]
fn piece_or_fault(cx: &mut Cx<'_>, number: i32, origin: &Origin) -> Option<Piece> {
    let piece = cx.equipment().piece_numbered(number).or((number == 0).then_some(Piece::NONE));
    if piece.is_none() && number != -1 {
        cx.fault(origin, format!("there is no piece number {number} to add"));
    }
    piece
}

impl Remove {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let sites = self.place.eval(cx);
        if cx.spend(sites.len(), &self.origin) {
            sites.iter().for_each(|site| self.list(cx, site));
        }
    }

    /// Writes the actions of a removal from one site.
    pub(in crate::exec) fn write_single(&self, cx: &mut Cx<'_>) {
        if let Some(site) = self.place.as_site().map(|site| site.site(cx)) {
            self.write(cx, site);
        }
    }

    /// Returns the level, unless the site has no piece.
    #[inline(always)]
    fn write(&self, cx: &mut Cx<'_>, site: Site) -> Option<Level> {
        let at = self.space.slot(site);
        let top = cx.state.pieces.top(at);
        if top.what == Piece::NONE {
            return None;
        }
        let level = self.level.as_ref().map(|level| Level(level.eval(cx).max(0)));
        let level = level.filter(|level| cx.state.pieces.is_stacking() && level.0 + 1 != top.count);
        let action = if self.is_deferred {
            Action::RemoveLater { at }
        } else {
            Action::Remove { at, level: level.unwrap_or(Level::TOP) }
        };
        cx.list.write(action);
        let count = self.count.eval_or(cx, 1).min(crate::limits::STORED_ITEMS as i32);
        if count > 1 && cx.spend(count as usize, &self.origin) {
            (1..count).for_each(|_| cx.list.write(action));
        }
        Some(level.filter(|_| !self.is_deferred).unwrap_or(Level(0)))
    }

    #[inline(always)]
    pub(super) fn list(&self, cx: &mut Cx<'_>, site: Site) {
        let draft = cx.list.draft();
        if let Some(level) = self.write(cx, site) {
            cx.list.finish(
                draft,
                Move::at(MoveKind::Remove, self.space, site).decided(self.decision).with_levels(level, level),
            );
        }
    }
}

impl Select {
    pub(super) fn generate(&self, cx: &mut Cx<'_>) {
        let starts = self.starts.eval(cx);
        cx.keeping([Register::From, Register::To], |cx| {
            for start in &starts {
                cx.set_site(Register::To, start);
                if !cx.spend(1, &self.origin) || !self.start_test.at(cx, Register::From, start) {
                    continue;
                }
                let Some((ends, test)) = &self.ends else {
                    self.list(cx, start, None);
                    continue;
                };
                for end in &ends.eval(cx) {
                    if cx.spend(1, &self.origin) && test.at(cx, Register::To, end) {
                        self.list(cx, start, Some(end));
                    }
                }
            }
        });
    }

    pub(super) fn list_to(&self, cx: &mut Cx<'_>, site: Site) {
        match self.ends {
            Some(_) => self.list(cx, cx.site(Register::From), Some(site)),
            None => self.list(cx, site, None),
        }
    }

    #[inline(always)]
    fn level(&self, cx: &mut Cx<'_>, end: usize, site: Site) -> Level {
        if !cx.state.pieces.is_stacking() {
            return Level(0);
        }
        let top = top_level(cx, self.spaces[end].slot(site));
        Level(self.levels[end].eval_or(cx, top.0).max(0))
    }

    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, from: Site, to: Option<Site>) {
        let from_level = self.level(cx, 0, from);
        let (to_level, to_space, to) =
            to.map_or((from_level, self.spaces[0], from), |to| (self.level(cx, 1, to), self.spaces[1], to));
        let mut head = Move::between(MoveKind::Select, self.spaces[0], from, to)
            .decided(self.decision)
            .with_levels(from_level, to_level);
        head.to_type = to_space.site_type;
        cx.list.push(head, Action::Select { from: self.spaces[0].slot(from), to: to_space.slot(to) });
    }
}
