//! Hashes that are the same on every processor, since seeds are derived from them.

use std::hash::{Hash, Hasher};

/// Spreads any small value over 64 bits, so that digests can be combined with xor.
#[inline]
pub fn digest(value: impl Hash) -> u64 {
    let mut polynomial = Polynomial(0);
    value.hash(&mut polynomial);
    // The finaliser of SplitMix64.
    let mixed = polynomial.finish();
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// A polynomial hash of 64-bit words. That of `rustc_hash` is only as wide as a pointer, and may change.
struct Polynomial(u64);

impl Hasher for Polynomial {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.wrapping_add(word).wrapping_mul(0xf135_7aea_2e62_a9c5);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
            // A product carries a difference only upwards, so one in the top bits could cancel the next word's.
            self.0 ^= self.0 >> 32;
        }
        rest.iter().for_each(|&byte| self.write_u8(byte));
    }

    #[inline]
    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn the_digests_that_seeds_come_from_never_change() {
        assert_eq!(
            [digest(1u64), digest((digest(7u64), 3u64)), digest((9u64, -1i32, 2usize))],
            [0x26bc_ca20_5f50_4d18, 0x4d52_e642_19c2_1d61, 0x4491_de5a_711f_11a5]
        );
    }
}
