//! The most moves that a rule can list.

use crate::ir::{Directions, Hop, Int, Moves, MovesOp, Preparation, Region, RegionOp, SiteOrSites, Slide};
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

/// The most sites that a region can have, if that is known.
fn most_sites(region: &Region) -> Option<usize> {
    match region.op() {
        RegionOp::Only(_) => Some(1),
        RegionOp::Const(sites) | RegionOp::Holding(_, _, sites) => Some(sites.len()),
        RegionOp::Intersection(parts) => parts.iter().filter_map(most_sites).min(),
        RegionOp::Filter(sites, _) | RegionOp::Masked { plain: sites, .. } | RegionOp::Difference(sites, _) => {
            most_sites(sites)
        }
        _ => None,
    }
}

fn most_places(place: &SiteOrSites) -> Option<usize> {
    match place {
        SiteOrSites::Site(_) => Some(1),
        SiteOrSites::Sites(region) => most_sites(region),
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
        MovesOp::Add(add) if add.has_large => None,
        MovesOp::Add(add) if add.place.as_site().is_some() => Some(1),
        MovesOp::Add(add) => most_places(&add.place)?.checked_mul(add.pieces.len()),
        MovesOp::Remove(remove) => most_places(&remove.place),
        MovesOp::Select(select) => {
            most_sites(&select.starts)?.checked_mul(select.ends.as_ref().map_or(Some(1), |(ends, _)| most_sites(ends))?)
        }
        MovesOp::Transfer(transfer) if !transfer.has_one_move_a_pair() => None,
        MovesOp::Transfer(transfer) => most_places(&transfer.starts)?.checked_mul(most_places(&transfer.ends)?),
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
