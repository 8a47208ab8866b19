//! A guess at who is ahead in any game, from scores, material and mobility.

use rustc_hash::FxHashMap;

use super::budget::Meter;
use super::{Payoffs, Seating};
use crate::engine::{Cx, Played, Traits};
use crate::equipment::{PieceType, Player};
use crate::limits::PLAYERS;
use crate::state::{Plane, Rank, Register};

/// Of scores, material and mobility. They sum to less than a half, so no guess is as good as a win.
const WEIGHTS: [f32; 3] = [0.25, 0.2, 0.01];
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

/// What each kind of piece is worth, where an average piece is 1. Empty if all are worth the same.
#[derive(Clone, Debug, Default)]
pub struct Worths(Vec<f32>);

impl Worths {
    /// Values each kind by how many moves a piece of it has, in random play from a position.
    pub fn measure(mut cx: Cx<'_>, meter: &Meter) -> Played<Self> {
        const SAMPLED_POSITIONS: usize = 200;
        /// A piece that cannot move is still worth this many moves.
        const PRESENCE: f32 = 0.5;
        let (equipment, start) = (cx.equipment(), cx.position());
        let owned = equipment.pieces.iter().filter(|piece| equipment.all_players().contains(piece.owner));
        let mut by_name: FxHashMap<&str, [f32; 2]> = owned.map(|piece| (piece.stem.as_str(), [0.0; 2])).collect();
        let space = cx.rules.layout.spaces()[0];
        if by_name.len() < 2 {
            return Ok(Self::default());
        }
        for _ in (0..SAMPLED_POSITIONS).take_while(|_| !meter.is_late()) {
            let legal = cx.legal_moves()?.len();
            let own = cx.state.pieces.plane(Plane::owner(cx.mover()), space);
            let moving = cx.list.all().iter().map(|head| head.from).filter(|&from| own.contains(from));
            for (site, tally) in moving.map(|site| (site, 0)).chain(own.iter().map(|site| (site, 1))) {
                let name = equipment.piece(cx.top(space, site).what).stem.as_str();
                by_name.entry(name).or_default()[tally] += f32::from(space.is_on_board(site));
            }
            let chosen = cx.chance.fair(legal);
            cx.play_listed(cx.list.get(chosen))?;
            if cx.state.is_over() {
                cx.restore(&start);
            }
        }
        let rate = |[moves, pieces]: [f32; 2]| PRESENCE + moves / pieces.max(1.0);
        let mean = rate([0, 1].map(|tally| by_name.values().map(|tallies| tallies[tally]).sum()));
        let seen = |piece: &PieceType| by_name.get(piece.stem.as_str()).copied().filter(|[_, pieces]| *pieces > 0.0);
        Ok(Self(equipment.pieces.iter().map(|piece| seen(piece).map_or(1.0, |tallies| rate(tallies) / mean)).collect()))
    }
}

/// The pieces of each player, on the board and in hand.
fn material(cx: &Cx<'_>, worths: &Worths) -> [f32; PLAYERS] {
    let mut totals = [0.0; PLAYERS];
    for &space in cx.rules.layout.spaces() {
        for site in cx.state.pieces.plane(Plane::OCCUPIED, space).iter() {
            for level in cx.state.pieces.stack(space.slot(site)) {
                if let Some(total) = totals.get_mut(level.who().index().wrapping_sub(1)) {
                    *total += level.count.max(1) as f32 * worths.0.get(level.what.index()).unwrap_or(&1.0);
                }
            }
        }
    }
    totals
}

/// Each player is measured against the best of their rivals, and a team by its sum.
pub fn estimate(cx: &Cx<'_>, seating: &Seating, mobility: &Mobility, worths: &Worths) -> Payoffs {
    let everyone = cx.equipment().all_players();
    let scores = std::array::from_fn(|index| cx.state.seat(Player(index as i32 + 1)).score as f32);
    let measures = [scores, material(cx, worths), mobility.0];
    let team = |player: Player| if cx.rules.has(Traits::TEAMS) { cx.state.seat(player).team } else { player.0 };
    seating.by_seat(cx, |player| {
        let rank = cx.state.seat(player).rank;
        if rank != Rank::UNDECIDED {
            return rank.worth(everyone.len());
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
