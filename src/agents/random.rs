//! The agent that picks each legal move equally often.

use super::Agent;
use crate::engine::{Cx, Move, Played};
use crate::state::Chance;

pub struct Random(Chance);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Chance::seeded(seed))
    }
}

impl Agent for Random {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        Ok(self.0.fair(cx.list.all().len()))
    }

    fn play(&mut self, cx: &mut Cx<'_>) -> Played<(Move, usize)> {
        cx.play_numbered(self.0.fair_fraction())
    }
}
