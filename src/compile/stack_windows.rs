//! The stacks that a line through the top of a stack could pass, tested without a branch.

use super::halves;
use crate::board::{Direction, Layer, Site};
use crate::state::{Pieces, Slot};

/// For each site, the halves of each line through it, all filled up to one length.
pub struct StackWindows {
    /// With each slot is a mask, which is 0 for a filler.
    by_site: Vec<Box<[(Slot, u32)]>>,
    /// One less than the length of a line.
    reach: usize,
}

/// A run is counted in a byte for each slope: falling, level and rising.
type Runs = u32;

impl StackWindows {
    /// None if the table would be large.
    pub fn new(layer: &Layer, direction: Direction, length: usize) -> Option<Self> {
        let reach = Some(length - 1).filter(|&reach| reach < 8 && layer.len() <= 400)?;
        let slot =
            |half: &[Site], index: usize| half.get(index).map_or((Slot(0), 0), |site| (Slot(site.0 as u32), u32::MAX));
        let through = |pivot| {
            let halves = layer.lines(pivot, direction).iter().flat_map(halves);
            halves.flat_map(|half| (0..reach).map(move |index| slot(half, index))).collect()
        };
        Some(Self { by_site: layer.sites().map(through).collect(), reach })
    }

    /// None off the board, or if the stacks hold too many pieces.
    #[inline(always)]
    pub fn is_filled(&self, pieces: &Pieces, pivot: Site) -> Option<bool> {
        match self.reach {
            3 => self.has_run(pieces, pivot, 3),
            reach => self.has_run(pieces, pivot, reach),
        }
    }

    #[inline(always)]
    fn has_run(&self, pieces: &Pieces, pivot: Site, reach: usize) -> Option<bool> {
        let (lines, pivot) = (self.by_site.get(pivot.index())?, Slot(pivot.0 as u32));
        let top = pieces.top(pivot);
        let alike = pieces.stacked_alike(top.what).filter(|_| !top.is_empty())?;
        if alike.count_ones() as usize <= reach {
            return Some(false);
        }
        // The pivot's level is bit 8.
        let near =
            |(slot, mask): (Slot, u32)| ((pieces.levels_among(alike, slot) << 8) >> (top.count - 1)) as u32 & mask;
        let mut longest = (!near((pivot, u32::MAX)) << 24).leading_zeros();
        for line in lines.chunks_exact(2 * reach) {
            let (mut runs, mut unbroken): (Runs, [Runs; 2]) = (0, [0x01_01_01; 2]);
            for distance in 1..=reach {
                let [ahead, behind] = [near(line[distance - 1]), near(line[reach + distance - 1])];

                let slopes = |levels: u32, [first, last]: [usize; 2]| {
                    levels >> first & 1 | levels & 0x100 | (levels >> last & 1) << 16
                };
                unbroken[0] &= slopes(ahead, [8 - distance, 8 + distance]);
                unbroken[1] &= slopes(behind, [8 + distance, 8 - distance]);
                runs += unbroken[0] + unbroken[1];
            }
            longest = longest.max(runs & 0xff).max(runs >> 8 & 0xff).max(runs >> 16);
        }
        Some(longest as usize >= reach)
    }
}
