//! The lists of pieces that Ludii keeps beside the board, as far as rules can tell them from it.
//!
//! A piece that arrives on a site joins the end of its kind's roster. When one leaves, the last entry takes its place
//! in a flat game on one type of site, and elsewhere the entries close ranks.

use smallvec::SmallVec;

use super::{Action, Cx};
use crate::equipment::Piece;
use crate::state::{List, Slot};

/// The kinds of piece on a site, from the bottom up. A pile is listed once.
type Held = SmallVec<[Piece; 8]>;

/// The rosters that a game keeps. Each is a list of slots.
#[derive(Clone, Debug, Default)]
pub struct Rosters {
    pub lists: Vec<(Piece, List)>,
    /// Whether the last entry fills a gap.
    pub swaps: bool,
}

impl Cx<'_> {
    /// The slots where a kind of piece stands, in Ludii's order. None if the game keeps no roster for it.
    pub fn roster(&self, piece: Piece) -> impl Iterator<Item = Slot> {
        let entries = self.roster_list(piece).map_or(&[][..], |list| self.state.list(list));
        entries.iter().map(|&slot| Slot(slot as u32)).filter(move |&slot| self.held(slot).contains(&piece))
    }

    /// The piles that a `count:` move has joined, which Ludii lists for good.
    pub fn relisted(&self, list: List) -> impl Iterator<Item = (Slot, Piece)> {
        self.state.list(list).chunks_exact(2).map(|entry| (Slot(entry[0] as u32), Piece(entry[1] as u16)))
    }

    #[inline]
    pub(super) fn relist(&mut self, slot: Slot, piece: Piece) {
        if let Some(list) = self.rules.stores.relisted
            && !self.relisted(list).any(|entry| entry == (slot, piece))
        {
            self.state.list_mut(list).extend([slot.0 as i32, piece.number()]);
        }
    }

    fn roster_list(&self, piece: Piece) -> Option<List> {
        self.rules.stores.rosters.lists.iter().find(|&&(kind, _)| kind == piece).map(|&(_, list)| list)
    }

    fn held(&self, slot: Slot) -> Held {
        self.state.pieces.stack(slot).iter().map(|piece| piece.what).collect()
    }

    /// Carries out an action on sites, and brings the rosters up to date.
    #[cold]
    pub(super) fn enact_with_rosters(&mut self, action: Action, from: Slot, to: Slot) {
        let (source, target) = (self.held(from), self.held(to));
        let is_flat = !self.state.pieces.is_stacking();
        let is_lone = self.state.pieces.top(from).count == 1;
        self.enact(action);
        if from != to {
            self.strike_departed(from, &source);
        }
        self.strike_departed(to, &target);
        self.enter_arrived(to, &target);
        if let (Action::Copy { .. }, Some(&piece), true) = (action, source.last(), is_lone || !is_flat) {
            self.strike(piece, from);
            self.enter(piece, from);
        }
        // These list a piece anew, though the site looks as it did.
        let (Some(&piece), true) = (target.last(), is_flat && source == target) else { return };
        match action {
            Action::MoveMany { .. } if from != to && self.rules.stores.rosters.swaps => self.enter(piece, to),
            Action::Move { .. } | Action::MoveMarked { .. } if from == to && is_lone => {
                self.strike(piece, to);
                self.enter(piece, to);
            }
            _ => {}
        }
    }

    fn strike_departed(&mut self, slot: Slot, before: &Held) {
        without(before, &self.held(slot)).into_iter().for_each(|piece| self.strike(piece, slot));
    }

    fn enter_arrived(&mut self, slot: Slot, before: &Held) {
        without(&self.held(slot), before).into_iter().for_each(|piece| self.enter(piece, slot));
    }

    fn enter(&mut self, piece: Piece, slot: Slot) {
        if let Some(list) = self.roster_list(piece) {
            self.append(list, slot.0 as i32);
        }
    }

    fn strike(&mut self, piece: Piece, slot: Slot) {
        let Some(list) = self.roster_list(piece) else { return };
        let (entries, is_there) = (self.state.list_mut(list), |&entry: &i32| entry == slot.0 as i32);
        if self.rules.stores.rosters.swaps {
            entries.iter().position(is_there).map(|index| entries.swap_remove(index));
        } else {
            // In a stack, the latest to arrive is the first to leave.
            entries.iter().rposition(is_there).map(|index| entries.remove(index));
        }
    }
}

/// The difference of two multisets.
fn without(pieces: &Held, others: &Held) -> Held {
    let mut left = pieces.clone();
    for other in others {
        left.iter().position(|piece| piece == other).map(|index| left.remove(index));
    }
    left
}
