//! Results by the first move.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiny_sort::stable::{sort_by, sort_by_key};

use super::series::{Ending, Finished};
use super::stats::{Estimate, Size};
use crate::engine::{Cx, Move};
use crate::game::{Game, plain_text};
use crate::state::Chance;

#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    #[serde(rename = "move")]
    pub text: String,
    pub games: u64,
    /// Player 1's mean payoff: 1 for first place, 0 for last, and a half for a draw.
    pub score: Estimate,
    /// Its first game, from 1.
    pub first_game: u64,
}

#[derive(Clone, Copy)]
struct Sums {
    size: Size,
    payoff: f64,
    first_game: u64,
}

#[derive(Default)]
pub struct OpeningTally(FxHashMap<Move, Sums>);

impl OpeningTally {
    /// A game that the move limit stopped is left out.
    pub fn add(&mut self, game: &Finished) {
        let Some(head) = game.opening.filter(|_| game.ending != Ending::MoveLimit) else { return };
        let sums =
            self.0.entry(head).or_insert(Sums { size: Size::default(), payoff: 0.0, first_game: game.number + 1 });
        sums.size.add(game.is_evidence);
        sums.payoff += f64::from(game.seats[0].payoff);
    }

    /// The best for Player 1 first. Moves on the same sites are one.
    pub fn figures(&self, game: &Game) -> Vec<Opening> {
        let (cx, mut by_text) =
            (Cx::new(game.rules(), game.rules().empty_state(), Chance::seeded(0)), BTreeMap::<String, Sums>::new());
        let mut heads: Vec<_> = self.0.iter().collect();
        sort_by_key(&mut heads, |(_, sums)| sums.first_game);
        for (&head, &sums) in heads {
            by_text
                .entry(plain_text(&cx, game.site_names(), head))
                .and_modify(|all| {
                    (all.size.games, all.size.effective) =
                        (all.size.games + sums.size.games, all.size.effective + sums.size.effective);
                    all.payoff += sums.payoff;
                })
                .or_insert(sums);
        }
        let opening = |(text, sums): (String, Sums)| Opening {
            text,
            games: sums.size.games,
            score: Estimate::share(sums.payoff, sums.size),
            first_game: sums.first_game,
        };
        let mut openings: Vec<Opening> = by_text.into_iter().map(opening).collect();
        sort_by(&mut openings, |a, b| b.score.value.total_cmp(&a.score.value));
        openings
    }
}
