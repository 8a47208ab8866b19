//! What a search remembers of the game so far, for one seat.

use crate::search::Evaluation;
use crate::search::evaluation::Restlessness;
use crate::search::sandbox::Sandbox;
use crate::state::Register;

const REMEMBERED_CHOICES: usize = 32;

#[derive(Default)]
pub struct Memory {
    /// The loose keys of the positions that it chose in, the latest first.
    pub past: Vec<u64>,
    /// How many moves led to the latest.
    moves_played: Option<i32>,
    pub restlessness: Restlessness,
}

impl Memory {
    /// Notes a position in which the seat is to choose.
    pub fn note(&mut self, sandbox: &Sandbox<'_>, evaluation: Option<&Evaluation>) {
        let moves_played = Some(sandbox.cx.get(Register::Moves));
        // Being asked again about one move is no further choice.
        if moves_played == self.moves_played {
            self.past[0] = sandbox.loose_key();
            return;
        }
        // After an undo, or in another game, what it met before is no repetition.
        if moves_played < self.moves_played {
            *self = Self::default();
        }
        self.moves_played = moves_played;
        self.past.truncate(REMEMBERED_CHOICES - 1);
        self.past.insert(0, sandbox.loose_key());
        if let Some(evaluation) = evaluation {
            self.restlessness.note(evaluation, sandbox);
        }
    }
}
