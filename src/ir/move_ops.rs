//! The shapes of moves that the optimiser can see.

use std::sync::Arc;

use super::{Bool, Directions, Int, Moves, Reads, Region};
use crate::engine::{Cx, Eval, Make, Mark, ThenId};
use crate::equipment::Piece;
use crate::state::{Register, SiteSet, Space};

/// Drops some of the moves listed since a mark.
pub type Keep = Arc<dyn Fn(&mut Cx<'_>, Mark) + Send + Sync>;

pub type Prepare = Arc<dyn Fn(&mut Cx<'_>, &Eval<()>) + Send + Sync>;

pub enum MovesOp {
    /// The moves of each, in order.
    All(Vec<Moves>),
    If(Bool, Moves, Moves),
    /// The moves of the first that has any.
    Priority(Vec<Moves>),
    /// Each move gains a consequence.
    Then(Moves, ThenId),
    /// The moves that leave a condition true.
    Afterwards(Moves, Bool),
    /// Those of these moves that a filter of the list keeps, which is at least one if there are any.
    Best(Moves, Keep),
    Prepared(Preparation),
    /// The moves for each site, with `(site)` and `(to)` set to it.
    EachSite(Region, Moves),
    EachPiece(PieceLoop),
    /// One move of one action, or none.
    Single {
        write: Eval<()>,
        apply: Eval<()>,
    },
    Primitive(Box<Primitive>),
    Native,
}

/// Moves that are worked out once others are applied.
pub struct Preparation {
    pub prior: Moves,
    pub next: Moves,
    /// Lists the whole moves, given a rule that lists those of `next`.
    pub list: Prepare,
}

/// Which pieces of a site are visited.
#[derive(Clone, Copy, PartialEq)]
pub enum Levels {
    /// The game has no stacks.
    Pile,
    Top,
    All,
}

/// A `forEach Piece`.
pub struct PieceLoop {
    pub space: Space,
    pub levels: Levels,
    pub player: Int,
    /// The kinds of piece to visit, by the player's number.
    pub pieces: Vec<Vec<Piece>>,
    pub among: SiteSet,
    /// Pieces on other types of site count too.
    pub strays: bool,
    /// Each piece's own moves if there are none.
    pub moves: Option<Moves>,
}

/// Shortcuts that one kind of move knows for itself.
#[derive(Default)]
pub struct Primitive {
    pub at_most_one: bool,
    /// Otherwise, what limits how many there can be.
    pub limit: Option<Limit>,
    pub is_roll: bool,
    /// Writes the actions of all its moves.
    pub write: Option<Eval<()>>,
    /// Applies its one move, and says whether there was one.
    pub apply: Option<Eval<bool>>,
    /// Finds where its moves go without making them, and makes one.
    pub spread: Option<(Spread, Make)>,
    /// Finds where its one move goes from `(from)`, and makes it.
    pub aim: Option<(Int, Make)>,
    /// See [`Moves::prospects`].
    pub prospects: Option<Vec<Eval<u128>>>,
}

pub enum Limit {
    Moves(usize),
    /// So many on each ray from a site, and no more than the ray has sites.
    PerRay {
        space: Space,
        from: Int,
        directions: Directions,
        moves: usize,
    },
}

/// Where a kind of move can go.
pub enum Spread {
    /// To the sites of a region that pass a test, asked with the register set to each.
    Sites(Region, Register, Bool),
    /// From each site of one region to the sites of another, which is worked out with `(from)` set.
    Pairs {
        from: Region,
        to: Region,
        test: Bool,
    },
    Walk(Walk),
}

/// Moves along the board's directions.
pub struct Walk {
    pub space: Space,
    pub from: Int,
    pub directions: Directions,
    pub gait: Gait,
    /// Made the same way as any other plain walk: a decision that moves one piece and does nothing else.
    pub is_plain: bool,
}

#[derive(PartialEq)]
pub enum Gait {
    /// To a neighbour that passes, as `(to)`.
    Step(Bool),
    /// Over a neighbour that passes as `(between)`, to the next site if it passes as `(to)`.
    Hop { over: Bool, land: Bool },
    /// From `min` to `max` sites, while they pass `go` as the register, or onto one that passes `stop` as `(to)`.
    Slide { min: usize, max: usize, go: (Register, Bool), stop: Option<Bool> },
}

impl Moves {
    pub fn is_nothing(&self) -> bool {
        matches!(self.op(), MovesOp::All(parts) if parts.is_empty())
    }

    pub fn has_at_most_one(&self) -> bool {
        self.most(&mut |_| None).is_some_and(|most| most <= 1)
    }

    /// The most moves that there can be, if that is known. `on_rays` judges the limits that depend on the board.
    pub fn most(&self, on_rays: &mut dyn FnMut(&Limit) -> Option<usize>) -> Option<usize> {
        match self.op() {
            MovesOp::All(parts) => parts.iter().try_fold(0usize, |most, part| most.checked_add(part.most(on_rays)?)),
            MovesOp::If(_, yes, no) => Some(yes.most(on_rays)?.max(no.most(on_rays)?)),
            MovesOp::Priority(choices) => {
                choices.iter().try_fold(0, |most, choice| Some(choice.most(on_rays)?.max(most)))
            }
            MovesOp::Then(moves, _) | MovesOp::Afterwards(moves, _) | MovesOp::Best(moves, _) => moves.most(on_rays),
            // A game with dice passes if it has no other move.
            MovesOp::Prepared(Preparation { prior, next, .. }) => {
                next.most(&mut |_| None).filter(|_| !prior.reads().contains(Reads::EFFECTS)).map(|most| most.max(1))
            }
            MovesOp::Single { .. } => Some(1),
            MovesOp::Primitive(primitive) if primitive.at_most_one => Some(1),
            MovesOp::Primitive(primitive) => match primitive.limit.as_ref()? {
                Limit::Moves(most) => Some(*most),
                limit => on_rays(limit),
            },
            MovesOp::EachSite(..) | MovesOp::EachPiece(_) | MovesOp::Native => None,
        }
    }

    /// Whether this only rolls the dice, perhaps on some turns and not on others.
    pub fn only_rolls(&self) -> bool {
        match self.op() {
            MovesOp::Primitive(primitive) => primitive.is_roll,
            MovesOp::If(test, yes, no) => {
                (Reads::MOVER | Reads::PREV).contains(test.reads()) && yes.only_rolls() && no.is_nothing()
            }
            _ => false,
        }
    }

    /// Between them, these hold every site of the board that there is a move for, as `(site)`.
    pub fn prospects(&self) -> Option<Vec<Eval<u128>>> {
        match self.op() {
            MovesOp::All(parts) => Some(parts.iter().map(Self::prospects).collect::<Option<Vec<_>>>()?.concat()),
            MovesOp::If(_, yes, no) => Some([yes.prospects()?, no.prospects()?].concat()),
            MovesOp::Then(moves, _) => moves.prospects(),
            MovesOp::Primitive(primitive) => primitive.prospects.clone(),
            _ => None,
        }
    }

    pub fn spread(&self) -> Option<&(Spread, Make)> {
        if let MovesOp::Primitive(primitive) = self.op() { primitive.spread.as_ref() } else { None }
    }
}
