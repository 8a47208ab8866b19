//! Quick games between two searches.

use crate::engine::{Cx, Played, Rules};
use crate::search::sandbox::Sandbox;
use crate::search::{Budget, Halt, Meter, Search, Seating};
use crate::state::Chance;

/// An opening is a round of random moves, and fewer than this many more.
const OPENINGS: u64 = 12;

pub struct Sparring<'r> {
    pub rules: &'r Rules,
    pub halt: Halt,
    /// A game is cut off after so many.
    pub choices: usize,
}

impl<'r> Sparring<'r> {
    /// The second search has one seat, and the first has the others. Gives the last position, or none after the halt.
    pub fn play(
        &self,
        searches: &mut [Box<dyn Search>; 2],
        budget: Budget,
        seat: usize,
        opening: u64,
    ) -> Played<Option<Sandbox<'r>>> {
        let mut cx = Cx::begin(self.rules, Chance::seeded(opening))?;
        let (mut seating, mut choices) = (Seating::new(&cx), 0);
        cx.play_random_moves(self.rules.equipment.players + (opening % OPENINGS) as usize)?;
        seating.follow(&cx);
        while !cx.state.is_over() && choices < self.choices && !self.halt.is_requested() {
            let mut best = 0;
            if cx.legal_moves()?.len() > 1 {
                let search = &mut searches[usize::from(seating.mover(&cx) == seat)];
                best = search.think(&cx, Meter::start(budget, &self.halt))?.best();
                choices += 1;
            }
            cx.play_listed(cx.list.get(best))?;
            seating.follow(&cx);
        }
        let end = Sandbox { seating, ..Sandbox::new(&cx, 0, Meter::start(budget, &self.halt)) };
        Ok((!self.halt.is_requested()).then_some(end))
    }
}
