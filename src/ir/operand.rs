//! The forms of a number that a closure can read without a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::engine::{Cx, Eval};
use crate::state::Register;

/// A register plus a constant.
#[derive(Clone, Copy)]
pub struct Leaf(pub Register, pub i32);

impl Leaf {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        cx.get(self.0).wrapping_add(self.1)
    }
}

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
        let nest = |index: u64, (register, values): (Register, u32)| {
            let value = cx.get(register) as u32;
            (value < values).then(|| index * u64::from(values) + u64::from(value))
        };
        let index = nest(u64::from(cx.get(major) as u32), minor);
        let index = if last.0 == Register::Zero { index } else { index.and_then(|index| nest(index, last)) };
        index.and_then(|index| usize::try_from(index).ok()).unwrap_or(usize::MAX)
    }
}

/// A number that depends only on the board and a few registers. The table fills as it is used.
#[derive(Clone)]
pub struct Table {
    keys: Keys,
    entries: Arc<[AtomicI32]>,
    work_out: Eval<i32>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entries, &other.entries)
    }
}

impl Table {
    /// A number that really has this value is just worked out each time.
    pub const UNKNOWN: i32 = i32::MIN;

    pub fn new(keys: Keys, work_out: Eval<i32>) -> Self {
        Self { keys, entries: (0..keys.entries()).map(|_| AtomicI32::new(Self::UNKNOWN)).collect(), work_out }
    }

    pub fn keys(&self) -> Keys {
        self.keys
    }

    /// Where the entries start.
    pub fn address(&self) -> usize {
        self.entries.as_ptr().expose_provenance()
    }

    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        match self.entries.get(self.keys.index(cx)).map(|entry| entry.load(Relaxed)) {
            None | Some(Self::UNKNOWN) => self.fill(cx),
            Some(known) => known,
        }
    }

    #[cold]
    fn fill(&self, cx: &mut Cx<'_>) -> i32 {
        let (entry, value) = (self.entries.get(self.keys.index(cx)), (self.work_out)(cx));
        entry.filter(|_| !cx.has_fault()).inspect(|entry| entry.store(value, Relaxed));
        value
    }
}

/// Evaluates `$build` with `$name` bound to the quickest form of an [`super::Int`]. Each form has `eval`.
macro_rules! with_operand {
    ($number:expr, |$name:ident| $build:expr) => {
        match $number.op() {
            &$crate::ir::IntOp::Leaf(register, offset) => {
                let $name = $crate::ir::Leaf(register, offset);
                $build
            }
            $crate::ir::IntOp::Table(table) => {
                let $name = table.clone();
                $build
            }
            _ => {
                let $name = $number.clone();
                $build
            }
        }
    };
}

pub(crate) use with_operand;
