//! The rules of a game as data: typed nodes, each with its children, its origin, and what it reads and writes.
//!
//! Ludemes build nodes, the passes of `opt` replace them with quicker ones, and `exec` and `jit` turn them into code.
//! A ludeme that no pass needs to see into is an [`Intrinsic`], whose arguments and effects are still visible.

mod comparison;
mod directions;
mod effects;
mod expr;
mod filters;
mod moves;
mod outline;
mod plans;
mod primitives;
mod print;
mod program;
mod reads;
mod tables;
mod templates;
mod threats;
mod values;
mod watch;
mod yields;

pub use comparison::Comparison;
pub use directions::{Dependence, DirectionList, Directions, Stance, extend_unique, list_of};
pub use effects::{ActionOp, Consequence, EffectOp, ShortSow};
pub(crate) use expr::with_expr;
pub use expr::{
    AnyExpr, Bitboard, Bool, Effect, Expr, Float, Generator, Identity, Int, Ints, Kind, Moves, Numbers, Opaque, Plan,
    Region, SetFilter,
};
pub use filters::{BitboardOp, FilterOp, Filtering};
pub use moves::{Dice, DiceLoop, DieUse, Keep, MovesOp, PieceLoop, Preparation, Prepare};
pub use outline::{Intrinsic, Op, Outline, Part};
pub use plans::{
    Fused, Gaps, Generation, GeneratorOp, Geometry, Goal, Lengths, MoveIndex, MovePattern, PiecePlan, PlanOp,
    RoamingHop, Sample, SiteTest, Source,
};
pub use primitives::{
    Add, Capture, Carry, Custodial, Hop, Leap, Onward, Range, Remove, Select, Shoot, SiteOrSites, Slide, SlideRule,
    Sow, Step, Transfer,
};
pub use print::Stage;
pub use program::{EndRule, NextPhase, Phase, Program, Search, SearchId, Walk, in_post_order};
pub use reads::Reads;
pub use tables::{Keys, SetTable, Table};
pub use templates::{Direct, Listing, Make, Route, Template, Wrapper};
pub use threats::{Attacker, Screen, Span};
pub use values::{BoolOp, FloatOp, IntOp, IntsOp, Line, Membership, Occupant, Operator, RegionOp};
pub use watch::{Value, WatchId, Watcher};
pub use yields::{Values, Yield};
