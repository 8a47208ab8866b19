//! Rules that list moves, and the ways of combining them.

use std::ops::Range;
use std::sync::Arc;

use super::{
    ActionOp, Add, AnyExpr, Bool, Consequence, Custodial, EffectOp, Hop, Int, Intrinsic, Leap, Moves, Op, Opaque,
    Outline, Reads, Region, Remove, Select, Shoot, Slide, Sow, Step, Transfer, Yield, in_post_order,
};
use crate::board::Site;
use crate::engine::{Action, Cx, Eval, Mark, Move};
use crate::equipment::Piece;
use crate::state::{SiteSet, Space, Variable};

/// Drops some of the moves listed since a mark, but never all.
pub type Keep = Opaque<dyn Fn(&mut Cx<'_>, Mark) + Send + Sync>;
/// Lists whole moves, given a rule that lists their second parts.
pub type Prepare = Opaque<dyn Fn(&mut Cx<'_>, &Eval<()>) + Send + Sync>;

/// The site and the faces of each die.
pub type Dice = Arc<[(Site, Vec<i32>)]>;

#[derive(Clone)]
pub enum MovesOp {
    /// The moves of each, in order.
    All(Vec<Moves>),
    If(Bool, Moves, Moves),
    /// The moves of the first that has any.
    Priority(Vec<Moves>),
    /// Each move gains a consequence.
    Then(Moves, Consequence),
    /// The moves that leave a condition true.
    Afterwards(Moves, Bool),
    /// The moves that a filter of the list keeps.
    Best(Moves, Intrinsic<Keep>),
    Prepared(Preparation),
    /// One decision that makes all of these moves, if there are any.
    Append(Moves),
    /// The moves for each site, with `(site)` and `(to)` set to it.
    EachSite(Region, Moves),
    EachPiece(Arc<PieceLoop>),
    EachDie(Arc<DiceLoop>),
    /// One round of such a loop.
    UsingDie(Arc<DieUse>),
    /// One move of one action on no site, or none.
    Action(ActionOp),
    /// These very moves, each of one action at most.
    Fixed(Arc<[(Move, Option<Action>)]>),
    Roll(Dice),
    Add(Arc<Add>),
    Remove(Arc<Remove>),
    Select(Arc<Select>),
    Step(Arc<Step>),
    Leap(Arc<Leap>),
    Hop(Arc<Hop>),
    Slide(Arc<Slide>),
    Shoot(Arc<Shoot>),
    Transfer(Arc<Transfer>),
    Sow(Arc<Sow>),
    Custodial(Arc<Custodial>),
    Intrinsic(Intrinsic<Eval<()>>, Arc<Yield>),
}

/// Moves that are worked out once others are applied.
#[derive(Clone)]
pub struct Preparation {
    pub prior: Moves,
    pub next: Moves,
    pub list: Intrinsic<Prepare>,
}

/// A `forEach Piece`.
#[derive(Clone)]
pub struct PieceLoop {
    pub player: Int,
    /// The kinds of piece to visit, by the player's number.
    pub pieces: Vec<Vec<Piece>>,
    pub container: Int,
    /// The sites of each container.
    pub places: Vec<(Space, SiteSet)>,
    pub top_only: Option<Bool>,
    /// Pieces on other types of site count too.
    pub visits_other_site_types: bool,
    /// Each piece's own moves if there are none.
    pub moves: Option<Moves>,
}

/// A `forEach Die`.
pub struct DiceLoop {
    /// The dice of each set, by their place in the equipment.
    pub sets: Vec<Range<usize>>,
    pub set: Option<Int>,
    /// What is left of the first die.
    pub values: Variable,
    pub combined: Option<Bool>,
    pub replay: Option<Bool>,
    pub test: Option<Bool>,
    pub moves: Moves,
}

/// Moves that use up one die of a set, worked out with `(pips)` set to its value.
#[derive(Clone)]
pub struct DieUse {
    pub die: usize,
    pub set: Range<usize>,
    pub values: Variable,
    pub replay: Option<Bool>,
    pub moves: Moves,
}

impl Op for MovesOp {
    fn outline(&self, out: &mut Outline) {
        out.reading(Reads::STATE);
        match self {
            Self::All(parts) => _ = out.say("moves").arg(parts),
            Self::If(test, yes, no) => _ = out.say("if").arg(test).arg(yes).arg(no),
            Self::Priority(choices) => _ = out.say("priority").arg(choices),
            Self::Then(moves, then) => _ = out.say("then").arg(moves).part("consequence", then),
            Self::Afterwards(moves, test) => _ = out.say("if-afterwards").arg(moves).arg(test),
            Self::Best(moves, keep) => keep.outline(out.say("best").arg(moves)),
            Self::Prepared(Preparation { prior, next, list }) => list.outline(out.arg(prior).part("next", next)),
            Self::Append(parts) => _ = out.say("append").arg(parts),
            Self::EachSite(region, body) => _ = out.say("each-site").arg(region).arg(body),
            Self::EachPiece(each) => each.outline(out),
            Self::EachDie(each) => {
                out.say("each-die").part("set", &each.set).part("combined", &each.combined);
                out.part("replay", &each.replay).part("if", &each.test).arg(&each.moves);
            }
            Self::UsingDie(using) => {
                _ = out.say("using-die").say(using.die).part("replay", &using.replay).arg(&using.moves)
            }
            Self::Action(action) => action.outline(out),
            Self::Fixed(moves) => moves.iter().for_each(|(head, _)| _ = out.note(head.kind)),
            Self::Roll(_) => _ = out.say("roll").reading(Reads::CHANCE),
            Self::Add(add) => add.outline(out),
            Self::Remove(remove) => remove.outline(out),
            Self::Select(select) => select.outline(out),
            Self::Step(step) => step.outline(out),
            Self::Leap(leap) => leap.outline(out),
            Self::Hop(hop) => hop.outline(out),
            Self::Slide(slide) => slide.outline(out),
            Self::Shoot(shoot) => shoot.outline(out),
            Self::Transfer(transfer) => transfer.outline(out),
            Self::Sow(sow) => sow.outline(out),
            Self::Custodial(custodial) => custodial.outline(out),
            Self::Intrinsic(intrinsic, _) => intrinsic.outline(out),
        }
    }
}

impl Op for PieceLoop {
    fn outline(&self, out: &mut Outline) {
        out.say("each-piece").part("of", &self.player).part("container", &self.container);
        out.part("top", &self.top_only).arg(&self.moves);
        if self.moves.is_none() {
            out.reading(Self::READ_BY_OWN_MOVES);
        }
    }
}

impl PieceLoop {
    /// The pieces' own moves may read any register that the loop does not set.
    pub const READ_BY_OWN_MOVES: Reads = Reads::ITERATORS.difference(Reads::FROM).difference(Reads::LEVEL);
}

impl Moves {
    pub fn is_nothing(&self) -> bool {
        matches!(self.op(), MovesOp::All(parts) if parts.is_empty())
    }

    /// The moves within an outermost consequence, and that consequence.
    pub fn without_consequence(&self) -> (&Self, Option<&Consequence>) {
        if let MovesOp::Then(inner, then) = self.op() { (inner, Some(then)) } else { (self, None) }
    }

    /// False only if none of the moves has a consequence.
    pub fn may_have_consequences(&self) -> bool {
        in_post_order([self.erased()]).iter().any(|node| match node {
            AnyExpr::Moves(moves) => matches!(moves.op(), MovesOp::EachPiece(_) | MovesOp::Prepared(_)),
            AnyExpr::Effect(effect) => matches!(effect.op(), EffectOp::Perform(_)),
            _ => false,
        })
    }
}
