//! How much a search may do, and how it is stopped early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::Instant;

/// A request, from any thread or a signal, that work should stop.
#[derive(Clone, Debug, Default)]
pub struct Halt(pub Arc<AtomicBool>);

impl Halt {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The allowance for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// Playouts for a tree search; rounds of deepening for alpha-beta.
    Iterations(u64),
    /// Positions reached by alpha-beta.
    Nodes(u64),
    Time(Duration),
}

/// A budget as it is being spent.
pub struct Meter {
    budget: Budget,
    began: Instant,
    halt: Halt,
}

impl Meter {
    pub fn start(budget: Budget, halt: &Halt) -> Self {
        Self { budget, began: Instant::now(), halt: halt.clone() }
    }

    /// Whether to stop at once, even in the middle of an iteration.
    pub fn is_late(&self) -> bool {
        self.halt.is_requested() || matches!(self.budget, Budget::Time(allowed) if self.began.elapsed() >= allowed)
    }

    pub fn allows_iteration(&self, done: u64) -> bool {
        !matches!(self.budget, Budget::Iterations(allowed) if done >= allowed) && !self.is_late()
    }

    pub fn allows_node(&self, done: u64) -> bool {
        !matches!(self.budget, Budget::Nodes(allowed) if done >= allowed) && !self.is_late()
    }
}
