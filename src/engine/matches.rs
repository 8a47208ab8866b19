//! A match: whole games, one after another, each under rules of its own.
//!
//! A game that is over stays on the board, with one move that scores it and goes on.

use super::genres::Ledger;
use super::{Cx, Traits};
use crate::equipment::{Player, PlayerSet};
use crate::limits::PLAYERS;
use crate::state::{Rank, Register};

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Standing {
    /// The game at hand, by its place in the match's list.
    pub subgame: usize,
    /// How many games have been scored.
    pub games: i32,
    scores: [i32; PLAYERS],
    pub(super) earlier_moves: i32,
    /// The game at hand is over, and has yet to be scored.
    pub(super) is_paused: bool,
    /// Those for whom the match's end rules have declared a win.
    winners: PlayerSet,
}

impl Standing {
    /// -1 for one who is not a player.
    pub fn score(&self, player: Player) -> i32 {
        self.scores.get(player.index().wrapping_sub(1)).copied().unwrap_or(-1)
    }
}

impl Cx<'_> {
    /// None outside a match.
    #[inline]
    pub fn standing(&self) -> Option<&Standing> {
        self.ledger.as_ref()?.standing.as_ref()
    }

    fn standing_mut(&mut self) -> &mut Standing {
        self.ledger.get_or_insert_default().standing.get_or_insert_default()
    }

    pub fn is_between_games(&self) -> bool {
        self.standing().is_some_and(|standing| standing.is_paused)
    }

    pub(super) fn start_match(&mut self) {
        self.start_subgame(Standing::default());
    }

    fn start_subgame(&mut self, standing: Standing) {
        self.ledger = Some(Box::new(Ledger { round: None, standing: Some(standing) }));
        self.follow_standing();
        self.start_game();
    }

    /// Takes up the rules of the game at hand. A search that was given those rules alone plays only that game.
    pub(super) fn follow_standing(&mut self) {
        let whole = self.whole;
        if let Some(subgame) = self.standing().and_then(|standing| whole.subgames.get(standing.subgame)) {
            self.change_rules((**subgame).as_ref());
        }
    }

    /// Keeps the match going if its game has just ended.
    pub(super) fn pause_match(&mut self) {
        if self.state.is_over() && self.whole.has(Traits::MATCH) {
            self.set(Register::Over, 0);
            self.standing_mut().is_paused = true;
        }
    }

    pub(super) fn go_on_with_match(&mut self) {
        self.standing_mut().is_paused = false;
        let (whole, rules) = (self.whole, self.rules);
        let Some(sequel) = rules.sequel.as_ref().filter(|_| whole.has(Traits::MATCH)) else { return self.finish() };
        let next = sequel(self);
        if !self.state.is_over() && self.moves_played() >= whole.limit.moves {
            self.stop_at_limit();
        }
        if !self.state.is_over() && !self.has_fault() {
            let earlier_moves = self.moves_played();
            let standing = Standing { subgame: next as usize, earlier_moves, ..self.standing_mut().clone() };
            self.start_subgame(standing);
        }
    }

    /// Gives each winner `prize` if there is one, and otherwise a point. In a game for two, a draw is a point for each.
    pub fn score_subgame(&mut self, mut prize: impl FnMut(&mut Self) -> Option<i32>) {
        let last_winner = Rank::place(self.get(Register::Winners).max(1));
        for player in self.equipment().all_players().iter() {
            let rank = self.state.seat(player).rank;
            let has_won = (Rank::place(1).0..=last_winner.0).contains(&rank.0)
                && !self.state.players(Register::Lost).contains(player);
            let has_drawn = self.equipment().players == 2 && rank.as_f64() == 1.5;
            let points = if has_won { prize(self).unwrap_or(1) } else { has_drawn.into() };
            let score = &mut self.standing_mut().scores[player.index() - 1];
            *score = score.wrapping_add(points);
        }
        self.standing_mut().games += 1;
    }

    /// Runs the match's end rules. They see the last position, with everyone back in and with the match's scores.
    pub fn judge_match(&mut self, rules: impl FnOnce(&mut Self)) {
        let (everyone, moves) = (self.equipment().all_players(), self.moves_played() + 1);
        for player in everyone.iter() {
            let score = self.standing_mut().score(player);
            self.state.update_seat(player, |seat| (seat.score, seat.rank) = (score, Rank::UNDECIDED));
        }
        self.state.set_players(Register::Active, everyone);
        self.standing_mut().earlier_moves = 0;
        self.set(Register::Moves, moves);
        self.set(Register::Winners, 0);
        self.set(Register::DecidingRule, -1);
        rules(self);
        let winners = self.standing_mut().winners;
        if !winners.is_empty() {
            // Ludii places the others after as many as they are themselves.
            let others = Rank::place(1 + everyone.minus(winners).len() as i32);
            for player in everyone.iter() {
                let rank = if winners.contains(player) { Rank::place(1) } else { others };
                self.state.update_seat(player, |seat| seat.rank = rank);
            }
            self.finish();
        }
    }

    /// All who are declared winners by one run of the end rules come first.
    pub fn win_match(&mut self, players: PlayerSet) {
        let everyone = self.equipment().all_players();
        self.standing_mut().winners.0 |= players.0 & everyone.0;
    }
}
