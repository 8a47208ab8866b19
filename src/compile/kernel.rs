//! What some closures do, as data, so that the native back end can write them out in line.
//!
//! A kernel only describes. The closure stays the definition, and is called wherever the kernel's usual case fails.

use std::sync::Arc;

use super::{Outline, Sides, Windows};
use crate::engine::{Cx, Eval, MakerId, Plan, Route, SeatField, ThenId};
use crate::equipment::{Piece, Player, TrackId};
use crate::ir::{Bool, Int, Leaf, Region, Table};
use crate::state::{List, Plane, Register, Variable};

/// One owner's pieces on some of the first 64 sites.
#[derive(Clone, Copy)]
pub struct Holdings {
    pub owner: Leaf,
    pub among: u64,
}

impl Holdings {
    #[inline(always)]
    pub fn sites(self, cx: &mut Cx<'_>) -> u64 {
        let owner = Plane::owner(Player(self.owner.eval(cx)));
        self.among & cx.state.pieces.head(owner) & !cx.state.pieces.head(Plane::piece(Piece::NONE))
    }
}

pub enum NumberKernel {
    Sum(Int, Int),
    Choice(Bool, Int, Int),
    Variable(Variable),
    Seat(SeatField, Int),
    /// How many pieces there are. With `piles`, at least as many as there are sites.
    Census {
        holdings: Holdings,
        piles: bool,
    },
}

pub enum TestKernel {
    /// True where the table has anything but 0.
    Tabled(Table),
    /// True if no site passes.
    NoneOf(Sides<u64>),
    NoPieces(Holdings),
    /// A line of the piece on a site. On a board of several words, the windows only rule lines out.
    Line {
        pivot: Leaf,
        windows: Arc<Windows>,
        is_whole: bool,
    },
    /// Whether a number is odd, or else even.
    Parity(Int, bool),
    HasStrays,
    IsStuck(Int),
    NextIsStuck,
    /// False within a search for threats.
    Threatened,
    /// Whether a plan offers a legal move.
    Search(Plan),
}

pub enum SitesKernel {
    /// The sites that pass, and are in the region if there is one.
    Masked(Option<Region>, Sides<u64>),
    Choice(Bool, Region, Region),
    Listed(List),
}

pub enum EffectKernel {
    Branch(Eval<bool>, Eval<()>, Option<Eval<()>>),
    /// A move that says whether it was made, and its consequence.
    Applied(Eval<bool>, Option<ThenId>),
    /// Writes actions, and then performs them.
    Deferred(Eval<()>),
}

/// Describes a rule that writes one action, or that performs it.
pub enum ActionKernel {
    MoveAgain,
    SetRegister(Register, Int),
    SetVariable(Variable, Int),
    /// A player, and their points.
    SetScore(Int, Int),
    AddScore(Int, Int),
    /// Empties a site of the board's own type, if it has a piece.
    Remove(Int),
    /// Moves one piece, or so many, between sites of that type. The last two are asked with `(from)` set.
    Transfer {
        from: Int,
        to: Int,
        count: Option<Int>,
    },
}

/// Describes the sowing of a whole pile, a seed a hole, along a looped track.
pub struct SowKernel {
    pub start: Int,
    pub owner: Option<Int>,
    /// The track for each owner, with that for none (-1) first.
    pub tracks: Vec<Option<TrackId>>,
    pub keeps_one: Option<Bool>,
    pub skip: Option<Bool>,
    pub skips_start: bool,
    /// What is asked at the last hole, and what then happens.
    pub capture: Option<(Eval<bool>, Eval<()>)>,
}

pub enum RouteKernel {
    Nowhere,
    Branch(Eval<bool>, Route, Route),
    /// To a site, if it is one.
    To(Int, MakerId),
}

pub enum PlanKernel {
    Branch(Eval<bool>, Plan, Plan),
    /// Each offer of all but the last is sure to be a move.
    FirstOf(Vec<Plan>),
    /// A roll of the dice, the moves that follow it, and the pass that is made if there are none.
    Rolled(Eval<()>, Plan, MakerId),
    /// The sites that it is given, as the starts of moves.
    Origins(MakerId),
    Sites(Region, MakerId),
    /// The empty sites among these words.
    Empty(Vec<u64>, MakerId),
    /// From each site of one region to those of another that is the same for all.
    Pairs(Region, Region, MakerId),
    /// The mover's legs, with none for one that is not simple enough.
    Legs(Eval<Vec<Option<Outline>>>),
}

/// Describes a plan by the numbers of the makers that its offers may have.
pub struct Makers(pub std::ops::Range<u32>);
