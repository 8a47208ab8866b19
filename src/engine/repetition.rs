//! The positions that have been seen, for the rules that forbid or detect repetition.

use super::{Cx, Move, Traits};
use crate::state::{Register, digest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repetition {
    Positional,
    PositionalInTurn,
    Situational,
    SituationalInTurn,
}

impl Repetition {
    /// What the turn loop must record for this kind.
    pub fn traits(self) -> Traits {
        match self {
            Self::Positional => Traits::POSITIONS_IN_GAME,
            Self::PositionalInTurn => Traits::POSITIONS_IN_TURN,
            Self::Situational => Traits::SITUATIONS_IN_GAME,
            Self::SituationalInTurn => Traits::SITUATIONS_IN_TURN,
        }
    }
}

/// Both lists only grow, so that look-ahead undoes its entries by truncating them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct History {
    game: Vec<u64>,
    /// This turn's entries start at `Register::TurnStart`.
    turns: Vec<u64>,
}

impl History {
    #[inline(always)]
    pub fn mark(&self) -> (usize, usize) {
        (self.game.len(), self.turns.len())
    }

    #[inline(always)]
    pub fn truncate(&mut self, (game, turns): (usize, usize)) {
        self.game.truncate(game);
        self.turns.truncate(turns);
    }

    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
        self.turns.clone_from(&source.turns);
    }
}

/// One bit for each hash in the history of the game, and perhaps a few more. It spares most searches of that list.
pub(super) struct Filter([u64; Self::WORDS]);

impl Default for Filter {
    fn default() -> Self {
        Self([0; Self::WORDS])
    }
}

impl Filter {
    const WORDS: usize = 128;

    pub fn of(history: &History) -> Self {
        let mut filter = Self::default();
        history.game.iter().for_each(|&hash| filter.insert(hash));
        filter
    }

    #[inline(always)]
    fn bits(hash: u64) -> (usize, u64) {
        (hash as usize % Self::WORDS, 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
    }

    fn insert(&mut self, hash: u64) {
        let (word, bits) = Self::bits(hash);
        self.0[word] |= bits;
    }

    fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = Self::bits(hash);
        self.0[word] & bits == bits
    }
}

impl Cx<'_> {
    fn was_seen(&self, hash: u64) -> bool {
        self.filter.may_hold(hash) && self.history.game.contains(&hash)
    }

    fn note_seen(&mut self, hash: u64) {
        self.history.game.push(hash);
        self.filter.insert(hash);
    }

    /// The pieces, the unnamed variable, the teams and the seating.
    pub fn position_hash(&self) -> u64 {
        let players = self.equipment().all_players().iter();
        let teams =
            self.rules.has(Traits::TEAMS).then(|| players.fold(0, |hash, p| digest((hash, self.state.seat(p).team))));
        self.state.pieces.hash() ^ digest((self.get(Register::Var), self.state.registers.seating(), teams))
    }

    /// The position, and all that concerns whose turn it is and how the players stand.
    pub fn situation_hash(&self) -> u64 {
        use Register::*;
        let turn = [Mover, Next, Prev, Active, Triggered, Stalemated, MovesThisTurn, PassesInARow].map(|r| self.get(r));
        let pending = self.rules.stores.pending.map_or(&[][..], |pending| self.state.list(pending));
        let seats = self.equipment().all_players().iter().map(|player| self.state.seat(player));
        let standing = seats.fold(0, |hash, seat| digest((hash, seat.score, seat.amount)));
        pending.iter().fold(self.position_hash() ^ digest((turn, standing)), |hash, value| hash ^ digest(value))
    }

    /// The hashes recorded over the whole game, oldest first.
    pub fn seen_in_game(&self) -> &[u64] {
        &self.history.game
    }

    pub fn repeats(&self, kind: Repetition) -> bool {
        let this_turn = &self.history.turns[self.get(Register::TurnStart) as usize..];
        match kind {
            Repetition::Positional => self.was_seen(self.position_hash()),
            Repetition::Situational => self.was_seen(self.situation_hash()),
            Repetition::PositionalInTurn => this_turn.contains(&self.position_hash()),
            Repetition::SituationalInTurn => this_turn.contains(&self.situation_hash()),
        }
    }

    pub(super) fn would_repeat(&mut self, head: Move, kind: Repetition) -> bool {
        !head.is_pass()
            && self.probe(|cx| {
                cx.apply_recorded(head);
                cx.repeats(kind)
            })
    }

    /// Records the position, if it is of a kind in `wanted`.
    pub(super) fn remember_position(&mut self, wanted: Traits) {
        let new_turn = self.get(Register::Mover) != self.get(Register::Prev);
        if wanted.contains(Traits::CYCLES) || new_turn && wanted.contains(Traits::POSITIONS_IN_GAME) {
            self.note_seen(self.position_hash());
        }
        if new_turn && wanted.contains(Traits::SITUATIONS_IN_GAME) {
            self.note_seen(self.situation_hash());
        }
        if new_turn {
            self.set(Register::TurnStart, self.history.turns.len() as i32);
        }
        if wanted.contains(Traits::POSITIONS_IN_TURN) {
            self.history.turns.push(self.position_hash());
        }
        if wanted.contains(Traits::SITUATIONS_IN_TURN) {
            self.history.turns.push(self.situation_hash());
        }
    }
}
