//! Lines in the making: the windows of the board that hold pieces of one player only.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::bitboard::spans;
use crate::engine::{Cx, Rules};
use crate::state::{Chance, Plane};

/// A window's filling is its owner, counted from 0, times this, plus the pieces in it.
pub const FILLINGS: usize = 8;
const LENGTHS: RangeInclusive<usize> = 3..=FILLINGS - 1;
/// The filling of a window that two players have pieces in.
const BLOCKED: u8 = u8::MAX;
const MOST_SITES: usize = 1024;

#[derive(Clone)]
pub struct Lines {
    pub length: usize,
    /// For each site, the numbers of the windows that it is in.
    through: Vec<Vec<u32>>,
    windows: usize,
}

impl Lines {
    /// None if the rules look for no line, or if counting would cost too much.
    pub fn of(rules: &Rules) -> Option<Self> {
        let (board, space) = (rules.equipment.board(), rules.layout.own_space());
        let (length, direction) =
            rules.longest_line.filter(|(length, _)| LENGTHS.contains(length) && board.len() <= MOST_SITES)?;
        let start = Cx::begin(rules, Chance::seeded(0)).ok()?;
        let armies = rules.equipment.all_players().iter();
        let armies: Vec<_> = armies.map(|player| start.state.pieces.plane(Plane::owner(player), space)).collect();
        let (mut through, mut numbers) = (vec![Vec::new(); board.len()], FxHashMap::default());
        for (line, range) in board.sites().flat_map(|pivot| spans(board, direction, pivot, length)) {
            let (mut sites, next) = (line[range].to_vec(), numbers.len() as u32);
            sites.sort_unstable();
            sites.dedup();
            // A line that the set-up makes is evidently none that counts.
            if !armies.iter().any(|army| sites.iter().all(|&site| army.contains(site))) {
                numbers.entry(sites).or_insert_with_key(|sites| {
                    sites.iter().for_each(|site| through[site.index()].push(next));
                    next
                });
            }
        }
        Some(Self { length, through, windows: numbers.len() })
    }

    /// How many windows have each filling. Empty ones are not counted.
    pub fn count(&self, cx: &Cx<'_>) -> [u16; 256] {
        let (mut fillings, mut counts): (SmallVec<[u8; 1024]>, _) = (smallvec![0; self.windows], [0u16; 256]);
        for (first, player) in (0u8..).step_by(FILLINGS).zip(cx.equipment().all_players().iter()) {
            let own = cx.state.pieces.plane(Plane::owner(player), cx.rules.layout.own_space());
            for &window in own.iter().filter_map(|site| self.through.get(site.index())).flatten() {
                let old = fillings[window as usize];
                let new = match old {
                    0 => first + 1,
                    _ if old.wrapping_sub(first) < FILLINGS as u8 => old + 1,
                    _ => BLOCKED,
                };
                fillings[window as usize] = new;
                counts[usize::from(old)] = counts[usize::from(old)].wrapping_sub(1);
                counts[usize::from(new)] = counts[usize::from(new)].wrapping_add(1);
            }
        }
        counts
    }
}
