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
        // Ludii counts the loss of a player who is out already, too.
        let earlier_losses = self.get(Register::FreshLosses);
        self.set(Register::FreshLosses, earlier_losses + 1);
        if !self.active().contains(player) {
            return;
        }
        if self.equipment().players == 1 {
            return self.finish();
        }
        self.retire_in_tie(player, earlier_losses);
        if self.get(Register::Next) == player.0 {
            self.set(Register::Next, self.following(player).0);
        }
        if self.active().len() <= 1 {
            self.active().iter().for_each(|last| self.retire(last, self.next_winning_rank(), Register::Winners));
            self.finish();
        }
    }

    /// Retires a loser, level with the `others` who have just lost. Each newcomer betters their mean by half a place.
    fn retire_in_tie(&mut self, player: Player, others: i32) {
        let worst_open = Rank::place(self.equipment().players as i32 - self.get(Register::Losers));
        let mean = Rank(worst_open.0.wrapping_add(others as i16));
        let former_mean = Rank(mean.0.wrapping_add(1));
        for other in self.holders(former_mean).iter() {
            self.state.update_seat(other, |seat| seat.rank = mean);
        }
        self.retire(player, mean, Register::Losers);
    }

    fn holders(&self, rank: Rank) -> PlayerSet {
        self.equipment().all_players().iter().filter(|&player| self.state.seat(player).rank == rank).collect()
    }

    /// The whole team shares the best free place. The others play on, until one team is left.
    pub fn team_win(&mut self, team: i32) {
        let (winners, last_place) = (self.state.team(team), self.equipment().players as i32);
        let place = (1..last_place).find(|&place| self.holders(Rank::place(place)).is_empty()).unwrap_or(last_place);
        winners.iter().for_each(|winner| self.retire(winner, Rank::place(place), Register::Winners));
        let Some(survivor) = self.active().iter().next() else { return self.finish() };
        let rivals = self.state.team(self.state.seat(survivor).team);
        if self.active().minus(rivals).is_empty() {
            let rank = Rank::place(place + winners.len() as i32);
            rivals.iter().for_each(|loser| self.retire(loser, rank, Register::Losers));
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

    /// Ends the game, or the whole match, with one player last. The others rank as they stand.
    pub fn abandon(&mut self, leaver: Player) {
        let players = self.equipment().players;
        if players == 1 {
            return self.finish_with(Rank::UNDECIDED);
        }
        let worth = |player| if player == leaver { -1.0 } else { self.state.seat(player).rank.worth(players) };
        let worths: Vec<f32> = (0..=players as i32).map(Player).map(worth).collect();
        self.rank_all(|_, a, b| worths[a.index()].total_cmp(&worths[b.index()]));
    }

    /// The seat behind a player. Rules can give the turn to one who does not exist, for whom the first seat plays.
    pub fn seat_of(&self, player: Player) -> usize {
        if self.equipment().all_players().contains(player) { self.state.registers.seat_of(player) } else { 0 }
    }

    /// The player that a seat is behind.
    pub fn player_in(&self, seat: usize) -> Option<Player> {
        self.equipment().all_players().iter().find(|&player| self.seat_of(player) == seat)
    }

    /// The first active player after this one, going round the table.
    #[inline(always)]
    pub fn following(&self, player: Player) -> Player {
        let (active, first) = (self.active().0, (player.0 as u32).min(31) + 1);
        if active == 0 { player } else { Player(((active.rotate_right(first).trailing_zeros() + first) % 32) as i32) }
    }
}
