//! A guess at who is ahead in any game, from scores, material and mobility.

use super::seating::worth_of;
use super::{Payoffs, Seating};
use crate::engine::{Cx, Traits};
use crate::equipment::Player;
use crate::limits::PLAYERS;
use crate::state::{Plane, Rank, Register};

/// Of scores, material and mobility. They sum to less than a half, so no guess is as good as a win.
const WEIGHTS: [f32; 3] = [0.25, 0.15, 0.02];
/// The lead that is worth half of a weight.
const HALF_LEAD: f32 = 4.0;

/// How many moves each player had at the start of their latest turn. It costs nothing, as a search lists them anyway.
#[derive(Clone, Copy, Debug)]
pub struct Mobility([f32; PLAYERS]);

impl Mobility {
    pub const UNKNOWN: Self = Self([0.0; PLAYERS]);

    /// Until their turn comes, the others are taken to have as many as the mover.
    pub fn new(cx: &Cx<'_>) -> Self {
        Self([cx.list.all().len() as f32; PLAYERS])
    }

    pub fn note(&mut self, cx: &Cx<'_>) {
        if cx.get(Register::MovesThisTurn) == 0
            && let Some(moves) = self.0.get_mut(cx.mover().index().wrapping_sub(1))
        {
            *moves = cx.list.all().len() as f32;
        }
    }
}

/// The pieces of each player, on the board and in hand.
fn material(cx: &Cx<'_>) -> [f32; PLAYERS] {
    let mut totals = [0.0; PLAYERS];
    for &space in cx.rules.layout.spaces() {
        for site in cx.state.pieces.plane(Plane::OCCUPIED, space).iter() {
            for level in cx.state.pieces.stack(space.slot(site)) {
                if let Some(total) = totals.get_mut(level.who().index().wrapping_sub(1)) {
                    *total += level.count.max(1) as f32;
                }
            }
        }
    }
    totals
}

/// Each player is measured against the best of their rivals, and a team by its sum.
pub fn estimate(cx: &Cx<'_>, seating: &Seating, mobility: &Mobility) -> Payoffs {
    let everyone = cx.equipment().all_players();
    let scores = std::array::from_fn(|index| cx.state.seat(Player(index as i32 + 1)).score as f32);
    let measures = [scores, material(cx), mobility.0];
    let team = |player: Player| if cx.rules.has(Traits::TEAMS) { cx.state.seat(player).team } else { player.0 };
    seating.by_seat(cx, |player| {
        let rank = cx.state.seat(player).rank;
        if rank != Rank::UNDECIDED {
            return worth_of(rank, everyone.len());
        }
        let advantages = measures.iter().zip(WEIGHTS).map(|(measure, weight)| {
            let total = |side: i32| -> f32 {
                everyone.iter().filter(|&member| team(member) == side).map(|member| measure[member.index() - 1]).sum()
            };
            let rivals = cx.active().iter().map(team).filter(|&side| side != team(player));
            let lead = total(team(player)) - rivals.map(total).reduce(f32::max).unwrap_or(0.0);
            weight * lead / (lead.abs() + HALF_LEAD)
        });
        0.5 + advantages.sum::<f32>()
    })
}
