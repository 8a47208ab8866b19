//! Comparing a field of many sites at once.

use super::{Contents, Field, Pieces, SiteSet, Space, count_bits};

/// A word with fewer sites than this is quicker asked site by site than scanned.
const MANY_SITES: u32 = 4;

/// The numbers from one up to another. They may wrap round, and so be those outside a range.
#[derive(Clone, Copy)]
pub struct Interval {
    lowest: i32,
    span: u32,
}

impl Interval {
    #[inline(always)]
    pub fn new(lowest: i32, highest: i32) -> Self {
        Self { lowest, span: highest.wrapping_sub(lowest) as u32 }
    }

    #[inline(always)]
    pub fn contains(self, number: i32) -> bool {
        number.wrapping_sub(self.lowest) as u32 <= self.span
    }
}

impl Pieces {
    /// Those of the first `slots` slots, at most 128, whose state is one of two.
    #[inline]
    pub fn with_either_state(&self, slots: usize, [one, other]: [i32; 2]) -> u128 {
        let tops = &self.tops[..slots.min(self.tops.len())];
        let (low, high) = tops.split_at(tops.len().min(64));
        let scan = |tops| word(tops, Field::State, [Interval::new(one, one), Interval::new(other, other)]);
        u128::from(scan(low)) | if high.is_empty() { 0 } else { u128::from(scan(high)) << 64 }
    }

    /// Keeps the sites whose pile, or top piece, has a field within an interval; none if there is none.
    #[inline(always)]
    pub fn keep_by_field(&self, sites: &mut SiteSet, space: Space, field: Field, interval: Option<Interval>) {
        match interval {
            Some(interval) => self.keep_within(sites, space, field, interval),
            None => *sites = SiteSet::EMPTY,
        }
    }

    fn keep_within(&self, sites: &mut SiteSet, space: Space, field: Field, interval: Interval) {
        if count_bits(sites.head()) < MANY_SITES && sites.tail().is_empty() || sites.bound() > space.direct as usize {
            return sites.retain(|site| interval.contains(self.top(space.slot(site)).field(field)));
        }
        let tops = self.tops.get(space.offset as usize..).unwrap_or(&[]);
        let tops = &tops[..sites.bound().min(tops.len())];
        sites.keep_each_word(|index| tops.chunks(64).nth(index).map_or(0, |tops| word(tops, field, [interval])));
    }
}

fn one_by_one<const N: usize>(tops: &[Contents], field: Field, any_of: [Interval; N]) -> u64 {
    let passes = |top: &Contents| any_of.iter().fold(false, |any, interval| any | interval.contains(top.field(field)));
    tops.iter().rev().fold(0, |word, top| word << 1 | u64::from(passes(top)))
}

#[inline(always)]
fn word<const N: usize>(tops: &[Contents], field: Field, any_of: [Interval; N]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if super::has_avx2_bmi2() && matches!(field, Field::Count | Field::State | Field::Value) {
        // SAFETY: the processor has AVX2.
        return unsafe { by_eights(tops, field, any_of) };
    }
    one_by_one(tops, field, any_of)
}

/// For a field of 32 bits.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn by_eights<const N: usize>(tops: &[Contents], field: Field, any_of: [Interval; N]) -> u64 {
    use std::arch::x86_64::*;
    const { assert!(Contents::offset(Field::Count) == 4 && Contents::offset(Field::State) == 8) };
    let (eights, rest) = tops.as_chunks::<8>();
    let mut word = one_by_one(rest, field, any_of);
    for eight in eights.iter().rev() {
        // SAFETY: both are 128 bytes of plain numbers, with no padding.
        let [a, b, c, d] = unsafe { std::mem::transmute::<[Contents; 8], [__m256i; 4]>(*eight) };
        let evens_then_odds = match field {
            Field::Count => _mm256_unpackhi_epi64(_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)),
            Field::State => _mm256_unpacklo_epi64(_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)),
            _ => _mm256_unpackhi_epi64(_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)),
        };
        let fields = _mm256_permutevar8x32_epi32(evens_then_odds, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        let mut passing = _mm256_setzero_si256();
        for Interval { lowest, span } in any_of {
            let above = _mm256_sub_epi32(fields, _mm256_set1_epi32(lowest));
            let within = _mm256_cmpeq_epi32(_mm256_min_epu32(above, _mm256_set1_epi32(span as i32)), above);
            passing = _mm256_or_si256(passing, within);
        }
        word = word << 8 | _mm256_movemask_ps(_mm256_castsi256_ps(passing)) as u64;
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_finds_the_sites_that_comparing_each_does() {
        crate::state::detect_avx2_bmi2();
        let top =
            |site: i32| Contents { state: site * site % 5, value: 3 - site % 7, count: site % 3, ..Contents::EMPTY };
        let tops: Vec<Contents> = (0..64).map(top).collect();
        assert_eq!(word(&tops[..9], Field::State, [Interval::new(0, 1)]), 0b0_0111_0011);
        for (len, field) in
            (0..=64).flat_map(|len| [Field::Count, Field::State, Field::Value].map(|field| (len, field)))
        {
            let any_of = [Interval::new(2, -3), Interval::new(-1, 0)];
            assert_eq!(word(&tops[..len], field, any_of), one_by_one(&tops[..len], field, any_of));
        }
    }
}
