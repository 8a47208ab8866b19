//! Comparing the states of many sites at once.

use super::{Contents, Pieces};

impl Pieces {
    /// Those of the first `slots` slots, at most 128, whose state is one of two.
    #[inline]
    pub fn with_either_state(&self, slots: usize, states: [i32; 2]) -> u128 {
        let tops = &self.tops[..slots.min(self.tops.len())];
        let (low, high) = tops.split_at(tops.len().min(64));
        u128::from(word(low, states)) | if high.is_empty() { 0 } else { u128::from(word(high, states)) << 64 }
    }
}

fn one_by_one(tops: &[Contents], [first, second]: [i32; 2]) -> u64 {
    tops.iter().rev().fold(0, |word, top| word << 1 | u64::from((top.state == first) | (top.state == second)))
}

#[inline(always)]
fn word(tops: &[Contents], states: [i32; 2]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if super::has_avx2_bmi2() {
        // SAFETY: the processor has AVX2.
        return unsafe { by_eights(tops, states) };
    }
    one_by_one(tops, states)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn by_eights(tops: &[Contents], states: [i32; 2]) -> u64 {
    use std::arch::x86_64::*;
    const { assert!(std::mem::offset_of!(Contents, state) == 8) };
    let ([first, second], (eights, rest)) =
        ([_mm256_set1_epi32(states[0]), _mm256_set1_epi32(states[1])], tops.as_chunks::<8>());
    let mut word = one_by_one(rest, states);
    for eight in eights.iter().rev() {
        // SAFETY: both are 128 bytes of plain numbers, with no padding.
        let [a, b, c, d] = unsafe { std::mem::transmute::<[Contents; 8], [__m256i; 4]>(*eight) };
        let evens_then_odds = _mm256_unpacklo_epi64(_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
        let found = _mm256_permutevar8x32_epi32(evens_then_odds, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        let equal = _mm256_or_si256(_mm256_cmpeq_epi32(found, first), _mm256_cmpeq_epi32(found, second));
        word = word << 8 | _mm256_movemask_ps(_mm256_castsi256_ps(equal)) as u64;
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_finds_the_sites_that_comparing_each_does() {
        crate::state::detect_avx2_bmi2();
        let tops: Vec<Contents> =
            (0..64).map(|site| Contents { state: site * site % 5, value: 1, ..Contents::EMPTY }).collect();
        assert_eq!(word(&tops[..5], [1, 0]), 0b10011);
        for len in 0..=64 {
            assert_eq!(word(&tops[..len], [1, 0]), one_by_one(&tops[..len], [1, 0]));
        }
    }
}
