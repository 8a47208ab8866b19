//! Chance that the caller chooses.
//!
//! The rules draw in the middle of a move, where they cannot stop and ask. So the move is played with the outcomes that
//! are known. If it draws once more than that, it is taken back, and that draw is the next chance node.

use std::ops::Range;

use super::State;
use crate::engine::{OwnedMove, Played, Position};
use crate::state::Chance;

#[derive(Clone, PartialEq)]
pub(super) struct ChanceNode {
    before: Position,
    /// None for the set-up.
    played: Option<OwnedMove>,
    outcomes: Vec<usize>,
    /// What the next draw may still come to. A draw among many takes several nodes, each of which narrows it.
    open: Range<usize>,
}

impl ChanceNode {
    pub fn outcomes(&self) -> usize {
        self.open.len().min(State::MOST_CHANCES)
    }

    fn share(&self, outcome: usize) -> Range<usize> {
        let cut = |outcome: usize| {
            self.open.start + (self.open.len() as u64 * outcome as u64 / self.outcomes() as u64) as usize
        };
        cut(outcome)..cut(outcome + 1)
    }
}

impl State {
    /// The most outcomes that a chance node has.
    pub const MOST_CHANCES: usize = 256;

    /// At a chance node, the probability of each outcome, which [`State::play`] takes by its index. Otherwise none.
    ///
    /// Only a [`Game::state_with_chance_nodes`](crate::Game::state_with_chance_nodes) has such nodes. Until the last
    /// of a move's is settled, the state shows the position before that move.
    pub fn chances(&self) -> Vec<f64> {
        let Some(node) = &self.chance_node else { return Vec::new() };
        (0..node.outcomes()).map(|outcome| node.share(outcome).len() as f64 / node.open.len() as f64).collect()
    }

    /// Plays a move or the set-up, as far as it goes without chance.
    pub(super) fn await_chance(&mut self, played: Option<OwnedMove>) -> Played<()> {
        if played.is_none() {
            self.running.with_dependent_mut(|_, cx| cx.clear());
        }
        self.go_on(Box::new(ChanceNode { before: self.cx().position(), played, outcomes: Vec::new(), open: 0..0 }))
    }

    pub(super) fn take_outcome(&mut self, outcome: usize) -> Played<()> {
        let Some(mut node) = self.chance_node.take() else { return Ok(()) };
        node.open = node.share(outcome);
        if node.open.len() > 1 {
            self.chance_node = Some(node);
            return Ok(());
        }
        node.outcomes.push(node.open.start);
        self.go_on(node)
    }

    fn go_on(&mut self, mut node: Box<ChanceNode>) -> Played<()> {
        self.running.with_dependent_mut(|_, cx| {
            cx.restore(&node.before);
            cx.chance = Chance::seeded(0).logged(node.outcomes.clone());
            let played = match &node.played {
                Some(played) => cx.play_owned(played),
                None => cx.restart(),
            };
            let found = played.and_then(|()| self.moves.find(cx));
            // A draw among one is no choice. A fault that follows an open draw may be that of its outcome alone.
            let later = cx.chance.draws().get(node.outcomes.len()..).unwrap_or_default();
            let Some(certain) = later.iter().position(|draw| draw.among > 1) else { return found };
            node.open = 0..later[certain].among;
            node.outcomes.extend(std::iter::repeat_n(0, certain));
            cx.restore(&node.before);
            self.moves.take_list(cx);
            self.chance_node = Some(node);
            Ok(())
        })
    }
}
