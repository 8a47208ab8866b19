//! Numbers.

use std::sync::Arc;

use super::Builder;
use crate::engine::{Cx, Eval};
use crate::ir::{Int, IntOp, Native, Opaque, Reads, Region};
use crate::state::{Field, Register, Space};

impl Builder {
    fn leaf(&mut self, register: Register, offset: i32) -> Int {
        let run: Eval<i32> = Arc::new(move |cx| cx.get(register).wrapping_add(offset));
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
        self.int_node(IntOp::Native(Native), reads, Arc::new(run))
    }

    /// A count that need only be exact up to the cap that it is given, so that comparisons can stop it early.
    pub fn capped(&mut self, reads: Reads, count: impl Fn(&mut Cx<'_>, i32) -> i32 + Send + Sync + 'static) -> Int {
        let (reads, count) = (self.inherit(reads), Arc::new(count));
        self.int_node(IntOp::Capped(Opaque(count.clone())), reads, Arc::new(move |cx| count(cx, i32::MAX)))
    }

    fn int_node(&mut self, op: IntOp, reads: Reads, run: Eval<i32>) -> Int {
        if let Some(value) = self.fold(reads, &run) {
            return self.constant(value);
        }
        let run = self.tabulate(reads, 1, run);
        self.node(op, reads, run).into()
    }

    pub fn sum(&mut self, left: Int, right: Int) -> Int {
        match (left.op(), right.op()) {
            (&IntOp::Leaf(register, a), &IntOp::Leaf(Register::Zero, b))
            | (&IntOp::Leaf(Register::Zero, a), &IntOp::Leaf(register, b)) => self.leaf(register, a.wrapping_add(b)),
            _ => {
                let reads = left.reads() | right.reads();
                self.int_node(
                    IntOp::Native(Native),
                    reads,
                    Arc::new(move |cx| left.eval(cx).wrapping_add(right.eval(cx))),
                )
            }
        }
    }

    /// A field of the pile, or of the top of the stack, on a site. The count of a stack is its height.
    pub fn field(&mut self, space: Space, field: Field, site: Int) -> Int {
        let (op, reads) = (IntOp::Field(space, field, site.clone()), site.reads() | Reads::STATE);
        macro_rules! reading {
            ($($field:ident),*) => {
                match field {
                    $(Field::$field => Arc::new(move |cx: &mut Cx<'_>| {
                        let site = site.site(cx);
                        cx.top(space, site).field(Field::$field)
                    }) as Eval<i32>,)*
                }
            };
        }
        self.int_node(op, reads, reading!(What, Who, Count, State, Value, Rotation))
    }

    /// How many sites a region has.
    pub fn size(&mut self, region: Region) -> Int {
        let (op, reads) = (IntOp::Size(region.clone()), region.reads());
        self.int_node(op, reads, Arc::new(move |cx| region.eval(cx).len() as i32))
    }
}
