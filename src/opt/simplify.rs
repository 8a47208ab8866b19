//! Local rewrites by algebra (peephole optimisation).

use std::sync::Arc;

use super::{Optimiser, improve};
use crate::ir::{
    AnyExpr, Bool, BoolOp, Comparison, Hop, Int, IntOp, Leap, Moves, MovesOp, Occupant, Reads, Region, RegionOp, Slide,
    SlideRule, Step, Transfer,
};
use crate::state::Register;

pub(super) fn node(opt: &mut Optimiser<'_>, node: &AnyExpr) {
    match node {
        AnyExpr::Bool(test) => improve!(test, opt.simpler_test(test)),
        AnyExpr::Region(region) => improve!(region, opt.simpler_region(region)),
        AnyExpr::Moves(moves) => improve!(moves, opt.simpler_moves(moves)),
        _ => {}
    }
}

impl Optimiser<'_> {
    pub(super) fn not(&mut self, test: &Bool) -> Bool {
        let negation = self.b.not(test.clone());
        self.simpler_test(&negation).unwrap_or(negation)
    }

    pub(super) fn is_in(&mut self, site: Int, region: Region) -> Bool {
        let test = self.b.is_in(site, region);
        self.simpler_test(&test).unwrap_or(test)
    }

    fn simpler_test(&mut self, test: &Bool) -> Option<Bool> {
        Some(match test.op() {
            BoolOp::Not(inner) => match inner.op() {
                BoolOp::Not(affirmed) => affirmed.clone(),
                BoolOp::Compare(comparison, left, right) => {
                    self.b.compare(comparison.negated(), left.clone(), right.clone())
                }
                _ => return None,
            },
            BoolOp::In(site, region) if region.is_pure() && region.writes().is_empty() => {
                self.b.add(BoolOp::Contains(site.clone(), region.clone()))
            }
            &BoolOp::Compare(comparison, ref count, ref cap) => self.stopping_early(comparison, count, cap)?,
            _ => return None,
        })
    }

    /// Compares a count with a constant without finishing the count.
    fn stopping_early(&mut self, comparison: Comparison, count: &Int, constant: &Int) -> Option<Bool> {
        let cap = constant.as_constant()?;
        match count.op() {
            IntOp::Capped(intrinsic, i32::MAX) => {
                let capped = self.b.add(IntOp::Capped(intrinsic.clone(), cap));
                Some(self.b.compare(comparison, capped, constant.clone()))
            }
            IntOp::Size(region) => {
                let (wants_some, none) = (comparison.splits_at_one(cap)?, self.b.add(BoolOp::NoSites(region.clone())));
                Some(if wants_some { self.b.not(none) } else { none })
            }
            // Each of these sites has a piece at least.
            IntOp::Total(_, piles)
                if matches!(piles.op(), RegionOp::Holding(_, Occupant::PieceOf(_), _)) && piles.is_pure() =>
            {
                let (sites, exactly) =
                    (self.b.size(piles.clone()), self.b.compare(comparison, count.clone(), constant.clone()));
                let holds_above = comparison.against(cap)(cap.checked_add(1)?);
                let by_sites = if holds_above { Comparison::Greater } else { Comparison::AtMost };
                let parts = vec![self.b.compare(by_sites, sites, constant.clone()), exactly];
                Some(if holds_above { self.b.any(parts) } else { self.b.all(parts) })
            }
            _ => None,
        }
    }

    pub(super) fn simpler_region(&mut self, region: &Region) -> Option<Region> {
        let RegionOp::Intersection(parts) = region.op() else { return None };
        let [first, second] = parts.as_slice() else { return None };
        let ((RegionOp::Holding(space, occupant, among), RegionOp::Const(fixed))
        | (RegionOp::Const(fixed), RegionOp::Holding(space, occupant, among))) = (first.op(), second.op())
        else {
            return None;
        };
        let mut among = among.clone();
        among.intersect(fixed);
        Some(self.b.holding(*space, occupant.clone(), among))
    }

    fn simpler_moves(&mut self, moves: &Moves) -> Option<Moves> {
        let split = moves.is_pure().then(|| without_start_test(moves).or_else(|| self.without_invariants(moves)));
        if let Some((test, rest)) = split.flatten() {
            let (rest, none) = (self.b.add(rest), self.b.no_moves());
            let rest = self.simpler_moves(&rest).unwrap_or(rest);
            return Some(self.b.branch(test, rest, none));
        }
        let MovesOp::Transfer(transfer) = moves.op() else { return None };
        transfer.single_pair()?;
        Some(self.b.add(MovesOp::Transfer(Arc::new(Transfer { is_direct: true, ..Transfer::clone(transfer) }))))
    }

    /// For a move from `(from)`, what each site on its way is asked about the start alone, and the move without that.
    fn without_invariants(&mut self, moves: &Moves) -> Option<(Bool, MovesOp)> {
        let mut hoist = |start: &Int, test: &Bool| {
            let is_invariant = |part: &Bool| part.reads() & (Reads::FROM | Reads::TO | Reads::BETWEEN) == Reads::FROM;
            let (hoisted, kept): (Vec<_>, _) = test.conjuncts().into_iter().partition(is_invariant);
            let may_hoist = start.is(Register::From) && test.writes().is_empty() && !hoisted.is_empty();
            may_hoist.then(|| (self.b.all(hoisted), self.b.all(kept)))
        };
        Some(match moves.op() {
            MovesOp::Hop(hop) if hop.range.is_none() => {
                let (test, kept) = hoist(&hop.start, hop.is_hurdle.as_ref()?)?;
                (test, MovesOp::Hop(Arc::new(Hop { is_hurdle: Some(kept), ..Hop::clone(hop) })))
            }
            MovesOp::Slide(slide) if slide.rule.stop.is_none() => {
                let (test, go) = hoist(&slide.start, &slide.rule.go)?;
                let rule = SlideRule { go, ..slide.rule.clone() };
                (test, MovesOp::Slide(Arc::new(Slide { rule, ..Slide::clone(slide) })))
            }
            _ => return None,
        })
    }
}

/// For a move from `(from)`, the condition on that site and the move without it.
fn without_start_test(moves: &Moves) -> Option<(Bool, MovesOp)> {
    macro_rules! split {
        ($kind:ident, $rule:ident, $start:expr) => {{
            let test = $rule.start_test.clone().filter(|test| $start.is(Register::From) && test.writes().is_empty())?;
            Some((test, MovesOp::$kind(Arc::new($kind { start_test: None, ..$kind::clone($rule) }))))
        }};
    }
    match moves.op() {
        MovesOp::Step(step) => split!(Step, step, step.start),
        MovesOp::Hop(hop) => split!(Hop, hop, hop.start),
        MovesOp::Slide(slide) => split!(Slide, slide, slide.start),
        MovesOp::Leap(leap) => split!(Leap, leap, leap.start),
        MovesOp::Transfer(transfer) => {
            let start = transfer.starts.as_site()?;
            split!(Transfer, transfer, start)
        }
        _ => None,
    }
}
