//! Picks the search for the game at hand. In a match that is done afresh for each game.

use super::alpha_beta::AlphaBeta;
use super::budget::{Budget, Halt};
use super::mcts::Mcts;
use super::random::Random;
use super::regret::RegretMatching;
use super::{Agent, AgentKind};
use crate::engine::{Cx, Played, Traits};

/// The playouts that stand for each round of deepening, where alpha-beta cannot be used.
const PLAYOUTS_PER_DEPTH: u64 = 1000;

/// How many games have been scored, and which is at hand.
type PlaceInMatch = Option<(i32, usize)>;

pub struct Searcher {
    kind: AgentKind,
    seed: u64,
    halt: Halt,
    search: Option<(PlaceInMatch, Box<dyn Agent>)>,
}

impl Searcher {
    pub fn new(kind: AgentKind, seed: u64, halt: Halt) -> Self {
        Self { kind, seed, halt, search: None }
    }

    fn pick(&self, kind: AgentKind, cx: &Cx<'_>) -> Box<dyn Agent> {
        let seed = self.seed.wrapping_add(cx.standing().map_or(0, |standing| standing.games as u64));
        let (halt, is_simultaneous) = (self.halt.clone(), cx.rules.has(Traits::SIMULTANEOUS));
        let mixing = |budget| Box::new(RegretMatching::new(budget, seed, self.halt.clone()));
        match kind {
            AgentKind::Random => Box::new(Random::new(seed)),
            AgentKind::AlphaBeta(Budget::Iterations(depth)) if is_simultaneous => {
                mixing(Budget::Iterations(PLAYOUTS_PER_DEPTH * depth))
            }
            AgentKind::AlphaBeta(Budget::Nodes(nodes)) if is_simultaneous => mixing(Budget::Iterations(nodes)),
            AgentKind::Mcts(budget) | AgentKind::AlphaBeta(budget) | AgentKind::Auto(budget) if is_simultaneous => {
                mixing(budget)
            }
            AgentKind::Mcts(budget) => Box::new(Mcts::new(budget, seed, halt)),
            AgentKind::AlphaBeta(budget) => Box::new(AlphaBeta::new(budget, seed, halt)),
            AgentKind::Auto(budget) => self.pick(AgentKind::suiting(cx.rules, budget), cx),
        }
    }
}

impl Agent for Searcher {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        let game = cx.standing().map(|standing| (standing.games, standing.subgame));
        let kept = self.search.take().filter(|(known, _)| *known == game);
        let search = kept.unwrap_or_else(|| (game, self.pick(self.kind, cx)));
        self.search.insert(search).1.choose(cx)
    }

    fn iterations(&self) -> u64 {
        self.search.as_ref().map_or(0, |(_, search)| search.iterations())
    }
}
