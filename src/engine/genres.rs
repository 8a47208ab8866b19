//! The drivers of simultaneous play and of matches. To a caller, each is a game in which players take turns.
//!
//! Rules that look ahead go by the plain turn loop, so a driver never runs inside them.

use super::matches::Standing;
use super::rounds::Round;
use super::{Cx, Move, Traits};
use crate::state::{Register, digest};

/// What the drivers keep between moves. Other games have none.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub(super) struct Ledger {
    pub round: Option<Round>,
    pub standing: Option<Standing>,
}

impl Cx<'_> {
    #[inline(always)]
    pub fn is_driven(&self) -> bool {
        self.ledger.is_some()
    }

    /// Differs for positions whose states are equal and whose sealed choices or matches are not.
    pub fn ledger_key(&self) -> u64 {
        digest(&self.ledger)
    }

    /// Sets up a new game, or the first game of a new match.
    pub fn start(&mut self) {
        if self.whole.has(Traits::MATCH) { self.start_match() } else { self.start_game() }
    }

    /// Takes on the ledger of another position, with the rules of the subgame that it is in.
    #[cold]
    pub(super) fn adopt_ledger(&mut self, ledger: &Ledger) {
        self.ledger = Some(Box::new(ledger.clone()));
        self.follow_standing();
    }

    /// Adds the mover's choices to the list: a forced pass if there is no other, and none once the game is over.
    #[inline]
    pub(super) fn list_choices(&mut self) {
        match () {
            () if !self.is_driven() || self.state.is_over() => self.list_legal_moves(),
            () if self.is_between_games() => self.list_forced_pass(),
            () if self.round().is_some() => self.list_in_round(),
            () => self.list_legal_moves(),
        }
    }

    /// Plays one of those choices in full.
    #[inline]
    pub fn play_choice(&mut self, head: Move) {
        if self.is_driven() {
            self.make_choice(head);
            self.end_choice(head);
        } else {
            self.clear_stalemate();
            self.play(head);
        }
    }

    /// The first half of that, up to the end rules.
    pub fn make_choice(&mut self, head: Move) {
        match () {
            () if self.is_between_games() => {}
            () if self.round().is_some() => self.seal(head),
            () => self.make_chosen_move(head),
        }
    }

    pub fn end_choice(&mut self, head: Move) {
        match () {
            () if self.is_between_games() => return self.go_on_with_match(),
            () if self.round().is_some() => self.pass_choice(),
            () => self.end_move(head),
        }
        self.pause_match();
    }

    /// Plays up to so many random moves.
    #[cold]
    pub(super) fn drive_randomly(&mut self, mut moves: usize) {
        while moves > 0 && !self.state.is_over() && !self.has_fault() {
            self.renew_work();
            if self.is_between_games() || self.round().is_some() {
                self.list.clear();
                self.list_choices();
                self.state.registers.reset_iterators();
                let picked = self.chance.pick(self.list.all().len());
                self.play_choice(self.list.get(picked));
                self.state.registers.reset_iterators();
                moves -= 1;
            } else {
                let before = self.get(Register::Moves);
                self.play_randomly(moves);
                moves = moves.saturating_sub(self.get(Register::Moves).abs_diff(before).max(1) as usize);
                self.pause_match();
            }
        }
    }

    /// A round of simultaneous choices counts as one, and a match counts those of all its games.
    #[inline]
    pub fn moves_played(&self) -> i32 {
        self.get(Register::Moves) + self.standing().map_or(0, |standing| standing.earlier_moves)
    }
}
