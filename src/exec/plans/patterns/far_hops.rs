//! Hops that may start and end some way from their hurdle, as a flying king's and a cannon's do.

use crate::bitboard::{RayMasks, Word, word_of};
use crate::board::Site;
use crate::ir::Gaps;

/// The rays from one site.
pub(super) struct Fan<W> {
    /// Each with those of its sites that could be a hurdle.
    rays: Vec<(W, Vec<Site>)>,
    hurdles: W,
    masks: Option<RayMasks<W>>,
}

/// The sites that pass each test of a hop.
#[derive(Clone, Copy)]
pub(super) struct Ground<W> {
    pub hurdles: W,
    pub open: W,
    /// With these, the only landing is the first site past the hurdle that is not open.
    pub stops: Option<W>,
}

impl<W: Word> Fan<W> {
    pub fn new(origin: Site, mut rays: Vec<Vec<Site>>, gaps: Gaps) -> Self {
        rays.retain(|ray| ray.len() > 1);
        let masks = RayMasks::new(origin, &rays, 0).filter(|_| gaps.before > 0).map(|(masks, _)| masks);
        let hurdles = |ray: &[Site]| word_of::<W>(&ray[..(ray.len() - 1).min(gaps.before.saturating_add(1))]);
        let rays: Vec<_> = rays.into_iter().map(|ray| (hurdles(&ray), ray)).collect();
        Self { hurdles: rays.iter().fold(W::NONE, |all, ray| all | ray.0), rays, masks }
    }

    /// Shows each hop as the last site that it jumps and its end. Masks rule out most rays without a branch.
    #[inline(always)]
    pub fn visit(&self, ground: Ground<W>, gaps: Gaps, mut visit: impl FnMut(Site, Site)) {
        let has = |sites: W, site: Site| sites & W::only(site) != W::NONE;
        let (blocked, mut suspects) = (ground.hurdles | !ground.open, self.hurdles & ground.hurdles);
        if let Some(masks) = &self.masks {
            suspects = suspects & masks.reach::<4>(blocked, None);
        }
        if suspects == W::NONE {
            return;
        }
        for (hurdles, ray) in &self.rays {
            if *hurdles & suspects == W::NONE {
                continue;
            }
            let first = ray.iter().position(|&site| has(blocked, site));
            let Some(first) = first.filter(|&first| has(*hurdles & suspects, ray[first])) else { continue };
            let further = ray[first + 1..].iter().take(gaps.further).take_while(|&&site| has(ground.hurdles, site));
            for last in first..first + 1 + further.count() {
                for &end in ray[last + 1..].iter().take(gaps.after.saturating_add(1)) {
                    let is_open = has(ground.open, end);
                    if ground.stops.map_or(is_open, |stops| !is_open && has(stops, end)) {
                        visit(ray[last], end);
                    }
                    if !is_open {
                        break;
                    }
                }
            }
        }
    }
}
