//! What each option does by itself, in a comparison of every combination: the main effects of a factorial design.
//!
//! A game's figure for an item is its mean over the variants that have that item. Those of two items are paired by the
//! game's number, as the games of two variants are.

use serde::Serialize;
use tiny_sort::stable::sort_by;

use super::series::Finished;
use super::stats::{Difference, Paired, beyond_noise};

/// So many of the first games count.
const MOST_GAMES: usize = 100_000;
pub const MEASURES: [&str; 3] = ["Player 1 wins", "Draws", "Moves"];

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub measure: &'static str,
    #[serde(flatten)]
    pub difference: Difference,
    pub beyond_noise: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    pub option: String,
    pub item: String,
    /// The option's first item.
    pub in_place_of: String,
    /// One for each of [`MEASURES`].
    pub changes: Vec<Change>,
}

/// An item of an option that is varied.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub option: String,
    pub item: String,
}

struct Sums {
    choice: Choice,
    /// By the game's number: how many variants have played it, whether it was evidence in each, and its figures.
    games: Vec<(u32, bool, [f64; MEASURES.len()])>,
}

#[derive(Default)]
pub struct Effects(Vec<Sums>);

impl Effects {
    pub fn add(&mut self, choices: &[Choice], game: &Finished) {
        let figures = [game.seats[0].won.into(), game.is_drawn().into(), f64::from(game.moves)];
        for choice in choices.iter().filter(|_| game.number < MOST_GAMES as u64) {
            let place = self.0.iter().position(|sums| sums.choice == *choice).unwrap_or(self.0.len());
            self.0.extend((place == self.0.len()).then(|| Sums { choice: choice.clone(), games: Vec::new() }));
            let (games, number) = (&mut self.0[place].games, game.number as usize);
            games.resize(games.len().max(number + 1), (0, true, Default::default()));
            let (variants, is_evidence, sums) = &mut games[number];
            (*variants, *is_evidence) = (*variants + 1, *is_evidence && game.is_evidence);
            sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure);
        }
    }

    /// The largest effect on Player 1's wins first. Every variant must have been played in full.
    pub fn figures(&self) -> Vec<Effect> {
        let effect = |this: &Sums| {
            let first = self
                .0
                .iter()
                .find(|sums| sums.choice.option == this.choice.option)
                .filter(|first| first.choice != this.choice)?;
            let change = |(index, measure): (usize, &'static str)| {
                let mut paired = Paired::default();
                for (a, b) in first.games.iter().zip(&this.games) {
                    paired.add([a, b].map(|(variants, _, sums)| sums[index] / f64::from(*variants)), [a.1, b.1]);
                }
                Some(Change { measure, difference: paired.of_means()?, beyond_noise: false })
            };
            let Choice { option, item } = this.choice.clone();
            Some(Effect {
                option,
                item,
                in_place_of: first.choice.item.clone(),
                changes: MEASURES.into_iter().enumerate().map(change).collect::<Option<_>>()?,
            })
        };
        let mut effects: Vec<Effect> = self.0.iter().filter_map(effect).collect();
        let mut changes: Vec<&mut Change> = effects.iter_mut().flat_map(|effect| &mut effect.changes).collect();
        let passed = beyond_noise(&changes.iter().map(|change| change.difference.p_value).collect::<Vec<_>>());
        changes.iter_mut().zip(passed).for_each(|(change, passed)| change.beyond_noise = passed);
        let size = |effect: &Effect| effect.changes[0].difference.estimate.value.abs();
        sort_by(&mut effects, |a, b| size(b).total_cmp(&size(a)));
        effects
    }
}
