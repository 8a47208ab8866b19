//! Sets analyses side by side, and tests each against the first, game by game.

use std::collections::BTreeMap;

use serde::Serialize;

use super::analyze::{Analysis, Skill};
use super::effects::{Choice, Effect};
use super::series::{Ending, Finished, REMEMBERED_GAMES};
use super::stats::{Difference, Estimate, Paired, beyond_noise};
use crate::board::SiteType;
use crate::limits::PLAYERS;

#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    pub name: String,
    /// Its item of each option that is varied.
    pub choices: Vec<Choice>,
    #[serde(flatten)]
    pub analysis: Analysis,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub variants: Vec<Variant>,
    /// The names of the variants that follow, of which an interruption left no game.
    pub unplayed: Vec<String>,
    pub measures: Vec<Measure>,
    /// Empty unless several options are varied, and every combination was played.
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    pub name: String,
    /// As the heading of a column. None for one that a table of many variants leaves out.
    #[serde(skip)]
    pub short_name: Option<String>,
    #[serde(skip)]
    pub is_share: bool,
    /// One for each variant; none where it does not apply.
    pub values: Vec<Option<Reading>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reading {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// From the first variant.
    pub difference: Option<Difference>,
    /// Of the difference, before allowing for the number of tests.
    pub p_value: Option<f64>,
    pub beyond_noise: bool,
}

/// What a row of the comparison measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Wins { seat: usize },
    Draws,
    LostByAll,
    Stopped,
    Moves,
    Turns,
    Branching,
    BoardUsed,
    SkillScore,
}

impl Quantity {
    /// Those of the main series, in the order of the table.
    fn of_analysis(seats: usize) -> impl Iterator<Item = Self> {
        use Quantity::*;
        (0..seats).map(|seat| Wins { seat }).chain([Draws, LostByAll, Stopped, Moves, Turns, Branching, BoardUsed])
    }

    fn name(self) -> String {
        match self {
            Self::Wins { seat } => format!("Player {} wins", seat + 1),
            Self::Draws => "Draws".into(),
            Self::LostByAll => "Lost by all".into(),
            Self::Stopped => "Stopped by the move limit".into(),
            Self::Moves => "Moves in a game".into(),
            Self::Turns => "Turns in a game".into(),
            Self::Branching => "Legal moves in a position".into(),
            Self::BoardUsed => "Board used in a game".into(),
            Self::SkillScore => "Stronger agent's score".into(),
        }
    }

    /// The others are shares of the games.
    fn is_mean(self) -> bool {
        matches!(self, Self::Moves | Self::Turns | Self::Branching | Self::BoardUsed)
    }

    fn estimate(self, of: &Analysis) -> Option<Estimate> {
        Some(match self {
            Self::Wins { seat } => of.wins.get(seat)?.share,
            Self::Draws => of.draws.share,
            Self::LostByAll => of.lost_by_all.share,
            Self::Stopped => of.stopped_by_move_limit.share,
            Self::Moves => of.length.as_ref()?.moves,
            Self::Turns => of.length.as_ref()?.turns,
            Self::Branching => of.branching.mean,
            Self::BoardUsed => of.board.used,
            Self::SkillScore => of.skill.as_ref().filter(|skill| skill.games > skill.stopped_by_move_limit)?.score,
        })
    }

    /// What one game of an analysis adds to the estimate, if anything.
    fn in_game(self, game: &Entry, of: &Analysis) -> Option<f64> {
        Some(match self {
            Self::Moves | Self::Turns | Self::SkillScore if game.is_stopped => return None,
            Self::Wins { seat } => game.won[seat].into(),
            Self::Draws => game.is_drawn.into(),
            Self::LostByAll => game.is_lost_by_all.into(),
            Self::Stopped => game.is_stopped.into(),
            Self::Moves => game.moves.into(),
            Self::Turns => game.turns.into(),
            Self::Branching => game.branching,
            Self::BoardUsed => game.board_used[of.board.kind as usize],
            Self::SkillScore => game.payoff.into(),
        })
    }
}

/// What is kept of a game, until it can be paired.
struct Entry {
    is_evidence: bool,
    won: [bool; PLAYERS],
    is_drawn: bool,
    is_lost_by_all: bool,
    is_stopped: bool,
    moves: u32,
    turns: u32,
    branching: f64,
    board_used: [f64; SiteType::ALL.len()],
    payoff: f32,
}

/// The first games of a series, in order.
#[derive(Default)]
pub struct Log(Vec<Entry>);

impl Log {
    pub fn add(&mut self, game: &Finished) {
        if self.0.len() == REMEMBERED_GAMES {
            return;
        }
        self.0.push(Entry {
            is_evidence: game.is_evidence,
            won: std::array::from_fn(|seat| game.seats.get(seat).is_some_and(|seat| seat.won)),
            is_drawn: game.is_drawn(),
            is_lost_by_all: game.is_lost_by_all(),
            is_stopped: game.ending == Ending::MoveLimit,
            moves: game.moves,
            turns: game.turns,
            branching: game.branching(),
            board_used: game.board_used,
            payoff: Skill::stronger_in(game).map_or(0.0, |seat| seat.payoff),
        });
    }
}

/// A comparison that is under way. Only the first variant's games are kept.
#[derive(Default)]
pub struct Pairing {
    variants: Vec<Variant>,
    /// Of its main series, and later of its trial of skill.
    first: Log,
    differences: BTreeMap<(usize, Quantity), Difference>,
}

impl Pairing {
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    pub fn add(&mut self, variant: Variant, log: Log) {
        let quantities = Quantity::of_analysis(variant.analysis.wins.len());
        self.variants.push(variant);
        self.pair(self.variants.len() - 1, quantities, log);
    }

    /// To be called for each variant in turn, once all have been added.
    pub fn add_skill(&mut self, variant: usize, planned: u64, skill: Option<Skill>, log: Log) {
        let analysis = &mut self.variants[variant].analysis;
        (analysis.skill_games_planned, analysis.skill) = (planned, skill);
        self.pair(variant, std::iter::once(Quantity::SkillScore), log);
    }

    fn pair(&mut self, variant: usize, quantities: impl Iterator<Item = Quantity>, log: Log) {
        if variant == 0 {
            self.first = log;
            return;
        }
        let (first, this) = (&self.variants[0].analysis, &self.variants[variant].analysis);
        for quantity in quantities.filter(|quantity| quantity.estimate(first).is_some()) {
            let mut paired = Paired::default();
            for (a, b) in self.first.0.iter().zip(&log.0) {
                if let Some(figures) = quantity.in_game(a, first).zip(quantity.in_game(b, this)) {
                    paired.add(figures.into(), [a.is_evidence, b.is_evidence]);
                }
            }
            let difference = if quantity.is_mean() { paired.of_means() } else { paired.of_shares() };
            self.differences.extend(difference.map(|difference| ((variant, quantity), difference)));
        }
    }

    pub fn finish(self, unplayed: Vec<String>, effects: Vec<Effect>) -> Comparison {
        let analyses = || self.variants.iter().map(|variant| &variant.analysis);
        let seats = analyses().map(|analysis| analysis.wins.len()).max().unwrap_or(0);
        let mut measures: Vec<Measure> = Quantity::of_analysis(seats)
            .chain([Quantity::SkillScore])
            .filter(|&quantity| quantity != Quantity::LostByAll || analyses().any(|of| of.lost_by_all.games > 0))
            .map(|quantity| self.measure(quantity))
            .filter(|measure| measure.values.iter().any(Option::is_some))
            .collect();

        let mut readings: Vec<_> = measures.iter_mut().flat_map(|measure| &mut measure.values).flatten().collect();
        let passed = beyond_noise(&readings.iter().map(|reading| reading.p_value).collect::<Vec<_>>());
        readings.iter_mut().zip(passed).for_each(|(reading, passed)| reading.beyond_noise = passed);
        Comparison { variants: self.variants, unplayed, measures, effects }
    }

    fn measure(&self, quantity: Quantity) -> Measure {
        let reading = |(index, variant): (usize, &Variant)| {
            let difference = self.differences.get(&(index, quantity)).copied();
            let p_value = difference.and_then(|difference| difference.p_value);
            Some(Reading { estimate: quantity.estimate(&variant.analysis)?, difference, p_value, beyond_noise: false })
        };
        Measure {
            name: quantity.name(),
            short_name: match quantity {
                Quantity::Wins { seat } => Some(format!("P{} wins", seat + 1)),
                Quantity::Draws => Some("Draws".into()),
                Quantity::Stopped if self.variants.iter().all(|of| of.analysis.stopped_by_move_limit.games == 0) => {
                    None
                }
                Quantity::Stopped => Some("Stopped".into()),
                Quantity::Moves => Some("Moves".into()),
                Quantity::SkillScore => Some("Skill".into()),
                _ => None,
            },
            is_share: !quantity.is_mean() || quantity == Quantity::BoardUsed,
            values: self.variants.iter().enumerate().map(reading).collect(),
        }
    }
}
