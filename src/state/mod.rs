//! A position, as plain data that is cheap to copy.

mod bits;
mod chance;
mod contents;
mod digest;
mod layout;
mod pieces;
mod registers;
mod scan;
mod site_set;
mod sowing;
mod stacks;
mod tail;

use std::collections::BTreeMap;

#[cfg(test)]
pub use bits::portably;
pub use bits::{
    count_bits, deposit_bits, detect_instructions, extract_bits, forgo_instructions, has_instructions, select_bit,
};
pub use chance::{Chance, Draw, DrawKind};
pub use contents::{Contents, Field, Level, Marks};
pub use digest::digest;
pub use layout::{Layout, List, Plane, Slot, Space, Variable};
pub use pieces::Pieces;
pub use registers::{Iterators, Register, Registers};
pub use site_set::SiteSet;
pub use sowing::Circuit;

use crate::equipment::{Player, PlayerSet};

/// A phase of the rules, by its place in their list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PhaseId(pub u16);

/// Twice a player's place, so that shared places are whole numbers too. 0 until it is decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rank(pub i16);

impl Rank {
    pub const UNDECIDED: Self = Self(0);

    pub fn place(place: i32) -> Self {
        Self(2 * place as i16)
    }

    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 2.0
    }
}

/// What the rules keep for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seat {
    pub score: i32,
    pub value: i32,
    pub amount: i32,
    pub team: i32,
    pub phase: PhaseId,
    pub rank: Rank,
}

impl Seat {
    const FRESH: Self = Self { score: 0, value: -1, amount: 0, team: -1, phase: PhaseId(0), rank: Rank::UNDECIDED };
}

/// For one piece, the players who cannot see it at all, and then those who cannot see each [`Field`] of it.
pub type Veil = [PlayerSet; 7];

#[derive(Debug, PartialEq)]
pub struct State {
    pub registers: Registers,
    pub pieces: Pieces,
    /// Nobody, the players, and the shared owner.
    seats: Vec<Seat>,
    variables: Vec<i32>,
    lists: Vec<Vec<i32>>,
    /// Hidden information, by slot and level. The rules see everything.
    pub veils: BTreeMap<(Slot, i32), Veil>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::blank();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.pieces.clone_from(&source.pieces);
        self.copy_all_but_pieces(source);
    }
}

/// Where a state keeps its piles, planes, seats and variables, and how many of each. Play never moves them.
pub struct Addresses {
    pub starts: [*mut u8; 4],
    pub sizes: [usize; 4],
}

/// A state to return to after looking ahead.
pub struct Checkpoint {
    state: State,
    /// Where the pieces' journal stood, if they were not copied.
    journal: Option<usize>,
}

impl Default for Checkpoint {
    fn default() -> Self {
        Self { state: State::blank(), journal: None }
    }
}

impl Checkpoint {
    #[inline]
    pub fn save(&mut self, state: &mut State) {
        self.journal = state.pieces.open_journal();
        if self.journal.is_none() {
            self.state.pieces.clone_from(&state.pieces);
        }
        self.state.copy_all_but_pieces(state);
    }

    /// Puts the state back as it was saved, if `undo`; otherwise leaves it as it is.
    #[inline]
    pub fn release(&mut self, state: &mut State, undo: bool) {
        match self.journal {
            Some(first) => state.pieces.close_journal(first, undo),
            None if undo => state.pieces.clone_from(&self.state.pieces),
            None => {}
        }
        if undo {
            state.copy_all_but_pieces(&self.state);
        }
    }
}

impl State {
    #[inline]
    fn copy_all_but_pieces(&mut self, source: &Self) {
        self.registers = source.registers;
        self.seats.clone_from(&source.seats);
        if !(self.variables.is_empty() && source.variables.is_empty()) {
            self.variables.clone_from(&source.variables);
        }
        if self.lists.len() != source.lists.len() {
            self.lists.resize(source.lists.len(), Vec::new());
        }
        for (ours, theirs) in self.lists.iter_mut().zip(&source.lists) {
            if theirs.is_empty() { ours.clear() } else { ours.clone_from(theirs) }
        }
        if !(self.veils.is_empty() && source.veils.is_empty()) {
            self.veils.clone_from(&source.veils);
        }
    }

    /// A position with no sites and no players.
    pub fn blank() -> Self {
        Self {
            registers: Registers::new(),
            pieces: Pieces::default(),
            seats: Vec::new(),
            variables: Vec::new(),
            lists: Vec::new(),
            veils: BTreeMap::new(),
        }
    }

    /// An empty board, with the first player to move.
    pub fn new(layout: &Layout, stacking: bool, hashed: bool) -> Self {
        let mut state = Self {
            pieces: Pieces::new(layout, stacking, hashed),
            seats: (0..layout.players as i32 + 2).map(|team| Seat { team, ..Seat::FRESH }).collect(),
            variables: layout.initial_variables.clone(),
            lists: vec![Vec::new(); layout.lists().count()],
            ..Self::blank()
        };
        state.registers[Register::Mover] = 1;
        state.registers[Register::Next] = layout.players.min(2) as i32;
        state.set_players(Register::Active, PlayerSet::first(layout.players));
        state
    }

    pub fn addresses(&mut self) -> Addresses {
        fn of<T>(items: &mut Vec<T>) -> (*mut u8, usize) {
            (items.as_mut_ptr().cast(), items.len())
        }
        let arrays =
            [of(&mut self.pieces.tops), of(&mut self.pieces.planes), of(&mut self.seats), of(&mut self.variables)];
        Addresses { starts: arrays.map(|array| array.0), sizes: arrays.map(|array| array.1) }
    }

    #[inline(always)]
    pub fn mover(&self) -> Player {
        Player(self.registers[Register::Mover])
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.registers[Register::Over] != 0
    }

    #[inline(always)]
    pub fn players(&self, register: Register) -> PlayerSet {
        PlayerSet(self.registers[register] as u32)
    }

    #[inline(always)]
    pub fn set_players(&mut self, register: Register, players: PlayerSet) {
        self.registers[register] = players.0 as i32;
    }

    #[inline(always)]
    pub fn flag_player(&mut self, register: Register, player: Player, on: bool) {
        let players = self.players(register);
        self.set_players(register, if on { players.with(player) } else { players.without(player) });
    }

    /// A player who does not exist has a fresh seat.
    #[inline(always)]
    pub fn seat(&self, player: Player) -> &Seat {
        self.seats.get(player.index()).unwrap_or(&Seat::FRESH)
    }

    #[inline(always)]
    pub fn update_seat(&mut self, player: Player, change: impl FnOnce(&mut Seat)) {
        self.seats.get_mut(player.index()).map(change);
    }

    /// The players in a team. Each starts in the team with their own number.
    pub fn team(&self, team: i32) -> PlayerSet {
        (1..self.seats.len() as i32 - 1).map(Player).filter(|&player| self.seat(player).team == team).collect()
    }

    #[inline(always)]
    pub fn variable(&self, variable: Variable) -> i32 {
        self.variables[variable.0 as usize]
    }

    #[inline(always)]
    pub fn variable_mut(&mut self, variable: Variable) -> &mut i32 {
        &mut self.variables[variable.0 as usize]
    }

    #[inline(always)]
    pub fn list(&self, list: List) -> &[i32] {
        &self.lists[list.0 as usize]
    }

    #[inline(always)]
    pub fn list_mut(&mut self, list: List) -> &mut Vec<i32> {
        &mut self.lists[list.0 as usize]
    }

    /// Equal for equal variables and lists.
    pub fn stored_key(&self) -> u64 {
        digest((&self.variables, &self.lists))
    }

    /// Equal for positions that are the same in every respect that the rules can read.
    pub fn key(&self) -> u64 {
        self.pieces.hash() ^ digest((&self.registers, &self.seats, self.stored_key(), &self.veils))
    }
}
