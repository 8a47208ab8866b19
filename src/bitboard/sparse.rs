//! Neighbours and groups on a board that is too large for masks, by lists of steps.

use smallvec::{SmallVec, smallvec};

use super::bits::insert;
use crate::board::{Direction, Layer, Site};
use crate::state::SiteSet;

/// A board without bounds fits, with no allocation.
type Words = SmallVec<[u64; 32]>;

/// Every neighbour of some sites, be it one of them or not.
pub fn around(layer: &Layer, directions: &[Direction], sites: &SiteSet) -> SiteSet {
    let mut words: Words = smallvec![0; layer.len().div_ceil(64)];
    let around = words.as_mut_slice();
    for &direction in directions {
        for site in sites {
            layer.steps(site, direction).iter().for_each(|&next| insert(around, next));
        }
    }
    SiteSet::from_words(around)
}

/// The sites that `start` reaches through `members`, depth first. It must be on the board, and need not be a member.
pub fn group(layer: &Layer, directions: &[Direction], start: Site, members: &SiteSet) -> SiteSet {
    let mut words: Words = (0..layer.len().div_ceil(64)).map(|index| members.word(index)).collect();
    let (unreached, mut waiting) = (words.as_mut_slice(), SmallVec::<[Site; 64]>::new());
    unreached[start.index() / 64] &= !(1 << (start.index() % 64));
    waiting.push(start);
    while let Some(site) = waiting.pop() {
        for &next in directions.iter().flat_map(|&direction| layer.steps(site, direction)) {
            let (word, bit) = (&mut unreached[next.index() / 64], 1 << (next.index() % 64));
            if *word & bit != 0 {
                *word ^= bit;
                waiting.push(next);
            }
        }
    }
    let group = unreached;
    group.iter_mut().enumerate().for_each(|(index, word)| *word ^= members.word(index));
    group[start.index() / 64] |= 1 << (start.index() % 64);
    SiteSet::from_words(group)
}
