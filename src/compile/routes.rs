//! Finds the way from a piece to its one move through the conditions around it, so that the move need not be listed.

use super::offers::{Goal, Scope};
use super::{Builder, PlanKernel, RouteKernel};
use crate::engine::{Eval, Label, Make, Plan, Route, Wrapper};
use crate::ir::{Moves, MovesOp, Reads};
use crate::state::Register;

fn has_direct_move(moves: &Moves) -> bool {
    match moves.op() {
        MovesOp::If(_, yes, no) => has_direct_move(yes) || has_direct_move(no),
        MovesOp::Then(inner, _) => has_direct_move(inner),
        MovesOp::Primitive(primitive) => primitive.aim.as_ref().is_some_and(|(_, make)| make.direct.is_some()),
        _ => false,
    }
}

fn listing(moves: &Moves) -> Make {
    let moves = moves.clone();
    Make::new(move |cx, _, _| moves.eval(cx))
}

impl Builder {
    /// Offers the pieces of a scope, if each has one move at most and that may be a direct one.
    pub(super) fn routed_plan(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        let is_simple = moves.has_at_most_one() && !moves.reads().contains(Reads::EFFECTS) && has_direct_move(moves);
        (self.may_rewrite() && is_simple && scope.piece.is_some() && scope.goal == Goal::Pick).then_some(())?;
        let mut make = listing(moves);
        make.route = Some(self.route(moves, scope));
        let maker = self.maker(Some(make), false, scope);
        Some(
            Plan::new(move |cx, origins| cx.offers.add(Label::origins(maker), origins))
                .described(PlanKernel::Origins(maker)),
        )
    }

    fn route(&mut self, moves: &Moves, scope: &Scope) -> Route {
        let aim = match moves.op() {
            _ if moves.is_nothing() => return Eval::new(|_| None).described(RouteKernel::Nowhere),
            MovesOp::Then(inner, then) => return self.route(inner, &scope.within(Wrapper::Then(*then))),
            MovesOp::If(test, yes, no) => {
                let (test, yes, no) = (test.closure(), self.route(yes, scope), self.route(no, scope));
                let kernel = RouteKernel::Branch(test.clone(), yes.clone(), no.clone());
                return Eval::new(move |cx| if test(cx) { yes(cx) } else { no(cx) }).described(kernel);
            }
            MovesOp::Primitive(primitive) => primitive.aim.clone(),
            _ => None,
        };
        let (end, make) = aim.unwrap_or_else(|| (self.apart_from_call(|b| b.read(Register::From)), listing(moves)));
        let maker = self.maker(Some(make), false, scope);
        let (space, kernel) = (self.space(None), RouteKernel::To(end.clone(), maker));
        Eval::new(move |cx| Some((maker, end.site(cx))).filter(|&(_, end)| space.has(end))).described(kernel)
    }
}
