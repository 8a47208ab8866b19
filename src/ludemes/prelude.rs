//! What nearly every file of ludemes needs.

pub use super::clauses::{ApplyClause, BetweenClause, FromClause, PieceChoice, PieceClause, Rotations, ToClause};
pub use super::declare::*;
pub use super::directions::Directions;
pub use super::kinds::{AtOrIn, AtOrTo, HiddenData, StackDirection, Then, When};
pub use super::names::{doubtful_name, unknown_name};
pub use super::roles::{IntOrRole, PlayerClause, Role, Who};
pub use crate::board::{Direction, Layer, Relation, Site, SiteType, Stride};
pub use crate::compile::Builder;
pub use crate::diagnostic::{Code, Diagnostic};
pub use crate::engine::{Action, Cx, Eval, Move, MoveKind, Traits};
pub use crate::equipment::{Piece, Player, PlayerSet};
pub use crate::exec::OrDefault;
pub use crate::ir::{
    Bool, Comparison, Float, Int, Ints, Moves, Numbers, Occupant, Range, Reads, Region, SiteOrSites, Values, Yield,
};
pub use crate::source::Origin;
pub use crate::state::{Contents, Field, Level, PieceAttributes, Plane, Register, SiteSet, Slot, Space};
