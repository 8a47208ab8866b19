//! Results, and the ranks that follow from them.

use std::cmp::Ordering;

use super::Cx;
use crate::equipment::{Player, PlayerSet};
use crate::state::{Rank, Register};

impl Cx<'_> {
    /// The players who are still in the game.
    #[inline(always)]
    pub fn active(&self) -> PlayerSet {
        self.state.players(Register::Active)
    }

    fn retire(&mut self, player: Player, rank: Rank, tally: Register) {
        self.state.flag_player(Register::Active, player, false);
        self.state.update_seat(player, |seat| seat.rank = rank);
        self.state.registers[tally] += 1;
        self.state.flag_player(Register::Lost, player, tally == Register::Losers);
    }

    fn next_winning_rank(&self) -> Rank {
        Rank::place(self.get(Register::Winners) + 1)
    }

    /// Ends the game, leaving undecided ranks as they are.
    pub fn finish(&mut self) {
        self.state.set_players(Register::Active, PlayerSet::default());
        self.set(Register::Over, 1);
    }

    /// Ends the game, and gives `rank` to all who have none. A lone player has not won by it.
    pub fn finish_with(&mut self, rank: Rank) {
        let alone = self.equipment().players == 1;
        for player in self.equipment().all_players().iter() {
            self.state.update_seat(player, |seat| match seat.rank {
                _ if alone => seat.rank = Rank::UNDECIDED,
                Rank::UNDECIDED => seat.rank = rank,
                _ => {}
            });
        }
        self.finish();
    }

    pub fn draw(&mut self) {
        self.finish_with(Rank((self.active().len() as i32 + 1 + 2 * self.get(Register::Winners)) as i16));
    }

    /// The others play on, until one is left.
    pub fn win(&mut self, player: Player) {
        self.retire(player, self.next_winning_rank(), Register::Winners);
        if self.active().len() <= 1 {
            self.active().iter().for_each(|last| self.retire(last, self.next_winning_rank(), Register::Losers));
            self.finish();
        }
    }

    /// Players who lose by the same end list share the mean of their places.
    pub fn lose(&mut self, player: Player) {
        let fresh = self.get(Register::FreshLosses);
        self.set(Register::FreshLosses, fresh + 1);
        if !self.active().contains(player) {
            return;
        }
        let players = self.equipment().players as i32;
        if players == 1 {
            return self.finish();
        }
        let shared = Rank(Rank::place(players - self.get(Register::Losers)).0 + fresh as i16);
        for other in self.equipment().all_players().iter() {
            self.state
                .update_seat(other, |seat| seat.rank = if seat.rank.0 == shared.0 + 1 { shared } else { seat.rank });
        }
        self.retire(player, shared, Register::Losers);
        if self.get(Register::Next) == player.0 {
            self.set(Register::Next, self.following(player).0);
        }
        if self.active().len() <= 1 {
            self.active().iter().for_each(|last| self.retire(last, self.next_winning_rank(), Register::Winners));
            self.finish();
        }
    }

    pub fn team_win(&mut self, team: i32) {
        let (members, everyone) = (self.state.team(team), self.equipment().all_players());
        let taken = |place: i32| everyone.iter().any(|player| self.state.seat(player).rank == Rank::place(place));
        let place = (1..=everyone.len() as i32).find(|&place| !taken(place)).unwrap_or(everyone.len() as i32);
        members.iter().for_each(|member| self.retire(member, Rank::place(place), Register::Winners));
        let last_team = self.active().iter().next().map(|player| self.state.team(self.state.seat(player).team));
        let last_team = last_team.unwrap_or_default();
        if self.active().minus(last_team).is_empty() {
            let rank = Rank::place(place + members.len() as i32);
            last_team.iter().for_each(|member| self.retire(member, rank, Register::Losers));
            self.finish();
        }
    }

    /// Ends the game and ranks everyone afresh. `compare` says whether its first player did better.
    pub fn rank_all(&mut self, compare: impl Fn(&Self, Player, Player) -> Ordering) {
        let everyone = self.equipment().all_players();
        for player in everyone.iter() {
            let count = |order| everyone.iter().filter(|&other| compare(self, other, player) == order).count();
            let rank = Rank((2 * count(Ordering::Greater) + count(Ordering::Equal) + 1) as i16);
            self.state.update_seat(player, |seat| seat.rank = rank);
        }
        self.finish();
    }

    /// The first active player after this one, going round the table.
    #[inline(always)]
    pub fn following(&self, player: Player) -> Player {
        let (active, first) = (self.active().0, (player.0 as u32).min(31) + 1);
        if active == 0 { player } else { Player(((active.rotate_right(first).trailing_zeros() + first) % 32) as i32) }
    }
}
