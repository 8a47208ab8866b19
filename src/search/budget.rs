//! How much a search may do, and how it is stopped early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::Instant;

/// A request, from any thread or a signal, that work should stop.
#[derive(Clone, Debug, Default)]
pub struct Halt {
    pub flag: Arc<AtomicBool>,
    /// When it was set, and how long it allows.
    timer: Option<(Instant, Duration)>,
}

impl Halt {
    /// One that also comes by itself, after some time.
    pub fn or_after(&self, time: Duration) -> Self {
        let left = self.timer.map_or(time, |(set, allowed)| allowed.saturating_sub(set.elapsed()));
        Self { flag: Arc::clone(&self.flag), timer: Some((Instant::now(), time.min(left))) }
    }

    pub fn request(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.timer.is_some_and(|(set, allowed)| set.elapsed() >= allowed)
    }
}

/// The allowance for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// Playouts.
    Iterations(u64),
    /// Rounds of deepening by alpha-beta.
    Depth(u8),
    /// Positions reached by alpha-beta.
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    /// The share of one of several searches. A depth cannot be shared out.
    pub fn shared(self, searches: u32) -> Self {
        match self {
            Self::Iterations(count) => Self::Iterations(count.div_ceil(searches.into())),
            Self::Nodes(count) => Self::Nodes(count.div_ceil(searches.into())),
            Self::Time(time) => Self::Time(time / searches),
            Self::Depth(_) => self,
        }
    }

    /// What is left after some time, in which so many playouts or positions were searched. A count keeps at least 1.
    pub fn less(self, spent: Duration, done: u64) -> Self {
        match self {
            Self::Iterations(count) => Self::Iterations(count.saturating_sub(done).max(1)),
            Self::Nodes(count) => Self::Nodes(count.saturating_sub(done).max(1)),
            Self::Time(time) => Self::Time(time.saturating_sub(spent)),
            Self::Depth(_) => self,
        }
    }

    /// Whether what is left is enough for another search. A depth says nothing of that.
    pub fn has_room(self) -> bool {
        match self {
            Self::Iterations(count) | Self::Nodes(count) => count > 1,
            Self::Time(time) => !time.is_zero(),
            Self::Depth(_) => false,
        }
    }
}

/// The clock is read about this often, since a reading costs as much as a move.
const BETWEEN_READINGS: Duration = Duration::from_micros(40);
const MOST_UNREAD_MOVES: u64 = 256;

/// A budget as it is being spent.
pub struct Meter {
    budget: Budget,
    began: Instant,
    halt: Halt,
    /// The moves that have been played, and how many there will be at the next reading.
    moves: u64,
    next_reading: u64,
    stride: u64,
    is_late: bool,
}

impl Meter {
    pub fn start(budget: Budget, halt: &Halt) -> Self {
        let stride = if matches!(budget, Budget::Time(_)) { 1 } else { MOST_UNREAD_MOVES };
        Self { budget, began: Instant::now(), halt: halt.clone(), moves: 0, next_reading: 0, stride, is_late: false }
    }

    /// How many moves may be played before they are counted.
    pub fn stride(&self) -> usize {
        self.stride as usize
    }

    #[inline]
    pub fn count(&mut self, moves: usize) {
        self.moves += moves as u64;
        if self.moves >= self.next_reading {
            self.read();
        }
    }

    fn read(&mut self) {
        self.is_late |= self.halt.is_requested();
        if let Budget::Time(allowed) = self.budget {
            let spent = self.began.elapsed();
            let pace = self.moves as f64 * BETWEEN_READINGS.as_secs_f64() / spent.as_secs_f64();
            self.stride = (pace as u64).clamp(1, (2 * self.stride).min(MOST_UNREAD_MOVES));
            self.is_late |= spent >= allowed;
        }
        self.next_reading = self.moves + self.stride;
    }

    /// Whether to stop at once, even in the middle of an iteration.
    #[inline]
    pub fn is_late(&self) -> bool {
        self.is_late
    }

    /// For a search by playouts.
    #[inline]
    pub fn allows_iteration(&self, done: u64) -> bool {
        !self.is_late && !matches!(self.budget, Budget::Iterations(allowed) if done >= allowed)
    }

    pub fn allows_depth(&self, depth: u8) -> bool {
        !self.is_late && !matches!(self.budget, Budget::Depth(allowed) if depth > allowed)
    }

    #[inline]
    pub fn allows_node(&self, done: u64) -> bool {
        !self.is_late && !matches!(self.budget, Budget::Nodes(allowed) if done >= allowed)
    }
}
