//! Passing the turn in a playout on the guess that the next player has a move, and going back if they have none.

use super::playout::Made;
use super::{Cx, MoveKind, Phase, RuntimeFlags};
use crate::board::Site;
use crate::state::Register;

/// What passing the turn on a guess has overwritten.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Guess {
    /// How many moves had been made. The guess is borne out once there are more.
    pub moves: i32,
    /// The values of [`Self::SAVED`].
    pub registers: [i32; 3],
    pub picks: u64,
}

impl Guess {
    pub(super) const NONE: Self = Self { moves: -1, registers: [0; 3], picks: 0 };
    pub const SAVED: [Register; 3] = [Register::Prev, Register::MovesThisTurn, Register::PassesInARow];
}

impl Cx<'_> {
    /// Runs a playout of some moves, and leaves no guess standing. For one move, a guess would save nothing.
    #[inline(always)]
    pub fn guessing(&mut self, moves: usize, play: impl FnOnce(&mut Self)) {
        self.may_guess = moves > 1;
        play(self);
        self.may_guess = false;
        self.take_back_guess();
    }

    /// All that follows a move of a playout.
    #[inline(always)]
    pub(super) fn end_or_guess(&mut self, phase: &Phase, made: Made) {
        match &phase.may_end {
            Some(may_end) if self.is_plain_change_of_turn(made) && !may_end(self) => {
                let registers = Guess::SAVED.map(|register| self.get(register));
                self.guess = Guess { moves: self.get(Register::Moves), registers, picks: self.chance.picks };
                self.conclude(made);
            }
            _ => self.end_move_in(phase, made),
        }
    }

    #[inline(always)]
    fn is_plain_change_of_turn(&self, made: Made) -> bool {
        self.may_guess
            && !matches!(made.kind, MoveKind::Pass | MoveKind::Swap)
            && self.get(Register::Stalemated) | self.get(Register::LastWasPass) == 0
            && self.active() == self.equipment().all_players()
            && !self.has_reached_limit()
            && (!self.has_flag(RuntimeFlags::PHASES) || self.get(Register::PhasesSettled) != 0)
    }

    /// If the turn was passed on a guess, ends the last move again with the search. Says whether it was.
    #[inline]
    pub(super) fn take_back_guess(&mut self) -> bool {
        use Register::{Counter, Mover, Moves, Next, Prev, Turns};
        let guess = std::mem::replace(&mut self.guess, Guess::NONE);
        if guess.moves != self.get(Moves) || self.has_fault() {
            return false;
        }
        let registers = &mut self.state.registers;
        registers[Turns] -= i32::from(registers[Mover] != registers[Prev]);
        registers[Counter] = registers[Counter].wrapping_sub(1);
        (registers[Next], registers[Mover]) = (registers[Mover], registers[Prev]);
        Guess::SAVED.into_iter().zip(guess.registers).for_each(|(register, value)| registers[register] = value);
        registers.reset_iterators();
        self.chance.picks = guess.picks;
        self.renew_work();
        self.forget_candidates();
        self.end_made(Made { kind: MoveKind::Move, from: Site::OFF, to: Site::OFF });
        self.state.registers.reset_iterators();
        true
    }
}
