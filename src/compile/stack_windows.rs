//! Every place where a line through the top of a stack could lie, tested without a branch.

use super::halves;
use crate::board::{Direction, Layer, Site};
use crate::state::{Level, Pieces, Slot};

/// A stack, and how far above the pivot's level to look in it.
type Place = (Slot, i32);

/// For each site, pairs of halves of one length: upright, and then level and sloping along each line.
pub struct StackWindows {
    by_site: Vec<Box<[Place]>>,
    /// One less than the length of a line.
    reach: usize,
}

impl StackWindows {
    /// No stack is this high.
    const BEYOND: i32 = 1 << 24;

    /// None if the table would be large.
    pub fn new(layer: &Layer, direction: Direction, length: usize) -> Option<Self> {
        let reach = Some(length - 1).filter(|&reach| reach < 8 && layer.len() <= 400)?;
        let through = |pivot: Site| {
            let half = |sites: &[Site], slope: i32| -> Vec<Place> {
                let place =
                    |index: usize| sites.get(index).map(|site| (Slot(site.0 as u32), slope * (index as i32 + 1)));
                (0..reach).map(|index| place(index).unwrap_or((Slot(0), Self::BEYOND))).collect()
            };
            let mut places = half(&vec![pivot; reach], -1);
            for [ahead, behind] in layer.lines(pivot, direction).iter().map(halves) {
                places.extend(
                    [0, -1, 1].into_iter().flat_map(|slope| [half(ahead, slope), half(behind, -slope)]).flatten(),
                );
            }
            places.into()
        };
        Some(Self { by_site: layer.sites().map(through).collect(), reach })
    }

    /// None off the board.
    #[inline(always)]
    pub fn is_filled(&self, pieces: &Pieces, pivot: Site) -> Option<bool> {
        let (places, top) = (self.by_site.get(pivot.index())?, pieces.top(Slot(pivot.0 as u32)));
        if top.is_empty() {
            return Some(false);
        }
        let holds = |&(slot, rise): &Place| pieces.holds(slot, Level(top.count - 1 + rise), top.what);
        Some(match self.reach {
            2 => has_run(places, 2, holds),
            3 => has_run(places, 3, holds),
            4 => has_run(places, 4, holds),
            reach => has_run(places, reach, holds),
        })
    }
}

#[inline(always)]
fn has_run(places: &[Place], reach: usize, holds: impl Fn(&Place) -> bool) -> bool {
    let run = |half: &[Place]| half[..reach].iter().rev().fold(0, |run, place| (run + 1) * usize::from(holds(place)));
    let (upright, lines) = places.split_at(reach);
    lines.chunks_exact(2 * reach).fold(run(upright), |most, line| most.max(run(line) + run(&line[reach..]))) >= reach
}
