//! Where a slide from one site can reach, worked out without a branch (the classical approach to sliding pieces).

use super::Word;
use crate::board::Site;
use crate::state::Bmi2;

/// The rays from one site, in pairs of one whose site numbers rise and one whose numbers fall.
#[derive(Clone, Copy)]
pub struct RayMasks<W> {
    pairs: [Pair<W>; 4],
    /// Too close to end on.
    pub near: W,
}

#[derive(Clone, Copy)]
struct Pair<W> {
    sites: W,
    falling: W,
    /// How many of the sites are in the first word, and how many are in the falling ray.
    in_first_word: u32,
    below: u32,
}

pub fn word_of<W: Word>(sites: &[Site]) -> W {
    sites.iter().fold(W::NONE, |word, &site| word | W::only(site))
}

impl<W: Word> RayMasks<W> {
    /// With how many pairs it has. None for rays that bend back, meet, or are too many or too long.
    pub fn new(origin: Site, rays: &[Vec<Site>], skipped: usize) -> Option<(Self, usize)> {
        let (mut halves, mut counts, mut covered, mut near) = ([[W::NONE; 2]; 4], [0, 0], W::NONE, W::NONE);
        for ray in rays {
            let (falls, sites) = (ray[0] < origin, word_of::<W>(ray));
            if !ray.is_sorted_by(|a, b| (a > b) == falls) || sites & covered != W::NONE || ray.len() > 31 {
                return None;
            }
            halves.get_mut(counts[usize::from(falls)])?[usize::from(falls)] = sites;
            counts[usize::from(falls)] += 1;
            (covered, near) = (covered | sites, near | word_of(&ray[..ray.len().min(skipped)]));
        }
        let pairs = halves.map(|[rising, falling]| {
            let sites = rising | falling;
            Pair { sites, falling, in_first_word: sites.word(0).count_ones(), below: falling.count() as u32 }
        });
        Some((Self { pairs, near }, counts[0].max(counts[1])))
    }

    /// The sites of the first `PAIRS` pairs, up to and including the first that is blocked on each ray.
    #[inline(always)]
    pub fn reach<const PAIRS: usize>(&self, blocked: W, bmi2: Option<Bmi2>) -> W {
        let mut reached = W::NONE;
        for pair in &self.pairs[..PAIRS] {
            reached = reached
                | match bmi2 {
                    Some(bmi2) => W::from_u128(pair.gathered(blocked.to_u128(), bmi2)),
                    None => pair.in_place(blocked),
                };
        }
        reached
    }
}

impl<W: Word> Pair<W> {
    #[inline(always)]
    fn in_place(&self, blocked: W) -> W {
        let (rising, falling) = (self.sites ^ self.falling, self.falling);
        rising & (rising & blocked).up_to_lowest() | falling & (falling & blocked).down_to_highest()
    }

    /// The same, with the pair packed into one word first, which is quicker than working on two.
    #[inline(always)]
    fn gathered(&self, blocked: u128, bmi2: Bmi2) -> u128 {
        let halves = |sites: u128| [sites as u64, (sites >> 64) as u64];
        let ([low, high], [blocked_low, blocked_high]) = (halves(self.sites.to_u128()), halves(blocked));
        let packed = bmi2.extract(blocked_low, low) | bmi2.extract(blocked_high, high) << self.in_first_word;
        let falling = (1 << self.below) - 1;
        let reached = (packed & !falling).up_to_lowest() & (packed & falling).down_to_highest();
        u128::from(bmi2.deposit(reached, low)) | u128::from(bmi2.deposit(reached >> self.in_first_word, high)) << 64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_sliding_stop_at_the_first_blocked_site() {
        crate::state::detect_avx2_bmi2();
        let rays = [[70, 80, 90].map(Site).to_vec(), [50, 40, 30].map(Site).to_vec()];
        let (masks, _) = RayMasks::<u128>::new(Site(60), &rays, 0).unwrap();
        let sites = |numbers: &[i32]| word_of::<u128>(&numbers.iter().copied().map(Site).collect::<Vec<_>>());
        for (blocked, reached) in [(&[80, 90, 55][..], &[30, 40, 50, 70, 80][..]), (&[30, 50], &[50, 70, 80, 90])] {
            for bmi2 in [None, Bmi2::detected()] {
                assert_eq!(masks.reach::<2>(sites(blocked), bmi2), sites(reached));
            }
        }
    }
}
