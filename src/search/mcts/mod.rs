//! Monte Carlo tree search: UCT with solved nodes and GRAVE, for any number of players.

mod amaf;
mod tree;

use std::sync::Arc;

use self::amaf::Amaf;
pub use self::tree::FEWEST_PLACEMENTS;
use self::tree::{Proof, Step, Tree};
use super::sandbox::Sandbox;
use super::{Evaluation, Meter, Payoffs, Search, Thought};
use crate::engine::{Cx, Played};
use crate::state::Chance;

/// A full tree stops growing, and its leaves go on gathering playouts.
const TREE_BYTES: usize = 128 << 20;
/// A wide position costs more to expand, so it waits one more visit for every so many moves.
const MOVES_A_VISIT: usize = 16;

/// How a leaf is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Playout {
    ToTheEnd,
    /// The rest of the turn, and then the evaluation.
    Short,
}

impl Playout {
    /// The constant of UCT. Estimates lie closer together than results do.
    fn exploration(self) -> f32 {
        match self {
            Self::ToTheEnd => 0.6,
            Self::Short => 0.15,
        }
    }
}

pub struct Mcts {
    evaluation: Arc<Evaluation>,
    playout: Playout,
    chance: Chance,
    tree: Tree,
    amaf: Amaf,
    most_bytes: usize,
    path: Vec<Step>,
}

impl Mcts {
    pub fn new(evaluation: Arc<Evaluation>, playout: Playout, seed: u64) -> Self {
        let (tree, amaf, path) = Default::default();
        Self { evaluation, playout, chance: Chance::seeded(seed), tree, amaf, most_bytes: TREE_BYTES, path }
    }

    /// Goes down the tree, and adds a node to it. Gives the proof that ended the descent, if one did.
    fn descend(&mut self, sandbox: &mut Sandbox<'_>) -> Played<Option<Proof>> {
        let (mut node, mut table) = (Tree::ROOT, None);
        self.path.clear();
        loop {
            table = self.amaf.ripe(self.tree.table(node)).or(table);
            let mut step = self.tree.select(node, self.playout.exploration(), table.map(|table| (&self.amaf, table)));
            if let Some(proof) = self.tree.proof(step) {
                self.path.push(step);
                return Ok(Some(proof));
            }
            let luck = sandbox.luck();
            self.tree.play(sandbox, step)?;
            let child = self.child(sandbox, step)?;
            step.is_certain = sandbox.luck() == luck;
            self.path.push(step);
            match child {
                Some(child) if !sandbox.meter.is_late() => node = child,
                _ if sandbox.is_over() => return Ok(self.tree.proof_of(sandbox.seating.payoffs(&sandbox.cx))),
                _ => return Ok(None),
            }
        }
    }

    /// Goes on from a move to the node of the next choice, if that has one or has earned one.
    #[inline]
    fn child(&mut self, sandbox: &mut Sandbox<'_>, step: Step) -> Played<Option<tree::NodeId>> {
        if let Some((child, forced)) = self.tree.child(step) {
            return sandbox.play_randomly(forced).map(|()| Some(child));
        }
        if sandbox.is_over() || !self.tree.has_visits(step, MOVES_A_VISIT) {
            return Ok(None);
        }
        let forced = sandbox.skip_forced_moves()?;
        if sandbox.is_over() {
            return Ok(None);
        }
        let has_room = self.tree.bytes() + self.amaf.bytes() < self.most_bytes && !sandbox.meter.is_late();
        let child = self.tree.reach(sandbox, step, forced, has_room.then_some(&mut self.chance));
        if child.is_none() {
            // The roll has been seen, so it must be played.
            sandbox.play_surveyed(self.chance.fair(sandbox.surveyed()))?;
        }
        Ok(child)
    }

    fn judge(&mut self, sandbox: &mut Sandbox<'_>) -> Played<Option<Payoffs>> {
        match self.playout {
            Playout::ToTheEnd => sandbox.play_out(&self.evaluation),
            Playout::Short => sandbox.finish_turn().map(|()| Some(sandbox.payoffs(&self.evaluation))),
        }
    }

    fn iterate(&mut self, sandbox: &mut Sandbox<'_>) -> Played<()> {
        let proof = self.descend(sandbox)?;
        let payoffs = match proof {
            Some(proof) => Some(self.tree.result(proof)),
            None => self.judge(sandbox)?,
        };
        let Some(payoffs) = payoffs else { return Ok(()) };
        self.tree.credit(&self.path, &payoffs, proof);
        if self.playout == Playout::ToTheEnd {
            for step in &self.path {
                let Some(table) = self.tree.table_for(step.node, || self.amaf.add_table(&sandbox.cx)) else { continue };
                self.amaf.credit(table, sandbox, &payoffs);
            }
        }
        Ok(())
    }
}

impl Search for Mcts {
    fn think(&mut self, cx: &Cx<'_>, meter: Meter) -> Played<Thought> {
        let mut sandbox = Sandbox::new(cx, self.chance.fair(usize::MAX) as u64, meter);
        let (start, mut iterations) = (sandbox.bookmark(), 0);
        self.amaf.clear();
        self.tree.plant(&sandbox, &mut self.chance);
        while !self.tree.is_solved() && sandbox.meter.allows_iteration(iterations) {
            sandbox.return_to(&start);
            self.iterate(&mut sandbox)?;
            sandbox.meter.count(1);
            iterations += 1;
        }
        Ok(Thought { iterations, ..self.tree.thought() })
    }

    /// Root parallelisation: it grows a tree of its own.
    fn helper(&self, seed: u64) -> Option<Box<dyn Search>> {
        Some(Box::new(Self::new(Arc::clone(&self.evaluation), self.playout, seed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Budget, Halt};

    #[test]
    fn a_short_playout_finishes_the_turn_and_goes_no_further() {
        let game = crate::Game::from_text(
            r#"(game "T" (players 2) (equipment {(board (square 4)) (piece "Disc" Each)})
               (rules (play (move Add (to (sites Empty)) (then (if (< (count MovesThisTurn) 2) (moveAgain)))))
                 (end (if (is Full) (result Mover Win)))))"#,
        )
        .unwrap();
        let mut search = Mcts::new(Evaluation::plain(game.rules()).into(), Playout::Short, 0);
        let moves_after = |before| {
            let mut sandbox = Sandbox::at_start(game.rules(), 0).unwrap();
            sandbox.play_randomly(before).unwrap();
            search.judge(&mut sandbox).unwrap();
            sandbox.cx.moves_played()
        };
        assert_eq!([1, 2, 3, 4].map(moves_after), [3, 3, 3, 6]);
    }

    #[test]
    fn the_tree_stays_within_its_memory() {
        let game = crate::Loader::new().load("game", crate::built_in("tic_tac_toe").unwrap()).unwrap();
        let mut search = Mcts::new(Evaluation::plain(game.rules()).into(), Playout::ToTheEnd, 0);
        search.most_bytes = 4000;
        search.think(game.start(0).unwrap().cx(), Meter::start(Budget::Iterations(1000), &Halt::default())).unwrap();
        assert!((4000..5000).contains(&search.tree.bytes()), "{}", search.tree.bytes());
    }
}
