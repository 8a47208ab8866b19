//! The groups that a set of sites falls into, worked out from those of the most similar set that was seen lately.
//!
//! This is a cache, not part of the state. Rules tend to ask about the same few sets, give or take a site.

use super::Masks;
use super::bits::{Bits, with_width};
use crate::state::SiteSet;

#[derive(Default)]
struct Partition {
    /// The address of the masks that it was made with.
    masks: usize,
    last_use: u64,
    /// The members, and then each group in the order of their lowest sites.
    words: Vec<u64>,
    sizes: Vec<i32>,
}

#[derive(Default)]
pub struct Partitions {
    /// Enough for two players, before a move and after it.
    recent: [Partition; 4],
    uses: u64,
}

impl Partitions {
    /// The size of each group, in the order of their lowest sites. The links must be mutual.
    #[inline]
    pub fn sizes(&mut self, masks: &Masks, members: &SiteSet) -> &[i32] {
        let found = with_width!(masks.width, { self.find::<WIDTH>(masks, members) });
        self.uses += 1;
        self.recent[found].last_use = self.uses;
        &self.recent[found].sizes
    }

    /// Which of the recent partitions is that of the members. If none is, it replaces the least recently used.
    fn find<const WIDTH: usize>(&mut self, masks: &Masks, members: &SiteSet) -> usize {
        let members = masks.on_board::<WIDTH>(|index| members.word(index));
        let address = std::ptr::from_ref(masks).addr();
        let (mut nearest, mut fewest_changes) = (None, members.count() / 2 + 1);
        for (index, known) in self.recent.iter().enumerate().filter(|(_, known)| known.masks == address) {
            let theirs = Bits::nth(&known.words, 0);
            match (theirs & !members | members & !theirs).count() {
                0 => return index,
                changes if changes < fewest_changes => (nearest, fewest_changes) = (Some(index), changes),
                _ => {}
            }
        }
        let others = (0..self.recent.len()).filter(|&index| Some(index) != nearest);
        let oldest = others.min_by_key(|&index| self.recent[index].last_use).unwrap_or(0);
        let Partition { mut words, mut sizes, .. } = std::mem::take(&mut self.recent[oldest]);
        let earlier = nearest.map_or(&[][..], |nearest| &self.recent[nearest].words[WIDTH..]);
        regroup(masks, members, earlier, &mut words);
        sizes.clear();
        sizes.extend(words.as_chunks::<WIDTH>().0[1..].iter().map(|&group| Bits(group).count() as i32));
        self.recent[oldest] = Partition { masks: address, last_use: 0, words, sizes };
        oldest
    }
}

/// Keeps the earlier groups that have lost no site, and floods the rest of the members.
fn regroup<const WIDTH: usize>(masks: &Masks, members: Bits<WIDTH>, earlier: &[u64], words: &mut Vec<u64>) {
    words.clear();
    words.extend(members.0);
    let mut loose = members;
    for &group in earlier.as_chunks().0.iter().filter(|&&group| !(Bits(group) & !members).any()) {
        words.extend(group);
        loose = loose & !Bits(group);
    }
    while loose.any() {
        let flood = masks.flood(loose.end::<true>(), loose);
        loose = loose & !flood.group;
        let joins_others = (flood.touched & members & !flood.group).any();
        let group = if joins_others { flood.group | take_touched(words, flood.touched) } else { flood.group };
        insert_in_order(words, group);
    }
}

/// Removes the groups that meet some sites, and returns their union.
#[inline(always)]
fn take_touched<const WIDTH: usize>(words: &mut Vec<u64>, touched: Bits<WIDTH>) -> Bits<WIDTH> {
    let (groups, mut taken, mut kept) = (words.as_chunks_mut().0, Bits::NONE, 1);
    for index in 1..groups.len() {
        let group = Bits(groups[index]);
        let is_touched = (group & touched).any();
        (groups[kept], taken) = (group.0, taken | group.when(is_touched));
        kept += usize::from(!is_touched);
    }
    words.truncate(kept * WIDTH);
    taken
}

#[inline(always)]
fn insert_in_order<const WIDTH: usize>(words: &mut Vec<u64>, group: Bits<WIDTH>) {
    words.extend(group.0);
    let (groups, before) = (words.as_chunks_mut().0, group.as_far_as::<true>());
    let mut place = groups.len() - 1;
    while place > 1 && !(Bits(groups[place - 1]) & before).any() {
        groups[place] = groups[place - 1];
        place -= 1;
    }
    groups[place] = group.0;
}
