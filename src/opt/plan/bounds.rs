//! The most moves that a rule can list.

use crate::ir::{Directions, Hop, Int, Moves, MovesOp, Preparation, Region, RegionOp, Slide};
use crate::state::Space;

/// So many moves on each ray from a site, and no more than the ray has sites.
pub(super) struct PerRay<'a> {
    pub space: Space,
    pub from: &'a Int,
    pub directions: &'a Directions,
    pub moves: usize,
}

/// Whether a number that may be left out is this constant if it is given.
fn is(number: Option<&Int>, value: i32) -> bool {
    number.is_none_or(|number| number.as_constant() == Some(value))
}

pub(super) fn has_unit_hurdle(hop: &Hop) -> bool {
    hop.range.iter().all(|range| is(Some(&range.min), 1) && is(Some(&range.max), 1))
}

/// Whether a region has one site at most.
fn is_one_site(region: &Region) -> bool {
    match region.op() {
        RegionOp::Only(_) => true,
        RegionOp::Const(sites) => sites.len() <= 1,
        RegionOp::Intersection(parts) => parts.iter().any(is_one_site),
        RegionOp::Filter(sites, _) | RegionOp::Masked { plain: sites, .. } => is_one_site(sites),
        _ => false,
    }
}

pub(super) fn has_at_most_one(moves: &Moves) -> bool {
    most(moves, &mut |_| None).is_some_and(|most| most <= 1)
}

/// None if it is not known. `on_rays` judges the bounds that depend on the board.
pub(super) fn most(moves: &Moves, on_rays: &mut dyn FnMut(PerRay<'_>) -> Option<usize>) -> Option<usize> {
    match moves.op() {
        MovesOp::All(parts) => parts.iter().try_fold(0usize, |total, part| total.checked_add(most(part, on_rays)?)),
        MovesOp::If(_, yes, no) => Some(most(yes, on_rays)?.max(most(no, on_rays)?)),
        MovesOp::Priority(choices) => {
            choices.iter().try_fold(0, |highest, choice| Some(most(choice, on_rays)?.max(highest)))
        }
        MovesOp::Then(moves, _) | MovesOp::Afterwards(moves, _) | MovesOp::Best(moves, _) => most(moves, on_rays),
        // A game with dice passes if it has no other move.
        MovesOp::Prepared(Preparation { prior, next, .. }) => {
            most(next, &mut |_| None).filter(|_| prior.is_pure()).map(|most| most.max(1))
        }
        MovesOp::UsingDie(using) => most(&using.moves, &mut |_| None),
        MovesOp::Action(_) | MovesOp::Roll(_) | MovesOp::Sow(_) | MovesOp::Append(_) => Some(1),
        MovesOp::Fixed(moves) => Some(moves.len()),
        MovesOp::Add(add) => add.place.as_site().filter(|_| !add.has_large).map(|_| 1),
        MovesOp::Remove(remove) => remove.place.as_site().map(|_| 1),
        MovesOp::Select(select) => {
            (is_one_site(&select.starts) && select.ends.iter().all(|(ends, _)| is_one_site(ends))).then_some(1)
        }
        MovesOp::Transfer(transfer) => {
            transfer.starts.as_site().and(transfer.ends.as_site()).filter(|_| transfer.has_one_move_a_pair()).map(|_| 1)
        }
        MovesOp::Step(step) => {
            on_rays(PerRay { space: step.carry.space, from: &step.start, directions: &step.directions, moves: 1 })
        }
        MovesOp::Hop(hop) if hop.is_exact || has_unit_hurdle(hop) => {
            let moves = if is(hop.after.as_ref(), 0) || hop.is_stop.is_some() { 1 } else { usize::MAX };
            on_rays(PerRay { space: hop.carry.space, from: &hop.start, directions: &hop.directions, moves })
        }
        MovesOp::Slide(slide) => {
            let Slide { start, directions, range, rule, .. } = &**slide;
            let farthest = range.max.as_constant().map_or(usize::MAX, |max| max.max(0) as usize);
            on_rays(PerRay {
                space: rule.carry.space,
                from: start,
                directions,
                moves: if range.min == range.max { 1 } else { farthest },
            })
        }
        MovesOp::Hop(_)
        | MovesOp::Leap(_)
        | MovesOp::Shoot(_)
        | MovesOp::Custodial(_)
        | MovesOp::EachSite(..)
        | MovesOp::EachPiece(_)
        | MovesOp::EachDie(_)
        | MovesOp::Intrinsic(..) => None,
    }
}
