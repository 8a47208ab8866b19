//! Agents by name.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::Agent;
use super::random::Random;
use super::searcher::Searcher;
use crate::game::Game;
use crate::limits;
use crate::search::{Budget, Halt, MAX_DEPTH};

const MOST_PLAYOUTS: u64 = 1_000_000_000;

/// An agent as it is named on the command line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgentKind {
    Random,
    Searching(Settings),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub method: Method,
    pub budget: Budget,
    pub threads: usize,
    /// It sees what is hidden from its player.
    pub peeks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Mcts,
    AlphaBeta,
    /// Whichever search suits the game.
    Auto,
}

impl AgentKind {
    /// The opponent of `play`, and the giver of hints.
    pub const OPPONENT: Self = Self::Searching(Settings::usual(Method::Auto));

    /// The seed decides all the agent's choices, unless it is timed. Once `halt` is requested, the agent answers at
    /// once with the best that it has.
    pub fn build(self, game: &Game, seed: u64, halt: &Halt) -> Box<dyn Agent> {
        match self {
            Self::Random => Box::new(Random::new(seed)),
            Self::Searching(settings) => Box::new(Searcher::new(game.clone(), settings, seed, halt.clone())),
        }
    }

    /// Whether its choices depend on the machine. Threads that share a table race for it.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Searching(Settings { method, budget, threads, .. })
            if matches!(budget, Budget::Time(_)) || threads > 1 && method != Method::Mcts)
    }

    /// What must be said before this agent plays a game.
    pub fn caveat(self, game: &Game) -> Option<String> {
        (matches!(self, Self::Searching(Settings { peeks: true, .. })) && game.has_hidden_information())
            .then(|| format!("{self} searches the whole position, so it sees what is hidden from its player"))
    }
}

impl Settings {
    const fn usual(method: Method) -> Self {
        let budget = match method {
            Method::Mcts => Budget::Iterations(10_000),
            Method::AlphaBeta => Budget::Nodes(50_000),
            Method::Auto => Budget::Time(Duration::from_secs(1)),
        };
        Self { method, budget, threads: 1, peeks: false }
    }

    fn with_budget(self, text: &str) -> Result<Self, String> {
        let (budget, forms) = match self.method {
            Method::AlphaBeta => {
                let nodes = text.strip_suffix("nodes").and_then(|nodes| count(nodes, u64::MAX)).map(Budget::Nodes);
                let depth = count(text, MAX_DEPTH.into()).map(|depth| Budget::Depth(depth as u8));
                let forms = format!(
                    "a depth from 1 to {MAX_DEPTH}, a number of nodes or a time, \
                     as in `alphabeta:4`, `alphabeta:20000nodes` or `alphabeta:500ms`"
                );
                (depth.or(nodes), forms)
            }
            method => {
                let forms =
                    format!("a number of playouts or a time, as in `{method}:1000`, `{method}:500ms` or `{method}:2s`");
                (count(text, MOST_PLAYOUTS).map(Budget::Iterations), forms)
            }
        };
        Ok(Self { budget: budget.or_else(|| time(text)).ok_or(format!("the budget is {forms}"))?, ..self })
    }

    fn with_extra(self, text: &str) -> Result<Self, String> {
        let threads = text.strip_suffix("threads").and_then(|threads| count(threads, limits::THREADS as u64));
        match (text, threads) {
            ("peek", _) => Ok(Self { peeks: true, ..self }),
            (_, Some(threads)) => Ok(Self { threads: threads as usize, ..self }),
            _ => Err(format!("after a `+` comes `peek`, or up to {} threads as in `+4threads`", limits::THREADS)),
        }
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
        let mut parts = text.split('+');
        let head = parts.next().unwrap_or_default();
        let (name, budget) = head.split_once(':').map_or((head, None), |(name, budget)| (name, Some(budget)));
        let method = match name {
            "random" if text == name => return Ok(Self::Random),
            "random" => return Err("`random` takes no budget".into()),
            "mcts" => Method::Mcts,
            "alphabeta" => Method::AlphaBeta,
            "auto" => Method::Auto,
            "program" => return Err("a program can take a seat only by `--agents`, on the command line".into()),
            _ => {
                return Err(
                    "the agents are `random`, `mcts`, `alphabeta` and `auto`, with a budget as in `mcts:1000`".into()
                );
            }
        };
        let settings = budget.into_iter().try_fold(Settings::usual(method), Settings::with_budget)?;
        parts.try_fold(settings, Settings::with_extra).map(Self::Searching)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mcts => "mcts",
            Self::AlphaBeta => "alphabeta",
            Self::Auto => "auto",
        })
    }
}

impl fmt::Display for AgentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Searching(Settings { method, budget, threads, peeks }) = *self else { return f.write_str("random") };
        match budget {
            Budget::Iterations(count) => write!(f, "{method}:{count}"),
            Budget::Depth(depth) => write!(f, "{method}:{depth}"),
            Budget::Nodes(count) => write!(f, "{method}:{count}nodes"),
            Budget::Time(time) if time.subsec_millis() == 0 => write!(f, "{method}:{}s", time.as_secs()),
            Budget::Time(time) => write!(f, "{method}:{}ms", time.as_millis()),
        }?;
        if threads > 1 {
            write!(f, "+{threads}threads")?;
        }
        f.write_str(if peeks { "+peek" } else { "" })
    }
}
