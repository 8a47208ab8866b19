//! What spares work in a search for threats, which only asks whether some move ends on one site.

use super::bounds::has_unit_hurdle;
use super::spreads::{Gait, Spread, Walk};
use crate::ir::{Bool, BoolOp, Int, Moves, MovesOp, Occupant, Reads, Region, RegionOp, Span, Yield};
use crate::opt::Optimiser;
use crate::state::{Register, Space};

/// Loops over directions that go further than this rule out too few pieces.
const MOST_STEPS: usize = 4;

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

/// How many steps from `(from)` or `(to)` some moves can end, if they are a nest of loops over directions around a
/// move to `(to)`.
fn most_steps(moves: &Moves, on: Space) -> Option<usize> {
    match moves.op() {
        MovesOp::All(parts) => parts.iter().try_fold(0, |most, part| Some(most_steps(part, on)?.max(most))),
        MovesOp::If(_, yes, no) => Some(most_steps(yes, on)?.max(most_steps(no, on)?)),
        MovesOp::Then(inner, _) => most_steps(inner, on),
        MovesOp::Transfer(transfer) => transfer.single_pair()?[1].is(Register::To).then_some(0),
        MovesOp::Intrinsic(_, yields) => {
            let Yield::Along { space, start, range, body, .. } = &**yields else { return None };
            (*space == on && (start.is(Register::From) || start.is(Register::To))).then_some(())?;
            let own = range.as_ref().map_or(Some(1), |range| usize::try_from(range.max.as_constant()?).ok())?;
            own.checked_add(most_steps(body, on)?)
        }
        _ => None,
    }
}

fn span_of_nest(moves: &Moves, yields: &Yield) -> Option<Span> {
    let Yield::Along { space, start, .. } = yields else { return None };
    let steps = (start.is(Register::From) && moves.writes().is_empty()).then(|| most_steps(moves, *space))??;
    (steps <= MOST_STEPS).then_some(Span::Near(*space, steps))
}

/// The part of a region that keeps it to empty sites.
pub(super) fn empty_superset(region: &Region) -> Option<&Region> {
    match region.op() {
        RegionOp::Holding(_, Occupant::None, _) => Some(region),
        RegionOp::Difference(wider, _) | RegionOp::Filter(wider, _) | RegionOp::Masked { plain: wider, .. } => {
            empty_superset(wider)
        }
        RegionOp::Intersection(parts) => empty_superset(parts.first()?),
        _ => None,
    }
}

/// Whether a slide's test of the sites on its way fails at any that is occupied.
fn needs_empty(go: &Bool) -> bool {
    let is_on_the_way = |site: &Int| site.is(Register::Between) || site.is(Register::To);
    go.conjuncts().iter().any(|part| match part.op() {
        BoolOp::Empty(space, site) => space.is_default() && is_on_the_way(site),
        BoolOp::Contains(site, region) => is_on_the_way(site) && is_among_own_empty_sites(region),
        _ => false,
    })
}

pub(super) fn is_among_own_empty_sites(region: &Region) -> bool {
    empty_superset(region).is_some_and(|empty| matches!(empty.op(), RegionOp::Holding(space, ..) if space.is_default()))
}

/// The most sites that a slide or a gap can be long.
pub(super) fn longest(length: &Int) -> usize {
    length.as_constant().map_or(usize::MAX, |length| length.max(0) as usize)
}

impl Optimiser<'_> {
    /// A quick test that fails only if a region lacks the site that the search is after.
    pub(super) fn may_hold_target(&mut self, region: &Region) -> Option<Bool> {
        let empty = empty_superset(region)?.clone();
        let target = self.b.apart(|b| b.int(Reads::STATE, |cx| cx.candidates.target.0));
        Some(self.is_in(target, empty))
    }

    /// Where the moves of a piece could ever end, if their shape and the registers among `keys` tell.
    pub(super) fn spans(&mut self, moves: &Moves, keys: Reads) -> Option<Vec<Span>> {
        let parts = match moves.op() {
            MovesOp::All(parts) | MovesOp::Priority(parts) => parts.iter().collect(),
            MovesOp::If(_, yes, no) => vec![yes, no],
            MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => vec![inner],
            _ => return Some(vec![self.span(moves, keys)?]),
        };
        let spans: Option<Vec<_>> = parts.into_iter().map(|part| self.spans(part, keys)).collect();
        Some(spans?.into_iter().flatten().collect())
    }

    fn span(&mut self, moves: &Moves, keys: Reads) -> Option<Span> {
        let is_blocked = matches!(moves.op(), MovesOp::Slide(slide) if needs_empty(&slide.rule.go));
        let (space, from, directions, length) = match moves.op() {
            MovesOp::Slide(slide) => {
                (slide.rule.carry.space, &slide.start, &slide.directions, longest(&slide.range.max))
            }
            MovesOp::Hop(hop) if has_unit_hurdle(hop) => {
                let gaps = hop.before.iter().chain(&hop.after).map(longest);
                (hop.carry.space, &hop.start, &hop.directions, gaps.fold(2, usize::saturating_add))
            }
            MovesOp::Intrinsic(_, yields) => return span_of_nest(moves, yields),
            MovesOp::Transfer(transfer) if transfer.single_pair().is_some() => {
                let [from, to] = transfer.single_pair()?;
                let is_known = from.is(Register::From) && keys.contains(to.reads()) && to.is_pure();
                return is_known.then(|| Span::Sites(self.b.only(to.clone())));
            }
            _ => return self.span_of_spread(moves, keys),
        };
        (from.is(Register::From) && self.has_fixed_directions(directions, space, true)).then(|| Span::Rays {
            space,
            directions: directions.clone(),
            length,
            is_blocked: is_blocked && space.is_default(),
        })
    }

    fn span_of_spread(&mut self, moves: &Moves, keys: Reads) -> Option<Span> {
        match &self.spread(moves)?.0 {
            Spread::Walk(Walk { space, from, directions, gait: Gait::Step(_), .. })
                if from.is(Register::From) && self.has_fixed_directions(directions, *space, true) =>
            {
                Some(Span::Rays { space: *space, directions: directions.clone(), length: 1, is_blocked: false })
            }
            Spread::Pairs { from, to, .. } if keys.contains(to.reads()) => {
                self.conditions_on_origin(from).map(|_| Span::Sites(to.clone()))
            }
            _ => None,
        }
    }
}
