//! Plans the ways of combining moves: `or`, `if`, `priority`, `do` and the rest.

use super::Scope;
use super::bounds::has_at_most_one;
use super::spreads::Spread;
use super::threats::amid_threats;
use crate::engine::{Move, MoveKind, PrimitiveAction, Traits};
use crate::ir::{
    AnyExpr, Bool, BoolOp, GeneratorOp, Goal, Listing, Make, Moves, MovesOp, PlanOp, Preparation, Reads, Sample,
    Values, Wrapper, Yield, in_post_order,
};
use crate::opt::Optimiser;
use crate::state::Register;

/// Whether it only rolls the dice, perhaps on some turns and not on others.
fn only_rolls(moves: &Moves) -> bool {
    match moves.op() {
        MovesOp::Roll(_) => true,
        MovesOp::If(test, yes, no) => test.is_pure() && only_rolls(yes) && no.is_nothing(),
        _ => false,
    }
}

impl Optimiser<'_> {
    /// None if the moves must be listed.
    pub(super) fn planned(&mut self, moves: &Moves, scope: &Scope) -> Option<Vec<GeneratorOp>> {
        let (in_piece, is_any) = (scope.piece.is_some(), scope.goal == Goal::Any);
        let is_filtered = self.is_filtered(scope);
        let op = match moves.op() {
            MovesOp::All(parts) => return Some(self.each_of(parts.iter(), scope)),
            // The last resort is the likeliest to have a move.
            MovesOp::Priority(choices) if is_any && !is_filtered => {
                return Some(self.each_of(choices.iter().rev(), scope));
            }
            MovesOp::Priority(choices) if !in_piece => {
                let inner = scope.among_others().for_any_end();
                let choices = choices.iter().map(|choice| self.plan(choice, &inner)).collect();
                PlanOp::FirstOf { choices, outer: scope.wrappers.len(), is_filtered }
            }
            MovesOp::Best(inner, keep) if !is_any && !in_piece => {
                PlanOp::Best(self.plan(inner, &Scope::root(Goal::List)), keep.clone(), self.template(None, true, scope))
            }
            MovesOp::Best(inner, _) if is_any && !is_filtered => return Some(self.generators(inner, scope)),
            MovesOp::Prepared(preparation) if !in_piece => self.prepared(preparation, scope),
            MovesOp::Then(inner, then) => return Some(self.generators(inner, &scope.within(Wrapper::Then(then.id)))),
            MovesOp::Afterwards(inner, test) if scope.goal == Goal::Reach && amid_threats(test) == Some(true) => {
                return Some(self.generators(inner, scope));
            }
            MovesOp::Afterwards(inner, test) if !in_piece && !scope.has_value => {
                return Some(self.generators(inner, &scope.within(Wrapper::Afterwards(test.clone()))));
            }
            MovesOp::If(test, yes, no) => return self.branches(moves, test, [yes, no], scope),
            MovesOp::EachPiece(each) if !in_piece => return self.piece_loop(moves, each, scope),
            MovesOp::UsingDie(using) if !in_piece => return self.piece_loop_with_die(using, scope),
            MovesOp::Leap(leap) if leap.forward.is_some() => {
                let leap = self.forward_leap(leap, scope.piece?)?;
                return Some(self.generators(&leap, scope));
            }
            MovesOp::EachSite(region, body) => return self.site_loop(region, body, scope),
            MovesOp::Intrinsic(_, yields) if !in_piece => self.value_loop(yields, scope)?,
            _ => {
                let (spread, make) = &*self.spread(moves)?;
                return Some(vec![match spread {
                    Spread::Sites(region, register, test) => {
                        scope.calling(self.ending_on(region, *register, test, make, scope))
                    }
                    Spread::Pairs { from, to, test } => self
                        .leaps([from, to], test, make, scope)
                        .unwrap_or_else(|| scope.calling(self.between_sites([from, to], test, make, scope))),
                    Spread::Walk(walk) => self.pattern(moves, walk, make, scope)?,
                }]);
            }
        };
        Some(vec![scope.calling(self.b.add(op))])
    }

    /// Whether a rule around the moves, or a meta rule, may turn one down.
    pub(super) fn is_filtered(&self, scope: &Scope) -> bool {
        scope.is_filtered() || self.b.rules.meta.watches_moves()
    }

    fn each_of<'m>(&mut self, parts: impl Iterator<Item = &'m Moves>, scope: &Scope) -> Vec<GeneratorOp> {
        parts.flat_map(|part| self.generators(part, &scope.among_others())).collect()
    }

    fn branches(
        &mut self,
        whole: &Moves,
        test: &Bool,
        [yes, no]: [&Moves; 2],
        scope: &Scope,
    ) -> Option<Vec<GeneratorOp>> {
        let in_piece = scope.piece.is_some();
        let fixed = if scope.is_compact() { Reads::MOVER | Reads::FROM } else { Reads::MOVER };
        if fixed.contains(test.reads()) && !scope.is_last {
            let mut generators = Vec::new();
            for (guard, moves) in [(test.clone(), yes), (self.not(test), no)] {
                for mut generator in self.generators(moves, scope) {
                    generator.guards.push(guard.clone());
                    generators.push(generator);
                }
            }
            return Some(generators);
        }
        let reads_origin = in_piece && test.reads().contains(Reads::FROM);
        if reads_origin && scope.goal == Goal::Pick && has_at_most_one(whole) || in_piece && !test.is_pure() {
            return None;
        }
        if !reads_origin {
            let op = PlanOp::If(test.clone(), self.plan(yes, scope), self.plan(no, scope));
            return Some(vec![scope.calling(self.b.add(op))]);
        }
        let filter = self.set_filter(test, Register::From);
        // A costly test waits until a move is picked, if the moves are cheap to propose without it.
        if !filter.is_setwise() {
            let [(common, yes_then), (other, no_then)] = [yes, no].map(Moves::without_consequence);
            if !scope.has_value && self.are_same_walk(common, other) && self.is_cheap(common, scope.goal) {
                let [yes_then, no_then] = [yes_then, no_then].map(|then| then.map(|then| then.id));
                return Some(self.generators(common, &scope.within(Wrapper::Either(test.clone(), yes_then, no_then))));
            }
            if no.is_nothing() && self.is_cheap(common, scope.goal) {
                return Some(self.generators(yes, &scope.within(Wrapper::Require(test.clone()))));
            }
        }
        let op = PlanOp::Split(filter, self.plan(yes, scope), (!no.is_nothing()).then(|| self.plan(no, scope)));
        Some(vec![scope.calling(self.b.add(op))])
    }

    /// For a `forEach Value` over a list.
    fn value_loop(&mut self, yields: &Yield, scope: &Scope) -> Option<PlanOp> {
        let Yield::Each(Register::Value, Values::Listed(values), body) = yields else { return None };
        let is_sampled = matches!(scope.goal, Goal::Pick | Goal::Any);
        (is_sampled && !scope.has_value && body.writes().is_empty() && !self.may_draw_chance(body)).then_some(())?;
        let plan = self.plan(body, &scope.for_each_value());
        let listed = PlanOp::Listed(body.clone(), self.template(None, true, scope));
        Some(PlanOp::EachValue { values: values.clone(), plan, listed: self.b.add(listed), goal: scope.goal })
    }

    /// For a `do` with `next:`, whose moves are worked out once something else is applied.
    fn prepared(&mut self, Preparation { prior, next, list }: &Preparation, scope: &Scope) -> PlanOp {
        let is_filtered = self.is_filtered(scope);
        let picks_alone = scope.goal == Goal::Pick && scope.is_alone && !self.b.rules.meta.swap && !is_filtered;
        if picks_alone && scope.is_last && only_rolls(prior) && !self.has(Traits::FINAL_SITES) {
            let scope = scope.rolled();
            let (write, next) = (self.writer(prior), self.plan(next, &scope));
            let space = self.b.space(None);
            let direct = self.direct(PrimitiveAction::Pass, true, &[space], &None);
            let pass = self.template(Some(Make { direct, ..Listing::ForcedPass.into() }), true, &scope);
            return PlanOp::Rolled { roll: self.performer(&write), next, pass };
        }
        let template = self.template(None, true, scope);
        // After a roll there is always a move, if only a pass. The dice are still thrown, to keep the order of chance.
        if scope.goal == Goal::Any && !is_filtered && only_rolls(prior) && !self.may_draw_chance(next) {
            let pass = self.b.add(MovesOp::Fixed([(Move::new(MoveKind::Pass), None)].into()));
            return PlanOp::Listed(self.b.concatenate(vec![prior.clone(), pass]), template);
        }
        let (wanted, inner) = match scope.goal {
            Goal::Pick if picks_alone => (Sample::One, Scope::root(Goal::Pick).prepared()),
            Goal::Pick if !is_filtered => (Sample::Weighted, Scope::root(Goal::Pick).among_others()),
            _ => (Sample::All, Scope::root(Goal::List).prepared()),
        };
        PlanOp::Prepared { list: list.clone(), prior: prior.clone(), next: self.plan(next, &inner), wanted, template }
    }

    /// False only if listing these moves neither rolls a die nor draws anything else at random.
    pub(super) fn may_draw_chance(&self, moves: &Moves) -> bool {
        let roots = self.b.program.pieces.iter().flatten().chain([moves]).map(Moves::erased);
        // These two list the moves of a whole phase, which may begin with a roll.
        let may_draw = |node: &AnyExpr| match node {
            AnyExpr::Moves(moves) if matches!(moves.op(), MovesOp::Best(..)) => true,
            AnyExpr::Bool(test) if matches!(test.op(), BoolOp::Threatened(_)) => true,
            _ => node.reads().contains(Reads::CHANCE),
        };
        let searches = self.b.program.searches.iter().map(|search| search.plan.erased());
        self.has(Traits::CHANCE) && in_post_order(roots.chain(searches)).iter().any(may_draw)
    }
}
