//! The members that are connected to a region, kept from one question to the next so that a flood need only go on.
//!
//! This is a cache, not part of the state. It is checked against the real members on every use.

use super::Masks;
use super::bits::{Bits, MOST_WORDS, with_width};
use super::masks::Flood;
use crate::board::Site;
use crate::state::{SiteSet, prefetch};

/// Always use it with the same masks and the same region.
#[derive(Clone, Default)]
pub struct Reach {
    /// Its sites, and straight after them their neighbours.
    words: [u64; 2 * MOST_WORDS],
}

impl Masks {
    /// Whether the group of a member has a site of every region. The links must be mutual.
    #[inline(always)]
    pub fn joins_all(
        &self,
        member: Site,
        members: impl Fn(usize) -> u64,
        regions: &[SiteSet],
        reaches: &mut [Reach],
    ) -> bool {
        with_width!(self.width, {
            let members = self.on_board::<WIDTH>(members);
            for (region, reach) in regions.iter().zip(reaches) {
                if !(reach.update(self, members, region) & Bits::only_bit(member.index())).any() {
                    return false;
                }
            }
            true
        })
    }
}

impl Reach {
    /// For a board of up to two words.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.words[..4]);
    }

    /// Starts again if one of its sites has left.
    #[inline(always)]
    fn update<const WIDTH: usize>(&mut self, masks: &Masks, members: Bits<WIDTH>, region: &SiteSet) -> Bits<WIDTH> {
        let mut known = Flood { group: Bits::nth(&self.words, 0), touched: Bits::nth(&self.words, 1) };
        if (known.group & !members).any() || !known.touched.any() {
            known = Flood { group: Bits::NONE, touched: Bits::by_word(|index| region.word(index)) };
        }
        let Flood { group, touched } = masks.go_on(known, members);
        self.words[..WIDTH].copy_from_slice(&group.0);
        self.words[WIDTH..2 * WIDTH].copy_from_slice(&touched.0);
        group
    }
}
