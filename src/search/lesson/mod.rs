//! What a game's self-play teaches: an evaluation, and the search that suits it.

mod challenge;
mod racing;
mod sample;
mod self_play;
mod sparring;
mod tuning;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::sample::has_decisive_playouts;
use self::self_play::by_self_play;
use super::mcts::{Mcts, Playout};
use super::{AlphaBeta, Budget, Evaluation, Search};
use crate::engine::Rules;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    AlphaBeta,
    Mcts,
    /// With playouts that only finish the turn, which the evaluation judges.
    ShortMcts,
}

impl Style {
    pub fn search(self, evaluation: &Arc<Evaluation>, budget: Budget, seed: u64) -> Box<dyn Search> {
        let evaluation = Arc::clone(evaluation);
        match self {
            Self::AlphaBeta => Box::new(AlphaBeta::new(Some(evaluation), budget, seed)),
            Self::Mcts => Box::new(Mcts::new(evaluation, Playout::ToTheEnd, seed)),
            Self::ShortMcts => Box::new(Mcts::new(evaluation, Playout::Short, seed)),
        }
    }
}

pub struct Lesson {
    pub evaluation: Arc<Evaluation>,
    style: Style,
    /// With less than this for a move, playouts to the end are too few to tell moves apart.
    time_for_playouts: Duration,
}

/// Each is learnt when it is first needed, and kept with its game.
#[derive(Default)]
pub struct Lessons {
    plain: OnceLock<Arc<Evaluation>>,
    seeded: OnceLock<Lesson>,
    timed: OnceLock<Lesson>,
}

impl Lessons {
    /// Takes no play at all.
    pub fn plain(&self, rules: &Rules) -> &Arc<Evaluation> {
        self.plain.get_or_init(|| Evaluation::plain(rules).into())
    }

    /// Only a budget in time may depend on the machine, so only that gets the self-play that the clock bounds.
    pub fn for_budget(&self, rules: &Rules, budget: Budget) -> &Lesson {
        match budget {
            Budget::Time(_) => self.timed.get_or_init(|| by_self_play(rules)),
            _ => self.seeded.get_or_init(|| Lesson::at_a_glance(rules)),
        }
    }
}

impl Lesson {
    /// With one style for any budget.
    fn of(evaluation: Evaluation, style: Style) -> Self {
        Self { evaluation: evaluation.into(), style, time_for_playouts: Duration::ZERO }
    }

    pub fn style(&self, budget: Budget) -> Style {
        match (self.style, budget) {
            (Style::Mcts, Budget::Time(time)) if time < self.time_for_playouts => Style::AlphaBeta,
            (style, _) => style,
        }
    }

    fn at_a_glance(rules: &Rules) -> Self {
        let style = if has_decisive_playouts(rules) { Style::Mcts } else { Style::AlphaBeta };
        Self::of(Evaluation::prior(rules, || false), style)
    }
}
