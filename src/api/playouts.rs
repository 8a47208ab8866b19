//! Random games, as fast as the engine plays them.

use std::fmt;

use super::State;
use crate::engine::{Cx, OwnedMove, Played, Position, Traits};
use crate::game::{Error, Game};
use crate::limits::PLAYERS;
use crate::state::{self, Chance};

/// How one random game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playout {
    returns: [f32; PLAYERS],
    seats: usize,
    moves: usize,
    is_truncated: bool,
}

impl Playout {
    /// As [`State::returns`] gives them.
    pub fn returns(&self) -> &[f32] {
        &self.returns[..self.seats]
    }

    /// How many moves the playout made.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// Whether the limit on a game's length cut it off.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}

/// Endless games in which every move is drawn uniformly, as in Ludii. A move that the rules list twice counts twice.
pub struct Playouts<'g> {
    game: &'g Game,
    cx: Cx<'g>,
    /// None where each game has a set-up of its own.
    start: Option<Position>,
    /// The first moves, where the dice have been rolled for them.
    rolled: Vec<OwnedMove>,
}

impl Game {
    /// Random games from the set-up, as `nugara bench` plays them.
    pub fn playouts(&self, seed: u64) -> Result<Playouts<'_>, Error> {
        let (rules, chance) = (self.rules(), Chance::seeded(seed));
        let (cx, start) = if rules.has(Traits::RANDOM_START) {
            (Cx::new(rules, state::State::blank(), chance), None)
        } else {
            let cx = Cx::begin(rules, chance).map_err(|fault| self.fault(fault))?;
            let start = cx.position();
            (cx, Some(start))
        };
        Ok(Playouts { game: self, cx, start, rolled: Vec::new() })
    }
}

impl State {
    /// Random games from this position. The seed decides their moves and their dice.
    pub fn playouts(&self, seed: u64) -> Result<Playouts<'_>, Error> {
        if self.chance_node.is_some() {
            return Err(Error::Invalid("a playout cannot start at a chance node".into()));
        }
        let (game, list) = (self.game(), &self.cx().list);
        let rolled = list.all().iter().filter(|_| game.has_chance()).map(|&head| list.to_owned(head)).collect();
        let cx = Cx::new(game.rules(), state::State::blank(), Chance::seeded(seed));
        Ok(Playouts { game, cx, start: Some(self.cx().position()), rolled })
    }
}

impl Playouts<'_> {
    #[inline(always)]
    fn play(&mut self) -> Played<Playout> {
        let cx = &mut self.cx;
        match &self.start {
            Some(start) => cx.restore(start),
            None => cx.restart()?,
        }
        let before = cx.moves_played();
        if !self.rolled.is_empty() {
            let first = cx.chance.pick(self.rolled.len());
            cx.play_owned(&self.rolled[first])?;
        }
        cx.play_out()?;
        let (seats, moves) = (cx.equipment().players, cx.moves_played().abs_diff(before) as usize);
        Ok(Playout { returns: returns(cx), seats, moves, is_truncated: cx.was_stopped_by_limit() })
    }
}

impl Iterator for Playouts<'_> {
    type Item = Result<Playout, Error>;

    /// In line, so that a caller who does not read the returns does not pay for them.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.play().map_err(|fault| self.game.fault(fault)))
    }
}

impl fmt::Debug for Playouts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playouts").field("game", self.game).finish_non_exhaustive()
    }
}

/// By seat.
#[inline(always)]
pub(super) fn returns(cx: &Cx<'_>) -> [f32; PLAYERS] {
    let (mut returns, everyone) = ([0.0; PLAYERS], cx.equipment().all_players());
    if cx.state.is_over() && !cx.was_stopped_by_limit() && !cx.rules.has(Traits::NO_PLAYERS) {
        for player in everyone.iter() {
            returns[cx.state.registers.seat_of(player)] = 2.0 * cx.state.seat(player).rank.worth(everyone.len()) - 1.0;
        }
    }
    returns
}
