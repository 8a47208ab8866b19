//! The agent that takes whichever search suits the game.

use super::budget::{Budget, Halt};
use super::{Agent, AgentKind};
use crate::engine::{Cx, Played};

pub struct Auto {
    budget: Budget,
    seed: u64,
    halt: Halt,
    /// Picked at the first choice.
    search: Option<Box<dyn Agent>>,
}

impl Auto {
    pub fn new(budget: Budget, seed: u64, halt: Halt) -> Self {
        Self { budget, seed, halt, search: None }
    }
}

impl Agent for Auto {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        let build = || AgentKind::suiting(cx.rules, self.budget).build_haltable(self.seed, &self.halt);
        self.search.get_or_insert_with(build).choose(cx)
    }

    fn iterations(&self) -> u64 {
        self.search.as_ref().map_or(0, |search| search.iterations())
    }
}
