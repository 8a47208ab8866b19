//! Plans moves to the sites of a region, and loops over sites.

use super::Scope;
use super::bounds::has_at_most_one;
use super::residuals::Split;
use crate::bitboard::Fills;
use crate::engine::TemplateId;
use crate::ir::{
    Bitboard, BitboardOp, Bool, BoolOp, Custodial, GeneratorOp, Goal, IntOp, Make, MoveIndex, Moves, MovesOp, Occupant,
    Opaque, Plan, PlanOp, Reads, Region, RegionOp, SetFilter,
};
use crate::opt::Optimiser;
use crate::state::{Register, SiteSet};

/// Whether it compares a field with a register or a constant, which is quick even site by site.
fn is_comparison(test: &Bool) -> bool {
    let BoolOp::Compare(_, left, right) = test.op() else { return false };
    matches!(left.op(), IntOp::Field(_, _, site) if site.as_leaf().is_some()) && right.as_leaf().is_some()
}

impl Optimiser<'_> {
    /// Tests a set at once if that is cheap, and otherwise only the move that is picked.
    fn narrowed(
        &mut self,
        region: &Region,
        register: Register,
        test: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> (Region, TemplateId) {
        let Split { wider: region, residual } = match scope.goal != Goal::List && test.is_pure() {
            true => self.split(region, register),
            false => Split { wider: region.clone(), residual: None },
        };
        let parts =
            if is_comparison(test) && residual.is_none() || !test.is_pure() { Vec::new() } else { test.conjuncts() };
        let is_cheap = if scope.goal == Goal::List { SetFilter::is_by_words } else { SetFilter::is_setwise };
        let (cheap, costly): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| is_cheap(&self.set_filter(part, register)));
        let costly: Vec<_> = residual.into_iter().chain(costly).collect();
        if costly.is_empty() {
            return (self.filter(region, register, test), self.template(Some(make.clone()), true, scope));
        }
        let (cheap, costly) = (self.b.all(cheap), self.b.all(costly));
        let make = Make { test: Some((register, costly)), ..make.clone() };
        (self.filter(region, register, &cheap), self.template(Some(make), true, scope))
    }

    pub(super) fn ending_on(
        &mut self,
        region: &Region,
        register: Register,
        test: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> Plan {
        let (region, template) = self.narrowed(region, register, test, make, scope);
        match region.op() {
            RegionOp::Holding(space, Occupant::None, among)
                if space.is_default() && scope.piece.is_none() && among.bound() <= 64 * PlanOp::WIDEST_SET =>
            {
                self.b.add(PlanOp::EmptySites(among.clone(), template))
            }
            RegionOp::Only(site) if scope.piece.is_some() && site.is(Register::From) => {
                self.b.add(PlanOp::Origins(vec![template]))
            }
            _ => self.for_each_origin(PlanOp::Sites(region, template), scope),
        }
    }

    pub(super) fn between_sites(&mut self, [from, to]: [&Region; 2], test: &Bool, make: &Make, scope: &Scope) -> Plan {
        let (ends, template) = self.narrowed(to, Register::To, test, make, scope);
        let varies = ends.reads().intersects(Reads::FROM | Reads::EFFECTS);
        let is_from_piece =
            scope.is_on_own_sites && self.conditions_on_origin(from).is_some_and(|guards| guards.is_empty());
        let plan = match is_from_piece && !varies {
            true => self.b.add(PlanOp::FromGiven(ends, template)),
            false => self.for_each_origin(PlanOp::Pairs { from: from.clone(), to: ends, varies, template }, scope),
        };
        let Some(may_reach) = (scope.goal == Goal::Reach).then(|| self.may_hold_target(to)).flatten() else {
            return plan;
        };
        let nothing = self.fuse(Vec::new(), scope.goal);
        self.b.add(PlanOp::If(may_reach, plan, nothing))
    }

    pub(super) fn site_loop(&mut self, region: &Region, body: &Moves, scope: &Scope) -> Option<Vec<GeneratorOp>> {
        if let Some(plan) = self.routed_sites(region, body, scope) {
            return Some(vec![scope.calling(plan)]);
        }
        let is_sampled = region.is_pure() && (scope.goal == Goal::Pick || self.wants_only_first(body, scope));
        (is_sampled || scope.goal != Goal::Reach && has_at_most_one(body)).then_some(())?;
        let (region, body) = &match self.split(region, Register::Site) {
            Split { wider, residual: Some(test) } if scope.goal != Goal::List && !test.reads().contains(Reads::TO) => {
                let none = self.b.no_moves();
                (wider, self.b.branch(test, body.clone(), none))
            }
            _ => (region.clone(), body.clone()),
        };
        let index = self.move_index(body, None, &[Register::Site, Register::To], scope)?;
        let sites = match self.prospects(body).filter(|_| body.is_pure()) {
            Some(prospects) => {
                let board = SiteSet::below(self.b.equipment().board().len());
                self.b.add(RegionOp::Pruned(region.clone(), prospects, board))
            }
            None => region.clone(),
        };
        let ops = match index {
            MoveIndex::Few(templates) => {
                templates.into_iter().map(|template| PlanOp::Sites(sites.clone(), template)).collect()
            }
            MoveIndex::Many(template, indices) => vec![PlanOp::IndexedSites { sites, template, indices }],
        };
        Some(ops.into_iter().map(|op| scope.calling(self.for_each_origin(op, scope))).collect())
    }

    /// Between them, these hold every site of the board that there is a move for, as `(site)`.
    fn prospects(&mut self, moves: &Moves) -> Option<Vec<Bitboard>> {
        match moves.op() {
            MovesOp::All(parts) => {
                Some(parts.iter().map(|part| self.prospects(part)).collect::<Option<Vec<_>>>()?.concat())
            }
            MovesOp::If(_, yes, no) => Some([self.prospects(yes)?, self.prospects(no)?].concat()),
            MovesOp::Then(moves, _) | MovesOp::Append(moves) => self.prospects(moves),
            MovesOp::Custodial(rule) if rule.start.is(Register::Site) => Some(vec![self.flanking(rule)?]),
            _ => None,
        }
    }

    /// The sites from which a run of flanked pieces leads to a flank, or a few more.
    fn flanking(&mut self, rule: &Custodial) -> Option<Bitboard> {
        let ([flanked, flanks], layer) = (rule.bitboards.clone()?, self.b.layer(None));
        let rays = |site| layer.radials(site, rule.direction).iter().map(|ray| ray.sites[1..].to_vec());
        let rays: Vec<_> =
            layer.sites().map(|site| (site, rays(site).filter(|ray| !ray.is_empty()).collect())).collect();
        let fills = Opaque::new(Fills::new(&rays)?.reversed());
        Some(self.b.add(BitboardOp::Flanking { fills, flanked, flanks, is_flank: rule.is_flank.clone() }))
    }
}
