//! Alpha-beta with iterative deepening: principal variation search, late move reductions, reverse futility pruning and
//! the history heuristic.
//!
//! With more than two players, it supposes that all outside its team play against it. Where chance comes between two
//! choices, it averages over a few rolls of its own.

mod descent;
mod table;

use std::sync::Arc;

use self::descent::{Descent, Stop};
use self::table::Table;
use super::evaluation::Restlessness;
use super::sandbox::Sandbox;
use super::{Budget, Evaluation, Meter, Search, Thought};
use crate::engine::{Cx, Played};
use crate::state::{Chance, Register};

pub const MAX_DEPTH: u8 = 64;
/// A proof goes as deep as an entry of the table can say.
const MAX_PROOF_DEPTH: u8 = 120;
/// What the longest game takes off a win, so that the search hurries to win and puts off losing.
const IMPATIENCE: Value = 0.01;
const REMEMBERED_CHOICES: usize = 32;
const ENTRIES: std::ops::RangeInclusive<u64> = 1 << 10..=1 << 22;

/// The payoff to the seat that is searching.
type Value = f32;
/// In choices. It is negative past the horizon.
type Depth = i8;

#[derive(Clone, Copy)]
struct Window {
    low: Value,
    high: Value,
}

impl Window {
    const OPEN: Self = Self { low: -1.0, high: 2.0 };
    /// Any win is as good as another.
    const RESULTS: Self = Self { low: 2.0 * IMPATIENCE, high: 1.0 - 2.0 * IMPATIENCE };

    /// Takes in a value that the chooser can get. Returns whether their other moves no longer matter.
    #[inline]
    fn narrow(&mut self, ours: bool, value: Value) -> bool {
        if ours {
            self.low = self.low.max(value)
        } else {
            self.high = self.high.min(value)
        }
        self.low >= self.high
    }

    /// Tells only whether a move is better for the chooser than what they have.
    #[inline]
    fn closed(self, ours: bool) -> Self {
        if ours { Self { high: self.low.next_up(), ..self } } else { Self { low: self.high.next_down(), ..self } }
    }
}

fn is_decisive(value: Value) -> bool {
    !(1.5 * IMPATIENCE..1.0 - 1.5 * IMPATIENCE).contains(&value)
}

pub struct AlphaBeta {
    /// With none, it seeks a proof: it prunes nothing that could matter, and guesses that the rest is drawn.
    evaluation: Option<Arc<Evaluation>>,
    chance: Chance,
    table: Arc<Table>,
    restlessness: Restlessness,
    /// The loose keys of the latest positions that it chose in.
    past: Vec<u64>,
    /// How many moves led to the latest.
    moves_played: i32,
}

impl AlphaBeta {
    /// The budget only decides the size of its table.
    pub fn new(evaluation: Option<Arc<Evaluation>>, budget: Budget, seed: u64) -> Self {
        let entries = match budget {
            Budget::Iterations(count) | Budget::Nodes(count) => count,
            Budget::Depth(depth) => 8u64.saturating_pow(depth.into()),
            Budget::Time(time) => time.as_micros() as u64,
        };
        Self::with_table(evaluation, Table::new(entries.clamp(*ENTRIES.start(), *ENTRIES.end()) as usize).into(), seed)
    }

    fn with_table(evaluation: Option<Arc<Evaluation>>, table: Arc<Table>, seed: u64) -> Self {
        Self {
            evaluation,
            chance: Chance::seeded(seed),
            table,
            restlessness: Restlessness::default(),
            past: Vec::new(),
            moves_played: 0,
        }
    }

    /// An agent may be kept after an undo, or for another game. What it met before is then no repetition.
    fn remember(&mut self, sandbox: &Sandbox<'_>) {
        let moves_played = sandbox.cx.get(Register::Moves);
        if moves_played < std::mem::replace(&mut self.moves_played, moves_played) {
            (self.past, self.restlessness) = Default::default();
        }
        self.past.truncate(REMEMBERED_CHOICES - 1);
        self.past.insert(0, sandbox.loose_key());
    }
}

impl Search for AlphaBeta {
    fn think(&mut self, cx: &Cx<'_>, meter: Meter) -> Played<Thought> {
        let (seed, moves) = (self.chance.fair(usize::MAX) as u64, cx.list.all().len());
        let mut order: Vec<usize> = (0..moves).collect();
        (1..moves).for_each(|index| order.swap(index, self.chance.fair(index + 1)));
        let sandbox = Sandbox::new(cx, seed, meter);
        self.remember(&sandbox);
        let usual = self.evaluation.as_deref();
        let urged = usual.and_then(|usual| self.restlessness.stir(usual, &sandbox));
        let mut descent = Descent::new(sandbox, urged.as_ref().or(usual), &self.table, &self.past, seed);
        if urged.is_some() {
            descent.keep_entries_apart();
        }
        let (mut value, mut is_proven, mut reached) = (None, false, 0);
        let deepest = if self.evaluation.is_some() { MAX_DEPTH } else { MAX_PROOF_DEPTH };
        while !is_proven && reached < deepest && descent.allows_depth(reached + 1) {
            match descent.deepen(&mut order, reached as Depth + 1) {
                Ok((found, is_exact)) => (value, is_proven) = (Some(found), is_exact || is_decisive(found)),
                Err(Stop::OutOfBudget) => break,
                Err(Stop::Fault(fault)) => return Err(fault),
            }
            reached += 1;
        }
        let mut thought = Thought::of(order[0], moves);
        // Of several threads, the one that got deepest prevails.
        thought.support[order[0]] = libm::exp2(if is_proven { MAX_PROOF_DEPTH } else { reached }.into());
        Ok(Thought {
            // Impatience is no part of a result.
            value: value.map(|value| if is_decisive(value) { value.round() } else { value }),
            is_proven,
            iterations: descent.nodes,
            depth: Some(reached),
            line: descent.line(order[0], reached)?,
            ..thought
        })
    }

    /// Lazy SMP: it searches the same moves in another order, and shares the table.
    fn helper(&self, seed: u64) -> Option<Box<dyn Search>> {
        Some(Box::new(Self::with_table(self.evaluation.clone(), Arc::clone(&self.table), seed)))
    }
}
