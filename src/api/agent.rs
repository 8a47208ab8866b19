//! The agents, for a state.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::State;
use crate::agents::{self, AgentKind, Opinion};
use crate::game::{Error, Game};
use crate::search::{Halt, Thought};

/// A program that chooses moves. A search sees only what its seat does, and not the chance to come.
pub struct Agent {
    kind: AgentKind,
    seed: u64,
    halt: Halt,
    /// With the game that it has been searching, since it keeps what it has learnt.
    built: Option<(Game, Box<dyn agents::Agent>)>,
}

impl Agent {
    /// An agent by its name on the command line: `random`, `mcts:1000`, `alphabeta:4`, `auto:50ms` and so on.
    /// The seed decides all its choices, unless its budget is a time.
    pub fn new(name: &str, seed: u64) -> Result<Self, Error> {
        Ok(Self { kind: name.parse().map_err(Error::Invalid)?, seed, halt: Halt::default(), built: None })
    }

    /// While this flag is set, from any thread, the agent answers at once with the best that it has.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.halt.flag)
    }

    /// The index of the move that it would play.
    pub fn choose(&mut self, state: &State) -> Result<usize, Error> {
        if state.move_count() == 0 {
            return Err(Error::IllegalMove(
                if state.is_over() { "the game is over" } else { "chance is to move" }.into(),
            ));
        }
        let (game, listed) = (state.game(), state.listed());
        self.built.take_if(|(searched, _)| !searched.is(game));
        let (_, agent) = self.built.get_or_insert_with(|| (game.clone(), self.kind.build(game, self.seed, &self.halt)));
        let chosen = agent.choose(listed.cx()).map_err(|fault| game.fault(fault))?;
        Ok(listed.moves.index_of(listed.cx(), chosen))
    }

    /// The playouts of its last choice, or the positions that an alpha-beta search reached.
    pub fn iterations(&self) -> u64 {
        self.built.as_ref().and_then(|(_, agent)| agent.thought()).map_or(0, |thought| thought.iterations)
    }

    /// The same choice, with the value that it expects, its best line and its effort.
    pub fn think(&mut self, state: &State) -> Result<(usize, Opinion), Error> {
        let (index, play) = (self.choose(state)?, state.to_play(state.game())?);
        let unreasoned = Thought::of(play.choices()[index].listed, 0);
        let thought = self.built.as_ref().and_then(|(_, agent)| agent.thought());
        Ok((index, Opinion::new(&play, thought.unwrap_or(&unreasoned))))
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({})", self.kind)
    }
}

/// Its name, with the budget spelt out.
impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}
