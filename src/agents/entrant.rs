//! An agent, or a program that is not ours.

use std::fmt;
use std::sync::Arc;

use super::{Agent, AgentKind};
use crate::game::{Game, Play};
use crate::search::Halt;

/// Why a program has lost its game.
pub type Forfeit = String;

/// Only the command line makes one, so no file or request can start a process.
pub trait Program: fmt::Debug + Send + Sync {
    fn name(&self) -> &str;

    /// For one game.
    fn start(&self, seed: u64, halt: &Halt) -> Box<dyn Outsider>;
}

/// A program that is playing a game.
pub trait Outsider: Send {
    /// Picks a move by its place in the engine's list.
    fn choose(&mut self, play: &Play<'_>) -> Result<usize, Forfeit>;
}

#[derive(Clone, Debug)]
pub enum Entrant {
    Agent(AgentKind),
    Program(Arc<dyn Program>),
}

/// An entrant that has taken its seat.
pub enum Mind {
    Agent(Box<dyn Agent>),
    Program(Box<dyn Outsider>),
}

impl Entrant {
    pub fn sit(&self, game: &Game, seed: u64, halt: &Halt) -> Mind {
        match self {
            Self::Agent(kind) => Mind::Agent(kind.build(game, seed, halt)),
            Self::Program(program) => Mind::Program(program.start(seed, halt)),
        }
    }

    pub fn agent(&self) -> Option<AgentKind> {
        if let Self::Agent(kind) = self { Some(*kind) } else { None }
    }

    pub fn is_random(&self) -> bool {
        self.agent() == Some(AgentKind::Random)
    }
}

impl From<AgentKind> for Entrant {
    fn from(kind: AgentKind) -> Self {
        Self::Agent(kind)
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(kind) => kind.fmt(f),
            Self::Program(program) => write!(f, "program:{}", program.name()),
        }
    }
}
