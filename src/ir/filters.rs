//! Tests of one site, asked of many at once.

use super::{Bitboard, Bool, Comparison, Int, Op, Opaque, Outline, Reads, Region, SetFilter, SetTable};
use crate::bitboard::{Fills, OccupancyMask};
use crate::state::{Field, List, Register, SiteSet, Space};

/// Keeps the sites that pass a test, asked with a register set to each. The register is left as it was.
#[derive(Clone)]
pub struct FilterOp {
    pub register: Register,
    pub test: Bool,
    pub method: Filtering,
    is_setwise: bool,
}

impl FilterOp {
    pub fn new(register: Register, test: Bool, method: Filtering) -> Self {
        let is_setwise = match &method {
            // A playout does better to test the one site that it picks.
            Filtering::SiteBySite | Filtering::Shifted(..) => false,
            Filtering::Masked { .. } | Filtering::Invariant | Filtering::Within(_) | Filtering::Tabled { .. } => true,
            Filtering::Compared(_, field, comparison, other) => match field {
                Field::Who | Field::What => matches!(comparison, Comparison::Equal | Comparison::Unequal),
                Field::Count => other.as_constant().and_then(|number| comparison.splits_at_one(number)).is_some(),
                Field::State | Field::Value | Field::Rotation => false,
            },
            Filtering::Not(inner) | Filtering::OnBoard(_, inner) => inner.is_setwise(),
            Filtering::All(parts) | Filtering::Any(parts) => parts.iter().all(SetFilter::is_setwise),
        };
        Self { register, test, method, is_setwise }
    }
}

impl PartialEq for FilterOp {
    fn eq(&self, other: &Self) -> bool {
        (self.register, &self.test) == (other.register, &other.test)
    }
}

#[derive(Clone)]
pub enum Filtering {
    /// The definition.
    SiteBySite,
    /// By word operations on the planes, for sites below a bound.
    Masked {
        mask: Opaque<OccupancyMask>,
        bound: usize,
    },
    /// The test does not read the register, so it is asked once.
    Invariant,
    Within(Region),
    /// A field of each site against a number that is worked out once.
    Compared(Space, Field, Comparison, Int),
    Not(SetFilter),
    All(Vec<SetFilter>),
    Any(Vec<SetFilter>),
    /// By a table of the sites below a bound that pass.
    Tabled {
        table: Opaque<SetTable>,
        bound: usize,
    },
    /// By another filter, if all the sites are among these.
    OnBoard(SiteSet, SetFilter),
    /// By another filter, asked of a site that is a fixed way off. Each offset has the sites that it serves.
    Shifted(Vec<(i32, u128)>, SetFilter),
}

impl Op for FilterOp {
    fn outline(&self, out: &mut Outline) {
        let Self { register, test, method, .. } = self;
        match method {
            Filtering::SiteBySite => out.say("site-by-site").note(register).binding(*register, test),
            Filtering::Masked { .. } => out.say("occupancy-mask").note(register).binding(*register, test),
            Filtering::Invariant => out.say("once").arg(test),
            Filtering::Within(region) => out.say("within").arg(region),
            Filtering::Compared(_, field, comparison, other) => {
                out.say("fields").note(field).note(comparison).arg(other).reading(Reads::STATE)
            }
            Filtering::Not(inner) => out.say("complement").arg(inner),
            Filtering::All(parts) => out.say("each-of").arg(parts),
            Filtering::Any(parts) => out.say("any-of").arg(parts),
            Filtering::Tabled { table, .. } => out.say("table").say(table.keys()).binding(*register, test),
            Filtering::OnBoard(_, inner) => out.say("on-board").arg(inner).binding(*register, test),
            Filtering::Shifted(_, inner) => out.say("shifted").arg(inner).binding(*register, test),
        };
    }
}

impl SetFilter {
    /// Whether it costs about the same for many sites as for one.
    #[inline]
    pub fn is_setwise(&self) -> bool {
        self.op().is_setwise
    }

    /// Whether it beats asking of every site in turn.
    pub fn is_by_words(&self) -> bool {
        match &self.op().method {
            Filtering::Shifted(..) => true,
            Filtering::Not(inner) | Filtering::OnBoard(_, inner) => inner.is_by_words(),
            Filtering::All(parts) | Filtering::Any(parts) => parts.iter().all(Self::is_by_words),
            _ => self.is_setwise(),
        }
    }

    /// Whether some part of it is a closure that is called for each site.
    pub fn asks_each_site(&self) -> bool {
        match &self.op().method {
            Filtering::SiteBySite => true,
            Filtering::Not(inner) | Filtering::OnBoard(_, inner) => inner.asks_each_site(),
            Filtering::All(parts) | Filtering::Any(parts) => parts.iter().any(Self::asks_each_site),
            _ => false,
        }
    }

    pub fn mask(&self) -> Option<&OccupancyMask> {
        if let Filtering::Masked { mask, .. } = &self.op().method { Some(mask) } else { None }
    }
}

#[derive(Clone)]
pub enum BitboardOp {
    /// Those of some sites that pass a filter.
    Passing(SetFilter, SiteSet),
    Not(Bitboard),
    All(Vec<Bitboard>),
    Any(Vec<Bitboard>),
    /// The sites in a list that the state keeps.
    Stored(List),
    /// The sites whose piece has this number. For 0, those with none.
    Piece(Int),
    /// Those of the first so many sites whose state is one of two numbers.
    State(usize, [Int; 2]),
    /// The sites from which a run of the first set leads to one of the second; or all, if the test holds off the board.
    Flanking {
        fills: Opaque<Fills>,
        flanked: Bitboard,
        flanks: Bitboard,
        is_flank: Bool,
    },
}

impl Op for BitboardOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Passing(filter, _) => out.say("bits").arg(filter),
            Self::Not(inner) => out.say("bits-not").arg(inner),
            Self::All(parts) => out.say("bits-and").arg(parts),
            Self::Any(parts) => out.say("bits-or").arg(parts),
            Self::Stored(list) => out.say("bits-stored").note(list),
            Self::Piece(number) => out.say("bits-piece").arg(number),
            Self::State(_, states) => out.say("bits-state").arg(&states[..]),
            Self::Flanking { flanked, flanks, is_flank, .. } => {
                out.say("flanking-fills").arg(flanked).arg(flanks).binding(Register::To, is_flank)
            }
        }
        .reading(Reads::STATE);
    }
}
