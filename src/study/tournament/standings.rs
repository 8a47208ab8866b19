//! The table of a tournament. Its types are also the JSON that is printed.

use serde::Serialize;
use tiny_sort::stable::sort_by;

use super::{Bout, elo};
use crate::study::stats::{Estimate, Size};

/// Ratings and a crosstable. It displays as `nugara tournament` prints it, and serialises as its `--json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Standings {
    pub(crate) games: u64,
    /// The best first.
    pub(crate) agents: Vec<Rated>,
    /// In the order in which they were first played.
    pub(crate) variants: Vec<Variant>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rated {
    pub name: String,
    /// The mean is 0.
    pub elo: Estimate,
    #[serde(flatten)]
    pub total: Tally,
    pub forfeits: u64,
    /// Against each agent, in the table's order.
    pub against: Vec<Tally>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variant {
    pub name: String,
    /// For each agent, in the table's order.
    pub agents: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub games: u64,
    pub points: f64,
    pub won: u64,
    pub drawn: u64,
    pub lost: u64,
}

impl Tally {
    fn add(&mut self, score: f64) {
        (self.games, self.points) = (self.games + 1, self.points + score);
        *match score.total_cmp(&0.5) {
            std::cmp::Ordering::Greater => &mut self.won,
            std::cmp::Ordering::Equal => &mut self.drawn,
            std::cmp::Ordering::Less => &mut self.lost,
        } += 1;
    }

    pub fn score(&self) -> Estimate {
        Estimate::share(self.points, Size { games: self.games, effective: self.games })
    }
}

/// The place of a name in a list, which gains it if it is new.
fn place<'a>(names: &mut Vec<&'a str>, name: &'a str) -> usize {
    names.iter().position(|known| *known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}

impl Standings {
    /// The table after some bouts.
    pub fn new(bouts: &[Bout]) -> Self {
        let (mut names, mut games) = (Vec::new(), Vec::new());
        let places: Vec<_> = bouts
            .iter()
            .map(|bout| (bout.agents.each_ref().map(|name| place(&mut names, name)), place(&mut games, &bout.variant)))
            .collect();
        let blank = vec![Tally::default(); names.len()];
        let (mut totals, mut cross, mut by_game) =
            (blank.clone(), vec![blank.clone(); names.len()], vec![blank; games.len()]);
        for (bout, ([first, second], game)) in bouts.iter().zip(places) {
            for (agent, rival, score) in [(first, second, bout.score), (second, first, 1.0 - bout.score)] {
                totals[agent].add(score);
                cross[agent][rival].add(score);
                by_game[game][agent].add(score);
            }
        }
        let (ratings, mut order) = (elo::ratings(&cross), Vec::from_iter(0..names.len()));
        sort_by(&mut order, |&a, &b| ratings[b].value.total_cmp(&ratings[a].value));
        let ordered = |tallies: &[Tally]| order.iter().map(|&agent| tallies[agent]).collect();
        let rated = |&agent: &usize| Rated {
            name: names[agent].into(),
            elo: ratings[agent],
            total: totals[agent],
            forfeits: bouts.iter().flat_map(|bout| &bout.forfeit).filter(|[name, _]| name == names[agent]).count()
                as u64,
            against: ordered(&cross[agent]),
        };
        let variant =
            |(name, tallies): (&&str, &Vec<Tally>)| Variant { name: (*name).into(), agents: ordered(tallies) };
        Self {
            games: bouts.len() as u64,
            agents: order.iter().map(rated).collect(),
            variants: games.iter().zip(&by_game).map(variant).collect(),
        }
    }
}
