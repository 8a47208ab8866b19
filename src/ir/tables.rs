//! Tables for what depends only on the board and a few registers. They fill as they are used (memoisation).

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicI32;

use crate::engine::Cx;
use crate::state::{Register, SiteSet};

/// The registers that index a table, each with how many of its values have entries. An unused one is `Zero`.
#[derive(Clone, Copy)]
pub struct Keys(pub [(Register, u32); 3]);

impl Keys {
    pub const UNUSED: (Register, u32) = (Register::Zero, 1);

    pub fn entries(self) -> usize {
        self.0.iter().fold(1, |entries, &(_, values)| entries.saturating_mul(values as usize))
    }

    /// Past the last entry if a register is out of range.
    #[inline(always)]
    pub fn index(&self, cx: &Cx<'_>) -> usize {
        let [(major, _), minor, last] = self.0;
        if minor.0 == Register::Zero {
            return cx.get(major) as u32 as usize;
        }
        let nest = |index: u64, (register, values): (Register, u32)| {
            let value = cx.get(register) as u32;
            (value < values).then(|| index * u64::from(values) + u64::from(value))
        };
        let index = nest(u64::from(cx.get(major) as u32), minor);
        let index = if last.0 == Register::Zero { index } else { index.and_then(|index| nest(index, last)) };
        index.and_then(|index| usize::try_from(index).ok()).unwrap_or(usize::MAX)
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registers = self.0.iter().map(|&(register, _)| register);
        f.debug_list().entries(registers.filter(|&register| register != Register::Zero)).finish()
    }
}

/// A table of numbers.
pub struct Table {
    keys: Keys,
    pub entries: std::sync::Arc<[AtomicI32]>,
}

impl Table {
    /// A number that really has this value is just worked out each time.
    pub const UNKNOWN: i32 = i32::MIN;

    pub fn new(keys: Keys) -> Self {
        Self { keys, entries: (0..keys.entries()).map(|_| AtomicI32::new(Self::UNKNOWN)).collect() }
    }

    pub fn keys(&self) -> Keys {
        self.keys
    }
}

/// A table of sets of sites.
pub struct SetTable {
    keys: Keys,
    entries: OnceLock<Box<[OnceLock<SiteSet>]>>,
}

impl SetTable {
    pub fn new(keys: Keys) -> Self {
        Self { keys, entries: OnceLock::new() }
    }

    pub fn keys(&self) -> Keys {
        self.keys
    }

    /// The entry for the current registers, unless one of them is out of range.
    #[inline(always)]
    pub fn get(&self, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> SiteSet) -> Option<&SiteSet> {
        let known = self.entries.get().and_then(|entries| entries.get(self.keys.index(cx))?.get());
        known.or_else(|| self.fill(cx, work_out))
    }

    #[cold]
    fn fill(&self, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> SiteSet) -> Option<&SiteSet> {
        let entries = self.entries.get_or_init(|| (0..self.keys.entries()).map(|_| OnceLock::new()).collect());
        let (entry, sites) = (entries.get(self.keys.index(cx))?, work_out(cx));
        (!cx.has_fault()).then(|| entry.get_or_init(|| sites))
    }
}
