//! The copy of a game that a search plays in. It has its own dice, so it learns nothing of the rolls to come.

use super::budget::Meter;
use super::evaluate::{Mobility, Worths, estimate};
use super::{Payoffs, Seating};
use crate::engine::{Action, Cx, OwnedMove, Played, Position, Traits};
use crate::state::{Chance, State, digest};

/// A playout that is not over after this many moves is judged as it stands.
const PLAYOUT_MOVES: usize = 1000;
const MOVES_BETWEEN_CLOCK_READINGS: usize = 16;

pub struct Sandbox<'r> {
    pub cx: Cx<'r>,
    pub seating: Seating,
    pub mobility: Mobility,
    pub worths: Worths,
}

/// A position to come back to.
pub struct Bookmark(Position, Seating, Mobility);

impl<'r> Sandbox<'r> {
    /// Seats are numbered by the colours that they play in this position.
    pub fn new(real: &Cx<'r>, seed: u64) -> Self {
        let mut cx = Cx::new(real.rules, State::blank(), Chance::seeded(seed));
        cx.restore(&real.position());
        Self { seating: Seating::new(&cx), mobility: Mobility::new(real), worths: Worths::default(), cx }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.cx.position(), self.seating, self.mobility)
    }

    pub fn return_to(&mut self, Bookmark(position, seating, mobility): &Bookmark) {
        self.cx.restore(position);
        (self.seating, self.mobility) = (*seating, *mobility);
    }

    pub fn play(&mut self, owned: &OwnedMove) -> Played<()> {
        self.cx.play_owned(owned)?;
        self.seating.follow(&self.cx);
        Ok(())
    }

    pub fn play_listed(&mut self, index: usize) -> Played<()> {
        self.cx.play_listed(self.cx.list.get(index))?;
        self.seating.follow(&self.cx);
        Ok(())
    }

    /// Plays on until the game is over or there is a choice, whose moves are then in the list.
    pub fn skip_forced_moves(&mut self, meter: &Meter) -> Played<()> {
        while !self.cx.state.is_over() {
            let choices = self.cx.legal_moves()?.len();
            self.mobility.note(&self.cx);
            if choices > 1 || meter.is_late() {
                break;
            }
            self.play_listed(0)?;
        }
        Ok(())
    }

    /// Plays random moves, and gives the result. None if time ran out.
    pub fn play_out(&mut self, meter: &Meter) -> Played<Option<Payoffs>> {
        for played in 1..=PLAYOUT_MOVES {
            if self.cx.state.is_over() {
                break;
            }
            if played % MOVES_BETWEEN_CLOCK_READINGS == 0 && meter.is_late() {
                return Ok(None);
            }
            self.cx.play_random_move()?;
            self.seating.follow(&self.cx);
        }
        self.mobility = Mobility::UNKNOWN;
        Ok(Some(self.payoffs()))
    }

    /// The result, or an estimate of it if the game is not over.
    pub fn payoffs(&self) -> Payoffs {
        if self.cx.state.is_over() {
            self.seating.payoffs(&self.cx)
        } else {
            estimate(&self.cx, &self.seating, &self.mobility, &self.worths)
        }
    }

    /// Changes whenever something is drawn from chance.
    pub fn luck(&self) -> usize {
        self.cx.chance.clone().fair(usize::MAX)
    }
}

/// Identifies a choice: the position, the roll that its listed moves carry, and the history that may forbid moves.
pub fn choice_key(cx: &Cx<'_>) -> u64 {
    let mut key = digest((cx.state.key(), cx.list.all().len(), cx.seen_in_game()));
    if cx.sealed_choices() > 0 {
        key ^= cx.ledger_key();
    }
    if cx.rules.has(Traits::CHANCE | Traits::REPETITION) {
        for &head in cx.list.all() {
            key = digest((key, head.kind, head.from, head.to));
            for action in cx.list.actions(head) {
                key = match *action {
                    Action::SetDie { die, face } => digest((key, die, face)),
                    Action::Add { what, count, attributes, .. } => digest((key, what, count, attributes)),
                    _ => key,
                };
            }
        }
    }
    key
}
