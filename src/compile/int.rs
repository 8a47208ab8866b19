//! Numbers.

use super::{Builder, NumberKernel};
use std::sync::Arc;

use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::ir::{Comparison, Int, IntOp, Native, Opaque, Reads, Region, with_operand};
use crate::state::{Field, Register, Space};

/// A closure that reads a field of a site and goes on to `$result`, compiled for that field and that form of site.
macro_rules! on_field {
    ($space:expr, $field:expr, $site:expr, |$cx:ident, $value:ident| $result:expr) => {
        on_field!($space, $field, $site, |$cx, $value| $result, What, Who, Count, State, Value, Rotation)
    };
    ($space:expr, $field:expr, $site:expr, |$cx:ident, $value:ident| $result:expr, $($name:ident),*) => {
        match $field {
            $(Field::$name => with_operand!($site, |site| Eval::new(move |$cx| {
                let site = Site(site.eval($cx));
                let $value = $cx.top($space, site).field(Field::$name);
                $result
            })),)*
        }
    };
}

pub(super) use on_field;

impl Builder {
    fn leaf(&mut self, register: Register, offset: i32) -> Int {
        let run: Eval<i32> = Eval::new(move |cx| cx.get(register).wrapping_add(offset));
        self.node(IntOp::Leaf(register, offset), Reads::of(register), run).into()
    }

    pub fn constant(&mut self, value: i32) -> Int {
        self.leaf(Register::Zero, value)
    }

    pub fn read(&mut self, register: Register) -> Int {
        self.leaf(register, 0)
    }

    /// A number that reads `reads`, and whatever the call's arguments read.
    pub fn int(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> i32 + Send + Sync + 'static) -> Int {
        let reads = self.inherit(reads);
        self.int_node(IntOp::Native(Native), reads, Eval::new(run))
    }

    /// A count that need only be exact up to the cap that it is given, so that comparisons can stop it early.
    pub fn capped(
        &mut self,
        reads: Reads,
        count: impl Fn(&mut Cx<'_>, i32) -> i32 + Clone + Send + Sync + 'static,
    ) -> Int {
        let (reads, whole) = (self.inherit(reads), count.clone());
        let compare = move |comparison: Comparison, cap: i32| {
            let (count, holds) = (count.clone(), comparison.against(cap));
            Eval::new(move |cx| holds(count(cx, cap)))
        };
        self.int_node(IntOp::Comparable(Opaque(Arc::new(compare))), reads, Eval::new(move |cx| whole(cx, i32::MAX)))
    }

    fn int_node(&mut self, op: IntOp, reads: Reads, run: Eval<i32>) -> Int {
        if let Some(value) = self.fold(reads, &run) {
            return self.constant(value);
        }
        match self.table(reads, &run) {
            Some(table) => self.tabled(table, reads),
            None => self.node(op, reads, run).into(),
        }
    }

    pub fn sum(&mut self, left: Int, right: Int) -> Int {
        match (left.op(), right.op()) {
            (&IntOp::Leaf(register, a), &IntOp::Leaf(Register::Zero, b))
            | (&IntOp::Leaf(Register::Zero, a), &IntOp::Leaf(register, b)) => self.leaf(register, a.wrapping_add(b)),
            _ => {
                let reads = left.reads() | right.reads();
                let kernel = NumberKernel::Sum(left.clone(), right.clone());
                let run = Eval::new(move |cx| left.eval(cx).wrapping_add(right.eval(cx)));
                self.int_node(IntOp::Native(Native), reads, run.described(kernel))
            }
        }
    }

    /// A field of the pile, or of the top of the stack, on a site. The count of a stack is its height.
    pub fn field(&mut self, space: Space, field: Field, site: Int) -> Int {
        let (op, reads) = (IntOp::Field(space, field, site.clone()), site.reads() | Reads::STATE);
        self.int_node(op, reads, on_field!(space, field, site, |_cx, value| value))
    }

    /// How many sites a region has.
    pub fn size(&mut self, region: Region) -> Int {
        let (op, reads) = (IntOp::Size(region.clone()), region.reads());
        self.int_node(op, reads, Eval::new(move |cx| region.eval(cx).len() as i32))
    }
}
