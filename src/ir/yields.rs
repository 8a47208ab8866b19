//! What is known before play of the moves that an intrinsic lists. The action space is derived from it.

use super::{Directions, Int, Ints, Moves, Range, Reads, Region, SiteOrSites};
use crate::engine::MoveKind;
use crate::state::{Register, Space};

/// A promise about the moves of one evaluation. Any of them may be missing, and one may be listed several times.
pub enum Yield {
    Unknown,
    /// So many, on any sites or none.
    AtMost(usize),
    /// One on no site for each value, which is its detail.
    Announced(MoveKind, Values),
    /// So many on each of some sites.
    On(Space, SiteOrSites, usize),
    /// So many from one site, to any others.
    From(Space, Int, usize),
    Between(Space, Int, Int),
    /// The moves of any one of these.
    OneOf(Vec<Moves>),
    /// The moves for each value of a register.
    Each(Register, Values, Moves),
    /// The moves for each site, with `(site)` and `(to)` set to it, or else some others.
    EachSiteOr(Region, Moves, Moves),
    /// The moves for each site along some rays, with `(to)` set to it.
    Along {
        space: Space,
        start: Int,
        directions: Directions,
        range: Option<Range>,
        body: Moves,
    },
    /// The moves of so many evaluations, with these registers set to anything.
    Repeated(usize, Reads, Moves),
    /// One for each pairing.
    Paired(Moves, Moves),
}

/// The numbers that a loop goes through.
pub enum Values {
    Fixed(Vec<i32>),
    Listed(Ints),
    Between(Range),
    /// The levels of one stack.
    Levels,
}
