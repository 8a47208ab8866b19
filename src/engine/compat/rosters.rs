//! The lists of pieces that Ludii keeps beside the board, as far as rules can tell them from it.
//!
//! A piece that arrives on a site joins the end of its kind's roster. When one leaves, the last entry takes its place
//! in a flat game on one type of site, and elsewhere the entries close ranks.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::engine::{Action, Cx, RuntimeFlags};
use crate::equipment::Piece;
use crate::state::{List, Slot};

/// The rosters of the pieces on a site, from the bottom up. A pile is listed once.
type Held = SmallVec<[List; 4]>;

/// The rosters that a game keeps. Each is a list of slots.
#[derive(Clone, Debug, Default)]
pub struct Rosters {
    /// Indexed by piece.
    pub lists: Vec<Option<List>>,
    /// Whether the last entry fills a gap.
    pub swaps: bool,
}

impl Cx<'_> {
    /// The slots where a kind of piece stands, in Ludii's order. None if the game keeps no roster for it.
    pub fn roster(&self, piece: Piece) -> impl Iterator<Item = Slot> {
        let is_there = move |&slot: &Slot| self.state.pieces.stack(slot).iter().any(|held| held.what == piece);
        self.roster_entries(piece).filter(is_there)
    }

    /// The same, with any slots that the piece has left unnoticed.
    #[inline(always)]
    pub fn roster_entries(&self, piece: Piece) -> impl Iterator<Item = Slot> {
        self.roster_list(piece).map_or(&[][..], |list| self.state.list(list)).iter().map(|&slot| Slot(slot as u32))
    }

    /// The piles that a `count:` move has joined, which Ludii lists for good.
    pub fn relisted(&self, list: List) -> impl Iterator<Item = (Slot, Piece)> {
        self.state.list(list).chunks_exact(2).map(|entry| (Slot(entry[0] as u32), Piece(entry[1] as u16)))
    }

    #[inline]
    pub(in crate::engine) fn relist(&mut self, slot: Slot, piece: Piece) {
        if let Some(list) = self.rules.stores.relisted
            && !self.relisted(list).any(|entry| entry == (slot, piece))
        {
            self.state.list_mut(list).extend([slot.0 as i32, piece.number()]);
        }
    }

    #[inline(always)]
    fn roster_list(&self, piece: Piece) -> Option<List> {
        *self.rules.stores.rosters.lists.get(piece.index())?
    }

    #[inline(always)]
    fn rosters_on(&self, slot: Slot) -> impl Iterator<Item = List> {
        self.state.pieces.stack(slot).iter().filter_map(|piece| self.roster_list(piece.what))
    }

    #[inline(always)]
    fn is_listed(&self, slot: Slot) -> bool {
        self.rosters_on(slot).next().is_some()
    }

    fn held(&self, slot: Slot) -> Held {
        let mut held = Held::new();
        self.rosters_on(slot).for_each(|list| held.push(list));
        held
    }

    /// Carries out an action on sites, and brings the rosters up to date.
    #[inline(never)]
    pub(in crate::engine) fn enact_with_rosters(&mut self, action: Action, from: Slot, to: Slot) {
        if self.shift_listed(action) || self.remove_listed(action) {
            return;
        }
        if self.is_listed(from) || self.is_listed(to) {
            return self.enact_on_listed(action, from, to);
        }
        self.enact_apart(action);
        if self.is_listed(to) {
            self.held(to).into_iter().for_each(|list| self.enter(list, to));
        }
    }

    /// A quick move of a lone piece to an empty site. Says whether it applied.
    #[inline(always)]
    fn shift_listed(&mut self, action: Action) -> bool {
        let Action::Move { from, to } = action else { return false };
        let is_shifted = !self.has_flag(RuntimeFlags::SITE_EXTRAS)
            && self.equipment().dice.iter().all(|die| from.max(to).index() < die.site.index())
            && self.state.pieces.shift_to_empty(from, to, &self.rules.equipment);
        if is_shifted && let Some(list) = self.roster_list(self.state.pieces.top(to).what) {
            self.relocate(list, from, to);
        }
        is_shifted
    }

    /// A quick removal of a pile. Says whether it applied.
    #[inline(always)]
    fn remove_listed(&mut self, action: Action) -> bool {
        let Action::Remove { at, .. } = action else { return false };
        if self.state.pieces.is_stacking() {
            return false;
        }
        if let Some(list) = self.roster_list(self.state.pieces.top(at).what) {
            self.unlist(list, at);
        }
        self.enact_apart(action);
        true
    }

    /// The same as to unlist one slot and enter another.
    #[inline(always)]
    fn relocate(&mut self, list: List, from: Slot, to: Slot) {
        let entries = self.state.list_mut(list).as_mut_slice();
        match (first_place(entries, from), entries.len().wrapping_sub(1)) {
            (Some(place), last) if self.rules.stores.rosters.swaps => {
                entries[place] = entries[last];
                entries[last] = to.0 as i32;
            }
            _ => {
                self.unlist(list, from);
                self.enter(list, to);
            }
        }
    }

    #[inline(never)]
    fn enact_on_listed(&mut self, action: Action, from: Slot, to: Slot) {
        let (source, target, top) = (self.held(from), self.held(to), self.state.pieces.top(from));
        let (is_flat, is_lone) = (!self.state.pieces.is_stacking(), top.count == 1);
        self.enact_apart(action);
        if from != to {
            for_each_missing(&source, self.held(from), |list| self.unlist(list, from));
        }
        let arrived = self.held(to);
        for_each_missing(&target, arrived.clone(), |list| self.unlist(list, to));
        for_each_missing(&arrived, target.clone(), |list| self.enter(list, to));
        let Some(list) = self.roster_list(top.what).filter(|_| !top.is_empty()) else { return };
        // These list a piece anew, though the site looks as it did.
        let is_joined = is_flat && source == target;
        match action {
            Action::Copy { .. } if is_lone || !is_flat => self.move_to_end(list, from),
            Action::MoveMany { .. } if is_joined && from != to && self.rules.stores.rosters.swaps => {
                self.enter(list, to)
            }
            Action::Move { .. } | Action::MoveWithAttributes { .. } if is_flat && from == to && is_lone => {
                self.move_to_end(list, to);
            }
            _ => {}
        }
    }

    fn move_to_end(&mut self, list: List, slot: Slot) {
        self.unlist(list, slot);
        self.enter(list, slot);
    }

    fn enter(&mut self, list: List, slot: Slot) {
        self.append(list, slot.0 as i32);
    }

    fn unlist(&mut self, list: List, slot: Slot) {
        let (entries, is_there) = (self.state.list_mut(list), |&entry: &i32| entry == slot.0 as i32);
        if self.rules.stores.rosters.swaps {
            first_place(entries, slot).map(|index| entries.swap_remove(index));
        } else {
            // In a stack, the latest to arrive is the first to leave.
            entries.iter().rposition(is_there).map(|index| entries.remove(index));
        }
    }
}

/// It looks at every entry, since where a search would stop is hard to predict.
#[inline(always)]
fn first_place(entries: &[i32], slot: Slot) -> Option<usize> {
    let earlier = |found, (place, &entry): (usize, &i32)| select_unpredictable(entry == slot.0 as i32, place, found);
    Some(entries.iter().enumerate().rfold(usize::MAX, earlier)).filter(|&place| place < entries.len())
}

/// Visits the difference of two multisets.
#[inline(always)]
fn for_each_missing(lists: &[List], mut others: Held, mut visit: impl FnMut(List)) {
    for &list in lists {
        match others.iter().position(|&other| other == list) {
            Some(index) => _ = others.swap_remove(index),
            None => visit(list),
        }
    }
}
