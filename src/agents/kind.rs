//! Agents by name.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::alpha_beta::MAX_DEPTH;
use super::budget::{Budget, Halt, Meter};
use super::random::Random;
use super::sandbox::Sandbox;
use super::searcher::Searcher;
use super::{Agent, Payoffs};
use crate::engine::{Cx, Played, Rules, Traits};
use crate::state::Chance;

const DEFAULT_PLAYOUTS: Budget = Budget::Iterations(10_000);
const DEFAULT_NODES: Budget = Budget::Nodes(50_000);
const DEFAULT_TIME: Budget = Budget::Time(Duration::from_secs(1));
const MOST_PLAYOUTS: u64 = 1_000_000_000;

/// An agent as it is named on the command line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgentKind {
    Random,
    Mcts(Budget),
    AlphaBeta(Budget),
    /// Whichever of those two suits the game.
    Auto(Budget),
}

impl AgentKind {
    /// The seed decides all the agent's choices, unless its budget is a time.
    pub fn build(self, seed: u64) -> Box<dyn Agent> {
        self.build_haltable(seed, &Halt::default())
    }

    /// Once `halt` is requested, the agent answers at once with the best that it has.
    pub fn build_haltable(self, seed: u64, halt: &Halt) -> Box<dyn Agent> {
        match self {
            Self::Random => Box::new(Random::new(seed)),
            _ => Box::new(Searcher::new(self, seed, halt.clone())),
        }
    }

    /// The search that suits a game, at a second a move.
    pub fn opponent(rules: &Rules) -> Self {
        Self::suiting(rules, DEFAULT_TIME)
    }

    /// Playouts teach little where random games are slow or drawn.
    pub(super) fn suiting(rules: &Rules, budget: Budget) -> Self {
        const SAMPLES: usize = 20;
        if rules.has(Traits::MATCH | Traits::SIMULTANEOUS) {
            return Self::Auto(budget);
        }
        let meter = Meter::start(Budget::Time(Duration::from_millis(250)), &Halt::default());
        let sample = |seed: u64| -> Played<Option<Payoffs>> {
            let mut sandbox = Sandbox::new(&Cx::begin(rules, Chance::seeded(seed))?, seed);
            Ok(sandbox.play_out(&meter)?.filter(|_| sandbox.cx.state.is_over()))
        };
        let results = (0..SAMPLES as u64).filter_map(|seed| sample(seed).ok().flatten());
        let decided = results.filter(|payoffs| !payoffs.is_even(rules.equipment.players)).count();
        if 3 * decided > SAMPLES { Self::Mcts(budget) } else { Self::AlphaBeta(budget) }
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Mcts(Budget::Time(_)) | Self::AlphaBeta(Budget::Time(_)) | Self::Auto(_))
    }

    /// What must be said before this agent plays a game.
    pub fn caveat(self, rules: &Rules) -> Option<String> {
        (self != Self::Random && rules.has(Traits::HIDDEN))
            .then(|| format!("{self} searches the whole position, so it sees what is hidden from its player"))
    }
}

fn time(text: &str) -> Option<Budget> {
    let (number, unit) = text.strip_suffix("ms").map(|ms| (ms, 1e-3)).or(text.strip_suffix('s').map(|s| (s, 1.0)))?;
    let milliseconds = (number.parse::<f64>().ok()? * unit * 1e3).round();
    (1.0..=1e9).contains(&milliseconds).then(|| Budget::Time(Duration::from_millis(milliseconds as u64)))
}

fn count(text: &str, most: u64) -> Option<u64> {
    text.parse().ok().filter(|count| (1..=most).contains(count))
}

impl FromStr for AgentKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        match text.split_once(':').map_or((&*text, None), |(name, budget)| (name, Some(budget))) {
            ("random", None) => Ok(Self::Random),
            ("random", Some(_)) => Err("`random` takes no budget".into()),
            ("mcts", None) => Ok(Self::Mcts(DEFAULT_PLAYOUTS)),
            ("mcts", Some(budget)) => {
                let budget = count(budget, MOST_PLAYOUTS).map(Budget::Iterations).or_else(|| time(budget));
                budget.map(Self::Mcts).ok_or_else(|| {
                    "the budget is a number of playouts or a time, as in `mcts:1000`, `mcts:500ms` or `mcts:2s`".into()
                })
            }
            ("alphabeta", None) => Ok(Self::AlphaBeta(DEFAULT_NODES)),
            ("alphabeta", Some(budget)) => {
                let nodes = budget.strip_suffix("nodes").and_then(|nodes| count(nodes, u64::MAX)).map(Budget::Nodes);
                let budget = count(budget, MAX_DEPTH.into()).map(Budget::Iterations).or(nodes).or_else(|| time(budget));
                budget.map(Self::AlphaBeta).ok_or_else(|| {
                    format!(
                        "the budget is a depth from 1 to {MAX_DEPTH}, a number of nodes or a time, \
                         as in `alphabeta:4`, `alphabeta:20000nodes` or `alphabeta:500ms`"
                    )
                })
            }
            ("auto", None) => Ok(Self::Auto(DEFAULT_TIME)),
            ("auto", Some(budget)) => time(budget)
                .map(Self::Auto)
                .ok_or_else(|| "the budget is a time, as in `auto:50ms` or `auto:2s`".into()),
            _ => Err("the agents are `random`, `mcts`, `alphabeta` and `auto`, with a budget as in `mcts:1000`".into()),
        }
    }
}

impl fmt::Display for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, budget) = match *self {
            Self::Random => return f.write_str("random"),
            Self::Mcts(budget) => ("mcts", budget),
            Self::AlphaBeta(budget) => ("alphabeta", budget),
            Self::Auto(budget) => ("auto", budget),
        };
        match budget {
            Budget::Iterations(count) => write!(f, "{name}:{count}"),
            Budget::Nodes(count) => write!(f, "{name}:{count}nodes"),
            Budget::Time(time) if time.subsec_millis() == 0 => write!(f, "{name}:{}s", time.as_secs()),
            Budget::Time(time) => write!(f, "{name}:{}ms", time.as_millis()),
        }
    }
}
