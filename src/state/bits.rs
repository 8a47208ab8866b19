//! Counting and picking bits, with the processor's own instructions where it has them.
//!
//! They are chosen at run time, so that a build for any x86-64 machine is as fast as one for this machine.

#[inline(always)]
pub fn count_bits(word: u64) -> u32 {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "popcnt")))]
    if is_x86_feature_detected!("popcnt") {
        let mut count = word;
        // SAFETY: the processor has the instruction, which touches one register and the flags.
        unsafe { std::arch::asm!("popcnt {0}, {0}", inout(reg) count, options(nomem, nostack)) };
        return count as u32;
    }
    word.count_ones()
}

/// The position of the set bit with `rank` lower ones, which must exist.
#[inline(always)]
pub fn select_bit(word: u64, rank: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("bmi2") {
        let mut bit = 1u64 << rank;
        // SAFETY: the processor has the instruction, which touches only these registers.
        unsafe { std::arch::asm!("pdep {0}, {0}, {1}", inout(reg) bit, in(reg) word, options(nomem, nostack)) };
        return bit.trailing_zeros();
    }
    select_portably(word, rank)
}

fn select_portably(word: u64, rank: u32) -> u32 {
    (0..rank).fold(word, |word, _| word & (word - 1)).trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_instructions_agree_with_the_portable_code() {
        for word in (1..500u64).map(|seed| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).chain([1, 1 << 63, u64::MAX]) {
            assert_eq!(count_bits(word), word.count_ones());
            (0..word.count_ones()).for_each(|rank| assert_eq!(select_bit(word, rank), select_portably(word, rank)));
        }
    }
}
