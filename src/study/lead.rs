//! Who is ahead in the course of a game.

use serde::Serialize;

use super::series::Finished;
use super::stats::{Estimate, Mean, Size};
use crate::engine::Cx;
use crate::equipment::Player;
use crate::limits::PLAYERS;
use crate::search::Seating;
use crate::state::{Plane, Register};

/// The leader has the highest score, or at equal scores the most pieces, on the board and in hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lead {
    /// By seat. A tie leaves the leader as it was.
    first: Option<usize>,
    latest: Option<usize>,
    changes: u32,
}

impl Lead {
    /// Looks once a round is complete, so that having just moved is no lead.
    pub fn follow(&mut self, cx: &Cx<'_>, seating: &Seating) {
        let (equipment, space) = (cx.equipment(), cx.rules.layout.own_space());
        if cx.mover() != Player(1) || cx.get(Register::Prev) == cx.get(Register::Mover) || cx.state.is_over() {
            return;
        }
        let mut pieces = [0i64; PLAYERS + 2];
        for site in &cx.state.pieces.plane(Plane::OCCUPIED, space) {
            let holder = (!space.is_on_board(site) && space.has(site)).then(|| equipment.container_of(site).owner);
            for pile in cx.state.pieces.stack(space.slot(site)) {
                let owner = holder.filter(|&holder| equipment.all_players().contains(holder)).unwrap_or(pile.who());
                pieces.get_mut(owner.index()).into_iter().for_each(|held| *held += i64::from(pile.count.max(1)));
            }
        }
        let standing = |player: Player| (cx.state.seat(player).score, pieces[player.index()]);
        let best = equipment.all_players().iter().map(standing).max();
        let mut leaders = equipment.all_players().iter().filter(|&player| Some(standing(player)) == best);
        if let (Some(leader), None) = (leaders.next(), leaders.next()) {
            let seat = seating.seat_of(leader, cx);
            self.changes += u32::from(self.latest.replace(seat).is_some_and(|earlier| earlier != seat));
            self.first.get_or_insert(seat);
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Leads {
    /// Those in which it was followed.
    pub games: u64,
    pub changes: Estimate,
    /// Of the games in which anyone led.
    pub first_leader_wins: Estimate,
}

#[derive(Default)]
pub struct LeadTally {
    games: u64,
    changes: Mean,
    led: Size,
    held: u64,
}

impl LeadTally {
    pub fn add(&mut self, game: &Finished) {
        let Some(lead) = game.lead else { return };
        self.games += 1;
        self.changes.add(lead.changes.into(), game.is_evidence);
        if let Some(first) = lead.first {
            self.led.add(game.is_evidence);
            self.held += u64::from(game.seats[first].won);
        }
    }

    /// None if nobody ever led, or there is nobody to lead.
    pub fn figures(&self, players: usize) -> Option<Leads> {
        let first_leader_wins = Estimate::share(self.held as f64, self.led);
        (self.led.games > 0 && players > 1).then(|| Leads {
            games: self.games,
            changes: self.changes.estimate(),
            first_leader_wins,
        })
    }
}
