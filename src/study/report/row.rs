//! What a study says of one game.

use serde::Serialize;

use crate::study::analyze::EndingNames;
use crate::study::series::{Ending, Finished};

/// One game of a study, as `nugara analyze --csv` has it. Seats count from 1 here, as they do there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the game, or of the variant that was played.
    pub variant: String,
    /// From 1.
    pub game: u64,
    /// `win`, `draw`, `loss` if nobody won, or `stopped` by the move limit.
    pub result: &'static str,
    /// The seats that won.
    pub winners: Vec<usize>,
    /// The end rule that decided it.
    pub ending: String,
    /// Forced moves count.
    pub moves: u32,
    /// A turn is all the moves that one player makes in a row.
    pub turns: u32,
    /// The mean number of legal moves.
    pub branching: f64,
    /// By seat: 1 is first, and ties share the mean. None for a game that was stopped.
    pub ranks: Option<Vec<f64>>,
    /// By seat.
    pub scores: Vec<i32>,
}

impl Row {
    pub(crate) fn new(variant: &str, game: &Finished, endings: &EndingNames) -> Self {
        let is_stopped = game.ending == Ending::MoveLimit;
        let winners: Vec<usize> =
            (1..).zip(&game.seats).filter(|(_, seat)| seat.won).map(|(number, _)| number).collect();
        Self {
            variant: variant.into(),
            game: game.number + 1,
            result: match () {
                () if is_stopped => "stopped",
                () if game.is_drawn() => "draw",
                () if winners.is_empty() => "loss",
                () => "win",
            },
            winners,
            ending: endings.get(game.ending).into(),
            moves: game.moves,
            turns: game.turns,
            branching: game.branching(),
            ranks: (!is_stopped).then(|| game.seats.iter().map(|seat| seat.rank.as_f64()).collect()),
            scores: game.seats.iter().map(|seat| seat.score).collect(),
        }
    }
}
