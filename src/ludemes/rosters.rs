//! What rules can see of the lists of pieces that Ludii keeps beside the board.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::bind::{Argument, Written};
use crate::state::{List, State};

/// The forms that bring a new piece into play.
const MAKERS: &[&str] =
    &["add", "move Add", "claim", "move Claim", "promote", "move Promote", "shoot", "move Shoot", "take Control"];

impl Builder {
    /// Keeps the order in which pieces of a kind arrived on their sites.
    pub fn keep_roster(&mut self, piece: Piece) {
        self.uses(Traits::ROSTERS);
        let (list, swaps) = (self.list(&format!("roster:{}", piece.number())), self.has_plain_lists());
        let rosters = &mut self.rules.stores.rosters;
        rosters.swaps = swaps;
        rosters.lists.resize(rosters.lists.len().max(piece.index() + 1), None);
        rosters.lists[piece.index()] = Some(list);
    }

    /// Whether the game is flat and has only cells, or only vertices. Ludii then lists pieces by site alone.
    fn has_plain_lists(&mut self) -> bool {
        let is_uniform = match self.equipment().default_type() {
            SiteType::Cell => true,
            SiteType::Vertex => self.equipment().containers.len() == 1,
            SiteType::Edge => false,
        };
        is_uniform && !self.has(Traits::STACKING | Traits::OTHER_SITES)
    }

    /// Whether a `count:` move that joins a pile lists it a second time, so that an entry outlasts the pile.
    pub fn relists_piles(&mut self) -> bool {
        self.has(Traits::MOVES_MANY) && self.has(Traits::COUNTS) && self.has_plain_lists()
    }

    /// The list for [`Cx::relisted`], if the game can have such entries.
    pub fn relisted(&mut self) -> Option<List> {
        self.relists_piles().then(|| *self.rules.stores.relisted.insert(self.rules.layout.list("relisted")))
    }
}

/// Whether a `where` names a kind of piece that can be on several sites at once, so that their order decides.
pub fn is_where_ambiguous(b: &Builder, game: Written<'_>, start: &State) -> bool {
    let equipment = b.equipment();
    let of_call = |call: Written<'_>| {
        let named: Option<i32> = call.args().find_map(|argument| argument.role()?.strip_prefix('P')?.parse().ok());
        let owners = named.map_or(0..=equipment.shared().0, |owner| owner..=owner).map(Player);
        let owned = |name| owners.clone().filter_map(move |owner| equipment.piece_of(name, owner));
        call.texts().into_iter().flat_map(owned).collect::<Vec<_>>()
    };
    let sought: FxHashSet<Piece> = game.calls().filter(|call| call.is(&["where"])).flat_map(of_call).collect();
    let slots = || b.rules.layout.spaces().iter().flat_map(|&space| space.sites().map(move |site| space.slot(site)));
    sought.into_iter().any(|piece| {
        let piles = slots().flat_map(|slot| start.pieces.stack(slot)).filter(|pile| pile.what == piece);
        let placed = piles.map(|pile| pile.count).fold(0, i32::saturating_add);
        // A piece that is set up once is taken to stay the only one, unless some rule visibly makes another.
        placed > 1 || game.calls().any(|call| makes(b, call, piece).unwrap_or(placed == 0))
    })
}

/// Whether a call makes a new piece of a kind. None if that is worked out in play.
fn makes(b: &Builder, call: Written<'_>, piece: Piece) -> Option<bool> {
    if call.flag("copy") == Some(true) || call.has("trail:") {
        return Some(true);
    }
    if !call.does(MAKERS) {
        return Some(false);
    }
    let Some(clause) = call.parts().find(|part| part.is(&["piece"])) else {
        return (!call.is(&["take Control"])).then_some(piece.index() <= b.players());
    };
    let equipment = b.equipment();
    let mut names: Vec<&str> = clause.calls().flat_map(Written::texts).collect();
    names.retain(|name| equipment.piece_names().any(|known| known.contains(name)));
    if !names.is_empty() {
        return Some(names.iter().any(|name| equipment.piece(piece).name.contains(name)));
    }
    match clause.arg("pieces")?.leaves().into_iter().rev().find_map(Argument::call) {
        Some(number) if number.is(&["mover", "next"]) => Some(piece.index() <= b.players()),
        _ => clause.integer("pieces").map(|number| number == piece.number()),
    }
}

#[cfg(test)]
mod tests {
    use super::Traits;

    #[test]
    fn adding_edges_to_a_board_makes_no_piece() {
        let keeps_rosters = |play: &str| {
            let text = format!(
                r#"(game "T" (players 2) (equipment {{(board (add (square 3) edges:{{{{0 5}}}}) use:Vertex) (piece "Disc" Each)}})
                   (rules (start (place "Disc1" 0)) (play {play}) (end (if (= 8 (where "Disc" P1)) (result P1 Win)))))"#
            );
            crate::Game::from_text(&text).unwrap().rules().has(Traits::ROSTERS)
        };
        assert!(!keeps_rosters("(move (from (sites Occupied by:Mover)) (to (sites Empty)))"));
        assert!(keeps_rosters("(move Add (to (sites Empty)))"));
    }
}
