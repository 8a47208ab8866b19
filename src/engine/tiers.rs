//! Tiered execution: moves are interpreted until there have been enough of them to pay for generating code.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Cx, Rules};

const WARM_UP_MOVES: usize = 2_000;

/// What a back end is asked to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Plays up to a number of random moves, just as the turn loop would.
    Playout,
    /// Plays the one move that the [`Lot`](super::Lot) falls on, or does nothing if it cannot count the legal moves.
    Lot,
}

/// The code of a routine. It is told how many moves to play.
pub type Generated = Box<dyn Fn(&mut Cx<'_>, usize) + Send + Sync>;
/// Writes a routine for some rules, if it can.
pub type BackEnd = Box<dyn Fn(&Rules, Routine) -> Option<Generated> + Send + Sync>;

#[derive(Default)]
pub struct Tiers {
    pub back_end: Option<BackEnd>,
    code: [OnceLock<Option<Generated>>; 2],
    /// How many moves have been interpreted while there was no code.
    interpreted: [AtomicUsize; 2],
}

impl Tiers {
    #[inline(always)]
    pub fn code(&self, routine: Routine) -> Option<&Generated> {
        self.code[routine as usize].get()?.as_ref()
    }

    /// Whether the back end has been asked.
    #[inline(always)]
    pub fn is_warm(&self, routine: Routine) -> bool {
        self.code[routine as usize].get().is_some()
    }

    /// Keeps to the interpreter, unless there is code already.
    #[cfg(feature = "cli")]
    pub fn forgo_code(&self) {
        self.code.iter().for_each(|code| _ = code.set(None));
    }
}

impl Rules {
    pub fn generate(&self, routine: Routine) -> Option<Generated> {
        self.tiers.back_end.as_ref()?(self, routine)
    }

    #[inline(always)]
    pub(super) fn note_interpreted(&self, routine: Routine, moves: usize) {
        let (tiers, index) = (&self.tiers, routine as usize);
        if !tiers.is_warm(routine) && tiers.interpreted[index].fetch_add(moves, Relaxed) + moves >= WARM_UP_MOVES {
            tiers.code[index].get_or_init(|| self.generate(routine));
        }
    }
}
