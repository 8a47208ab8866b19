//! Finds the way from a piece to its one move through the conditions around it, so that the move need not be listed.

use super::Scope;
use super::bounds::has_at_most_one;
use crate::engine::PrimitiveAction;
use crate::ir::{Goal, Int, Listing, Make, Moves, MovesOp, Plan, PlanOp, Route, Wrapper};
use crate::opt::Optimiser;
use crate::state::Register;

impl Optimiser<'_> {
    /// Proposes the pieces of a scope, if each has one move at most and that may be a direct one.
    pub(super) fn routed(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        let is_simple = has_at_most_one(moves) && moves.is_pure() && self.has_direct_move(moves);
        (is_simple && scope.piece.is_some() && scope.goal == Goal::Pick).then_some(())?;
        let make = Make { route: Some(self.route(moves, scope)), ..Listing::Whole(moves.clone()).into() };
        let template = self.template(Some(make), false, scope);
        Some(self.b.add(PlanOp::Origins(vec![template])))
    }

    fn has_direct_move(&self, moves: &Moves) -> bool {
        match moves.op() {
            MovesOp::If(_, yes, no) => self.has_direct_move(yes) || self.has_direct_move(no),
            MovesOp::Then(inner, _) => self.has_direct_move(inner),
            _ => self.aim(moves).is_some_and(|(_, make)| make.direct.is_some()),
        }
    }

    /// For a move of one piece from `(from)` to a single site: that site, and how the move is made.
    fn aim(&self, moves: &Moves) -> Option<(Int, Make)> {
        let MovesOp::Transfer(transfer) = moves.op() else { return None };
        let [from, to] = transfer.single_pair()?;
        let is_plain = transfer.count.is_none()
            && !transfer.has_levels()
            && transfer.spaces.iter().all(|space| space.is_default());
        let test = transfer.end_test.clone().map(|test| (Register::To, test));
        let direct = self.direct(
            PrimitiveAction::Move,
            transfer.decision && !transfer.whole_stack,
            &transfer.spaces,
            &transfer.effect,
        );
        (from.is(Register::From) && is_plain)
            .then(|| (to.clone(), Make { test, direct, ..Listing::To(moves.clone()).into() }))
    }

    fn route(&mut self, moves: &Moves, scope: &Scope) -> Route {
        match moves.op() {
            _ if moves.is_nothing() => Route::Nowhere,
            MovesOp::Then(inner, then) => self.route(inner, &scope.within(Wrapper::Then(then.id))),
            MovesOp::If(test, yes, no) => {
                Route::If(test.clone(), Box::new(self.route(yes, scope)), Box::new(self.route(no, scope)))
            }
            _ => {
                let (end, make) = self
                    .aim(moves)
                    .unwrap_or_else(|| (self.b.read(Register::From), Listing::Whole(moves.clone()).into()));
                Route::To(self.b.space(None), end, self.template(Some(make), false, scope))
            }
        }
    }
}
