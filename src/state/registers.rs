//! The single numbers of a position: what the rules are iterating over, whose turn it is, and the last move.

use std::ops::{Index, IndexMut};

use crate::equipment::Player;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    // Set while rules iterate. They are mutable, not lexical, and -1 outside any iteration.
    From,
    To,
    Between,
    Level,
    Site,
    Value,
    Player,
    Pips,
    Track,
    Edge,
    /// The members of the team being visited, as a `PlayerSet`.
    Team,

    Mover,
    Next,
    Prev,
    LastFrom,
    LastTo,

    /// Always 0, so that a constant is a register plus an offset too.
    Zero,
    LastLevelFrom,
    LastLevelTo,
    /// As an index into `SiteType::ALL`.
    LastFromType,
    LastToType,
    LastWasPass,
    /// The sites and levels of the last action on a site so far.
    TouchedFrom,
    TouchedTo,
    TouchedLevelFrom,
    TouchedLevelTo,
    /// The same four, as they stood when the last move ended.
    FinalFrom,
    FinalTo,
    FinalLevelFrom,
    FinalLevelTo,
    /// The sites of the second part of a `do` whose first part is a decision.
    SecondFrom,
    SecondTo,

    Counter,
    /// The unnamed `(var)`.
    Var,
    Moves,
    Turns,
    MovesThisTurn,
    PassesInARow,
    /// No player is in a phase that leads to another.
    PhasesSettled,
    /// Whether the move being applied has chosen who is next.
    NextChosen,
    DiceEqual,
    /// What all the dice show, added up.
    DiceTotal,
    /// The proposal that the last move's vote carried, or -1.
    Decided,

    /// The current run of moves by one player: who, how many, and whether it began with a pass.
    RunMover,
    RunLength,
    RunBeganWithPass,
    /// Where the first move of the run started.
    RunFrom,
    /// How many runs in a row before this one were passes.
    PassedRuns,
    /// Who made the run before this one, or -1.
    EarlierMover,

    // Sets of players.
    Active,
    Stalemated,
    Triggered,
    Lost,

    Winners,
    Losers,
    /// Losses declared by the end list being evaluated, which share a rank.
    FreshLosses,
    Over,
    /// The end rule that last gave a result. Negative if none has, or if the limit drew the game.
    DecidingRule,
    /// Where this turn's positions begin in the history.
    TurnStart,
    /// The two halves of [`Registers::seating`].
    SeatingLow,
    SeatingHigh,
}

impl Register {
    /// The registers before this count are the ones that iteration sets.
    pub const ITERATORS: usize = Self::Mover as usize;
}

/// Aligned, so that the speed of a playout does not depend on where they happen to fall in the cache's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub struct Registers([i32; 64]);

/// Bits of the seating for each player.
const SEAT_BITS: usize = 4;
const _: () = assert!(limits::PLAYERS <= 1 << SEAT_BITS && limits::PLAYERS * SEAT_BITS <= 64);

/// The values of the iteration registers.
pub type Iterators = [i32; Register::ITERATORS];

impl Registers {
    pub(super) fn new() -> Self {
        use Register::*;
        let mut registers = Self([0; 64]);
        registers.reset_iterators();
        let last = [LastFrom, LastTo, LastLevelFrom, LastLevelTo, TouchedFrom, TouchedTo, FinalFrom, FinalTo];
        for unset in last.into_iter().chain([Counter, Var, Decided, RunMover, EarlierMover, DecidingRule]) {
            registers[unset] = -1;
        }
        registers[Turns] = 1;
        registers
    }

    #[inline]
    pub fn reset_iterators(&mut self) {
        self.set_iterators([-1; Register::ITERATORS]);
    }

    #[inline]
    pub fn iterators(&self) -> Iterators {
        std::array::from_fn(|index| self.0[index])
    }

    #[inline]
    pub fn set_iterators(&mut self, values: Iterators) {
        self.0[..Register::ITERATORS].copy_from_slice(&values);
    }

    /// Who sits behind each colour: for each player, their seat XOR the seat that they began with. So it starts as 0.
    #[inline]
    pub fn seating(&self) -> u64 {
        u64::from(self[Register::SeatingLow] as u32) | u64::from(self[Register::SeatingHigh] as u32) << 32
    }

    /// The seat, from 0, behind one of the game's players. Seat 0 begins behind Player 1.
    pub fn seat_of(&self, player: Player) -> usize {
        let first = player.index() - 1;
        first ^ ((self.seating() >> (SEAT_BITS * first)) as usize % (1 << SEAT_BITS))
    }

    /// Exchanges the seats behind two of the game's players.
    pub fn swap_seats(&mut self, a: Player, b: Player) {
        let difference = (self.seat_of(a) ^ self.seat_of(b)) as u64;
        let change = difference << (SEAT_BITS * (a.index() - 1)) | difference << (SEAT_BITS * (b.index() - 1));
        self[Register::SeatingLow] ^= change as i32;
        self[Register::SeatingHigh] ^= (change >> 32) as i32;
    }
}

impl Index<Register> for Registers {
    type Output = i32;

    #[inline(always)]
    fn index(&self, register: Register) -> &i32 {
        &self.0[register as usize]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i32 {
        &mut self.0[register as usize]
    }
}
