//! Numbers, conditions and regions.

use super::{
    Bool, Comparison, Goal, Int, Intrinsic, Ints, Moves, Numbers, Op, Opaque, Outline, Reads, Region, SearchId,
    SetFilter, SetTable, Table,
};
use crate::bitboard::{Length, OccupancyMask, Windows};
use crate::board::{Direction, Site};
use crate::engine::{Cx, Eval, SeatField};
use crate::state::{Field, List, Register, SiteSet, Space, Variable};

/// Arithmetic wraps at 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// The divisor of these two is a constant other than 0.
    Divide,
    Remainder,
    Min,
    Max,
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

/// A count that need only be exact up to the cap that it is given.
pub type CappedCount = Opaque<dyn Fn(&mut Cx<'_>, i32) -> i32 + Send + Sync>;

#[derive(Clone, PartialEq)]
pub enum IntOp {
    /// A register plus a constant. Constants use [`Register::Zero`].
    Leaf(Register, i32),
    Variable(Variable),
    Seat(SeatField, Int),
    /// Of the pile, or the top of the stack, on a site; 0 where there is no site.
    Field(Space, Field, Int),
    Arithmetic(Operator, Int, Int),
    If(Bool, Int, Int),
    /// How many sites a region has.
    Size(Region),
    /// The lowest of them, or -1.
    First(Region),
    /// How many pieces its sites have.
    Total(Space, Region),
    /// Exact up to the cap, and otherwise some number above it.
    Capped(Intrinsic<CappedCount>, i32),
    /// A number that depends on `(from)` and `(to)` alone whenever both are sites.
    ByEnds(Int),
    Tabled(Opaque<Table>, Int),
    Intrinsic(Intrinsic<Eval<i32>>),
}

impl Op for IntOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Leaf(Register::Zero, value) => out.say(value),
            &Self::Leaf(register, 0) => out.note(register).reading(Reads::of(register)),
            &Self::Leaf(register, offset) => {
                out.say(format_args!("{register:?}{offset:+}")).reading(Reads::of(register))
            }
            Self::Variable(variable) => out.say("variable").say(variable.index()).reading(Reads::STATE),
            Self::Seat(field, player) => out.say("seat").note(field).arg(player).reading(Reads::STATE),
            Self::Field(_, field, site) => out.say("field").note(field).arg(site).reading(Reads::STATE),
            Self::Arithmetic(operator, left, right) => out.note(operator).arg(left).arg(right),
            Self::If(test, yes, no) => out.say("if").arg(test).arg(yes).arg(no),
            Self::Size(region) => out.say("size").arg(region),
            Self::First(region) => out.say("first").arg(region),
            Self::Total(_, region) => out.say("total").arg(region).reading(Reads::STATE),
            Self::Capped(count, i32::MAX) => out.include(count),
            Self::Capped(count, cap) => out.say("up-to").say(cap).include(count),
            Self::ByEnds(number) => out.say("by-ends").arg(number),
            Self::Tabled(table, number) => out.say("table").say(table.keys()).arg(number),
            Self::Intrinsic(intrinsic) => out.include(intrinsic),
        };
    }
}

impl Int {
    pub fn as_leaf(&self) -> Option<(Register, i32)> {
        if let &IntOp::Leaf(register, offset) = self.op() { Some((register, offset)) } else { None }
    }

    pub fn as_constant(&self) -> Option<i32> {
        if let &IntOp::Leaf(Register::Zero, value) = self.op() { Some(value) } else { None }
    }

    /// Whether this is just the register.
    pub fn is(&self, register: Register) -> bool {
        self.as_leaf() == Some((register, 0))
    }

    /// Which field this reads, if it is one of the site in a register, on the board's own type of site.
    pub fn field_of(&self, register: Register) -> Option<(Space, Field)> {
        let &IntOp::Field(space, field, ref site) = self.op() else { return None };
        (site.is(register) && space.is_default()).then_some((space, field))
    }
}

/// Whether like pieces make a line through a site, with no other condition.
#[derive(Clone)]
pub struct Line {
    pub space: Space,
    pub pivot: Int,
    pub direction: Direction,
    pub length: Length,
    pub definition: Bool,
}

#[derive(Clone, PartialEq)]
pub enum BoolOp {
    Const(bool),
    Not(Bool),
    /// These two stop at the first part that decides.
    All(Vec<Bool>),
    Any(Vec<Bool>),
    If(Bool, Bool, Bool),
    /// A condition asked with a register set to a number. The register is restored.
    With(Register, Int, Bool),
    /// A constant is always on the right.
    Compare(Comparison, Int, Int),
    Odd(Int),
    In(Int, Region),
    /// The same, asked of the one site without working out the region.
    Contains(Int, Region),
    /// False where there is no site.
    Empty(Space, Int),
    NoSites(Region),
    /// Whether a list that the state keeps has any number.
    Holds(List),
    /// Whether every site of a region passes.
    Every(Region, SetFilter),
    /// To the mover. With teams, a friend is anyone in the mover's team.
    Friend {
        player: Int,
        in_teams: bool,
    },
    /// Anyone who is no friend, the shared owner too; but not nobody.
    Enemy {
        player: Int,
        in_teams: bool,
    },
    /// Whether any piece stands on another type of site than the board's own.
    HasOtherSiteTypes,
    /// Whether a player was last found to have no move.
    Stalemated(Int),
    /// Looks ahead, and stores the answer as the next player's stalemate.
    NextIsStuck,
    /// False within a search for threats.
    Threatened(Intrinsic<Eval<bool>>),
    /// Whether some moves meet a goal. For [`Goal::List`] they are left in the list.
    Search(Moves, Goal),
    /// The same by a plan, which is known by its number because a piece's rules may lead back to it.
    Planned(SearchId, Reads),
    Line(Opaque<Line>),
    /// The same by masks. Unless they are `whole`, they only rule lines out.
    LineInWindows {
        line: Opaque<Line>,
        windows: Opaque<Windows>,
        whole: bool,
    },
    Tabled(Opaque<Table>, Bool),
    Intrinsic(Intrinsic<Eval<bool>>),
}

impl Op for BoolOp {
    fn outline(&self, out: &mut Outline) {
        let allegiance = |in_teams: &bool| if *in_teams { Reads::MOVER | Reads::STATE } else { Reads::MOVER };
        match self {
            Self::Const(value) => out.say(value),
            Self::Not(test) => out.say("not").arg(test),
            Self::All(parts) => out.say("all").arg(parts),
            Self::Any(parts) => out.say("any").arg(parts),
            Self::If(test, yes, no) => out.say("if").arg(test).arg(yes).arg(no),
            Self::With(register, value, test) => out.say("with").note(register).arg(value).binding(*register, test),
            Self::Compare(comparison, left, right) => out.note(comparison).arg(left).arg(right),
            Self::Odd(number) => out.say("odd").arg(number),
            Self::In(site, region) => out.say("in").arg(site).arg(region),
            Self::Contains(site, region) => out.say("contains").arg(site).arg(region),
            Self::Empty(_, site) => out.say("empty").arg(site).reading(Reads::STATE),
            Self::NoSites(region) => out.say("no-sites").arg(region),
            Self::Holds(list) => out.say("holds-any").note(list).reading(Reads::STATE),
            Self::Every(region, filter) => out.say("every").arg(region).arg(filter),
            Self::Friend { player, in_teams } => out.say("friend").arg(player).reading(allegiance(in_teams)),
            Self::Enemy { player, in_teams } => out.say("enemy").arg(player).reading(allegiance(in_teams)),
            Self::HasOtherSiteTypes => out.say("has-other-site-types").reading(Reads::STATE),
            Self::Stalemated(player) => out.say("stalemated").arg(player).reading(Reads::STATE),
            Self::NextIsStuck => {
                out.say("next-is-stuck").reading(Reads::STATE | Reads::NEXT | Reads::CHANCE).writing(Reads::STATE)
            }
            Self::Search(moves, goal) => out.say("search").note(goal).arg(moves),
            Self::Planned(search, reads) => out.say("search").say(search.0).reading(*reads),
            Self::Line(line) => {
                out.say("line").say(line.length.sites).part("through", &line.pivot).arg(&line.definition)
            }
            Self::LineInWindows { line, .. } => {
                out.say("line-in-windows").say(line.length.sites).part("through", &line.pivot).arg(&line.definition)
            }
            Self::Tabled(table, test) => out.say("table").say(table.keys()).arg(test),
            Self::Threatened(intrinsic) | Self::Intrinsic(intrinsic) => out.include(intrinsic),
        };
    }
}

impl Bool {
    pub fn as_constant(&self) -> Option<bool> {
        if let &BoolOp::Const(value) = self.op() { Some(value) } else { None }
    }

    /// The conditions that must all hold for this to.
    pub fn conjuncts(&self) -> Vec<Self> {
        match self.op() {
            BoolOp::All(parts) => parts.clone(),
            BoolOp::Const(true) => Vec::new(),
            _ => vec![self.clone()],
        }
    }
}

/// Which sites a plane picks, by the pile or the top of the stack there.
#[derive(Clone, PartialEq)]
pub enum Occupant {
    None,
    /// Nobody owns a hole that has only a count.
    Owner(Int),
    /// The same, without such holes.
    PieceOf(Int),
    /// The kind of piece with this number, which is not 0.
    Kind(Int),
}

/// Whether a region has a site.
pub type Membership = Opaque<dyn Fn(&mut Cx<'_>, Site) -> bool + Send + Sync>;

#[derive(Clone, PartialEq)]
pub enum RegionOp {
    Const(SiteSet),
    /// Empty if the number is negative.
    Only(Int),
    /// Negative numbers are left out.
    Numbered(Ints),
    /// The sites among a fixed set that have such an occupant.
    Holding(Space, Occupant, SiteSet),
    Union(Vec<Region>),
    Intersection(Vec<Region>),
    Difference(Region, Region),
    If(Bool, Region, Region),
    /// The region with this number; none for any other number.
    Switch(Int, Vec<Region>),
    Filter(Region, SetFilter),
    /// The sites that pass a mask, among those of `within`. `plain` serves a mover who is none of the players.
    Masked {
        within: Option<Region>,
        mask: Opaque<OccupancyMask>,
        plain: Region,
    },
    /// A region without those sites of a small board that are in none of some sets.
    Pruned(Region, Vec<super::Bitboard>, SiteSet),
    Tabled(Opaque<SetTable>, Region),
    /// An intrinsic that can also say whether it has one site.
    Testable(Intrinsic<Eval<SiteSet>>, Membership),
    Intrinsic(Intrinsic<Eval<SiteSet>>),
}

impl Op for RegionOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Const(sites) => out.sites(sites),
            Self::Only(site) => out.say("only").arg(site),
            Self::Numbered(numbers) => out.say("sites").arg(numbers),
            Self::Holding(_, occupant, among) => match occupant {
                Occupant::None => out.say("empty-sites"),
                Occupant::Owner(player) => out.say("owned-sites").arg(player),
                Occupant::PieceOf(player) => out.say("pieces").arg(player),
                Occupant::Kind(number) => out.say("pieces-of-kind").arg(number),
            }
            .sites(among)
            .reading(Reads::STATE),
            Self::Union(parts) => out.say("union").arg(parts),
            Self::Intersection(parts) => out.say("intersection").arg(parts),
            Self::Difference(kept, removed) => out.say("difference").arg(kept).arg(removed),
            Self::If(test, yes, no) => out.say("if").arg(test).arg(yes).arg(no),
            Self::Switch(number, regions) => out.say("switch").arg(number).arg(regions),
            Self::Filter(region, filter) => out.say("filter").arg(region).arg(filter),
            Self::Masked { within, plain, .. } => out.say("occupancy-mask").part("within", within).part("for", plain),
            Self::Pruned(region, prospects, _) => out.say("pruned").arg(region).part("by", prospects),
            Self::Tabled(table, region) => out.say("table").say(table.keys()).arg(region),
            Self::Testable(intrinsic, _) | Self::Intrinsic(intrinsic) => out.include(intrinsic),
        };
    }
}

impl Region {
    pub fn as_constant(&self) -> Option<&SiteSet> {
        if let RegionOp::Const(sites) = self.op() { Some(sites) } else { None }
    }

    /// The list that the state keeps, if the region is just its numbers.
    pub fn as_stored(&self) -> Option<List> {
        let RegionOp::Numbered(numbers) = self.op() else { return None };
        if let &IntsOp::Stored(list) = numbers.op() { Some(list) } else { None }
    }
}

#[derive(Clone, PartialEq)]
pub enum IntsOp {
    Listed(Vec<Int>),
    /// A list that the state keeps.
    Stored(List),
    Intrinsic(Intrinsic<Eval<Numbers>>),
}

impl Op for IntsOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Listed(items) => out.say("list").arg(items),
            Self::Stored(list) => out.say("stored").note(list).reading(Reads::STATE),
            Self::Intrinsic(intrinsic) => out.include(intrinsic),
        };
    }
}

#[derive(Clone)]
pub struct FloatOp(pub Intrinsic<Eval<f32>>);

impl Op for FloatOp {
    fn outline(&self, out: &mut Outline) {
        self.0.outline(out);
    }
}
