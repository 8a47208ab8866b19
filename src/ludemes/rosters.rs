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
    let mut sought = FxHashSet::default();
    game.walk(&mut |call, around| {
        if call.is(&["where"]) && !is_order_unseen(b, call, around) {
            sought.extend(of_call(call));
        }
    });
    let slots = || b.rules.layout.spaces().iter().flat_map(|&space| space.sites().map(move |site| space.slot(site)));
    sought.into_iter().any(|piece| {
        let piles = slots().flat_map(|slot| start.pieces.stack(slot)).filter(|pile| pile.what == piece);
        let placed = piles.map(|pile| pile.count).fold(0, i32::saturating_add);
        // A piece that is set up once is taken to stay the only one, unless some rule visibly makes another.
        placed > 1 || game.calls().any(|call| makes(b, call, piece).unwrap_or(placed == 0))
    })
}

/// Whether a `where` has the same effect in any order of pieces. It does if it is only compared with `Off`, or if it is
/// in an `and` that also requires its owner to have one piece.
fn is_order_unseen(b: &Builder, call: Written<'_>, around: &[Written<'_>]) -> bool {
    let [.., outer, comparison] = around else { return false };
    let has_side = |test: Written<'_>, number| test.args().any(|side| side.integer() == Some(number));
    if comparison.is(&["=", "!="]) && has_side(*comparison, Site::OFF.0) {
        return true;
    }
    let owner = call.args().find_map(Argument::role).filter(|role| matches!(*role, "Mover" | "Next" | "P1" | "P2"));
    let counts_owner = |count: Written<'_>| count.is(&["count Pieces"]) && count.args().map(Argument::role).eq([owner]);
    let has_one = |test: Written<'_>| test.is(&["="]) && has_side(test, 1) && test.parts().any(counts_owner);
    owner.is_some()
        && !b.rules.has(Traits::UNOWNED_PILES)
        && comparison.is(&["=", "!=", "is In"])
        && outer.is(&["and"])
        && outer.parts().any(has_one)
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
        // It gives a value of the map, or else its key, which is a kind that is in play already.
        Some(entry) if entry.is(&["mapEntry"]) && entry.parts().any(|key| key.is(&["what"])) => {
            let maps = b.maps.iter().filter(|map| entry.texts().iter().all(|&name| name == map.name));
            maps.flat_map(|map| &map.entries).all(|(_, &value)| value != piece.number()).then_some(false)
        }
        _ => clause.integer("pieces").map(|number| number == piece.number()),
    }
}

#[cfg(test)]
mod tests {
    use super::{Cx, Traits};
    use crate::state::Chance;

    const SHIFT: &str = "(move (from (sites Occupied by:Mover)) (to (sites Empty)))";
    const ARRIVES: &str = r#"(= 8 (where "Disc" P1))"#;

    fn game(start: &str, play: &str, end: &str) -> crate::Game {
        let text = format!(
            r#"(game "T" (players 2)
               (equipment {{(board (add (square 3) edges:{{{{0 5}}}}) use:Vertex) (piece "Disc" Each) (piece "King" Each)
                 (map "up" {{(pair 2 4)}}) (map "down" {{(pair 3 1)}})}})
               (rules (start {start}) (play {play}) (end (if {end} (result P1 Win)))))"#
        );
        crate::Game::from_text(&text).unwrap()
    }

    fn keeps_rosters(start: &str, play: &str, end: &str) -> bool {
        game(start, play, end).rules().has(Traits::ROSTERS)
    }

    #[test]
    fn adding_edges_to_a_board_makes_no_piece() {
        assert!(!keeps_rosters(r#"(place "Disc1" 0)"#, SHIFT, ARRIVES));
        assert!(keeps_rosters(r#"(place "Disc1" 0)"#, "(move Add (to (sites Empty)))", ARRIVES));
    }

    #[test]
    fn a_map_makes_only_the_pieces_that_it_gives() {
        let play = |map, key| format!(r#"(move Add (piece (mapEntry "{map}" {key})) (to (sites Empty)))"#);
        for (map, key, is_kept) in
            [("up", "(what at:0)", false), ("down", "(what at:0)", true), ("up", "(mover)", true)]
        {
            assert_eq!(keeps_rosters(r#"(place "King1" 0)"#, &play(map, key), ARRIVES), is_kept, "{map} {key}");
        }
    }

    #[test]
    fn the_order_of_several_pieces_is_kept_only_if_it_can_be_seen() {
        for (end, is_kept) in [
            (r#"(= (where "Disc" P1) Off)"#.into(), false),
            (r#"(!= Off (where "Disc" Mover))"#.into(), false),
            (r#"(< Off (+ 1 (where "Disc" P1)))"#.into(), true),
            (format!("(and (= 1 (count Pieces P1)) {ARRIVES})"), false),
            (format!("(or (= 1 (count Pieces P1)) {ARRIVES})"), true),
            (format!("(and (= 2 (count Pieces P1)) {ARRIVES})"), true),
            (format!("(and (= 1 (count Pieces P2)) {ARRIVES})"), true),
            (format!("(and (= 1 (count Pieces P1 in:(sites Top))) {ARRIVES})"), true),
        ] {
            assert_eq!(keeps_rosters(r#"(place "Disc1" {0 1})"#, SHIFT, &end), is_kept, "{end}");
        }
    }

    #[test]
    fn games_without_a_roster_end_as_they_do_with_one() {
        let play = "(move (from (sites Occupied by:Mover)) (to (difference (sites Board) (sites Occupied by:Mover))))";
        let start = r#"{(place "Disc1" {0 1 2}) (place "Disc2" {5 6 7})}"#;
        let lengths = |end: String, is_kept| {
            let game = game(start, play, &format!("(or (= 40 (count Moves)) {end})"));
            assert_eq!(game.rules().has(Traits::ROSTERS), is_kept, "{end}");
            let length = |seed| {
                let (mut cx, mut chance) = (Cx::begin(game.rules(), Chance::seeded(0)).unwrap(), Chance::seeded(seed));
                while !cx.state.is_over() {
                    let picked = chance.fair(cx.legal_moves().unwrap().len());
                    cx.play_listed(cx.list.get(picked)).unwrap();
                }
                cx.moves_played()
            };
            (0..50).map(length).collect::<Vec<_>>()
        };
        for end in ["(= Off SITE)", "(and (= 1 (count Pieces P1)) (= 8 SITE))"] {
            let without = lengths(end.replace("SITE", r#"(where "Disc" P1)"#), false);
            assert!(without.iter().any(|&moves| moves < 40), "{end}");
            // The sum hides the shape.
            assert_eq!(without, lengths(end.replace("SITE", r#"(+ 0 (where "Disc" P1))"#), true), "{end}");
        }
    }
}
