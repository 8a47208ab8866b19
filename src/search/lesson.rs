//! What a game's self-play teaches: an evaluation, and the search that suits it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::evaluation::Policy;
use super::mcts::{FEWEST_PLACEMENTS, Mcts, Playout};
use super::sandbox::Sandbox;
use super::{AlphaBeta, Budget, Evaluation, Halt, Meter, Search, Seating};
use crate::clock::Instant;
use crate::engine::{Cx, Played, Rules, Traits};
use crate::state::{Chance, Register};

/// These are counted from the start of a lesson, which is to take less than a second.
const PRIOR_UNTIL: Duration = Duration::from_millis(100);
const LEARNING_UNTIL: Duration = Duration::from_millis(300);
const REFINING_UNTIL: Duration = Duration::from_millis(620);
const TRIAL_UNTIL: Duration = Duration::from_millis(930);

const SAMPLED_GAMES: u32 = 12;
const SAMPLED_MOVES: u32 = 600;
/// A tree search needs about this many playouts for each legal move.
const PLAYOUTS_A_MOVE: f64 = 3.0;
const SHORTEST_THOUGHT: Duration = Duration::from_micros(400);
/// A game of the trial is drawn after this many turns.
const TRIAL_TURNS: i32 = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    AlphaBeta,
    Mcts,
    /// With playouts of one round, which the evaluation judges.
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
    /// With less than this for a move, playouts to the end are too few to try each move.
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

/// What a few random games are like.
#[derive(Default)]
struct Sample {
    games: u32,
    decided: u32,
    choices: u32,
    /// Those with enough moves onto empty sites for GRAVE.
    placings: u32,
    legal_moves: usize,
}

impl Sample {
    fn take(rules: &Rules, is_late: impl Fn() -> bool) -> Self {
        let mut sample = Self::default();
        // A fault is left for play to find.
        while sample.games < SAMPLED_GAMES && !is_late() && sample.add_game(rules, &is_late).is_ok() {}
        sample
    }

    fn add_game(&mut self, rules: &Rules, is_late: impl Fn() -> bool) -> Played<()> {
        let mut sandbox = Sandbox::at_start(rules, self.games.into())?;
        self.games += 1;
        for _ in (0..SAMPLED_MOVES).take_while(|_| !is_late()) {
            if sandbox.is_over() {
                self.decided += u32::from(!sandbox.seating.payoffs(&sandbox.cx).is_even(rules.equipment.players));
                break;
            }
            let (moves, mut placements) = (sandbox.survey()?, 0);
            sandbox.each_move(|sites| placements += usize::from(sandbox.is_placement(sites)));
            self.choices += u32::from(moves > 1);
            self.placings += u32::from(placements >= FEWEST_PLACEMENTS);
            self.legal_moves += moves - usize::from(moves == 1);
            let picked = sandbox.cx.chance.pick(moves);
            sandbox.play_surveyed(picked)?;
        }
        Ok(())
    }

    /// Playouts teach little where random games are long or drawn.
    fn is_decisive(&self) -> bool {
        3 * self.decided > self.games
    }

    /// Whether the game is mostly one of filling a board, where a piece's worth depends on all the others.
    fn is_of_placement(&self) -> bool {
        3 * self.placings > 2 * self.choices
    }
}

/// The search that looks at few moves ahead and trusts the evaluation. Alpha-beta cannot prune dice, or a third player.
fn evaluating(rules: &Rules) -> Style {
    if rules.has(Traits::CHANCE) || rules.equipment.players > 2 { Style::ShortMcts } else { Style::AlphaBeta }
}

impl Lesson {
    pub fn style(&self, budget: Budget) -> Style {
        match (self.style, budget) {
            (Style::Mcts, Budget::Time(time)) if time < self.time_for_playouts => Style::AlphaBeta,
            (style, _) => style,
        }
    }

    fn at_a_glance(rules: &Rules) -> Self {
        let style = if Sample::take(rules, || false).is_decisive() { Style::Mcts } else { Style::AlphaBeta };
        Self { evaluation: Evaluation::prior(rules, || false).into(), style, time_for_playouts: Duration::ZERO }
    }

    /// The rules suggest a search, and a short trial may overturn it. A fault is left for play to find.
    fn by_self_play(rules: &Rules) -> Self {
        let began = Instant::now();
        let left = |until: Duration| until.saturating_sub(began.elapsed());
        if rules.equipment.players == 1 {
            return Self {
                evaluation: Evaluation::plain(rules).into(),
                style: Style::Mcts,
                time_for_playouts: Duration::ZERO,
            };
        }
        let prior = Evaluation::prior(rules, || left(PRIOR_UNTIL / 2).is_zero());
        let (sample, learning) = (Sample::take(rules, || left(PRIOR_UNTIL).is_zero()), left(LEARNING_UNTIL));
        let meter = |time| Meter::start(Budget::Time(time), &Halt::default());
        let (learnt, games) = prior.learnt(&prior, rules, Policy::Random, meter(learning)).unwrap_or((None, 0));
        let branching = sample.legal_moves as f64 / f64::from(sample.choices.max(1));
        let time_for_playouts = learning.mul_f64(PLAYOUTS_A_MOVE * branching / f64::from(games.max(1)));

        let (styles, thought) = match sample.is_decisive() {
            // A trial would see everything. Shares of visits also make better votes than one best move does.
            true if rules.has(Traits::HIDDEN) => {
                return Self { evaluation: prior.into(), style: Style::Mcts, time_for_playouts: Duration::ZERO };
            }
            // Lines are the evaluation's to count. Fewer playouts would say nothing of GRAVE.
            true if sample.is_of_placement() && !prior.counts_lines() => {
                ([Style::Mcts, evaluating(rules)], time_for_playouts)
            }
            true if learnt.is_none() && evaluating(rules) == Style::ShortMcts => {
                ([Style::Mcts, Style::ShortMcts], Duration::ZERO)
            }
            _ => ([evaluating(rules), Style::Mcts], Duration::ZERO),
        };
        // Playouts have no use for it, and their trial needs the time.
        let refined = learnt
            .as_ref()
            .filter(|_| styles[0] != Style::Mcts)
            .and_then(|learnt| learnt.learnt(&prior, rules, Policy::Greedy, meter(left(REFINING_UNTIL))).ok()?.0);
        let evaluation = refined.or(learnt).unwrap_or(prior).into();
        let trial =
            Trial { rules, evaluation: &evaluation, styles, budget: Budget::Time(thought.max(SHORTEST_THOUGHT)) };
        let is_overturned =
            thought < TRIAL_UNTIL / 100 && trial.is_won_by_challenger(left(TRIAL_UNTIL)).unwrap_or(false);
        // A tree search that has won with little time needs no more.
        let time_for_playouts =
            if is_overturned || evaluating(rules) != Style::AlphaBeta { Duration::ZERO } else { time_for_playouts };
        Self { evaluation, style: styles[usize::from(is_overturned)], time_for_playouts }
    }
}

/// A match between the favourite and a challenger, who takes each seat in turn.
struct Trial<'a> {
    rules: &'a Rules,
    evaluation: &'a Arc<Evaluation>,
    styles: [Style; 2],
    budget: Budget,
}

impl Trial<'_> {
    /// The lead must be more than a standard error.
    fn is_won_by_challenger(&self, time: Duration) -> Played<bool> {
        let (began, players) = (Instant::now(), self.rules.equipment.players);
        let mut searches = self.styles.map(|style| style.search(self.evaluation, self.budget, 0));
        let (mut lead, mut games) = (0.0, 0);
        while began.elapsed() < time {
            let mut cx = Cx::begin(self.rules, Chance::seeded((games / players) as u64))?;
            let (mut seating, seat) = (Seating::new(&cx), games % players);
            cx.play_random_moves(players)?;
            seating.follow(&cx);
            while !cx.state.is_over() && began.elapsed() < time && cx.get(Register::Turns) < TRIAL_TURNS {
                let search = &mut searches[usize::from(seating.mover(&cx) == seat)];
                let best = match cx.legal_moves()?.len() {
                    1 => 0,
                    _ => search.think(&cx, Meter::start(self.budget, &Halt::default()))?.best(),
                };
                cx.play_listed(cx.list.get(best))?;
                seating.follow(&cx);
            }
            lead += seating.payoffs(&cx).0[seat] - 0.5;
            games += 1;
            // Three standard errors settle it.
            if lead.abs() > 1.5 * (games as f32).sqrt() {
                break;
            }
        }
        Ok(lead > 0.5 * (games as f32).sqrt())
    }
}
