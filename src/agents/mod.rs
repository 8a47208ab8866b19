//! Whatever takes a seat and is not a person.

mod beliefs;
mod entrant;
mod kind;
mod random;
mod searcher;
#[cfg(test)]
mod tests;
mod verdict;

pub use entrant::{Entrant, Forfeit, Mind, Outsider, Program};
pub use kind::AgentKind;
pub use verdict::{Opinion, prove};

use crate::engine::{Cx, Move, Played};
use crate::search::Thought;

pub trait Agent: Send {
    /// Picks one of the legal moves, which `cx` has listed, by its place in the list. There is at least one.
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize>;

    /// What its last choice rests on, if it searches.
    fn thought(&self) -> Option<&Thought> {
        None
    }

    /// Picks a legal move and plays it. Gives the move, and how many were legal.
    fn play(&mut self, cx: &mut Cx<'_>) -> Played<(Move, usize)> {
        let legal = cx.legal_moves()?.len();
        let head = cx.list.get(self.choose(cx)?);
        cx.play_listed(head).map(|()| (head, legal))
    }
}
