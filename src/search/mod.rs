//! Searches for a good move, in a position that is wholly known.

mod alpha_beta;
mod budget;
mod evaluation;
mod lesson;
mod mcts;
mod placement;
mod regret;
mod sandbox;
mod seating;
mod shelf;

pub use alpha_beta::{AlphaBeta, MAX_DEPTH};
pub use budget::{Budget, Halt, Meter};
pub use evaluation::Evaluation;
pub use lesson::{Lessons, Style};
pub use regret::RegretMatching;
pub use sandbox::choice_key;
pub use seating::{Payoffs, Seating};

use crate::engine::{Cx, Played};

pub trait Search: Send {
    /// Weighs the legal moves, which `cx` has listed. There is at least one.
    fn think(&mut self, cx: &Cx<'_>, meter: Meter) -> Played<Thought>;

    /// One that can run beside it, on another thread. None if that would gain nothing.
    fn helper(&self, _seed: u64) -> Option<Box<dyn Search>> {
        None
    }
}

/// What a search has found.
#[derive(Clone, Debug, Default)]
pub struct Thought {
    /// The best move and the choices that should follow it, each by its place in its list. Forced moves are left out.
    pub line: Vec<usize>,
    /// How much it favours each legal move. That of two searches can be added.
    pub support: Vec<f64>,
    /// The mover's payoff, from 0 for last place to 1 for first.
    pub value: Option<f32>,
    /// Whether best play is known to give that value.
    pub is_proven: bool,
    /// Playouts, or the positions that alpha-beta reached.
    pub iterations: u64,
    /// The choices that alpha-beta looked ahead.
    pub depth: Option<u8>,
}

impl Thought {
    /// One of so many moves, with no reason given.
    pub fn of(best: usize, moves: usize) -> Self {
        Self {
            line: vec![best],
            support: (0..moves).map(|index| f64::from(index == best)).collect(),
            ..Self::default()
        }
    }

    pub fn best(&self) -> usize {
        self.line[0]
    }
}

/// The natural logarithm to within 0.06, read off the bits of a float.
#[inline]
fn rough_log(number: u32) -> f32 {
    ((number.max(2) as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}
