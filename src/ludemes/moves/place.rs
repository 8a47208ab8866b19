//! Moves on one site: adding, removing and selecting.

use std::sync::Arc;

use super::direct;
use super::{SideEffect, top_level};
use crate::compile::ActionKernel;
use crate::engine::{Deed, Make};
use crate::ir::{Comparison, Primitive, Spread};
use crate::ludemes::prelude::*;

struct Add {
    space: Space,
    decision: bool,
    state: Option<Int>,
    level: Option<Int>,
    effect: SideEffect,
    origin: Origin,
}

impl Add {
    /// `(to)` is set to the site.
    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, what: Piece, site: Site, count: i32) {
        let (draft, to, state) = (cx.list.draft(), self.space.slot(site), self.state.eval_or(cx, Marks::KEEP));
        let (action, level) = match &self.level {
            Some(level) => {
                let level = level.level(cx);
                (Action::Insert { to, level, what, state }, level)
            }
            None if cx.state.pieces.is_stacking() => {
                (Action::Add { to, what, count: 1, marks: Marks::state(state) }, Level(cx.state.pieces.top(to).count))
            }
            None => (Action::Add { to, what, count: 1, marks: Marks::state(state) }, Level(0)),
        };
        if !self.effect.is_none() {
            cx.set_site(Register::From, site);
            self.effect.write(cx);
        }
        cx.list.write(action);
        if count > 1 && cx.spend(count as usize, &self.origin) {
            (1..count.min(crate::limits::STORED_ITEMS as i32 + 1)).for_each(|_| cx.list.write(action));
        }
        cx.list
            .finish(draft, Move::at(MoveKind::Add, self.space, site).decided(self.decision).with_levels(level, level));
    }

    /// One move for each way that the piece fits on empty cells.
    fn list_large(&self, cx: &mut Cx<'_>, what: Piece, sites: &SiteSet) {
        let (equipment, wanted) = (cx.equipment(), self.state.eval_or(cx, Marks::KEEP));
        let states =
            (0..4 * equipment.piece(what).walks.len() as i32).filter(|&state| wanted == Marks::KEEP || wanted == state);
        for (site, state) in sites.iter().flat_map(|site| states.clone().map(move |state| (site, state))) {
            let covered = equipment.footprint(what, site, state);
            if cx.spend(8, &self.origin)
                && !covered.is_empty()
                && covered.iter().all(|&cell| cx.top(self.space, cell).is_empty())
            {
                let action = Action::Add { to: self.space.slot(site), what, count: 1, marks: Marks::state(state) };
                cx.list.push(Move::at(MoveKind::Add, self.space, site).decided(self.decision), action);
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

fn may_be_large(b: &Builder, number: &Int) -> bool {
    let may_be = |piece: Piece| match number.as_constant() {
        Some(number) => piece.number() == number,
        None => !number.is(Register::Mover) || piece.index() <= b.players(),
    };
    b.equipment().piece_types().any(|(piece, kind)| kind.is_large() && may_be(piece))
}

struct Remove {
    space: Space,
    level: Option<Int>,
    count: Option<Int>,
    waits: bool,
    origin: Origin,
}

impl Remove {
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
        let action =
            if self.waits { Action::Doom { at } } else { Action::Remove { at, level: level.unwrap_or(Level::TOP) } };
        cx.list.write(action);
        let count = self.count.eval_or(cx, 1).min(crate::limits::STORED_ITEMS as i32);
        if count > 1 && cx.spend(count as usize, &self.origin) {
            (1..count).for_each(|_| cx.list.write(action));
        }
        Some(level.filter(|_| !self.waits).unwrap_or(Level(0)))
    }

    #[inline(always)]
    fn list(&self, cx: &mut Cx<'_>, site: Site, decision: bool) {
        let draft = cx.list.draft();
        if let Some(level) = self.write(cx, site) {
            cx.list.finish(
                draft,
                Move::at(MoveKind::Remove, self.space, site).decided(decision).with_levels(level, level),
            );
        }
    }
}

struct Select {
    spaces: [Space; 2],
    levels: [Option<Int>; 2],
    decision: bool,
}

impl Select {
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

/// Warns of a mover other than the player whose turn it is, which matters only in simultaneous play.
pub(super) fn check_mover(b: &mut Builder, mover: Option<Role>) {
    if mover.is_some_and(|role| role != Role::Mover) {
        b.quirk("naming a mover has no effect when players take turns", "the move is offered to whoever's turn it is");
    }
}

/// The sites of a region that exist.
pub(super) fn existing(b: &mut Builder, space: Space, region: Region) -> Region {
    let all = b.sites(space.board_sites().chain(b.equipment().off_board().map(|site| Site(site as i32))).collect());
    b.intersection(vec![region, all])
}

/// The sites of a region that can be selected. Those in a hand are cells.
fn selectable(b: &mut Builder, space: Space, region: Region) -> Region {
    if space.site_type == SiteType::Cell {
        return existing(b, space, region);
    }
    let board = b.sites(space.board_sites().collect());
    b.intersection(vec![region, board])
}

/// Marks the moves of an `add` as ones that take later consequences twice.
fn echoing(b: &mut Builder, adds: Moves) -> Moves {
    b.uses(Traits::ECHOES);
    b.moves(None, move |cx| {
        let mark = cx.list.mark();
        adds.eval(cx);
        cx.list.since(mark).for_each(|index| cx.list.set(index, cx.list.get(index).echoing()));
    })
}

ludemes! {
    /// Puts a new piece on a site. On a pile it raises the count, and on a stack it goes on top.
    ///
    /// Example: `(move Add (to (sites Empty)))`
    #[form("add", "move Add")]
    fn add(b,
        /// The piece whose number is the mover's if left out.
        piece: Option<PieceClause>,
        to: ToClause,
        /// 1 if left out.
        #[label("count")] count: Option<Int>,
        /// Makes this a game of stacks.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        if stack == Some(true) || to.level.is_some() {
            b.uses(Traits::STACKING);
        }
        if stack != Some(true) && count.as_ref().is_some_and(|count| count.as_constant() != Some(1)) {
            b.uses(Traits::COUNTS);
        }
        let pieces = piece.as_ref().map(|piece| piece.numbers(b)).unwrap_or_else(|| vec![b.read(Register::Mover)]);
        for (part, is_given) in [("`then`", then.is_some()), ("`if:`", to.test.is_some()), ("`apply`", to.apply.is_some()), ("`count:`", count.is_some())] {
            if is_given && pieces.iter().any(|piece| may_be_large(b, piece)) {
                let message = format!("adding a piece that covers several cells ignores the {part}");
                b.quirk(&message, "narrow the sites with `forEach`, and put consequences around the move, as in `(and {...} (then ...))`");
            }
        }
        let effect = to.apply.and_then(|apply| apply.guarded(b));
        let (space, decision, origin) = (b.space(to.on), b.is_decision(), b.origin());
        let effect = SideEffect::new(b, effect.as_ref());
        let add = Arc::new(Add { space, decision, state: piece.and_then(|piece| piece.state), level: to.level, effect, origin });
        let place = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To)));
        let (test, is_site) = (to.test.unwrap_or_else(|| b.truth(true)), matches!(place, SiteOrSites::Site(_)));
        let has_large = b.has(Traits::LARGE_PIECES);
        let mut primitive = Primitive { at_most_one: is_site && !has_large, ..Primitive::default() };
        let is_steady = |what: &Int| !what.reads().intersects(Reads::ITERATORS | Reads::EFFECTS);
        if let ([what], SiteOrSites::Sites(region)) = (pieces.as_slice(), &place) && is_steady(what) && count.is_none() && !has_large {
            let (add, what) = (add.clone(), what.clone());
            let exists = |number: i32| b.equipment().piece_numbered(number).is_some();
            let deed = match what.as_constant() {
                Some(number) => exists(number).then_some(Deed::Add(Register::Zero, number)),
                None => (what.is(Register::Mover) && exists(b.players() as i32)).then_some(Deed::Add(Register::Mover, 0)),
            };
            let mut test = test.clone();
            if deed.is_none() {
                let none = b.constant(-1);
                let is_piece = b.compare(Comparison::Unequal, what.clone(), none);
                test = b.all(vec![is_piece, test]);
            }
            let deed = deed.filter(|_| add.state.is_none() && add.level.is_none() && add.effect.is_none());
            let make = Make::new(move |cx, site, _| {
                let number = what.eval(cx);
                cx.set_site(Register::To, site);
                piece_or_fault(cx, number, &origin).into_iter().for_each(|piece| add.list(cx, piece, site, 1));
            });
            primitive.spread = Some((Spread::Sites(region.clone(), Register::To, test), direct(b, make, &[space], deed, None)));
        }
        let echoes = !is_site && !add.effect.is_none();
        let (then, unless_large) = if has_large { (None, then) } else { (then, None) };
        let adds = b.primitive(primitive, then, move |cx| cx.keeping([Register::From, Register::To], |cx| {
            let count = count.eval_or(cx, 1);
            for what in pieces.iter().filter(|_| count >= 1) {
                let number = what.eval(cx);
                let Some(piece) = piece_or_fault(cx, number, &origin) else { continue };
                if has_large && cx.equipment().piece(piece).is_large() {
                    let sites = place.eval(cx);
                    add.list_large(cx, piece, &sites);
                    continue;
                }
                let mark = cx.list.mark();
                match &place {
                    SiteOrSites::Site(site) => {
                        let site = site.site(cx);
                        if test.at(cx, Register::To, site) {
                            add.list(cx, piece, site, count);
                        }
                    }
                    SiteOrSites::Sites(region) => {
                        for site in &region.eval(cx) {
                            if cx.spend(1, &origin) && test.at(cx, Register::To, site) {
                                add.list(cx, piece, site, count);
                            }
                        }
                    }
                }
                unless_large.into_iter().for_each(|then| cx.list.attach(mark, then));
                // Of several pieces, Ludii offers only the first on a single site.
                if is_site && cx.list.grew(mark) {
                    return;
                }
            }
        }));
        if !echoes {
            return Ok(adds);
        }
        b.quirk("with a region and an `apply`, each `then` around this move happens twice", "put the effect in the move's own `then`");
        Ok(echoing(b, adds))
    }

    /// Takes a whole pile, or one piece of a stack, off each site that has one.
    ///
    /// Example: `(move Remove (sites Occupied by:Next))`
    #[form("remove", "move Remove")]
    pub(super) fn remove(b,
        on: Option<SiteType>,
        place: SiteOrSites,
        /// The level in a stack; the top if left out.
        #[label("level")] level: Option<Int>,
        /// With `EndOfTurn`, the piece stays in the way until the turn is over.
        #[label("at")] when: Option<When>,
        /// How many pieces of a stack.
        #[label("count")] count: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        if when.is_some() {
            b.doomed();
        }
        let (space, decision, origin) = (b.space(on), b.is_decision(), b.origin());
        let remove = Arc::new(Remove { space, level, count, waits: when == Some(When::EndOfTurn), origin });
        let mut primitive = Primitive::default();
        let shared = remove.clone();
        match place.clone() {
            SiteOrSites::Site(site) => {
                primitive.at_most_one = true;
                let is_plain = space.is_default() && remove.level.is_none() && remove.count.is_none() && !remove.waits;
                let kernel = is_plain.then(|| ActionKernel::Remove(site.clone()));
                let write = Eval::new(move |cx| {
                    let site = site.site(cx);
                    shared.write(cx, site);
                });
                primitive.write = Some(kernel.into_iter().fold(write, Eval::described));
            }
            SiteOrSites::Sites(region) if remove.level.is_none() && remove.count.is_none() => {
                let site = b.read(Register::To);
                let spread = Spread::Sites(region, Register::To, b.is_occupied(space, site));
                let make = Make::new(move |cx, site, _| shared.list(cx, site, decision));
            primitive.spread = Some((spread, direct(b, make, &[space], (when != Some(When::EndOfTurn)).then_some(Deed::Remove), None)));
            }
            SiteOrSites::Sites(_) => {}
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let sites = place.eval(cx);
            if cx.spend(sites.len(), &origin) {
                sites.iter().for_each(|site| remove.list(cx, site, decision));
            }
        }))
    }

    /// Picks a site, or a pair of sites, and changes nothing. Its consequence reads them as `(last From)` and `(last To)`.
    ///
    /// Example: `(move Select (from (sites Board) if:(is Occupied (from))) (then (remove (last To))))`
    #[form("select", "move Select")]
    fn select(b, from: FromClause, to: Option<ToClause>, mover: Option<Role>, then: Option<Then>) -> Moves {
        check_mover(b, mover);
        let spaces = [b.space(from.on), b.space(to.as_ref().and_then(|to| to.on))];
        let starts = from.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::From)));
        let at_most_one = to.is_none() && matches!(starts, SiteOrSites::Site(_));
        let starts = starts.into_region(b);
        let (starts, start_test) = (selectable(b, spaces[0], starts), from.test.unwrap_or_else(|| b.truth(true)));
        let (ends, to_level) = match to {
            Some(to) => {
                let ends = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To))).into_region(b);
                (Some((selectable(b, spaces[1], ends), to.test.unwrap_or_else(|| b.truth(true)))), to.level)
            }
            None => (None, None),
        };
        let (select, origin) = (Arc::new(Select { spaces, levels: [from.level, to_level], decision: b.is_decision() }), b.origin());
        let (mut primitive, shared) = (Primitive { at_most_one, ..Primitive::default() }, select.clone());
        match &ends {
            _ if select.levels.iter().any(Option::is_some) || start_test.reads().contains(Reads::FROM | Reads::TO) => {}
            None => {
                let register = if start_test.reads().contains(Reads::TO) { Register::To } else { Register::From };
                let spread = Spread::Sites(starts.clone(), register, start_test.clone());
                let make = Make::new(move |cx, site, _| shared.list(cx, site, None));
            primitive.spread = Some((spread, direct(b, make, &spaces, Some(Deed::Select { pair: false }), None)));
            }
            Some((ends, test)) if !(start_test.reads() | ends.reads()).contains(Reads::TO) => {
                let from = b.filter(starts.clone(), Register::From, start_test.clone());
                let spread = Spread::Pairs { from, to: ends.clone(), test: test.clone() };
                let make = Make::new(move |cx, to, _| shared.list(cx, cx.site(Register::From), Some(to)));
            primitive.spread = Some((spread, direct(b, make, &spaces, Some(Deed::Select { pair: true }), None)));
            }
            Some(_) => {}
        }
        Ok(b.primitive(primitive, then, move |cx| {
            let starts = starts.eval(cx);
            cx.keeping([Register::From, Register::To], |cx| {
                for start in &starts {
                    cx.set_site(Register::To, start);
                    if !cx.spend(1, &origin) || !start_test.at(cx, Register::From, start) {
                        continue;
                    }
                    let Some((ends, test)) = &ends else {
                        select.list(cx, start, None);
                        continue;
                    };
                    for end in &ends.eval(cx) {
                        if cx.spend(1, &origin) && test.at(cx, Register::To, end) {
                            select.list(cx, start, Some(end));
                        }
                    }
                }
            });
        }))
    }

    /// Does nothing, and gives up the turn.
    ///
    /// Example: `(move Pass)`
    #[form("pass", "move Pass")]
    fn pass(b, then: Option<Then>) -> Moves {
        if b.players() == 1 {
            b.uses(Traits::PASSES_GO_ON);
        }
        let head = Move::new(MoveKind::Pass).decided(b.is_decision());
        Ok(b.primitive(Primitive { at_most_one: true, ..Primitive::default() }, then, move |cx| cx.list.finish(cx.list.draft(), head)))
    }

    /// Gives the mover the next move too.
    ///
    /// Example: `(moveAgain)`
    #[form("moveAgain")]
    fn move_again(b, then: Option<Then>) -> Moves {
        Ok(b.described_effect(then, ActionKernel::MoveAgain, |cx| Action::SetNext(cx.mover())))
    }
}
