//! Sets of sites in one machine word or two, for the inner loops of small boards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::board::Site;
use crate::engine::{Cx, MakerId, Shape};
use crate::state::SiteSet;

pub(super) trait Word:
    Copy
    + Eq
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

    fn of(sites: &SiteSet) -> Self;
    /// From the first words of a set or a plane.
    fn of_words(words: &[u64]) -> Self;
    fn offer(self, cx: &mut Cx<'_>, maker: MakerId, shape: Shape);
    /// Adds `offset` to each site. None may leave the word.
    fn shifted(self, offset: i32) -> Self;
    /// The sites up to and including the lowest of these; all if there is none.
    fn up_to_lowest(self) -> Self;
    /// The sites from the highest of these up; all if there is none.
    fn down_to_highest(self) -> Self;
}

macro_rules! word {
    ($word:ty, |$sites:ident| $of:expr) => {
        impl Word for $word {
            const NONE: Self = 0;
            const SITES: usize = Self::BITS as usize;

            #[inline(always)]
            fn of($sites: &SiteSet) -> Self {
                $of
            }

            #[inline(always)]
            fn of_words(words: &[u64]) -> Self {
                (0..Self::SITES / 64)
                    .fold(0, |all, index| all | Self::from(*words.get(index).unwrap_or(&0)) << (64 * index))
            }

            #[inline(always)]
            fn offer(self, cx: &mut Cx<'_>, maker: MakerId, shape: Shape) {
                for base in (0..Self::SITES / 64).map(|index| 64 * index) {
                    cx.offer_word(maker, shape, Site(base as i32), (self >> base) as u64);
                }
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
                Self::MAX << (self | 1).ilog2()
            }
        }
    };
}

word!(u64, |sites| sites.head());
word!(u128, |sites| u128::from(sites.head()) | u128::from(sites.word(1)) << 64);
