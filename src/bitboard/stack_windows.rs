//! Every place where a line through the top of a stack could lie, as masks of levels.

use super::halves;
use crate::board::{Direction, Layer, Site};
use crate::equipment::Equipment;
use crate::state::{Pieces, Slot};

const MOST_SITES: usize = 128 / Pieces::ROOM;
const MOST_KINDS: usize = 20;
const LANES: usize = 16;

/// The low and the high words of some masks. A filler has every bit.
type Block = [[u64; LANES]; 2];

pub struct StackWindows {
    /// `blocks_per_place` for each level of each site.
    blocks: Vec<Block>,
    blocks_per_place: usize,
}

fn masks(layer: &Layer, direction: Direction, length: isize, pivot: Site, level: usize) -> Vec<u128> {
    let mask = |[ahead, behind]: [&[Site]; 2], slope: isize, first: isize| {
        (first..first + length).try_fold(0, |mask, offset| {
            let half = if offset > 0 { ahead } else { behind };
            let site = offset.unsigned_abs().checked_sub(1).map_or(Some(&pivot), |index| half.get(index))?;
            let level = level.checked_add_signed(slope * offset).filter(|&level| level < Pieces::ROOM)?;
            Some(mask | Pieces::level_bit(Slot(site.0 as u32), level))
        })
    };
    let mut masks = Vec::from_iter(mask([&[], &[pivot; Pieces::ROOM]], 1, 1 - length));
    for halves in layer.lines(pivot, direction).iter().map(halves) {
        for slope in -1..=1 {
            masks.extend((1 - length..=0).filter_map(|first| mask(halves, slope, first)));
        }
    }
    masks
}

fn block(masks: &[u128]) -> Block {
    [0, 64].map(|shift| std::array::from_fn(|lane| masks.get(lane).map_or(u64::MAX, |mask| (mask >> shift) as u64)))
}

impl StackWindows {
    /// How many sites the state should keep a bit for each level of: all of the board's, if they are few.
    pub fn roomy_slots(equipment: &Equipment) -> usize {
        let sites = equipment.board().len();
        if sites <= MOST_SITES && equipment.pieces.len() <= MOST_KINDS { sites } else { 0 }
    }

    /// None for a large board or a long line, or if `reserve` refuses so many words.
    pub fn new(
        equipment: &Equipment,
        direction: Direction,
        length: usize,
        reserve: impl FnOnce(usize) -> bool,
    ) -> Option<Self> {
        let layer = Some(equipment.board()).filter(|layer| layer.len() <= MOST_SITES && length <= Pieces::ROOM)?;
        let most_lines = layer.sites().map(|pivot| layer.lines(pivot, direction).len()).max()?;
        reserve(2 * layer.len() * Pieces::ROOM * (3 * most_lines * length + LANES)).then_some(())?;
        let places = layer.sites().flat_map(|pivot| (0..Pieces::ROOM).map(move |level| (pivot, level)));
        let by_place: Vec<_> =
            places.map(|(pivot, level)| masks(layer, direction, length as isize, pivot, level)).collect();
        let blocks_per_place = by_place.iter().map(Vec::len).max()?.div_ceil(LANES);
        let blocks = by_place
            .iter()
            .flat_map(|masks| (0..blocks_per_place).map(|index| block(masks.get(index * LANES..).unwrap_or_default())));
        Some(Self { blocks: blocks.collect(), blocks_per_place })
    }

    /// None off the board, on an empty site, or if a stack has outgrown its room.
    #[inline(always)]
    pub fn is_filled(&self, pieces: &Pieces, pivot: Site) -> Option<bool> {
        let top = pieces.top(Slot(pivot.0 as u32));
        let level = Some(top.count.wrapping_sub(1) as usize).filter(|&level| level < Pieces::ROOM)?;
        let first = (pivot.index() * Pieces::ROOM + level) * self.blocks_per_place;
        let (blocks, others) = (self.blocks.get(first..first + self.blocks_per_place)?, !pieces.levels_of(top.what)?);
        for [low, high] in blocks {
            let mut borrows = 0;
            for lane in 0..LANES {
                let missing = low[lane] & others as u64 | high[lane] & (others >> 64) as u64;
                borrows |= missing.wrapping_sub(1) & !missing;
            }
            // Only a word of no bits borrows into the highest.
            if borrows >> 63 != 0 {
                return Some(true);
            }
        }
        Some(false)
    }
}
