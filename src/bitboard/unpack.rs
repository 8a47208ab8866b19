//! From bits to an array with an element for each, eight at a time by a table.

pub trait Bit: Copy + 'static {
    const BYTES: &[[Self; 8]; 256];
}

const fn bytes<T: Copy>(clear: T, set: T) -> [[T; 8]; 256] {
    let (mut table, mut place) = ([[clear; 8]; 256], 0);
    while place < 256 * 8 {
        if (place / 8) >> (place % 8) & 1 != 0 {
            table[place / 8][place % 8] = set;
        }
        place += 1;
    }
    table
}

impl Bit for bool {
    const BYTES: &[[Self; 8]; 256] = &bytes(false, true);
}

impl Bit for f32 {
    const BYTES: &[[Self; 8]; 256] = &bytes(0.0, 1.0);
}

/// `words` has a bit for each element of `out`.
#[inline]
pub fn unpack<T: Bit>(words: &[u64], out: &mut [T]) {
    let eight = |index: usize| &T::BYTES[usize::from((words[index / 8] >> (index % 8 * 8)) as u8)];
    let (chunks, rest) = out.as_chunks_mut::<8>();
    chunks.iter_mut().enumerate().for_each(|(index, chunk)| *chunk = *eight(index));
    if !rest.is_empty() {
        rest.iter_mut().zip(eight(chunks.len())).for_each(|(element, bit)| *element = *bit);
    }
}

/// The same for the bits at some places, of which those from 128 up are clear. It has no branch, and so is vectorised.
#[inline(always)]
pub fn unpack_at(bits: u128, places: &[u32], out: &mut [f32]) {
    let [a, b, c, d] = [0, 32, 64, 96].map(|shift| (bits >> shift) as u32);
    for (element, &place) in out.iter_mut().zip(places) {
        let within = |quarter: u32| u32::from(place / 32 == quarter).wrapping_neg();
        let word = a & within(0) | b & within(1) | c & within(2) | d & within(3);
        *element = (word >> (place % 32) & 1) as i32 as f32;
    }
}
