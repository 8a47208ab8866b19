//! The types that most ludemes take and return.

use super::declare::*;
use crate::board::{Direction, Relation, Relative, SiteType, Stride};
use crate::engine::Traits;
use crate::engine::{Repetition, ThenId};
use crate::ir::{Bool, Float, Int, Ints, Moves, Range, Reads, Region, SiteOrSites};

kinds! {
    Int: "int" [i32 => |b, value| Ok(b.constant(value))],
    Bool: "boolean" [bool => |b, value| Ok(b.truth(value))],
    Float: "float" [f32 => |b, value| Ok(b.apart(|b| b.float(Reads::NOTHING, move |_| value)))],
    Ints: "ints" [Vec<Int> => |b, items| Ok(b.listed(items))],
    Region: "sites",
    Moves: "moves",
    Then: "then",
    Range: "range",
}

/// A consequence.
pub type Then = ThenId;

keywords! { impl SiteType: "site type" { Cell, Edge, Vertex } }
keywords! { impl Relation: "relation" { Adjacent, All, Diagonal, OffDiagonal, Orthogonal } }
keywords! { impl Stride: "step" { F, L, R } }
keywords! { impl Repetition: "repetition" { Positional, PositionalInTurn, Situational, SituationalInTurn } }
keywords! {
    impl Direction: "absolute direction" {
        Adjacent, All, Angled, Axial, Base, CCW, CW, D, DE, DN, DNE, DNW, DS, DSE, DSW, DW, Diagonal, Downward, E, ENE,
        ESE, In, N, NE, NNE, NNW, NW, OffDiagonal, Orthogonal, Out, Rotational, S, SE, SSE, SSW, SW, SameLayer, Support,
        U, UE, UN, UNE, UNW, US, USE, USW, UW, Upward, W, WNW, WSW
    }
}
keywords! {
    impl Relative: "relative direction" {
        BL, BLL, BLLL, BR, BRR, BRRR, Backward, Backwards, FL, FLL, FLLL, FR, FRR, FRRR, Forward, Forwards, Leftward,
        Leftwards, OppositeDirection, Rightward, Rightwards, SameDirection
    }
}
keywords! { pub enum When: "time" { EndOfTurn, StartOfTurn } }
keywords! { pub enum StackDirection: "stack direction" { FromBottom, FromTop } }
keywords! { pub enum HiddenData: "hidden data" { What, Who, Count, State, Value, Rotation } }

choice! { impl SiteOrSites { Site(Int), Sites(Region) } }
choice! { pub enum AtOrIn { #[label("at")] At(Int), #[label("in")] In(Region) } }
choice! { pub enum AtOrTo { #[label("at")] At(Int), #[label("to")] To(Region) } }

impl From<AtOrIn> for SiteOrSites {
    fn from(place: AtOrIn) -> Self {
        match place {
            AtOrIn::At(site) => Self::Site(site),
            AtOrIn::In(sites) => Self::Sites(sites),
        }
    }
}

impl From<AtOrTo> for SiteOrSites {
    fn from(place: AtOrTo) -> Self {
        match place {
            AtOrTo::At(site) => Self::Site(site),
            AtOrTo::To(sites) => Self::Sites(sites),
        }
    }
}

ludemes! {
    /// The numbers from one to another, both included; or a single number.
    ///
    /// Example: `(range 2 4)`
    #[form("range")]
    fn range(_b, min: Int, max: Option<Int>) -> Range {
        Ok(Range { max: max.unwrap_or_else(|| min.clone()), min })
    }

    /// A range of one number.
    ///
    /// Example: `(exact 2)`
    #[form("exact")]
    fn exact(_b, value: Int) -> Range {
        Ok(Range { min: value.clone(), max: value })
    }

    /// A range with no upper end.
    ///
    /// Example: `(min 2)`
    #[form("min")]
    fn at_least(b, min: Int) -> Range {
        Ok(Range { min, max: b.constant(1_000_000_000) })
    }

    /// A range with no lower end.
    ///
    /// Example: `(max 3)`
    #[form("max")]
    fn at_most(b, max: Int) -> Range {
        Ok(Range { min: b.constant(-1), max })
    }

    /// What follows a move. It is worked out once the move is made, and every move that it gives is applied.
    ///
    /// Example: `(then (moveAgain))`
    #[form("then")]
    fn then(b,
        moves: Moves,
        /// In simultaneous play, it waits for every player's move. It then happens once for each move that has it.
        #[label("applyAfterAllMoves")] after_all: Option<bool>,
    ) -> Then {
        let then = b.consequence(&moves);
        Ok(if after_all == Some(true) && b.has(Traits::SIMULTANEOUS) { super::modes::after_all_moves(b, then) } else { then })
    }
}
