//! Whose the seeds are, in a game where no rule says: they count for the player who plainly keeps their pile.

use super::{Evaluation, Feature};
use crate::board::Site;
use crate::engine::{Cx, Played, Rules};
use crate::limits::PLAYERS;
use crate::state::{Chance, Contents, Register};

/// In log odds of winning: a seed in a player's store, and one in a pit that only they sow from.
const STORED: f32 = 0.1;
const IN_PIT: f32 = 0.02;
/// A pile is a player's store if their claim to have added to it is above this.
const SOLE_CLAIM: f32 = 0.55;
const SAMPLED_MOVES: usize = 3000;

/// How often each player did something.
#[derive(Clone, Copy, Default)]
struct Tally([f32; PLAYERS]);

impl Tally {
    /// From 0 for no more than an even share, to nearly 1 for all of it.
    fn claim(&self, side: usize, players: usize) -> f32 {
        let total: f32 = self.0.iter().sum();
        ((self.0[side] * players as f32 - total) / ((total + 2.0) * (players - 1).max(1) as f32)).max(0.0)
    }
}

struct Pile {
    site: Site,
    added_to: Tally,
    sown_from: Tally,
}

/// Watches some random moves. There is nothing to see unless the set-up has a pile that no player owns.
fn watch(rules: &Rules, is_late: impl Fn() -> bool) -> Played<Vec<Pile>> {
    let (mut cx, space) = (Cx::begin(rules, Chance::seeded(0))?, rules.layout.own_space());
    let is_unowned = |top: Contents| top.count > 1 && !rules.equipment.all_players().contains(top.who());
    if !space.sites().any(|site| is_unowned(cx.top(space, site))) {
        return Ok(Vec::new());
    }
    let unseen = |site| Pile { site, added_to: Tally::default(), sown_from: Tally::default() };
    let mut piles: Vec<_> = space.sites().map(unseen).collect();
    for _ in (0..SAMPLED_MOVES).take_while(|_| !is_late()) {
        if cx.state.is_over() {
            cx.restart()?;
        }
        let before: Vec<_> = piles.iter().map(|pile| cx.top(space, pile.site).count).collect();
        let (side, begins_turn) = (cx.mover().index().wrapping_sub(1) % PLAYERS, cx.get(Register::MovesThisTurn) == 0);
        cx.play_random_moves(1)?;
        for (pile, before) in piles.iter_mut().zip(before) {
            pile.added_to.0[side] += f32::from(cx.top(space, pile.site).count > before);
            pile.sown_from.0[side] += f32::from(begins_turn && cx.site(Register::LastFrom) == pile.site);
        }
    }
    Ok(piles)
}

impl Evaluation {
    pub(super) fn value_seeds(&mut self, rules: &Rules, is_late: impl Fn() -> bool) -> Played<()> {
        let (equipment, space) = (&rules.equipment, rules.layout.own_space());
        for Pile { site, added_to, sown_from } in watch(rules, is_late)? {
            for (side, player) in equipment.all_players().iter().enumerate() {
                let is_store = equipment.container_of(site).owner == player
                    || added_to.claim(side, equipment.players) > SOLE_CLAIM;
                let place = self.place(Feature::Seed, side * rules.layout.slots + space.slot(site).index());
                self.weights[place] = if is_store { STORED } else { IN_PIT * sown_from.claim(side, equipment.players) };
            }
        }
        Ok(())
    }
}
