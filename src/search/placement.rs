//! Moves that put a new piece on an empty site, which are those that GRAVE can learn about.

use super::sandbox::Sandbox;
use crate::board::Site;
use crate::engine::Action;
use crate::equipment::{Piece, Player};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Of the board's own type.
    pub site: Site,
    /// Whose piece it is. Some games have players place their rival's.
    pub owner: Player,
}

impl Sandbox<'_> {
    /// Shows what each surveyed move places, in order.
    #[inline]
    pub fn each_placement(&self, mut visit: impl FnMut(Option<Placement>)) {
        let cx = &self.cx;
        for run in &self.runs {
            let added = run.added_piece(cx);
            run.moves().for_each(|sites| visit(self.placement(sites, added)));
        }
        for &head in cx.list.all() {
            let added = cx.list.actions(head).iter().find_map(|action| match *action {
                Action::Add { to, what, .. } if to.index() == head.to.index() => Some(what),
                _ => None,
            });
            let is_own_type = head.to_type == cx.rules.layout.own_space().site_type;
            visit(self.placement([head.from, head.to], added).filter(|_| is_own_type));
        }
    }

    /// A site that is only selected is taken to become the mover's.
    #[inline]
    fn placement(&self, [from, to]: [Site; 2], added: Option<Piece>) -> Option<Placement> {
        let (cx, space) = (&self.cx, self.cx.rules.layout.own_space());
        let owner = || match added {
            Some(piece) => cx.equipment().piece(piece).owner,
            None if space.has(from) && from != to => cx.top(space, from).who(),
            None => cx.mover(),
        };
        ((from == to || !space.is_on_board(from)) && space.is_on_board(to) && cx.top(space, to).is_empty())
            .then(|| Placement { site: to, owner: owner() })
    }
}

#[cfg(test)]
mod tests {
    use super::Sandbox;

    /// The owner of what each first move places, or -1. It is the same for listed moves as for runs.
    fn owners(play: &str) -> Vec<i32> {
        let game = crate::Game::from_text(&format!(
            r#"(game "T" (players 2) (equipment {{(board (rectangle 1 3)) (hand Each) (piece "Disc" Each) (piece "Ball" Neutral)}})
               (rules (start {{(place "Disc1" 0) (place "Disc2" (handSite P1))}}) (play {play})
                 (end (if (is Full) (result Mover Win)))))"#
        ))
        .unwrap();
        let of = |sandbox: &Sandbox<'_>| {
            let mut owners = Vec::new();
            sandbox.each_placement(|placement| owners.push(placement.map_or(-1, |placed| placed.owner.0)));
            owners
        };
        let mut sandbox = Sandbox::at_start(game.rules(), 0).unwrap();
        sandbox.cx.legal_moves().unwrap();
        let listed = of(&sandbox);
        sandbox.survey().unwrap();
        assert_eq!(of(&sandbox), listed, "{play}");
        listed
    }

    #[test]
    fn a_placement_is_of_the_piece_that_lands_whoever_moves() {
        assert_eq!(owners("(move Add (to (sites Empty)))"), [1, 1]);
        assert_eq!(owners("(move Add (piece (next)) (to (sites Empty)))"), [2, 2]);
        assert_eq!(owners(r#"(move Add (piece "Ball0") (to (sites Empty)))"#), [0, 0]);
        assert_eq!(owners("(move (from (handSite Mover)) (to (sites Empty)))"), [2, 2]);
        assert_eq!(owners("(move Select (from (sites Empty)))"), [1, 1]);
    }

    #[test]
    fn other_moves_place_nothing() {
        assert_eq!(owners("(move (from 0) (to (sites Empty)))"), [-1, -1]);
        assert_eq!(owners("(or (move Add (to 0)) (move Pass))"), [-1, -1]);
        assert_eq!(owners("(move Add (to Edge (sites {1 2})))"), [-1, -1]);
    }
}
