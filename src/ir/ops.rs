//! The shapes that the optimiser can see.

use std::sync::Arc;

use super::{Bool, Int, Region, Table};
use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::state::{Field, List, Register, SiteSet, Space};

/// Known only by its closure, and so equal to nothing else.
pub struct Native;

impl PartialEq for Native {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// Builds the comparison of a number with a constant, which is quicker than working the number out.
pub type Comparable = Opaque<dyn Fn(Comparison, i32) -> Eval<bool> + Send + Sync>;

/// A closure, which is equal only to itself.
pub struct Opaque<F: ?Sized>(pub Arc<F>);

impl<F: ?Sized> PartialEq for Opaque<F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq)]
pub enum IntOp {
    /// A register plus a constant. Constants use [`Register::Zero`].
    Leaf(Register, i32),
    /// Of the pile, or the top of the stack, on a site; 0 where there is no site.
    Field(Space, Field, Int),
    Size(Region),
    Table(Table),
    Comparable(Comparable),
    Native(Native),
}

pub enum IntsOp {
    Listed(Vec<Int>),
    Stored(List),
    Native,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The test, with no branch on the kind of comparison.
    #[inline(always)]
    pub fn test(self) -> impl Fn(i32, i32) -> bool + Copy {
        let orders: u32 = match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::Greater => 0b100,
            Self::AtMost => 0b011,
            Self::Unequal => 0b101,
            Self::AtLeast => 0b110,
        };
        move |left, right| orders >> (u32::from(left >= right) + u32::from(left > right)) & 1 != 0
    }

    /// The same test against a fixed right side, with no branch on the kind of comparison.
    #[inline(always)]
    pub fn against(self, right: i32) -> impl Fn(i32) -> bool + Copy {
        let (lowest, highest, inverted) = match self {
            Self::Equal | Self::Unequal => (right, right, self == Self::Unequal),
            Self::AtMost | Self::Greater => (i32::MIN, right, self == Self::Greater),
            Self::AtLeast | Self::Less => (right, i32::MAX, self == Self::Less),
        };
        let span = highest.wrapping_sub(lowest) as u32;
        move |left| (left.wrapping_sub(lowest) as u32 <= span) != inverted
    }

    /// The same test with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
        }
    }
}

#[derive(PartialEq)]
pub enum BoolOp {
    Const(bool),
    Not(Bool),
    All(Vec<Bool>),
    Any(Vec<Bool>),
    /// A constant is always on the right.
    Compare(Comparison, Int, Int),
    In(Int, Region),
    /// False where there is no site.
    Empty(Space, Int),
    Enemy(Int),
    Friend(Int),
    Native(Native),
}

/// Which sites a plane picks, by the pile or the top of the stack there.
#[derive(Clone, PartialEq)]
pub enum Occupant {
    None,
    Owner(Int),
}

/// Whether a region has a site.
pub type Membership = Opaque<dyn Fn(&mut Cx<'_>, Site) -> bool + Send + Sync>;

#[derive(PartialEq)]
pub enum RegionOp {
    Const(SiteSet),
    Only(Int),
    /// The sites among a fixed set that have such an occupant.
    Holding(Space, Occupant, SiteSet),
    /// Known by its closure, and by a quicker test of one site.
    Testable(Membership),
    Union(Vec<Region>),
    Intersection(Vec<Region>),
    Difference(Region, Region),
    /// The sites that pass a test when the register is set to them.
    Filter(Region, Register, Bool),
    Native(Native),
}
