//! What each rule of moves adds to the list.

mod custodial;
mod dice;
mod heads;
mod hop;
mod loops;
mod place;
mod slide;
mod sow;
mod step;
mod transfer;

mod prelude {
    pub(super) use super::{SideEffect, is_listed, note_between, top_level};
    pub use crate::board::{Direction, Layer, Site};
    pub use crate::engine::{Action, Cx, Eval, Move, MoveKind, Traits};
    pub use crate::equipment::Piece;
    pub use crate::exec::OrDefault;
    pub use crate::ir::{Bool, Int, Moves, SiteOrSites};
    pub use crate::source::Origin;
    pub use crate::state::{Contents, Level, PieceAttributes, Plane, Register, SiteSet, Slot, Space};
}

pub(super) use dice::roll_at_once;
pub use heads::located;
pub(super) use loops::each_site;
pub use loops::visit_sites;
pub(super) use sow::ShortSowing;
pub use step::is_ahead;

use self::heads::led_by_first_action;
use self::prelude::*;
use super::effects::with_action;
use super::{Compile, codes};
use crate::engine::{Make, Mark};
use crate::ir::{Carry, Effect, MovesOp, Preparation};

/// A closure that holds the arguments of a primitive.
macro_rules! holding {
    ($rule:ident, $new:path, $closure:expr) => {{
        let $rule = $rule.clone();
        $new($closure)
    }};
}

impl Compile for MovesOp {
    fn compile(moves: &Moves) -> Eval<()> {
        let origin = moves.origin();
        match moves.op() {
            Self::All(parts) => {
                let parts = codes(parts);
                Eval::new(move |cx| parts.iter().for_each(|part| part(cx)))
            }
            Self::If(test, yes, no) if no.is_nothing() => {
                let (test, yes) = (test.code().clone(), yes.code().clone());
                Eval::new(move |cx| {
                    if test(cx) {
                        yes(cx)
                    }
                })
            }
            Self::If(test, yes, no) => {
                let (test, yes, no) = (test.code().clone(), yes.code().clone(), no.code().clone());
                Eval::new(move |cx| if test(cx) { yes(cx) } else { no(cx) })
            }
            Self::Priority(choices) => priority(codes(choices)),
            Self::Then(moves, then) => {
                let then = then.id;
                and_then(moves, move |cx, mark| cx.follow_with(mark, then))
            }
            Self::Afterwards(moves, test) => {
                let test = test.code().clone();
                and_then(moves, move |cx, mark| cx.retain_moves(mark, |cx, head| cx.holds_after(head, &test)))
            }
            Self::Best(moves, keep) => {
                let keep = keep.code.clone();
                and_then(moves, move |cx, mark| keep(cx, mark))
            }
            Self::Prepared(Preparation { next, list, .. }) => {
                let (next, list) = (next.code().clone(), list.code.clone());
                Eval::new(move |cx| list(cx, &next))
            }
            Self::Append(parts) => and_then(parts, append),
            Self::EachSite(region, body) => each_site(region, body.code().clone(), origin),
            Self::EachPiece(each) => holding!(each, Eval::new, move |cx| each.generate(cx, &origin)),
            Self::EachDie(each) => holding!(each, Eval::new, move |cx| each.generate(cx, &origin)),
            Self::UsingDie(using) => holding!(using, Eval::new, move |cx| using.generate(cx, &origin)),
            Self::Action(action) => with_action(action, |cx, action| cx.list.push_effect(action)),
            Self::Fixed(moves) => holding!(moves, Eval::new, move |cx| list_fixed(cx, &moves)),
            Self::Roll(dice) => holding!(dice, Eval::new, move |cx| dice::list_roll(cx, &dice)),
            Self::Add(add) => holding!(add, Eval::new, move |cx| add.generate(cx)),
            Self::Remove(remove) => holding!(remove, Eval::new, move |cx| remove.generate(cx)),
            Self::Select(select) => holding!(select, Eval::new, move |cx| select.generate(cx)),
            Self::Step(step) => holding!(step, Eval::new, move |cx| step.generate(cx)),
            Self::Leap(leap) => holding!(leap, Eval::new, move |cx| leap.generate(cx)),
            Self::Hop(hop) => holding!(hop, Eval::new, move |cx| hop.generate(cx)),
            Self::Slide(slide) => holding!(slide, Eval::new, move |cx| slide.generate(cx)),
            Self::Shoot(shoot) => holding!(shoot, Eval::new, move |cx| shoot.generate(cx)),
            Self::Transfer(transfer) if transfer.is_direct => {
                holding!(transfer, Eval::new, move |cx| transfer.generate_single(cx))
            }
            Self::Transfer(transfer) => holding!(transfer, Eval::new, move |cx| transfer.generate(cx)),
            Self::Sow(sow) => holding!(sow, Eval::new, move |cx| sow.generate(cx)),
            Self::Custodial(custodial) => custodial::compile(custodial.clone()),
            Self::Intrinsic(intrinsic, _) => intrinsic.code.clone(),
        }
    }
}

/// Lists the one move of a primitive from the site in `(from)` to another, over a third, with none of its tests.
pub(super) fn template_of_one(moves: &Moves) -> Make {
    match moves.op() {
        MovesOp::Add(add) => holding!(add, Make::new, move |cx, to, _| add.list_to(cx, to)),
        MovesOp::Remove(remove) => holding!(remove, Make::new, move |cx, to, _| remove.list(cx, to)),
        MovesOp::Select(select) => holding!(select, Make::new, move |cx, to, _| select.list_to(cx, to)),
        MovesOp::Step(step) => holding!(step, Make::new, move |cx, to, _| step.list_to(cx, to)),
        MovesOp::Leap(leap) => holding!(leap, Make::new, move |cx, to, _| leap.list(cx, to)),
        MovesOp::Hop(hop) => holding!(hop, Make::new, move |cx, to, over| hop.list_to(cx, to, over)),
        MovesOp::Slide(slide) => holding!(slide, Make::new, move |cx, to, _| slide.list_to(cx, to)),
        MovesOp::Shoot(shoot) => holding!(shoot, Make::new, move |cx, to, _| shoot.list_to(cx, to)),
        MovesOp::Transfer(transfer) => holding!(transfer, Make::new, move |cx, to, _| transfer.list_to(cx, to)),
        _ => unreachable!("only those primitives have their ends planned"),
    }
}

pub(super) fn template_of_tested_hop(moves: &Moves) -> Make {
    let MovesOp::Hop(hop) = moves.op() else { unreachable!("only hops have a hurdle to test") };
    holding!(hop, Make::new, move |cx, to, over| hop.list_over(cx, over, to))
}

pub(super) fn template_on_rays(moves: &Moves) -> Make {
    let MovesOp::Slide(slide) = moves.op() else { unreachable!("only slides are indexed by their rays") };
    holding!(slide, Make::new, move |cx, place, _| slide.list_nth(cx, place.index() % 64))
}

/// Lists some moves, and then works on them.
fn and_then(moves: &Moves, finish: impl Fn(&mut Cx<'_>, Mark) + Send + Sync + 'static) -> Eval<()> {
    let moves = moves.code().clone();
    Eval::new(move |cx| {
        let mark = cx.list.mark();
        moves(cx);
        finish(cx, mark);
    })
}

fn priority(choices: Vec<Eval<()>>) -> Eval<()> {
    Eval::new(move |cx| {
        let mark = cx.list.mark();
        for choice in &choices {
            choice(cx);
            if cx.list.grew(mark) {
                return;
            }
        }
    })
}

fn append(cx: &mut Cx<'_>, mark: Mark) {
    if let Some(first) = cx.list.since(mark).next() {
        let head = led_by_first_action(cx, cx.list.get(first));
        cx.list.absorb(mark);
        cx.list.finish(mark.draft(), head);
    }
}

fn list_fixed(cx: &mut Cx<'_>, moves: &[(Move, Option<Action>)]) {
    for &(head, action) in moves {
        let draft = cx.list.draft();
        action.into_iter().for_each(|action| cx.list.write(action));
        cx.list.finish(draft, head);
    }
}

/// The side effect of a move, if it has one.
trait SideEffect {
    /// Writes its actions into the move being written.
    fn write(&self, cx: &mut Cx<'_>);
}

impl SideEffect for Option<Effect> {
    #[inline(always)]
    fn write(&self, cx: &mut Cx<'_>) {
        if let Some(effect) = self {
            effect.eval(cx);
        }
    }
}

impl Carry {
    /// Writes the action, and returns the head of its move.
    #[inline(always)]
    fn write(self, cx: &mut Cx<'_>, from: Site, to: Site, level: Level) -> Move {
        let head = Move::between(MoveKind::Move, self.space, from, to).decided(self.decision);
        let (from, to) = (self.space.slot(from), self.space.slot(to));
        if self.whole_stack {
            cx.list.write(Action::MoveStack { from, to, to_level: Level::TOP });
        } else if level.is_top() {
            cx.list.write(Action::Move { from, to });
        } else {
            cx.list.write(Action::MoveLevel { from, to, from_level: level, to_level: Level::TOP });
            return head.with_levels(level, Level(0));
        }
        head
    }
}

/// The level of the top piece on a site; -1 if it is empty.
#[inline(always)]
fn top_level(cx: &Cx<'_>, slot: Slot) -> Level {
    Level(cx.state.pieces.stack(slot).len() as i32 - 1)
}

/// Notes the sites that the move being written passes over, if the rules ever ask.
#[inline(always)]
fn note_between(cx: &mut Cx<'_>, sites: &[Site]) {
    if cx.rules.has(Traits::BETWEEN) {
        sites.iter().for_each(|&site| cx.list.write(Action::Between(site)));
    }
}

/// Whether a move with these ends has been listed since `mark`.
#[inline(always)]
fn is_listed(cx: &Cx<'_>, mark: Mark, to: Site) -> bool {
    cx.list.since(mark).any(|index| cx.list.get(index).to == to)
}
