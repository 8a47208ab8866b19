//! Sets of sites in one machine word, two or four, for the inner loops of small boards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::board::Site;
use crate::state::{Plane, SiteSet, State};

pub trait Word:
    Copy
    + PartialEq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Send
    + Sync
    + 'static
{
    const NONE: Self;
    const SITES: usize;

    /// Drops the sites that do not fit.
    fn of(sites: &SiteSet) -> Self;
    fn from_u128(sites: u128) -> Self;
    /// 0 past the last.
    fn word(self, index: usize) -> u64;
    /// Empty if the site does not fit.
    fn only(site: Site) -> Self;
    /// A plane of the board's own type of site. Bits past its last site mean nothing.
    fn plane(state: &State, plane: Plane) -> Self;
    fn set(self) -> SiteSet;
    /// Drops from a set the sites that are not in this one.
    fn narrow(self, sites: &mut SiteSet);
    fn count(self) -> usize;
    /// Removes the lowest site, which must exist.
    fn pop(&mut self) -> Site;
    /// Adds `offset` to each site. None may leave the word.
    fn shifted(self, offset: i32) -> Self;
    /// The sites up to and including the lowest of these; all if there is none.
    fn up_to_lowest(self) -> Self;
    /// The sites from the highest of these up; all if there is none.
    fn down_to_highest(self) -> Self;

    /// The first 128 sites.
    #[inline(always)]
    fn to_u128(self) -> u128 {
        u128::from(self.word(0)) | u128::from(self.word(1)) << 64
    }
}

macro_rules! word {
    ($word:ty, $words:literal, |$bits:ident| $down_to_highest:expr) => {
        impl Word for $word {
            const NONE: Self = 0;
            const SITES: usize = Self::BITS as usize;

            #[inline(always)]
            fn of(sites: &SiteSet) -> Self {
                Self::from_u128(u128::from(sites.head()) | u128::from(sites.word(1)) << 64)
            }

            #[inline(always)]
            fn from_u128(sites: u128) -> Self {
                sites as Self
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                self.checked_shr(64 * index as u32).unwrap_or(0) as u64
            }

            #[inline(always)]
            fn only(site: Site) -> Self {
                Self::checked_shl(1, site.0 as u32).unwrap_or(0)
            }

            #[inline(always)]
            fn plane(state: &State, plane: Plane) -> Self {
                let words = state.pieces.first_words::<$words>(plane);
                (0..$words).fold(0, |all, index| all | Self::from(words[index]) << (64 * index))
            }

            #[inline(always)]
            fn set(self) -> SiteSet {
                SiteSet::from_words(&std::array::from_fn::<_, $words, _>(|index| self.word(index)))
            }

            #[inline(always)]
            fn narrow(self, sites: &mut SiteSet) {
                sites.keep_words(self as u64, &[self.word(1)][..$words - 1]);
            }

            #[inline(always)]
            fn count(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn pop(&mut self) -> Site {
                let lowest = self.trailing_zeros();
                *self &= self.wrapping_sub(1);
                Site(lowest as i32)
            }

            #[inline(always)]
            fn shifted(self, offset: i32) -> Self {
                self.rotate_left(offset as u32)
            }

            #[inline(always)]
            fn up_to_lowest(self) -> Self {
                self ^ self.wrapping_sub(1)
            }

            #[inline(always)]
            fn down_to_highest(self) -> Self {
                let $bits = self | 1;
                $down_to_highest
            }
        }
    };
}

/// The sites from each one up. Shifting two words takes longer than looking this up.
static FROM_SITE: [u128; 128] = {
    let (mut table, mut site) = ([0; 128], 0);
    while site < 128 {
        table[site] = u128::MAX << site;
        site += 1;
    }
    table
};

word!(u64, 1, |bits| (i64::MIN >> bits.leading_zeros()) as u64);
word!(u128, 2, |bits| FROM_SITE[bits.ilog2() as usize]);
