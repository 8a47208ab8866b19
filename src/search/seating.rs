//! Who sits behind each colour, and what a result is worth to each.

use crate::engine::Cx;
use crate::equipment::Player;
use crate::limits::PLAYERS;

/// For each seat, from 0 for last place to 1 for first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Payoffs(pub [f32; PLAYERS]);

impl Payoffs {
    /// First place is a win, and so is the best of several places. A win may be shared.
    pub fn is_win(&self, seat: usize, players: usize) -> bool {
        let best = self.0[..players].iter().copied().fold(0.0, f32::max);
        self.0[seat] == best && (best == 1.0 || best > 0.0 && !self.is_even(players))
    }

    /// Whether several players all did equally well.
    pub fn is_even(&self, players: usize) -> bool {
        players > 1 && self.0[..players].iter().all(|&payoff| payoff == self.0[0])
    }
}

/// Seats count from 0, and each starts behind the colour of its own number. A swap exchanges two.
#[derive(Clone, Copy, Debug)]
pub struct Seating {
    seats: [u8; PLAYERS],
    /// The position's own seats count from the start of the game. This is the seat here for each of them.
    renumbered: [u8; PLAYERS],
    /// The position's seating when it was last looked at.
    seen: u64,
}

impl Seating {
    pub fn new(cx: &Cx<'_>) -> Self {
        let (registers, mut renumbered) = (&cx.state.registers, [0; PLAYERS]);
        for (seat, player) in (0..).zip(cx.equipment().all_players().iter()) {
            renumbered[registers.seat_of(player)] = seat;
        }
        Self { seats: std::array::from_fn(|seat| seat as u8), renumbered, seen: registers.seating() }
    }

    /// Rules can give the turn to a player who does not exist. The first seat then plays.
    pub fn seat_of(&self, player: Player, cx: &Cx<'_>) -> usize {
        self.seats[..cx.equipment().players].get(player.index().wrapping_sub(1)).map_or(0, |&seat| seat.into())
    }

    pub fn mover(&self, cx: &Cx<'_>) -> usize {
        self.seat_of(cx.mover(), cx)
    }

    /// To be called after every move. A swap may be a consequence, so it is read from the position and not the move.
    #[inline]
    pub fn follow(&mut self, cx: &Cx<'_>) {
        let registers = &cx.state.registers;
        if std::mem::replace(&mut self.seen, registers.seating()) != self.seen {
            for (seat, player) in self.seats.iter_mut().zip(cx.equipment().all_players().iter()) {
                *seat = self.renumbered[registers.seat_of(player)];
            }
        }
    }

    pub fn by_seat(&self, cx: &Cx<'_>, worth: impl Fn(Player) -> f32) -> Payoffs {
        let mut payoffs = Payoffs([0.0; PLAYERS]);
        for player in cx.equipment().all_players().iter() {
            payoffs.0[self.seat_of(player, cx)] = worth(player);
        }
        payoffs
    }

    /// The result of a game that is over.
    pub fn payoffs(&self, cx: &Cx<'_>) -> Payoffs {
        self.by_seat(cx, |player| cx.state.seat(player).rank.worth(cx.equipment().players))
    }
}
