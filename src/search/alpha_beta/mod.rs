//! Alpha-beta with iterative deepening: principal variation search, late move reductions, reverse futility pruning and
//! the history heuristic.
//!
//! With more than two players, it supposes that all outside its team play against it. Where chance comes between two
//! choices, it averages over a few rolls of its own.

mod descent;
mod memory;
mod table;

use std::sync::Arc;

use self::descent::{Descent, Stop};
use self::memory::Memory;
use self::table::Table;
use super::sandbox::Sandbox;
use super::{Budget, Evaluation, Meter, Search, Thought};
use crate::engine::{Cx, Played};
use crate::limits::PLAYERS;
use crate::state::Chance;

pub const MAX_DEPTH: u8 = 64;
/// A proof goes as deep as an entry of the table can say.
const MAX_PROOF_DEPTH: u8 = 120;
/// What the longest game takes off a win, so that the search hurries to win and puts off losing.
const IMPATIENCE: Value = 0.01;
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
    /// By seat, since one agent may be asked to play several.
    memories: [Memory; PLAYERS],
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
        Self { evaluation, chance: Chance::seeded(seed), table, memories: Default::default() }
    }
}

impl Search for AlphaBeta {
    fn think(&mut self, cx: &Cx<'_>, meter: Meter) -> Played<Thought> {
        let (seed, moves) = (self.chance.fair(usize::MAX) as u64, cx.list.all().len());
        let mut order: Vec<usize> = (0..moves).collect();
        (1..moves).for_each(|index| order.swap(index, self.chance.fair(index + 1)));
        let sandbox = Sandbox::new(cx, seed, meter);
        let (usual, memory) = (self.evaluation.as_deref(), &mut self.memories[cx.seat_of(cx.mover())]);
        memory.note(&sandbox, usual);
        let urged = usual.and_then(|usual| memory.restlessness.urged(usual, &sandbox));
        let mut descent = Descent::new(sandbox, urged.as_ref().or(usual), &self.table, &memory.past, seed);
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
