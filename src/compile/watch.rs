//! Makes rules note when they take effect, for `check --coverage`.
//!
//! The notes are a list in the state, so a look-ahead takes back its own.

use std::any::Any;

use super::Builder;
use crate::engine::Action;
use crate::ir::{Bool, Float, Int, Ints, Moves, Region};

/// The key of the list that holds the number of each watched rule that has taken effect.
pub const TAKEN_EFFECT: &str = "coverage";

/// These only pass on the moves of other rules, which speak for them.
const CARRIERS: [&str; 11] =
    ["and", "or", "if", "priority", "append", "allCombinations", "do", "seq", "while", "max", "forEach"];

impl Builder {
    /// Watches what the innermost call was lowered to. The rules from number `first_inside` on are its arguments.
    #[cold]
    pub fn watch(&mut self, lowered: &mut dyn Any, first_inside: usize) {
        let (origin, head) = (self.origin(), self.form().split(' ').next().unwrap_or_default());
        let Some(watched) = &mut self.watched else { return };
        if lowered.is::<Bool>()
            || lowered.is::<Int>()
            || lowered.is::<Region>()
            || lowered.is::<Ints>()
            || lowered.is::<Float>()
        {
            // Moves that are only asked about are not meant to take effect.
            return watched[first_inside..].fill(None);
        }
        let Some(moves) = lowered.downcast_mut::<Moves>().filter(|_| !CARRIERS.contains(&head)) else { return };
        let number = watched.len() as i32;
        watched.push(Some(origin));
        let list = self.list(TAKEN_EFFECT);
        let note = self.apart(|b| b.effect(None, move |_| Some(Action::RememberOnce(list, number))));
        let then = self.consequence(&note);
        *moves = self.followed_by(moves.clone(), Some(then));
    }
}
