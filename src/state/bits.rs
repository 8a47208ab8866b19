//! Counting and picking bits, with the processor's own instructions where it has them.
//!
//! They are chosen at run time, so that a build for any x86-64 machine is as fast as one for this machine.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One flag is quicker to test than the standard library's cache of features.
static HAS_AVX2_BMI2: AtomicBool = AtomicBool::new(false);

static ARE_FORGONE: AtomicBool = AtomicBool::new(false);

/// Keeps the whole process to portable code. It has no effect once a game has been loaded.
pub fn forgo_avx2_bmi2() {
    ARE_FORGONE.store(true, Relaxed);
}

/// Looks for the instructions that tuned code uses. Until this is called, the portable code runs.
pub fn detect_avx2_bmi2() -> bool {
    #[cfg(target_arch = "x86_64")]
    if !has_avx2_bmi2() && !ARE_FORGONE.load(Relaxed) {
        use std::is_x86_feature_detected as has;
        HAS_AVX2_BMI2.store(has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt"), Relaxed);
    }
    has_avx2_bmi2()
}

#[inline(always)]
pub fn has_avx2_bmi2() -> bool {
    #[cfg(test)]
    if IS_PORTABLE.get() {
        return false;
    }
    HAS_AVX2_BMI2.load(Relaxed)
}

#[cfg(test)]
thread_local!(static IS_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// Runs `body` as a processor without the instructions would. It must load its own games.
#[cfg(test)]
pub fn portably<T>(body: impl FnOnce() -> T) -> T {
    IS_PORTABLE.set(true);
    let result = body();
    IS_PORTABLE.set(false);
    result
}

/// Runs a closure that is compiled a second time for processors with the instructions. Mark it `#[inline(always)]`.
#[inline(always)]
pub fn tuned(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if has_avx2_bmi2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2_bmi2(body: impl FnOnce()) {
            body();
        }
        // SAFETY: the processor has these instructions.
        return unsafe { with_avx2_bmi2(body) };
    }
    body();
}

#[inline(always)]
pub fn count_bits(word: u64) -> u32 {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "popcnt")))]
    if has_avx2_bmi2() {
        let mut count = word;
        // SAFETY: the processor has the instruction, which touches one register and the flags.
        unsafe { std::arch::asm!("popcnt {0}, {0}", inout(reg) count, options(nomem, nostack)) };
        return count as u32;
    }
    count_portably(word)
}

#[cfg_attr(all(target_arch = "x86_64", not(target_feature = "popcnt")), cold, inline(never))]
fn count_portably(word: u64) -> u32 {
    word.count_ones()
}

/// The position of the set bit with `rank` lower ones, which must exist.
#[inline(always)]
pub fn select_bit(word: u64, rank: u32) -> u32 {
    match Bmi2::detected() {
        Some(bmi2) => bmi2.deposit(1 << rank, word).trailing_zeros(),
        None => select_portably(word, rank),
    }
}

#[cfg_attr(target_arch = "x86_64", cold, inline(never))]
fn select_portably(word: u64, rank: u32) -> u32 {
    (0..rank).fold(word, |word, _| word & (word - 1)).trailing_zeros()
}

/// Asks for a value to be brought into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    const LINE: usize = 64;
    // It may begin anywhere in a line, so its last byte can be in one more.
    let bytes = size_of_val(value);
    let straddles = bytes > align_of_val(value) && align_of_val(value) < LINE;
    for offset in (0..bytes).step_by(LINE).chain(straddles.then(|| bytes - 1)) {
        let _address = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has the instruction, which changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// Proof that the processor has the BMI2 instructions.
#[derive(Clone, Copy)]
pub struct Bmi2(());

macro_rules! bit_instruction {
    ($(#[$doc:meta])* $name:ident, $instruction:literal) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, bits: u64, mask: u64) -> u64 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `self` proves that the processor has the instruction, which touches no memory.
            unsafe {
                let result;
                std::arch::asm!(concat!($instruction, " {}, {}, {}"), lateout(reg) result, in(reg) bits, in(reg) mask, options(nomem, nostack, preserves_flags));
                result
            }
            #[cfg(not(target_arch = "x86_64"))]
            unreachable!("{} of {bits} under {mask}", $instruction)
        }
    };
}

impl Bmi2 {
    #[inline(always)]
    pub fn detected() -> Option<Self> {
        has_avx2_bmi2().then_some(Self(()))
    }

    bit_instruction! {
        /// The bits under a mask, packed at the low end.
        extract, "pext"
    }

    bit_instruction! {
        /// The low bits, spread out under a mask.
        deposit, "pdep"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_instructions_agree_with_the_portable_code() {
        detect_avx2_bmi2();
        for word in (1..500u64).map(|seed| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).chain([1, 1 << 63, u64::MAX]) {
            assert_eq!(count_bits(word), word.count_ones());
            (0..word.count_ones()).for_each(|rank| assert_eq!(select_bit(word, rank), select_portably(word, rank)));
        }
    }
}
