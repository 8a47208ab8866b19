//! Patterns that cannot be fused: on a wide board, or in directions that change.

use std::sync::Arc;

use super::patterns::slide_ends;
use crate::engine::{Generate, Label};
use crate::ir::{DirectionList, Geometry, Goal, Lengths, MovePattern, RoamingHop, SiteTest};
use crate::state::SiteSet;

/// Steps and slides on a board of any size.
pub(super) fn wide(pattern: Arc<MovePattern>, goal: Goal) -> Generate {
    Generate::new(move |cx, origins| {
        let mut passing =
            |test: Option<&SiteTest>| test.map_or(SiteSet::EMPTY, |test| test.filter.apply(cx, pattern.domain.clone()));
        let (directions, lengths, open) = match &pattern.geometry {
            Geometry::Slides(directions, lengths, open) => (directions, *lengths, passing(Some(open))),
            Geometry::Steps(directions) => (directions, Lengths { skipped: 0, max: 1 }, SiteSet::EMPTY),
            Geometry::Leaps(..) | Geometry::Hops(..) | Geometry::FarHops { .. } => {
                unreachable!("only steps and slides are planned on a wide board")
            }
        };
        let stops = passing(pattern.lands.as_ref());
        for origin in origins {
            let (tally, rays) = (cx.candidates.tally(), pattern.rays(cx, directions, origin));
            let (label, mut ends) = (Label::ends(pattern.template, origin), SiteSet::EMPTY);
            for end in
                rays.flat_map(|ray| slide_ends(ray, lengths, |site| open.contains(site), |site| stops.contains(site)))
            {
                // A site that two rays reach is the end of two slides, but of one step.
                if ends.contains(end) && matches!(pattern.geometry, Geometry::Slides(..)) {
                    cx.candidates.add(label, &SiteSet::only(end));
                }
                ends.insert(end);
            }
            cx.candidates.add(label, &ends);
            if goal == Goal::Any && cx.has_found_move(tally) {
                return;
            }
        }
    })
}

pub(super) fn roaming_hop(hop: Arc<RoamingHop>) -> Generate {
    Generate::tuned(
        #[inline(always)]
        move |cx, _| {
            let (origin, mut spare) = (hop.start.site(cx), DirectionList::new());
            if !hop.space.is_on_board(origin) {
                return;
            }
            let (hurdles, lands) = (hop.hurdles.eval(cx), hop.lands.eval(cx));
            let layer = cx.equipment().topology.layer(hop.space.site_type);
            for &direction in hop.directions.lend(cx, hop.space, origin, &mut spare) {
                for radial in layer.radials(origin, direction) {
                    if let [_, over, end, ..] = radial.sites[..] {
                        let is_open = (hurdles >> over.0 & lands >> end.0) as u64 & 1;
                        cx.candidates.add_word(Label::hop([origin, over, end], hop.template), is_open);
                    }
                }
            }
        },
    )
}
