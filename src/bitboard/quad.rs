//! Four words as one set, for boards of up to 16 by 16.

use super::Word;
use super::bits::Bits;
use crate::board::Site;
use crate::state::{Plane, SiteSet, State};

pub type Quad = Bits<4>;

impl Word for Quad {
    const NONE: Self = Self([0; 4]);
    const SITES: usize = 256;

    #[inline(always)]
    fn of(sites: &SiteSet) -> Self {
        Self::by_word(|index| sites.word(index))
    }

    #[inline(always)]
    fn from_u128(sites: u128) -> Self {
        Self::by_word(|index| sites.word(index))
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn only(site: Site) -> Self {
        Self::only_bit(site.index())
    }

    #[inline(always)]
    fn plane(state: &State, plane: Plane) -> Self {
        Self(state.pieces.first_words(plane))
    }

    #[inline(always)]
    fn set(self) -> SiteSet {
        SiteSet::from_words(&self.0)
    }

    #[inline(always)]
    fn narrow(self, sites: &mut SiteSet) {
        sites.keep_words(self.0[0], &self.0[1..]);
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.0.into_iter().map(u64::count_ones).sum::<u32>() as usize
    }

    #[inline(always)]
    fn pop(&mut self) -> Site {
        let lowest = self.end::<true>();
        *self = *self ^ Self::only_bit(lowest);
        Site::at(lowest)
    }

    #[inline(always)]
    fn shifted(self, offset: i32) -> Self {
        let (words, bits) = ((offset >> 6) as usize, offset & 63);
        let source = |index: usize, lower: usize| self.0[index.wrapping_sub(words).wrapping_sub(lower) % 4];
        Self::by_word(|index| source(index, 0) << bits | source(index, 1) >> 1 >> (63 - bits))
    }

    #[inline(always)]
    fn up_to_lowest(self) -> Self {
        self.as_far_as::<true>()
    }

    #[inline(always)]
    fn down_to_highest(self) -> Self {
        self.as_far_as::<false>()
    }
}
