//! A transposition table that threads share without a lock, by Hyatt and Mann's exclusive or.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Depth, Value, Window};

const MOVE_BITS: u32 = 22;

#[derive(Clone, Copy)]
pub struct Entry {
    /// The value is within these bounds. They are equal, or one of them is open.
    pub bounds: Window,
    pub depth: Depth,
    /// By its place in the list.
    pub best: usize,
    /// The exact key of the position that was searched, which may have been reached by other moves.
    pub exact_key: u64,
}

pub struct Table(Box<[[AtomicU64; 3]]>);

impl Table {
    pub fn new(entries: usize) -> Self {
        Self(std::iter::repeat_with(Default::default).take(entries.next_power_of_two()).collect())
    }

    #[inline]
    fn slot(&self, key: u64) -> &[AtomicU64; 3] {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let [check, data, exact_key] = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        let (value, is_set) = (Value::from_bits(data as u32), |bit: u32| data >> bit & 1 != 0);
        (check ^ data ^ exact_key == key).then(|| Entry {
            bounds: Window {
                low: if is_set(40) { value } else { Window::OPEN.low },
                high: if is_set(41) { value } else { Window::OPEN.high },
            },
            depth: (data >> 32) as Depth,
            best: (data >> (64 - MOVE_BITS)) as usize,
            exact_key,
        })
    }

    /// It replaces whatever was in its slot.
    #[inline]
    pub fn put(&self, key: u64, Entry { bounds: Window { low, high }, depth, best, exact_key }: Entry) {
        let (has_low, has_high) = (low != Window::OPEN.low, high != Window::OPEN.high);
        let data = u64::from(if has_low { low } else { high }.to_bits())
            | u64::from(depth as u8) << 32
            | u64::from(has_low) << 40
            | u64::from(has_high) << 41
            | (best as u64) << (64 - MOVE_BITS);
        for (word, bits) in self.slot(key).iter().zip([key ^ data ^ exact_key, data, exact_key]) {
            word.store(bits, Relaxed);
        }
    }
}
