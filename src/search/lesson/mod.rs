//! What a game's self-play teaches: an evaluation, and the search that suits it.

mod racing;
mod sample;
mod sparring;
mod tuning;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::racing::as_race;
use self::sample::Sample;
use self::sparring::Sparring;
use self::tuning::tuned;
use super::evaluation::{Policy, Trust};
use super::mcts::{Mcts, Playout};
use super::sandbox::Sandbox;
use super::{AlphaBeta, Budget, Evaluation, Halt, Meter, Search};
use crate::clock::Instant;
use crate::engine::{Rules, Traits};

/// These are counted from the start of a lesson, which is to take less than a second.
const PRIOR_UNTIL: Duration = Duration::from_millis(80);
const LEARNING_UNTIL: Duration = Duration::from_millis(230);
const REFINING_UNTIL: Duration = Duration::from_millis(410);
const TUNING_UNTIL: Duration = Duration::from_millis(780);
const TRIAL_UNTIL: Duration = Duration::from_millis(940);

/// A tree search needs about this many playouts for each legal move.
const PLAYOUTS_A_MOVE: f64 = 3.0;
/// Among so many moves alpha-beta sees little, and a few playouts do better, since with GRAVE each tells of many moves.
const WIDE: f64 = 60.0;
const PLAYOUTS_IF_WIDE: f64 = 40.0;
/// A game of sparring is cut off after so many choices.
const CHOICES: usize = 200;
/// A race is cut off after so many for each player.
const CHOICES_OF_A_RACER: usize = 150;
const SHORTEST_THOUGHT: Duration = Duration::from_micros(400);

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
            Budget::Time(_) => self.timed.get_or_init(|| Lesson::by_self_play(rules)),
            _ => self.seeded.get_or_init(|| Lesson::at_a_glance(rules)),
        }
    }
}

/// The search that looks at few moves ahead and trusts the evaluation. Alpha-beta cannot prune dice, or a third player.
fn evaluating(rules: &Rules) -> Style {
    if rules.has(Traits::CHANCE) || rules.equipment.players > 2 { Style::ShortMcts } else { Style::AlphaBeta }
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
        let style = if Sample::take(rules, || false).is_decisive() { Style::Mcts } else { Style::AlphaBeta };
        Self::of(Evaluation::prior(rules, || false), style)
    }

    /// The rules suggest a search, and a short trial may overturn it. A fault is left for play to find.
    fn by_self_play(rules: &Rules) -> Self {
        let began = Instant::now();
        let left = |until: Duration| until.saturating_sub(began.elapsed());
        if rules.equipment.players == 1 {
            return Self::of(Evaluation::plain(rules), Style::Mcts);
        }
        let prior = Evaluation::prior(rules, || left(PRIOR_UNTIL / 2).is_zero());
        let sample = Sample::take(rules, || left(PRIOR_UNTIL).is_zero());
        let sparring = |until| Sparring { rules, halt: Halt::default().or_after(left(until)), choices: CHOICES };
        // Where there will be no tuning, the stages before it have its time.
        let learning = left(if evaluating(rules) == Style::AlphaBeta { LEARNING_UNTIL } else { REFINING_UNTIL });
        let meter = |time| Meter::start(Budget::Time(time), &Halt::default());
        let (learnt, games) = prior.learnt(&prior, rules, Policy::Random, meter(learning)).unwrap_or((None, 0));
        if learnt.is_none() && sample.may_be_race() && !rules.has(Traits::CHANCE | Traits::HIDDEN) {
            let sparring = Sparring { choices: CHOICES_OF_A_RACER * rules.equipment.players, ..sparring(TRIAL_UNTIL) };
            if let Ok(Some(racer)) = as_race(&prior, &sparring) {
                return Self::of(racer, Style::AlphaBeta);
            }
        }
        let time_for = |playouts: f64| learning.mul_f64(playouts / f64::from(games.max(1)));
        let usual_playouts = PLAYOUTS_A_MOVE * sample.branching();

        // Of the games that fill a board, the evaluation grasps only those of lines, and sees no line within a stack.
        let is_beyond_evaluation =
            if prior.counts_lines() { sample.is_of_dropping() } else { sample.is_of_placement() };
        let (styles, thought) = match sample.is_decisive() {
            // A trial would see everything. Shares of visits also make better votes than one best move does.
            true if rules.has(Traits::HIDDEN) => return Self::of(prior, Style::Mcts),
            // Fewer playouts would say nothing of GRAVE.
            true if is_beyond_evaluation => ([Style::Mcts, evaluating(rules)], time_for(usual_playouts)),
            true if learnt.is_none() && evaluating(rules) == Style::ShortMcts => {
                ([Style::Mcts, Style::ShortMcts], Duration::ZERO)
            }
            _ => ([evaluating(rules), Style::Mcts], Duration::ZERO),
        };
        let refined = |learnt: Evaluation, until| {
            let refined = learnt.learnt(&prior, rules, Policy::Greedy, meter(left(until)));
            refined.ok().and_then(|(refined, _)| refined).unwrap_or(learnt)
        };
        let evaluation = learnt.and_then(|learnt| match styles[0] {
            // The trial needs the time that tuning would take.
            Style::Mcts => {
                Sandbox::at_start(rules, 0).ok().map(|start| prior.trusting(&learnt, Trust::AT_FIRST, &start))
            }
            // Luck would drown what a few games of tuning say.
            Style::ShortMcts => Some(refined(learnt, TUNING_UNTIL)),
            Style::AlphaBeta => tuned(&prior, &refined(learnt, REFINING_UNTIL), &sparring(TUNING_UNTIL), u64::MAX).ok(),
        });
        let evaluation = Arc::new(evaluation.unwrap_or(prior));
        let budget = Budget::Time(thought.max(SHORTEST_THOUGHT));
        let is_overturned = thought < TRIAL_UNTIL / 100 && {
            let searches = styles.map(|style| style.search(&evaluation, budget, 0));
            sparring(TRIAL_UNTIL).is_won_by_challenger(searches, budget).unwrap_or(false)
        };
        // A tree search that has won with little time needs no more.
        let time_for_playouts = if is_overturned || evaluating(rules) != Style::AlphaBeta {
            Duration::ZERO
        } else {
            time_for(if sample.branching() >= WIDE { PLAYOUTS_IF_WIDE } else { usual_playouts })
        };
        Self { evaluation, style: styles[usize::from(is_overturned)], time_for_playouts }
    }
}
