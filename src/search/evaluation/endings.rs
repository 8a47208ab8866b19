//! How the decided games of self-play end, which shows how far to trust what they teach.

use crate::engine::Cx;
use crate::equipment::Player;
use crate::limits::PLAYERS;
use crate::search::Payoffs;
use crate::search::sandbox::Sandbox;
use crate::state::Plane;

/// More would change nothing.
const MOST_GAMES: u32 = 300;
const ONE_SIDED: f32 = 0.95;

pub struct Endings {
    /// These two are by player, counted from 0.
    first_pieces: [u64; PLAYERS],
    wins: [u32; PLAYERS],
    games: u32,
    /// Those that ended with fewer pieces than they began with.
    thinned: u32,
    /// Those whose winner kept a greater share of their pieces than the loser did, and under half as great a share.
    won_by_the_rich: u32,
    won_by_the_poor: u32,
}

fn count_pieces(cx: &Cx<'_>) -> [u64; PLAYERS] {
    let (space, mut counts) = (cx.rules.layout.own_space(), [0; PLAYERS]);
    for site in &cx.state.pieces.plane(Plane::OCCUPIED, space) {
        for piece in cx.state.pieces.stack(space.slot(site)) {
            if let Some(count) = counts[..cx.equipment().players].get_mut(piece.who().index().wrapping_sub(1)) {
                *count += piece.count.max(1) as u64;
            }
        }
    }
    counts
}

impl Endings {
    pub fn new(start: &Cx<'_>) -> Self {
        Self {
            first_pieces: count_pieces(start),
            wins: [0; PLAYERS],
            games: 0,
            thinned: 0,
            won_by_the_rich: 0,
            won_by_the_poor: 0,
        }
    }

    pub fn add(&mut self, Sandbox { cx, seating, .. }: &Sandbox<'_>, payoffs: &Payoffs) {
        if self.games == MOST_GAMES {
            return;
        }
        let (left, sides) = (count_pieces(cx), 0..cx.equipment().players);
        let payoff = |side: usize| payoffs.0[seating.seat_of(Player(side as i32 + 1), cx)];
        let by_payoff = |a: &usize, b: &usize| payoff(*a).total_cmp(&payoff(*b));
        let [winner, loser] = [sides.clone().max_by(by_payoff), sides.min_by(by_payoff)].map(Option::unwrap_or_default);
        let kept = |side: usize| left[side] as f32 / self.first_pieces[side].max(1) as f32;
        self.won_by_the_rich += u32::from(kept(winner) > kept(loser));
        self.won_by_the_poor += u32::from(2.0 * kept(winner) < kept(loser));
        self.thinned += u32::from(left.iter().sum::<u64>() < self.first_pieces.iter().sum());
        self.wins[winner] += 1;
        self.games += 1;
    }

    /// Where one side always wins, as a hunt's tiger does against random goats, results tell nothing of positions.
    pub fn are_one_sided(&self) -> bool {
        self.wins.iter().any(|&wins| wins as f32 > ONE_SIDED * self.games as f32)
    }

    /// Whether pieces get taken, and it matters. Between unequal armies, it is enough that neither wants to lose them.
    pub fn are_of_war(&self) -> bool {
        let is_unequal = self.first_pieces[0] != self.first_pieces[1];
        let pieces_matter =
            3 * self.won_by_the_rich > 2 * self.games || is_unequal && 2 * self.won_by_the_poor < self.games;
        2 * self.thinned > self.games && pieces_matter
    }
}
