//! Typed expressions. Each has a shape for the optimiser to match, what it reads, and the closure that runs it.
//!
//! Only the shapes that some rewrite needs are spelt out. Every other ludeme is `Native`: a closure and its reads.

mod expr;
mod ops;
mod reads;

pub use expr::{Bool, Expr, Float, Int, Ints, Moves, Numbers, Region};
pub use ops::{BoolOp, Comparison, IntOp, MovesOp, Native, Occupant, RegionOp};
pub use reads::Reads;
