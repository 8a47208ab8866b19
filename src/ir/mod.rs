//! Typed expressions. Each has a shape for the optimiser to match, what it reads, and the closure that runs it.
//!
//! Only the shapes that some rewrite needs are spelt out. Every other ludeme is `Native`: a closure and its reads.

mod directions;
mod expr;
mod move_ops;
mod operand;
mod ops;
mod reads;

pub use directions::{Dependence, DirectionList, Directions, Stance, extend_unique, list_of};
pub use expr::{Bool, Expr, Float, Int, Ints, Moves, Numbers, Region};
pub use move_ops::{Gait, Keep, Levels, Limit, MovesOp, PieceLoop, Preparation, Prepare, Primitive, Spread, Walk};
pub(crate) use operand::with_operand;
pub use operand::{Keys, Leaf, Table};
pub use ops::{BoolOp, Comparison, IntOp, IntsOp, Native, Occupant, Opaque, RegionOp};
pub use reads::Reads;
