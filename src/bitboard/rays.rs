//! Lines of sight, by the classical approach to sliding pieces: a mask for each ray, cut at its nearest blocker.

use super::bits::{Bits, insert, width_for, with_width};
use crate::board::{Direction, Layer, Site};
use crate::state::SiteSet;

/// Which sites of each ray are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// Those before the blocker.
    Clear,
    /// The last of those.
    Farthest,
    Blocker,
    ClearAndBlocker,
}

impl Sight {
    /// The same for one ray as a list, of which so many sites are clear.
    #[inline(always)]
    pub fn part_of(self, ray: &[Site], clear: usize) -> &[Site] {
        let with_blocker = ray.len().min(clear + 1);
        match self {
            Self::Clear => &ray[..clear],
            Self::Farthest => &ray[clear.saturating_sub(1)..clear],
            Self::Blocker => &ray[clear..with_blocker],
            Self::ClearAndBlocker => &ray[..with_blocker],
        }
    }
}

/// The rays from each site along which the numbers of the sites rise, and those along which they fall.
pub struct Rays {
    width: usize,
    rising: Fans,
    falling: Fans,
}

/// The same number of masks for each site, which makes the loop over them predictable. The spare ones are empty.
struct Fans {
    per_site: usize,
    words: Box<[u64]>,
}

impl Rays {
    /// The most rays of either kind from one site.
    const MOST: usize = 16;

    /// None for a large or crowded board, or one on which the numbers along some ray both rise and fall.
    pub fn new(layer: &Layer, directions: &[Direction]) -> Option<Self> {
        let width = width_for(layer.len())?;
        let rays = |site| {
            directions.iter().flat_map(move |&direction| layer.radials(site, direction)).map(|ray| &ray.sites[1..])
        };
        let fans = |rises: bool| {
            let fan = |site| rays(site).filter(move |ray| ray.is_sorted() == rises);
            let per_site = layer.sites().map(|site| fan(site).count()).max().filter(|&most| most <= Self::MOST)?;
            let mut words = vec![0; layer.len() * per_site * width].into_boxed_slice();
            for site in layer.sites() {
                for (ray, mask) in fan(site).zip(words[site.index() * per_site * width..].chunks_mut(width)) {
                    ray.iter().for_each(|&seen| insert(mask, seen));
                }
            }
            Some(Fans { per_site, words })
        };
        let is_monotonic = |ray: &[Site]| ray.is_sorted_by(Site::lt) || ray.is_sorted_by(Site::gt);
        layer.sites().flat_map(rays).all(is_monotonic).then_some(())?;
        Some(Self { width, rising: fans(true)?, falling: fans(false)? })
    }

    /// What is seen from a site, which must be on the board, given the words of the blockers.
    #[inline(always)]
    pub fn seen(&self, from: Site, sight: Sight, blockers: impl Fn(usize) -> u64) -> SiteSet {
        with_width!(self.width, {
            let blockers = Bits::<WIDTH>::by_word(blockers);
            let seen = self.rising.seen::<WIDTH, true>(from, sight, blockers)
                | self.falling.seen::<WIDTH, false>(from, sight, blockers);
            match sight {
                Sight::Clear => seen & !blockers,
                Sight::Blocker => seen & blockers,
                Sight::Farthest | Sight::ClearAndBlocker => seen,
            }
            .set()
        })
    }
}

impl Fans {
    /// Each ray as far as its blocker, or else only the farthest site before that.
    #[inline(always)]
    fn seen<const WIDTH: usize, const RISES: bool>(
        &self,
        from: Site,
        sight: Sight,
        blockers: Bits<WIDTH>,
    ) -> Bits<WIDTH> {
        let mut seen = Bits::NONE;
        for &ray in &self.words.as_chunks().0[from.index() * self.per_site..][..self.per_site] {
            let mut ray = Bits(ray) & (Bits(ray) & blockers).as_far_as::<RISES>();
            if sight == Sight::Farthest {
                let clear = ray & !blockers;
                ray = clear & if RISES { clear.as_far_as::<false>() } else { clear.as_far_as::<true>() };
            }
            seen = seen | ray;
        }
        seen
    }
}
