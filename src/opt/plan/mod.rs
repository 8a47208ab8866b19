//! Plans how to propose moves as sets of sites, so that a playout makes one move and a search stops at the first.

mod bounds;
mod combinators;
mod indices;
mod patterns;
mod pieces;
mod residuals;
mod routes;
mod scope;
mod screen;
mod sites;
mod spreads;
mod threats;

use std::sync::Arc;

pub(super) use spreads::Spreads;
use tiny_sort::stable::sort_by_key;

use self::scope::Scope;
use super::Optimiser;
use crate::engine::{TemplateId, Traits};
use crate::ir::{
    AnyExpr, BoolOp, Fused, Generation, Generator, GeneratorOp, Geometry, Goal, Make, Moves, MovesOp, Plan, PlanOp,
    Search, SearchId, SiteTest, Source, Template,
};

/// Past this many, moves are simply listed: inlining every piece into every search could otherwise take long.
const TEMPLATE_BUDGET: usize = 50_000;

pub(super) fn program(opt: &mut Optimiser<'_>) {
    // Searches come first, while the moves of the phases are still the roots that lead to them.
    opt.rewrite(search);
    let goals = [Goal::List, Goal::Pick, Goal::Any].into_iter().chain(opt.has(Traits::THREATS).then_some(Goal::Reach));
    for index in 0..opt.b.program.phases.len() {
        let play = opt.b.program.phases[index].play.clone();
        opt.b.program.phases[index].plans = goals.clone().map(|goal| opt.search(&play, goal)).collect();
    }
}

fn search(opt: &mut Optimiser<'_>, node: &AnyExpr) {
    let AnyExpr::Bool(test) = node else { return };
    let &BoolOp::Search(ref moves, goal) = test.op() else { return };
    // Other moves may leave a register set, which later rules then see.
    if goal != Goal::List || loops_over_pieces(moves) && moves.is_pure() {
        let search = opt.search(moves, goal);
        opt.b.program.searches.push(search);
        test.replace(opt.b.add(BoolOp::Planned(SearchId(opt.b.program.searches.len() - 1), test.reads())));
    }
}

fn loops_over_pieces(moves: &Moves) -> bool {
    match moves.op() {
        MovesOp::All(parts) => parts.iter().all(loops_over_pieces),
        MovesOp::Then(inner, _) | MovesOp::Best(inner, _) => loops_over_pieces(inner),
        op => matches!(op, MovesOp::EachPiece(_)),
    }
}

fn may_be_reordered(generator: &Generator) -> bool {
    generator.writes().is_empty() && (generator.is_pure() || matches!(generator.op().generation, Generation::Call(_)))
}

/// Generated code writes out the generators of a pick up to the first that it cannot, so the easiest should lead.
fn difficulty(generator: &Generator) -> u8 {
    let Generation::Pattern(pattern) = &generator.op().generation else { return 3 };
    let is_of_words = |test: &SiteTest| test.filter.mask().is_some() || test.bits.is_some();
    match &pattern.geometry {
        _ if !pattern.lands.iter().all(is_of_words) => 3,
        Geometry::Hops(_, over) | Geometry::Leaps(_, Some((_, over))) if !is_of_words(over) => 3,
        Geometry::Steps(_) | Geometry::Leaps(..) | Geometry::Hops(..) => 0,
        Geometry::Slides(..) => 1,
        Geometry::FarHops { .. } => 2,
    }
}

impl Optimiser<'_> {
    fn search(&mut self, moves: &Moves, goal: Goal) -> Search {
        let screen = (goal == Goal::Reach && self.b.optimise).then(|| self.screen(moves)).flatten();
        Search { goal, plan: self.plan(moves, &Scope::root(goal)), screen: screen.map(Arc::new) }
    }

    fn plan(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        let generators = self.generators(moves, scope);
        self.fuse(generators, scope.goal)
    }

    fn generators(&mut self, moves: &Moves, scope: &Scope) -> Vec<GeneratorOp> {
        let outer = self.b.origin();
        self.b.stand_at(moves.origin());
        let planned = self.may_plan().then(|| self.planned(moves, scope)).flatten();
        let generators = planned.unwrap_or_else(|| vec![scope.calling(self.listed(moves, scope))]);
        self.b.stand_at(outer);
        generators
    }

    fn may_plan(&self) -> bool {
        self.b.optimise && self.b.program.templates.len() < TEMPLATE_BUDGET
    }

    /// Proposes the moves of each generator in turn.
    fn fuse(&mut self, generators: Vec<GeneratorOp>, goal: Goal) -> Plan {
        if let [
            GeneratorOp {
                source: Source::Unchanged | Source::Given, generation: Generation::Call(plan), guards, ..
            },
        ] = &generators[..]
            && guards.is_empty()
        {
            return plan.clone();
        }
        let mut generators: Vec<Generator> = generators.into_iter().map(|generator| self.b.add(generator)).collect();
        if goal == Goal::Pick && generators.iter().all(may_be_reordered) {
            sort_by_key(&mut generators, difficulty);
        }
        self.b.add(PlanOp::Fused(Arc::new(Fused { generators, goal, players: self.b.players() })))
    }

    /// For moves whose ends cannot be found without listing them.
    fn listed(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        if let Some(plan) =
            self.may_plan().then(|| self.routed(moves, scope).or_else(|| self.lone(moves, scope))).flatten()
        {
            return plan;
        }
        let template = self.template(None, true, scope);
        let plainly = self.for_each_origin(PlanOp::Listed(moves.clone(), template), scope);
        self.indexed_pieces(moves, scope, plainly)
    }

    /// Within a loop over pieces, runs a plan for one piece at a time.
    fn for_each_origin(&mut self, op: PlanOp, scope: &Scope) -> Plan {
        let plan = self.b.add(op);
        if scope.piece.is_some() { self.b.add(PlanOp::EachOrigin(plan, scope.goal)) } else { plan }
    }

    fn template(&mut self, make: Option<Make>, always_makes: bool, scope: &Scope) -> TemplateId {
        let templates = &mut self.b.program.templates;
        let wrappers = scope.wrappers.iter().rev().cloned().collect();
        templates.push(Template { make, always_makes, follows_roll: scope.follows_roll, wrappers });
        TemplateId(templates.len() as u32 - 1)
    }
}
