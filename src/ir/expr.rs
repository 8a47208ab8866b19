//! Nodes, and the handles by which they are shared.
//!
//! A node never changes, but a pass may give it a replacement, which every handle to it then follows (a forwarding
//! pointer, as in union-find). That is how a pass reaches the arguments that an intrinsic's closure holds.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{
    BitboardOp, BoolOp, EffectOp, FilterOp, FloatOp, GeneratorOp, IntOp, IntsOp, MovesOp, Op, Outline, PlanOp, Reads,
    RegionOp,
};
use crate::engine::{Eval, Generate, Narrow, Operand};
use crate::source::Origin;
use crate::state::SiteSet;

pub type Numbers = SmallVec<[i32; 16]>;

/// A type of node.
pub trait Kind: Op + Clone + Send + Sync + 'static {
    /// What `exec` makes of one.
    type Code: Clone + Send + Sync;

    fn erase(expr: Expr<Self>) -> AnyExpr;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident: $op:ty => $code:ty,)*) => {
        $(
            $(#[$doc])*
            pub type $name = Expr<$op>;

            impl Kind for $op {
                type Code = $code;

                fn erase(expr: $name) -> AnyExpr {
                    AnyExpr::$name(expr)
                }
            }
        )*

        /// A node of any kind.
        #[derive(Clone)]
        pub enum AnyExpr { $($name($name)),* }
    };
}

kinds! {
    Int: IntOp => Operand,
    Bool: BoolOp => Eval<bool>,
    Region: RegionOp => Eval<SiteSet>,
    Ints: IntsOp => Eval<Numbers>,
    Float: FloatOp => Eval<f32>,
    /// Running it adds moves to the list.
    Moves: MovesOp => Eval<()>,
    /// Writes actions into the move being made, or changes the position.
    Effect: EffectOp => Eval<()>,
    /// Keeps those of a set of sites that pass a test.
    SetFilter: FilterOp => Narrow,
    /// Sites of a board of at most 128. Bits past its last site mean nothing.
    Bitboard: BitboardOp => Eval<u128>,
    /// Its plan runs it in line.
    Generator: GeneratorOp => (),
    /// Proposes moves as candidates, without making them.
    Plan: PlanOp => Generate,
}

/// Evaluates `$body` with `$expr` bound to the typed handle in an [`AnyExpr`].
macro_rules! with_expr {
    ($any:expr, |$expr:ident| $body:expr) => {
        $crate::ir::with_expr!($any, |$expr| $body, Int Bool Region Ints Float Moves Effect SetFilter Bitboard Generator Plan)
    };
    ($any:expr, |$expr:ident| $body:expr, $($kind:ident)*) => {
        match $any { $($crate::ir::AnyExpr::$kind($expr) => $body),* }
    };
}
pub(crate) use with_expr;

pub struct Expr<K: Kind>(Arc<Node<K>>);

struct Node<K: Kind> {
    /// Set once the passes are over.
    linked: OnceLock<K::Code>,
    /// For what is worked out before then, such as a constant.
    draft: OnceLock<K::Code>,
    replacement: OnceLock<Expr<K>>,
    op: K,
    facts: Facts,
}

/// What is known of a node whatever its kind.
struct Facts {
    children: Box<[AnyExpr]>,
    origin: Origin,
    reads: Reads,
    writes: Reads,
}

impl<K: Kind> Clone for Expr<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Equal expressions have the same value, but not all that have the same value are equal.
impl<K: Kind + PartialEq> PartialEq for Expr<K> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.current().0, &other.current().0) || self.op() == other.op()
    }
}

/// These are equal only as the same node.
macro_rules! never_equal {
    ($($op:ty),*) => {$(
        impl PartialEq for $op {
            fn eq(&self, _: &Self) -> bool {
                false
            }
        }
    )*};
}

never_equal!(MovesOp, BitboardOp);

impl<K: Kind> Expr<K> {
    pub fn new(op: K, origin: Origin) -> Self {
        let Outline { children, reads, writes, .. } = Outline::of(&op);
        let children: Box<[AnyExpr]> = children.into_iter().map(|(_, child)| child).collect();
        let facts = Facts { children, origin, reads, writes };
        Self(Arc::new(Node {
            linked: OnceLock::new(),
            draft: OnceLock::new(),
            replacement: OnceLock::new(),
            op,
            facts,
        }))
    }

    /// The node that now stands for this one.
    #[inline]
    pub fn current(&self) -> &Self {
        let mut expr = self;
        while let Some(replacement) = expr.0.replacement.get() {
            expr = replacement;
        }
        expr
    }

    /// From now on `better` stands for this node everywhere. It may hold a [`Self::duplicate`], but not the node itself.
    pub fn replace(&self, better: Self) {
        if !Arc::ptr_eq(&self.current().0, &better.current().0) {
            self.current().0.replacement.get_or_init(|| better);
        }
    }

    /// A node that does the same, and is not affected when this one is replaced.
    pub fn duplicate(&self) -> Self {
        Self::new(self.op().clone(), self.origin())
    }

    #[inline]
    pub fn op(&self) -> &K {
        &self.current().0.op
    }

    pub fn origin(&self) -> Origin {
        self.current().0.facts.origin
    }

    pub fn reads(&self) -> Reads {
        self.current().0.facts.reads
    }

    /// What it may leave changed, apart from the list of moves.
    pub fn writes(&self) -> Reads {
        self.current().0.facts.writes
    }

    /// Whether it may be worked out more or fewer times than the description says.
    pub fn is_pure(&self) -> bool {
        !self.reads().contains(Reads::EFFECTS)
    }

    pub fn erased(&self) -> AnyExpr {
        K::erase(self.clone())
    }

    #[inline(always)]
    pub fn linked(&self) -> &OnceLock<K::Code> {
        &self.0.linked
    }

    pub fn draft(&self) -> &OnceLock<K::Code> {
        &self.current().0.draft
    }
}

/// Tells nodes apart for as long as they are held.
#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub struct Identity(usize);

/// Each of these is about the node that now stands for this one.
impl AnyExpr {
    pub fn identity(&self) -> Identity {
        with_expr!(self, |expr| Identity(Arc::as_ptr(&expr.current().0).addr()))
    }

    pub fn current(&self) -> Self {
        with_expr!(self, |expr| expr.current().erased())
    }

    pub fn children(&self) -> &[Self] {
        with_expr!(self, |expr| &expr.current().0.facts.children)
    }

    pub fn reads(&self) -> Reads {
        with_expr!(self, |expr| expr.reads())
    }

    pub fn writes(&self) -> Reads {
        with_expr!(self, |expr| expr.writes())
    }

    pub fn origin(&self) -> Origin {
        with_expr!(self, |expr| expr.origin())
    }

    /// Whether there is another handle to this very node.
    pub fn is_shared(&self) -> bool {
        with_expr!(self, |expr| Arc::strong_count(&expr.0) > 1)
    }
}

/// A shared value that is equal only to itself.
pub struct Opaque<T: ?Sized>(pub Arc<T>);

impl<T> Opaque<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T: ?Sized> Clone for Opaque<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Opaque<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Deref for Opaque<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
