//! Finds the way from a piece to its one move through the conditions around it, so that the move need not be listed.

use std::sync::Arc;

use super::Scope;
use super::bounds::has_at_most_one;
use crate::engine::{PrimitiveAction, TemplateId, Traits};
use crate::ir::{
    BoolOp, Comparison, DieUse, Direct, EffectOp, Goal, Int, IntOp, Listing, Make, Moves, MovesOp, Plan, PlanOp, Reads,
    Region, RegionOp, Route, Wrapper,
};
use crate::opt::Optimiser;
use crate::state::Register;

/// The loops that a route has gone into. Their registers are set along the route, but no longer when the move is made.
#[derive(Clone, Copy)]
struct Loops<'a> {
    /// Whose value is the start of the move: `(from)` in a loop over pieces, and `(site)` in one over sites.
    start: Register,
    die: Option<&'a Arc<DieUse>>,
}

impl Optimiser<'_> {
    /// Proposes the pieces of a scope, if each has one move at most and that may be a direct one.
    pub(super) fn routed(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        scope.piece?;
        let template = self.routing_template(moves, Register::From, scope)?;
        Some(self.b.add(PlanOp::Origins(vec![template])))
    }

    /// The same for a loop over the sites that a player holds.
    pub(super) fn routed_sites(&mut self, region: &Region, body: &Moves, scope: &Scope) -> Option<Plan> {
        let is_held = matches!(region.op(), RegionOp::Holding(space, ..) if space.is_default()) && region.is_pure();
        (is_held && scope.piece.is_none() && !body.reads().contains(Reads::FROM)).then_some(())?;
        let template = self.routing_template(body, Register::Site, scope)?;
        Some(self.b.add(PlanOp::Starts(region.clone(), template)))
    }

    fn routing_template(&mut self, moves: &Moves, start: Register, scope: &Scope) -> Option<TemplateId> {
        let is_simple = has_at_most_one(moves) && moves.is_pure() && self.has_direct_move(moves, start);
        (is_simple && scope.goal == Goal::Pick).then_some(())?;
        let loops = Loops { start, die: None };
        let mut route = self.route(moves, loops, scope);
        if start == Register::Site {
            for register in [Register::Site, Register::To] {
                route = Route::With(register, self.b.read(Register::From), Box::new(route));
            }
        }
        let make = Make { route: Some(route), ..self.listing_within(moves, loops).into() };
        Some(self.template(Some(make), false, scope))
    }

    fn has_direct_move(&self, moves: &Moves, start: Register) -> bool {
        match moves.op() {
            MovesOp::If(_, yes, no) => self.has_direct_move(yes, start) || self.has_direct_move(no, start),
            MovesOp::Then(inner, _) => self.has_direct_move(inner, start),
            MovesOp::UsingDie(using) => self.has_direct_move(&using.moves, start),
            _ => self.aim(moves, start).is_some_and(|(_, make)| make.direct.is_some()),
        }
    }

    /// For a move of one piece from the start to a single site: that site, and how the move is made.
    fn aim(&self, moves: &Moves, start: Register) -> Option<(Int, Make)> {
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
        (from.is(start) && is_plain).then(|| (to.clone(), Make { test, direct, ..Listing::To(moves.clone()).into() }))
    }

    fn route(&mut self, moves: &Moves, loops: Loops<'_>, scope: &Scope) -> Route {
        match moves.op() {
            _ if moves.is_nothing() => Route::Nowhere,
            MovesOp::Then(inner, then) => self.route(inner, loops, &scope.within(Wrapper::Then(then.id))),
            MovesOp::If(test, yes, no) => {
                let [yes, no] = [yes, no].map(|side| Box::new(self.route(side, loops, scope)));
                Route::If(test.clone(), yes, no)
            }
            MovesOp::UsingDie(using) if loops.die.is_none() => {
                let onward = self.route(&using.moves, Loops { die: Some(using), ..loops }, scope);
                Route::With(Register::Pips, self.pips(using), Box::new(onward))
            }
            _ => self.last_leg(moves, loops, scope),
        }
    }

    fn last_leg(&mut self, moves: &Moves, loops: Loops<'_>, scope: &Scope) -> Route {
        let (space, start) = (self.b.space(None), self.b.read(Register::From));
        let listed = |opt: &mut Self| {
            let listing = opt.listing_within(moves, loops);
            Route::To(space, start.clone(), opt.template(Some(listing.into()), false, scope))
        };
        let Some((end, make)) = self.aim_within(moves, loops) else { return listed(self) };
        let mut route = Route::To(space, end.clone(), self.template(Some(make), false, scope));
        if loops.die.is_some() {
            // A direct move uses up the die first, which would show if it ended on one.
            let first_die = self.b.constant(self.b.equipment().dice[0].site.0);
            let is_clear = self.b.compare(Comparison::Less, end, first_die);
            route = Route::If(is_clear, Box::new(route), Box::new(listed(self)));
        }
        if loops.start == Register::Site {
            route = Route::If(self.b.is_occupied(space, start), Box::new(route), Box::new(Route::Nowhere));
        }
        route
    }

    /// None if the side effect reads a register of the loops, or if some rule sees when a die is used up.
    fn aim_within(&mut self, moves: &Moves, loops: Loops<'_>) -> Option<(Int, Make)> {
        let (end, mut make) = self.aim(moves, loops.start)?;
        let site = (loops.start == Register::Site).then(|| (Register::Site, self.b.read(Register::From)));
        for (register, value) in site.into_iter().chain(loops.die.map(|using| (Register::Pips, self.pips(using)))) {
            let is_apart = make.direct.as_ref()?.effect.iter().all(|effect| !effect.reads().register(register));
            // Such a listing works out the end again, with `(to)` set to it.
            (is_apart && !end.reads().contains(Reads::TO)).then_some(())?;
            make.test = make.test.map(|(to, test)| (to, self.b.add(BoolOp::With(register, value, test))));
            make.listing = self.listing_within(moves, loops);
        }
        if let Some(using) = loops.die {
            let is_replay_fixed = using.replay.iter().all(|replay| !replay.reads().intersects(Reads::ITERATORS));
            (is_replay_fixed && !self.has(Traits::FINAL_SITES | Traits::LAST_SITES)).then_some(())?;
            let (direct, spend) = (make.direct?, self.b.add(EffectOp::WriteDieUse(using.clone())));
            let effect = Some(self.b.add(EffectOp::InTurn(direct.effect.into_iter().chain([spend]).collect())));
            make.direct = Some(Direct { effect, ..direct });
        }
        Some((end, make))
    }

    /// Lists the moves inside one round of each loop.
    fn listing_within(&mut self, moves: &Moves, loops: Loops<'_>) -> Listing {
        let mut moves = moves.clone();
        if let Some(using) = loops.die {
            moves = self.b.add(MovesOp::UsingDie(Arc::new(DieUse { moves, ..DieUse::clone(using) })));
        }
        if loops.start == Register::Site {
            let start = self.b.read(Register::From);
            let site = self.b.only(start);
            moves = self.b.add(MovesOp::EachSite(site, moves));
        }
        Listing::Whole(moves)
    }

    fn pips(&mut self, using: &DieUse) -> Int {
        self.b.add(IntOp::Variable(using.values.nth(using.die)))
    }
}
