//! Turns the IR into closures. This is the one back end that is complete, and it runs on every processor.
//!
//! The closure of a node that a ludeme builds is the definition of that rule. Those of the nodes that passes choose
//! are fast paths, which the differential test holds to the definitions.

mod conditions;
mod effects;
mod filters;
mod link;
mod moves;
mod numbers;
mod plans;
mod regions;
mod templates;
mod watched;

pub use effects::{capturer, sower, spreader};
pub use link::link;
pub use moves::{is_ahead, located, visit_sites};
pub use plans::{Origins, PatternSets, Prepared, Shift, ShiftMoves, Start, Sweep, WordTest, all_but, prepare};

use crate::board::Site;
use crate::engine::Cx;
use crate::equipment::Player;
use crate::ir::{Bitboard, Bool, Effect, Expr, Float, Int, Ints, Kind, Moves, Numbers, Region, SetFilter, SiteOrSites};
use crate::state::{Level, Register, SiteSet};

/// A kind of node that has closures.
pub trait Compile: Kind {
    /// Builds the code of a node on that of its children.
    fn compile(expr: &Expr<Self>) -> Self::Code;
}

impl<K: Compile> Expr<K> {
    #[inline(always)]
    pub fn code(&self) -> &K::Code {
        self.linked().get().unwrap_or_else(|| self.draft_code())
    }

    #[cold]
    fn draft_code(&self) -> &K::Code {
        self.draft().get_or_init(|| K::compile(self.current()))
    }
}

macro_rules! evaluate {
    ($($expr:ty => $value:ty),*) => {$(
        impl $expr {
            #[inline(always)]
            pub fn eval(&self, cx: &mut Cx<'_>) -> $value {
                self.code()(cx)
            }
        }
    )*};
}

evaluate!(Bool => bool, Region => SiteSet, Ints => Numbers, Float => f32, Moves => (), Effect => (), Bitboard => u128);

impl Int {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        self.code().eval(cx)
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
}

impl Bool {
    /// Sets a register and then asks. The register is left set.
    #[inline(always)]
    pub fn at(&self, cx: &mut Cx<'_>, register: Register, site: Site) -> bool {
        cx.set_site(register, site);
        self.eval(cx)
    }
}

impl SetFilter {
    #[inline(always)]
    pub fn apply(&self, cx: &mut Cx<'_>, sites: SiteSet) -> SiteSet {
        self.code()(cx, sites)
    }
}

impl SiteOrSites {
    /// A negative site gives no site.
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> SiteSet {
        match self {
            Self::Site(site) => SiteSet::only(site.site(cx)),
            Self::Sites(sites) => sites.eval(cx),
        }
    }
}

/// For arguments that may be left out.
pub trait OrDefault<T> {
    /// The value of the argument, or `default`.
    fn eval_or(&self, cx: &mut Cx<'_>, default: T) -> T;
}

impl OrDefault<i32> for Option<Int> {
    #[inline(always)]
    fn eval_or(&self, cx: &mut Cx<'_>, default: i32) -> i32 {
        self.as_ref().map_or(default, |number| number.eval(cx))
    }
}

impl OrDefault<bool> for Option<Bool> {
    #[inline(always)]
    fn eval_or(&self, cx: &mut Cx<'_>, default: bool) -> bool {
        self.as_ref().map_or(default, |test| test.eval(cx))
    }
}

/// The code of each of some nodes.
fn codes<K: Compile>(parts: &[Expr<K>]) -> Vec<K::Code> {
    parts.iter().map(|part| part.code().clone()).collect()
}
