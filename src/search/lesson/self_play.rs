//! The stages of a lesson by the clock, which is to take less than a second. A fault is left for play to find.

use std::sync::Arc;
use std::time::Duration;

use super::challenge::Challenge;
use super::racing::as_race;
use super::sample::Sample;
use super::sparring::Sparring;
use super::tuning::Tuning;
use super::{Lesson, Style};
use crate::clock::Instant;
use crate::engine::{Rules, Traits};
use crate::search::evaluation::Policy;
use crate::search::{Budget, Evaluation, Halt, Meter};

/// These are counted from the start of a lesson.
const PRIOR_UNTIL: Duration = Duration::from_millis(80);
const LEARNING_UNTIL: Duration = Duration::from_millis(230);
const REFINING_UNTIL: Duration = Duration::from_millis(410);
const TUNING_UNTIL: Duration = Duration::from_millis(600);
const END: Duration = Duration::from_millis(940);
/// The least time that a challenge has.
const CHALLENGE: Duration = Duration::from_millis(160);

/// A tree search needs about this many playouts for each legal move.
const PLAYOUTS_A_MOVE: f64 = 3.0;
/// Among so many moves alpha-beta sees little, and a few playouts do better, since with GRAVE each tells of many moves.
const WIDE: f64 = 60.0;
const PLAYOUTS_IF_WIDE: f64 = 40.0;
/// A game of sparring is cut off after so many choices.
const CHOICES: usize = 200;
/// A race is cut off after so many for each player.
const CHOICES_OF_A_RACER: usize = 150;
/// For a move of a challenge. If it needs more than the most, too few games would fit, and none is held.
const LEAST_MOVE_TIME: Duration = Duration::from_micros(400);
const MOST_MOVE_TIME: Duration = Duration::from_micros(9400);

struct Preparation<'r> {
    rules: &'r Rules,
    began: Instant,
    prior: Evaluation,
    sample: Sample,
}

/// The search that the rules suggest, the one that may challenge it, and the time that a move of their match needs.
struct Suggestion {
    style: Style,
    challenger: Style,
    move_time: Duration,
}

impl Suggestion {
    fn outcome(&self, is_overturned: bool) -> Style {
        if is_overturned { self.challenger } else { self.style }
    }
}

/// The search that looks at few moves ahead and trusts the evaluation. Alpha-beta cannot prune dice, or a third player.
fn evaluating(rules: &Rules) -> Style {
    if rules.has(Traits::CHANCE) || rules.equipment.players > 2 { Style::ShortMcts } else { Style::AlphaBeta }
}

/// The rules suggest a search, and a challenge may overturn it.
pub fn by_self_play(rules: &Rules) -> Lesson {
    if rules.equipment.players == 1 {
        return Lesson::of(Evaluation::plain(rules), Style::Mcts);
    }
    let preparation = Preparation::begin(rules);
    let (learnt, playout) = preparation.learn();
    if learnt.is_none()
        && let Some(racer) = preparation.racer()
    {
        return Lesson::of(racer, Style::AlphaBeta);
    }
    // A challenge would see everything. Shares of visits also make better votes than one best move does.
    if rules.has(Traits::HIDDEN) && preparation.sample.is_decisive() {
        return Lesson::of(preparation.prior, Style::Mcts);
    }
    let suggestion = preparation.suggestion(learnt.is_some(), playout);
    let (evaluation, is_overturned) = preparation.challenged(&suggestion, learnt);
    let style = suggestion.outcome(is_overturned);
    // A tree search that has won with little time needs no more.
    let may_lack_time = !is_overturned && evaluating(rules) == Style::AlphaBeta;
    let time_for_playouts = if may_lack_time { playout.mul_f64(preparation.fewest_playouts()) } else { Duration::ZERO };
    Lesson { evaluation, style, time_for_playouts }
}

impl<'r> Preparation<'r> {
    fn begin(rules: &'r Rules) -> Self {
        let began = Instant::now();
        let prior = Evaluation::prior(rules, || began.elapsed() >= PRIOR_UNTIL / 2);
        Self { rules, began, prior, sample: Sample::take(rules, || began.elapsed() >= PRIOR_UNTIL) }
    }

    fn left(&self, until: Duration) -> Duration {
        until.saturating_sub(self.began.elapsed())
    }

    fn sparring(&self, until: Duration) -> Sparring<'r> {
        Sparring { rules: self.rules, halt: Halt::default().or_after(self.left(until)), choices: CHOICES }
    }

    fn fit(&self, evaluation: &Evaluation, policy: Policy, time: Duration) -> (Option<Evaluation>, u32) {
        let meter = Meter::start(Budget::Time(time), &Halt::default());
        evaluation.learnt(&self.prior, self.rules, policy, meter).unwrap_or((None, 0))
    }

    /// What random games teach, and how long one takes.
    fn learn(&self) -> (Option<Evaluation>, Duration) {
        // Where there will be no tuning, the stages before it have its time.
        let time = self.left(if evaluating(self.rules) == Style::AlphaBeta { LEARNING_UNTIL } else { REFINING_UNTIL });
        let (learnt, games) = self.fit(&self.prior, Policy::Random, time);
        (learnt, time / games.max(1))
    }

    fn racer(&self) -> Option<Evaluation> {
        (self.sample.may_be_race() && !self.rules.has(Traits::CHANCE | Traits::HIDDEN)).then_some(())?;
        let choices = CHOICES_OF_A_RACER * self.rules.equipment.players;
        as_race(&self.prior, &Sparring { choices, ..self.sparring(END) }).ok()?
    }

    fn suggestion(&self, has_learnt: bool, playout: Duration) -> Suggestion {
        let (sample, evaluating) = (&self.sample, evaluating(self.rules));
        let playouts_first = |move_time| Suggestion { style: Style::Mcts, challenger: evaluating, move_time };
        // Of the games that fill a board, the evaluation grasps only those of lines, and sees no line within a stack.
        let is_beyond_evaluation =
            if self.prior.counts_lines() { sample.is_of_dropping() } else { sample.is_of_placement() };
        match sample.is_decisive() {
            // Fewer playouts would say nothing of GRAVE.
            true if is_beyond_evaluation => playouts_first(playout.mul_f64(PLAYOUTS_A_MOVE * sample.branching())),
            true if !has_learnt && evaluating == Style::ShortMcts => playouts_first(Duration::ZERO),
            _ => Suggestion { style: evaluating, challenger: Style::Mcts, move_time: Duration::ZERO },
        }
    }

    /// Fits it again, to greedy games.
    fn refined(&self, learnt: Evaluation, until: Duration) -> Evaluation {
        self.fit(&learnt, Policy::Greedy, self.left(until)).0.unwrap_or(learnt)
    }

    /// The finished evaluation, and whether a challenge overturned the suggestion.
    fn challenged(&self, suggestion: &Suggestion, learnt: Option<Evaluation>) -> (Arc<Evaluation>, bool) {
        let untuned = |evaluation: Evaluation| {
            let evaluation = Arc::new(evaluation);
            let is_overturned = self.is_overturned(suggestion, &evaluation, END);
            (evaluation, is_overturned)
        };
        let learnt = match (learnt, suggestion.style) {
            (None, _) => return untuned(self.prior.clone()),
            // Luck would drown what a few games of tuning say.
            (Some(learnt), Style::ShortMcts) => return untuned(self.refined(learnt, END - CHALLENGE)),
            (Some(learnt), Style::AlphaBeta) => self.refined(learnt, REFINING_UNTIL),
            (Some(learnt), Style::Mcts) => learnt,
        };
        let Ok(mut tuning) = Tuning::new(&self.prior, learnt, self.rules) else { return untuned(self.prior.clone()) };
        // An untuned evaluation can be so poor that alpha-beta would lose a challenge that it deserves to win.
        let challenge_until = if suggestion.style == Style::AlphaBeta {
            tuning.play_until_halt(&self.sparring(TUNING_UNTIL));
            TUNING_UNTIL + CHALLENGE
        } else {
            END
        };
        let is_overturned = self.is_overturned(suggestion, &tuning.evaluation(), challenge_until);
        if suggestion.outcome(is_overturned) == Style::AlphaBeta {
            tuning.play_until_halt(&self.sparring(END));
        }
        (tuning.evaluation(), is_overturned)
    }

    fn is_overturned(&self, suggestion: &Suggestion, evaluation: &Arc<Evaluation>, until: Duration) -> bool {
        let &Suggestion { style, challenger, move_time } = suggestion;
        let budget = Budget::Time(move_time.max(LEAST_MOVE_TIME));
        let challenge = Challenge { usual: self.sparring(until), extended: self.sparring(END), budget };
        let searches = || [style, challenger].map(|style| style.search(evaluation, budget, 0));
        move_time < MOST_MOVE_TIME && challenge.is_won_by_challenger(searches()).unwrap_or(false)
    }

    /// With fewer for a move, alpha-beta does better than a tree search.
    fn fewest_playouts(&self) -> f64 {
        let branching = self.sample.branching();
        if branching >= WIDE { PLAYOUTS_IF_WIDE } else { PLAYOUTS_A_MOVE * branching }
    }
}
