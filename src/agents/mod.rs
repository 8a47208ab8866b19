//! Programs that choose moves.

mod alpha_beta;
mod budget;
mod evaluate;
mod kind;
mod mcts;
mod random;
mod regret;
mod sandbox;
mod searcher;
mod seating;
#[cfg(test)]
mod tests;

pub use budget::{Budget, Halt};
pub use kind::AgentKind;
pub use sandbox::choice_key;
pub use seating::{Payoffs, Seating};

use crate::engine::{Cx, Move, Played};

pub trait Agent: Send {
    /// Picks one of the legal moves, which `cx` has listed, by its place in the list. There is at least one.
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize>;

    /// The playouts of its last choice, or the positions that it reached.
    fn iterations(&self) -> u64 {
        0
    }

    /// Picks a legal move and plays it. Gives the move, and how many were legal.
    fn play(&mut self, cx: &mut Cx<'_>) -> Played<(Move, usize)> {
        let legal = cx.legal_moves()?.len();
        let head = cx.list.get(self.choose(cx)?);
        cx.play_listed(head).map(|()| (head, legal))
    }
}
