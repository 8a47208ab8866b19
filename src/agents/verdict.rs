//! What a search has found, in the words and figures that a person or a program reads.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::engine::Traits;
use crate::game::{Error, Play};
use crate::search::{AlphaBeta, Budget, Halt, Meter, Search, Thought};

/// No line is longer, forced moves included.
const LONGEST_LINE: usize = 200;
const MOVES_TOLD: usize = 12;

/// An agent's reasons for a move.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Opinion {
    /// The return that the mover expects, from -1 for last place to 1 for first. None if it did not search.
    pub value: Option<f32>,
    /// Whether best play is known to give that value.
    pub proven: bool,
    /// The move, and the play that it expects to follow. With chance or secrets it has only the move.
    pub line: Vec<String>,
    /// Playouts, or the positions that an alpha-beta search reached.
    pub iterations: u64,
    /// How many choices an alpha-beta search looked ahead.
    pub depth: Option<u8>,
}

impl Opinion {
    pub(crate) fn new(play: &Play<'_>, thought: &Thought) -> Self {
        let is_foreseeable = !play.game().rules().has(Traits::CHANCE | Traits::HIDDEN | Traits::SIMULTANEOUS);
        let text = |play: &Play<'_>, listed| play.choices()[play.choice_of(listed)].text.clone();
        let (mut line, mut choices) = (vec![text(play, thought.best())], thought.line.iter().copied().skip(1));
        let (mut ahead, mut listed) = (play.after(play.moves_played()), thought.best());
        while is_foreseeable
            && line.len() < LONGEST_LINE
            && ahead.apply_listed(listed, ahead.cx().chance.clone()).is_ok()
        {
            let moves = if ahead.cx().is_between_games() { 0 } else { ahead.cx().list.all().len() };
            let Some(next) = (if moves == 1 { Some(0) } else { choices.next() }).filter(|&next| next < moves) else {
                break;
            };
            line.push(text(&ahead, next));
            listed = next;
        }
        let Thought { value, is_proven, iterations, depth, .. } = *thought;
        Self { value: value.map(|payoff| 2.0 * payoff - 1.0), proven: is_proven, line, iterations, depth }
    }

    /// What best play gives the mover, if that is known.
    pub(crate) fn result(&self) -> Option<&'static str> {
        Some(match self.value.filter(|_| self.proven)? {
            1.0 => "win",
            -1.0 => "loss",
            0.0 => "draw",
            _ => return None,
        })
    }
}

/// A sentence or two, or nothing if there was no search.
impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.result(), self.value) {
            (Some(result), _) => write!(f, "With best play it is a {result}")?,
            (None, Some(value)) => write!(f, "It expects to score {:.0}%", 50.0 * (value + 1.0))?,
            (None, None) => return Ok(()),
        }
        match self.depth {
            Some(depth) => write!(f, ", after {} positions to depth {depth}.", self.iterations)?,
            None => write!(f, ", after {} playouts.", self.iterations)?,
        }
        if self.line.len() > 1 {
            let (told, untold) = self.line.split_at(self.line.len().min(MOVES_TOLD));
            write!(f, " Best line: {}{}", told.join(" "), if untold.is_empty() { "." } else { " …" })?;
        }
        Ok(())
    }
}

/// Seeks the value of a position with best play. If there is no proof, nobody can force a win within the depth.
pub fn prove(play: &Play<'_>, time: Duration, halt: &Halt) -> Result<Opinion, Error> {
    let (game, budget) = (play.game(), Budget::Time(time));
    let obstacle = match () {
        () if play.cx().state.is_over() || play.cx().is_between_games() => "the game is over",
        () if game.players() > 2 => "only a game for one or two players has a value to prove",
        () if game.rules().has(Traits::CHANCE) => "a game of chance has no value that a search can prove",
        () if game.has_hidden_information() || game.is_simultaneous() => {
            "a game with secrets has no value that a search can prove"
        }
        () => {
            let thought = AlphaBeta::new(None, budget, 0).think(play.cx(), Meter::start(budget, halt));
            let opinion = Opinion::new(play, &thought.map_err(|fault| game.fault(fault))?);
            return Ok(if opinion.proven { opinion } else { Opinion { value: None, line: Vec::new(), ..opinion } });
        }
    };
    Err(Error::Invalid(obstacle.into()))
}
