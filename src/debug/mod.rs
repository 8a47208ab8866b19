//! Tells an author why: which rule offers or forbids a move, what a move did, and what an expression comes to.
//!
//! The game is compiled again without the optimiser, with a recorder linked around each node. A question runs the rules
//! once on the position at hand, and its answer is read from the tree of steps that they took.

mod blame;
mod deeds;
mod ending;
mod eval;
mod memory;
mod misses;
mod narrate;
mod reason;
mod recorder;
mod step;
#[cfg(test)]
mod tests;
mod trace;
mod wanted;
mod why;
mod words;

use std::sync::Arc;

pub use eval::evaluate;
pub use memory::Memory;
pub use narrate::{Narration, Note};
pub use reason::Explanation;
pub use trace::Trace;
pub use wanted::could_be_move;

use self::recorder::Recorder;
use self::words::Words;
use crate::compile::Builder;
use crate::engine::Cx;
use crate::game::{Error, Game, Play};
use crate::ir::Program;
use crate::ludemes::game::compile_with;
use crate::state::State;

pub struct Debugger {
    /// As it is written, with the recorder in it.
    game: Game,
    recorder: Arc<Recorder>,
    /// The game that it was made from.
    played: Game,
}

impl Debugger {
    pub fn new(game: &Game) -> Result<Self, Error> {
        Self::asking(game, None)
    }

    fn asking(game: &Game, expression: Option<&str>) -> Result<Self, Error> {
        let ((mut reading, selection), recorder) = (game.reading(), Arc::new(Recorder::default()));
        expression.inspect(|expression| reading.ask(expression));
        let compiled = reading.compile_by(selection, |expanded, _, diagnostics| {
            let mut b = Builder::default();
            (b.optimise, b.watcher, b.question) = (false, Some(recorder.clone() as _), expanded.question.clone());
            compile_with(&mut b, &expanded.game, diagnostics)
        });
        Ok(Self { game: compiled.inspect_err(|_| recorder.release())?, recorder, played: game.clone() })
    }

    /// One that has been kept if it is for this game, and otherwise a new one. A match goes from game to game.
    pub fn renewed(kept: Option<Self>, game: &Game) -> Result<Self, Error> {
        kept.filter(|kept| kept.played.is(game)).map_or_else(|| Self::new(game), Ok)
    }

    fn program(&self) -> &Program {
        &self.game.loaded.compiled.program
    }

    fn words(&self) -> Words<'_> {
        Words::new(&self.game)
    }

    /// The position of a game, before its moves were listed.
    fn reach(&self, play: &Play<'_>) -> Cx<'_> {
        let mut cx = Cx::new(self.game.rules(), State::blank(), play.rolled_from().clone());
        cx.restore(&play.cx().position());
        cx.state.grow_to(self.game.rules().empty_state());
        cx
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        self.recorder.release();
    }
}
