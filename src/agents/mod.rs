//! Programs that choose moves.

mod random;

use std::fmt;
use std::str::FromStr;

use crate::engine::{Cx, Played};

pub trait Agent {
    /// Picks one of the legal moves, which `cx` has listed, by its place in the list. There is at least one.
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize>;
}

/// An agent as it is named on the command line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgentKind {
    Random,
}

impl AgentKind {
    /// The seed decides all the agent's choices.
    pub fn build(self, seed: u64) -> Box<dyn Agent> {
        match self {
            Self::Random => Box::new(random::Random::new(seed)),
        }
    }
}

impl FromStr for AgentKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "random" => Ok(Self::Random),
            _ => Err("the only agent is `random`".into()),
        }
    }
}

impl fmt::Display for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
        }
    }
}
