//! A position, as plain data that is cheap to copy.

#[allow(unsafe_code, reason = "it uses special instructions")]
mod bits;
mod chance;
mod checkpoint;
mod contents;
mod digest;
mod journal;
mod layout;
mod list_bits;
mod pieces;
mod records;
mod registers;
#[allow(unsafe_code, reason = "it uses special instructions")]
mod scan;
mod site_set;
mod sowing;
mod stacks;
mod tail;

#[cfg(test)]
pub use bits::portably;
pub use bits::{Bmi2, count_bits, detect_avx2_bmi2, forgo_avx2_bmi2, has_avx2_bmi2, prefetch, select_bit, tuned};
pub use chance::{Chance, Draw, DrawKind, Fraction};
pub use contents::{Contents, Field, Level, PieceAttributes};
pub use digest::digest;
pub use layout::{Layout, List, Plane, Slot, Space, Variable};
pub use pieces::Pieces;
pub use records::{HiddenMask, HiddenMasks};
pub use registers::{Iterators, Register, Registers};
pub use scan::Interval;
pub use site_set::SiteSet;
pub use sowing::Circuit;

use self::checkpoint::Checkpoints;
use self::list_bits::ListBits;
use self::records::{Parts, Records};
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

    /// From 0 for last place to 1 for first.
    #[inline]
    pub fn worth(self, players: usize) -> f32 {
        match self {
            _ if players == 1 => f32::from(self == Self::place(1)),
            Self::UNDECIDED => 0.5,
            _ => ((players as f64 - self.as_f64()) / (players - 1) as f64).clamp(0.0, 1.0) as f32,
        }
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

#[derive(Debug)]
pub struct State {
    pub registers: Registers,
    pub pieces: Pieces,
    records: Records,
    /// No part of the position: they are neither copied nor compared.
    checkpoints: Checkpoints,
    list_bits: ListBits,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        (&self.registers, &self.pieces, &self.records) == (&other.registers, &other.pieces, &other.records)
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::blank();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.registers = source.registers;
        self.pieces.clone_from(&source.pieces);
        self.records.copy_from(&source.records);
        self.list_bits.forget_all();
    }
}

/// Where a state keeps its piles, planes, seats and variables, and how many of each. Play never moves them.
pub struct Addresses {
    pub starts: [*mut u8; 4],
    pub sizes: [usize; 4],
}

impl State {
    /// A position with no sites and no players.
    pub fn blank() -> Self {
        let (pieces, records, checkpoints, list_bits) = Default::default();
        Self { registers: Registers::new(), pieces, records, checkpoints, list_bits }
    }

    /// An empty board, with the first player to move.
    pub fn new(layout: &Layout, stacking: bool, hashed: bool) -> Self {
        let records = Records {
            seats: (0..layout.players as i32 + 2).map(|team| Seat { team, ..Seat::FRESH }).collect(),
            variables: layout.initial_variables.clone(),
            lists: vec![Vec::new(); layout.lists().count()],
            hidden_masks: HiddenMasks::new(),
        };
        let mut state = Self { pieces: Pieces::new(layout, stacking, hashed), records, ..Self::blank() };
        state.registers[Register::Mover] = 1;
        state.registers[Register::Next] = layout.players.min(2) as i32;
        state.set_players(Register::Active, PlayerSet::first(layout.players));
        state
    }

    /// Makes room for all that a later layout has added. `empty` is a fresh state of that layout.
    pub fn grow_to(&mut self, mut empty: Self) {
        self.records.variables.extend(empty.records.variables.iter().skip(self.records.variables.len()));
        self.records.lists.resize(empty.records.lists.len().max(self.records.lists.len()), Vec::new());
        if empty.pieces.tops.len() <= self.pieces.tops.len() {
            return;
        }
        for slot in (0..self.pieces.tops.len() as u32).map(Slot) {
            match self.pieces.is_stacking() {
                true => self.pieces.stack(slot).iter().for_each(|&piece| empty.pieces.insert(slot, Level::TOP, piece)),
                false => empty.pieces.put(slot, self.pieces.top(slot)),
            }
        }
        self.pieces = empty.pieces;
    }

    pub fn addresses(&mut self) -> Addresses {
        fn of<T>(items: &mut Vec<T>) -> (*mut u8, usize) {
            (items.as_mut_ptr().cast(), items.len())
        }
        let Records { seats, variables, .. } = &mut self.records;
        let arrays = [of(&mut self.pieces.tops), of(&mut self.pieces.planes), of(seats), of(variables)];
        Addresses { starts: arrays.map(|array| array.0), sizes: arrays.map(|array| array.1) }
    }

    /// Asks for what a move to a slot usually touches to be brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self, to: Slot) {
        let (Pieces { tops, planes, .. }, word) = (&self.pieces, to.index() / 64);
        prefetch(&self.registers);
        for plane in [Plane::OCCUPIED, Plane::owner(self.mover())] {
            planes.get(plane.number() * self.pieces.width() + word).into_iter().for_each(prefetch);
        }
        // The planes of the pieces come last.
        planes.last_chunk::<8>().into_iter().for_each(prefetch);
        tops.get(to.index()).into_iter().for_each(prefetch);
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
        self.records.seats.get(player.index()).unwrap_or(&Seat::FRESH)
    }

    #[inline(always)]
    pub fn update_seat(&mut self, player: Player, change: impl FnOnce(&mut Seat)) {
        self.records_mut(Parts::SEATS).seats.get_mut(player.index()).map(change);
    }

    /// The players in a team. Each starts in the team with their own number.
    pub fn team(&self, team: i32) -> PlayerSet {
        (1..self.records.seats.len() as i32 - 1).map(Player).filter(|&player| self.seat(player).team == team).collect()
    }

    #[inline(always)]
    pub fn variable(&self, variable: Variable) -> i32 {
        self.records.variables[variable.0 as usize]
    }

    #[inline(always)]
    pub fn variable_mut(&mut self, variable: Variable) -> &mut i32 {
        &mut self.records_mut(Parts::page_of(variable)).variables[variable.0 as usize]
    }

    #[inline(always)]
    pub fn list(&self, list: List) -> &[i32] {
        &self.records.lists[list.0 as usize]
    }

    #[inline(always)]
    pub fn list_mut(&mut self, list: List) -> &mut Vec<i32> {
        self.list_bits.forget(list);
        &mut self.records_mut(Parts::list(list)).lists[list.0 as usize]
    }

    #[inline(always)]
    pub fn clear_list(&mut self, list: List) {
        if !self.list(list).is_empty() {
            self.list_mut(list).clear();
        }
        self.list_bits.note(list, 0);
    }

    /// What the players cannot see. The rules see everything.
    #[inline(always)]
    pub fn hidden_masks(&self) -> &HiddenMasks {
        &self.records.hidden_masks
    }

    pub fn hidden_masks_mut(&mut self) -> &mut HiddenMasks {
        &mut self.records_mut(Parts::HIDDEN_MASKS).hidden_masks
    }

    /// Equal for equal variables and lists.
    pub fn stored_key(&self) -> u64 {
        digest((&self.records.variables, &self.records.lists))
    }

    /// Equal for positions that are the same in every respect that the rules can read.
    pub fn key(&self) -> u64 {
        self.pieces.hash() ^ digest((&self.registers, &self.records.seats, self.stored_key(), self.hidden_masks()))
    }
}
