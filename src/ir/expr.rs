//! Handles to expressions, which are cheap to clone and can be run directly.

use std::any::Any;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{BoolOp, IntOp, IntsOp, MovesOp, Native, Reads, RegionOp};
use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::equipment::Player;
use crate::state::{Level, Register, SiteSet};

pub struct Expr<Op, T> {
    run: Eval<T>,
    shape: Arc<(Op, Reads)>,
}

pub type Numbers = SmallVec<[i32; 16]>;

pub type Bool = Expr<BoolOp, bool>;
pub type Region = Expr<RegionOp, SiteSet>;
pub type Ints = Expr<IntsOp, Numbers>;
pub type Float = Expr<Native, f32>;
/// Running it adds moves to the list.
pub type Moves = Expr<MovesOp, ()>;

impl<Op, T> Clone for Expr<Op, T> {
    fn clone(&self) -> Self {
        Self { run: self.run.clone(), shape: self.shape.clone() }
    }
}

/// Equal expressions have the same value, but not all that have the same value are equal.
impl<Op: PartialEq, T> PartialEq for Expr<Op, T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape) || self.op() == other.op()
    }
}

impl<Op, T> Expr<Op, T> {
    pub fn new(op: Op, reads: Reads, run: Eval<T>) -> Self
    where
        Op: Any + Send + Sync,
    {
        let shape = Arc::new((op, reads));
        run.describe(shape.clone());
        Self { run, shape }
    }

    /// Says more about what the closure does than its shape can.
    pub fn described(self, kernel: impl Any + Send + Sync) -> Self {
        Self { run: self.run.described(kernel), ..self }
    }

    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> T {
        (self.run)(cx)
    }

    pub fn op(&self) -> &Op {
        &self.shape.0
    }

    pub fn reads(&self) -> Reads {
        self.shape.1
    }

    pub fn closure(&self) -> Eval<T> {
        self.run.clone()
    }
}

impl Bool {
    pub fn as_constant(&self) -> Option<bool> {
        if let BoolOp::Const(value) = self.op() { Some(*value) } else { None }
    }

    /// Sets a register and then asks. The register is left set.
    #[inline(always)]
    pub fn at(&self, cx: &mut Cx<'_>, register: Register, site: Site) -> bool {
        cx.set_site(register, site);
        self.eval(cx)
    }
}

impl Region {
    pub fn as_constant(&self) -> Option<&SiteSet> {
        if let RegionOp::Const(sites) = self.op() { Some(sites) } else { None }
    }
}

/// Most numbers in rules are a constant or a register, and those are read without a call.
#[derive(Clone, PartialEq)]
pub struct Int {
    leaf: Option<Register>,
    offset: i32,
    expr: Expr<IntOp, i32>,
}

impl From<Expr<IntOp, i32>> for Int {
    fn from(expr: Expr<IntOp, i32>) -> Self {
        match *expr.op() {
            IntOp::Leaf(register, offset) => Self { leaf: Some(register), offset, expr },
            _ => Self { leaf: None, offset: 0, expr },
        }
    }
}

impl Int {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        match self.leaf {
            Some(register) => cx.get(register).wrapping_add(self.offset),
            None => self.expr.eval(cx),
        }
    }

    #[inline(always)]
    pub fn site(&self, cx: &mut Cx<'_>) -> Site {
        Site(self.eval(cx))
    }

    #[inline(always)]
    pub fn player(&self, cx: &mut Cx<'_>) -> Player {
        Player(self.eval(cx))
    }

    #[inline(always)]
    pub fn level(&self, cx: &mut Cx<'_>) -> Level {
        Level(self.eval(cx))
    }

    pub fn closure(&self) -> Eval<i32> {
        self.expr.closure()
    }

    pub fn described(self, kernel: impl Any + Send + Sync) -> Self {
        Self { expr: self.expr.described(kernel), ..self }
    }

    pub fn op(&self) -> &IntOp {
        self.expr.op()
    }

    pub fn reads(&self) -> Reads {
        self.expr.reads()
    }

    pub fn as_constant(&self) -> Option<i32> {
        self.is_leaf(Register::Zero).then_some(self.offset)
    }

    /// Whether this is just the register.
    pub fn is(&self, register: Register) -> bool {
        self.is_leaf(register) && self.offset == 0
    }

    fn is_leaf(&self, register: Register) -> bool {
        self.leaf == Some(register)
    }
}
