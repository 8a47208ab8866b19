//! What spares work in a search for threats, which only asks whether some move ends on one site.

use super::spreads::{Gait, Spread};
use crate::ir::{Bool, BoolOp, Moves, MovesOp, Occupant, Reads, Region, RegionOp, Span};
use crate::opt::Optimiser;
use crate::state::Register;

/// The value that a condition is sure to have within a search for threats.
pub(super) fn amid_threats(test: &Bool) -> Option<bool> {
    match test.op() {
        BoolOp::Not(inner) => amid_threats(inner).map(|holds| !holds),
        BoolOp::All(parts) | BoolOp::Any(parts) => {
            let decisive = matches!(test.op(), BoolOp::Any(_));
            parts.iter().map(amid_threats).find(|&known| known != Some(!decisive)).unwrap_or(Some(!decisive))
        }
        op => matches!(op, BoolOp::Threatened(_)).then_some(false),
    }
}

impl Optimiser<'_> {
    /// A quick test that fails only if a region lacks the site that the search is after.
    pub(super) fn may_hold_target(&mut self, region: &Region) -> Option<Bool> {
        match region.op() {
            RegionOp::Holding(_, Occupant::None, _) => {
                let target = self.b.apart(|b| b.int(Reads::STATE, |cx| cx.candidates.target.0));
                Some(self.is_in(target, region.clone()))
            }
            RegionOp::Difference(wider, _) | RegionOp::Filter(wider, _) | RegionOp::Masked { plain: wider, .. } => {
                self.may_hold_target(wider)
            }
            RegionOp::Intersection(parts) => self.may_hold_target(parts.first()?),
            _ => None,
        }
    }

    /// Where the moves of a piece could ever end, if their shape tells.
    pub(super) fn spans(&mut self, moves: &Moves) -> Option<Vec<Span>> {
        let parts = match moves.op() {
            MovesOp::All(parts) | MovesOp::Priority(parts) => parts.iter().collect(),
            MovesOp::If(_, yes, no) => vec![yes, no],
            MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => vec![inner],
            _ => return Some(vec![self.span(moves)?]),
        };
        Some(
            parts.into_iter().map(|part| self.spans(part)).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect(),
        )
    }

    fn span(&mut self, moves: &Moves) -> Option<Span> {
        match &self.spread(moves)?.0 {
            Spread::Walk(walk) if walk.from.is(Register::From) && self.has_fixed_directions(&walk.directions, true) => {
                let length = match walk.gait {
                    Gait::Step(_) => 1,
                    Gait::Hop { .. } => 2,
                    Gait::Slide { max, .. } => max,
                };
                Some(Span::Rays { space: walk.space, directions: walk.directions.clone(), length })
            }
            Spread::Pairs { from, to, .. } if Reads::FROM.contains(to.reads()) => {
                self.conditions_on_origin(from).map(|_| Span::Sites(to.clone()))
            }
            _ => None,
        }
    }
}
