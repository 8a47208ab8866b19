//! Sets of sites whose width is known to the compiler, so that they stay in registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::board::Site;
use crate::state::{SiteSet, count_bits};

/// The numbers of words for which the algorithms are compiled.
const WIDTHS: [usize; 6] = [1, 2, 3, 4, 6, 8];
pub(super) const MOST_WORDS: usize = WIDTHS[WIDTHS.len() - 1];
/// A larger board has no tables of masks, which grow with the square of its size.
pub const MOST_SITES: usize = 64 * MOST_WORDS;

/// The least width that holds so many sites.
pub(super) fn width_for(sites: usize) -> Option<usize> {
    WIDTHS.into_iter().find(|width| sites <= width * 64)
}

/// Evaluates `$body` with the constant `WIDTH` equal to `$width`, which came from [`width_for`].
macro_rules! with_width {
    ($width:expr, $body:block) => {
        with_width!($width, $body, 1 => 1, 2 => 2, 3 => 3, 4 => 4, 6 => 6, _ => 8)
    };
    ($width:expr, $body:block, $($case:pat => $known:literal),*) => {
        match $width {
            $($case => {
                const WIDTH: usize = $known;
                $body
            })*
        }
    };
}
pub(super) use with_width;

/// The sites whose bits are set, in ascending order.
#[inline(always)]
pub fn sites_in(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Site> {
    words.enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let site = (word != 0).then(|| Site::at(index * 64 + word.trailing_zeros() as usize));
            word &= word.wrapping_sub(1);
            site
        })
    })
}

#[inline(always)]
pub(super) fn insert(words: &mut [u64], site: Site) {
    words[site.index() / 64] |= 1 << (site.index() % 64);
}

#[derive(Clone, Copy)]
pub struct Bits<const WIDTH: usize>(pub(super) [u64; WIDTH]);

impl<const WIDTH: usize> Bits<WIDTH> {
    pub const NONE: Self = Self([0; WIDTH]);

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "`array::from_fn` and iterators are not always inlined")]
    pub fn by_word(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; WIDTH];
        for index in 0..WIDTH {
            words[index] = word(index);
        }
        Self(words)
    }

    /// One of the sets that lie end to end in a table.
    #[inline(always)]
    pub fn nth(table: &[u64], index: usize) -> Self {
        Self(table.as_chunks().0[index])
    }

    #[inline(always)]
    pub fn only_bit(site: usize) -> Self {
        Self::by_word(|index| u64::from(WIDTH == 1 || site / 64 == index) << (site % 64))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.into_iter().map(count_bits).sum()
    }

    /// The lowest site, or the highest, without a branch. It is `usize::MAX` for the empty set.
    #[inline(always)]
    pub fn end<const LOWEST: bool>(self) -> usize {
        let mut end = usize::MAX;
        for step in 0..WIDTH {
            let index = if LOWEST { WIDTH - 1 - step } else { step };
            let word = self.0[index];
            let bit = if LOWEST { word.trailing_zeros() } else { 63 ^ word.leading_zeros() };
            end = std::hint::select_unpredictable(word != 0, index * 64 + bit as usize, end);
        }
        end
    }

    /// The sites up to and including the lowest of these, or down to the highest. All sites, if there is none.
    #[inline(always)]
    pub fn as_far_as<const LOWEST: bool>(self) -> Self {
        let (mut sites, mut unblocked) = (Self::NONE, u64::MAX);
        for step in 0..WIDTH {
            let index = if LOWEST { step } else { WIDTH - 1 - step };
            let word = self.0[index];
            let part = if LOWEST { word ^ word.wrapping_sub(1) } else { u64::MAX << (word | 1).ilog2() };
            sites.0[index] = part & unblocked;
            unblocked &= u64::from(word == 0).wrapping_neg();
        }
        sites
    }

    /// The same sites if a condition holds, and otherwise none.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        Self::by_word(|index| self.0[index] & u64::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn set(self) -> SiteSet {
        SiteSet::from_words(&self.0)
    }
}

impl<const WIDTH: usize> BitAnd for Bits<WIDTH> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::by_word(|index| self.0[index] & other.0[index])
    }
}

impl<const WIDTH: usize> BitOr for Bits<WIDTH> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::by_word(|index| self.0[index] | other.0[index])
    }
}

impl<const WIDTH: usize> BitXor for Bits<WIDTH> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self::by_word(|index| self.0[index] ^ other.0[index])
    }
}

impl<const WIDTH: usize> PartialEq for Bits<WIDTH> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        !(*self ^ *other).any()
    }
}

impl<const WIDTH: usize> Not for Bits<WIDTH> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::by_word(|index| !self.0[index])
    }
}
