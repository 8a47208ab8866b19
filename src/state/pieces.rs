//! The pieces of a position. One writer keeps the sites, the bit planes and the hash in step.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::{Contents, Layout, Level, Plane, SiteSet, Slot, Space};
use crate::equipment::{Piece, Player};

#[derive(Debug, Default, PartialEq)]
pub struct Pieces {
    /// The pile, or the top of the stack, in each slot.
    tops: Vec<Contents>,
    planes: Vec<u64>,
    words_per_plane: usize,
    /// Every level of every stack, sorted by slot and then from the bottom up. Empty in a flat game.
    levels: Vec<Contents>,
    /// Where each slot's stack starts in `levels`, and one more entry for the end.
    stack_starts: Vec<u32>,
    /// Kept only for rules about repetition, and only in a flat game.
    running_hash: Option<u64>,
}

impl Clone for Pieces {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.tops.clone_from(&source.tops);
        self.planes.clone_from(&source.planes);
        if self.is_stacking() || source.is_stacking() {
            self.levels.clone_from(&source.levels);
            self.stack_starts.clone_from(&source.stack_starts);
        }
        (self.words_per_plane, self.running_hash) = (source.words_per_plane, source.running_hash);
    }
}

/// Spreads any small value over 64 bits, so that digests can be combined with xor.
#[inline]
pub fn digest(value: impl Hash) -> u64 {
    let mixed = FxBuildHasher.hash_one(value);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

#[inline]
fn site_digest(index: usize, contents: Contents) -> u64 {
    if contents == Contents::EMPTY { 0 } else { digest((index, contents)) }
}

impl Pieces {
    pub(super) fn new(layout: &Layout, stacking: bool, hashed: bool) -> Self {
        let words_per_plane = layout.slots.div_ceil(64);
        Self {
            tops: vec![Contents::EMPTY; layout.slots],
            planes: vec![0; words_per_plane * Plane::piece(Piece(layout.pieces as u16)).0 as usize],
            words_per_plane,
            levels: Vec::new(),
            stack_starts: if stacking { vec![0; layout.slots + 1] } else { Vec::new() },
            running_hash: (hashed && !stacking).then_some(0),
        }
    }

    #[inline(always)]
    pub fn is_stacking(&self) -> bool {
        !self.stack_starts.is_empty()
    }

    /// The pile, or the top of the stack with its height as the count.
    #[inline(always)]
    pub fn top(&self, slot: Slot) -> Contents {
        *self.tops.get(slot.index()).unwrap_or(&Contents::EMPTY)
    }

    /// From the bottom up. In a flat game, a pile is one level.
    #[inline]
    pub fn stack(&self, slot: Slot) -> &[Contents] {
        let index = slot.index();
        match self.tops.get(index) {
            Some(top) if top.is_empty() => &[],
            Some(_) if self.is_stacking() => {
                &self.levels[self.stack_starts[index] as usize..self.stack_starts[index + 1] as usize]
            }
            Some(top) => std::slice::from_ref(top),
            None => &[],
        }
    }

    /// A flat game has no levels, and gives the pile for any.
    #[inline]
    pub fn at(&self, slot: Slot, level: Level) -> Contents {
        if level.is_top() || !self.is_stacking() {
            return self.top(slot);
        }
        *self.stack(slot).get(level.0 as usize).unwrap_or(&Contents::EMPTY)
    }

    #[inline(always)]
    pub fn words(&self, plane: Plane, space: Space) -> &[u64] {
        let start = plane.0 as usize * self.words_per_plane + space.offset as usize / 64;
        self.planes.get(start..start + (space.direct as usize).div_ceil(64)).unwrap_or(&[])
    }

    /// The sites of a plane. For the default space that includes those off the board.
    #[inline(always)]
    pub fn plane(&self, plane: Plane, space: Space) -> SiteSet {
        SiteSet::from_words(self.words(plane, space))
    }

    #[inline(always)]
    pub fn keep_plane(&self, sites: &mut SiteSet, plane: Plane, space: Space) {
        let (head, tail) = self.words(plane, space).split_first().unwrap_or((&0, &[]));
        sites.keep_words(*head, tail);
    }

    #[inline(always)]
    pub fn drop_plane(&self, sites: &mut SiteSet, plane: Plane, space: Space) {
        let (head, tail) = self.words(plane, space).split_first().unwrap_or((&0, &[]));
        sites.drop_words(*head, tail);
    }

    /// Replaces a pile. In a stacking game, use the methods for levels.
    #[inline(always)]
    pub fn put(&mut self, slot: Slot, new: Contents) {
        let Some(top) = self.tops.get_mut(slot.index()) else { return };
        let new = if new.is_empty() { new.with_piece(Piece::NONE, Player::NOBODY) } else { new };
        let old = std::mem::replace(top, new);
        if let Some(hash) = &mut self.running_hash {
            *hash ^= site_digest(slot.index(), old) ^ site_digest(slot.index(), new);
        }
        if (old.what, old.who, old.is_empty()) == (new.what, new.who, new.is_empty()) {
            return;
        }
        let (word, bit) = (slot.index() / 64, 1 << (slot.0 % 64));
        for contents in [old, new] {
            if !contents.is_empty() {
                for plane in [Plane::OCCUPIED, Plane::owner(contents.who()), Plane::piece(contents.what)] {
                    self.planes[plane.0 as usize * self.words_per_plane + word] ^= bit;
                }
            }
        }
    }

    /// Adds a level to a stack, above all the others for [`Level::TOP`]. A level past the top is not added.
    pub fn insert(&mut self, slot: Slot, level: Level, piece: Contents) {
        let height = self.stack(slot).len();
        let level = if level.is_top() { height } else { level.0 as usize };
        if level <= height && slot.index() + 1 < self.stack_starts.len() {
            self.levels.insert(self.stack_starts[slot.index()] as usize + level, piece.with_count(1));
            self.stack_starts[slot.index() + 1..].iter_mut().for_each(|start| *start += 1);
            self.mirror_top(slot);
        }
    }

    /// Removes a level from a stack.
    pub fn take(&mut self, slot: Slot, level: Level) -> Option<Contents> {
        let piece = self.levels.remove(self.level_index(slot, level)?);
        self.stack_starts[slot.index() + 1..].iter_mut().for_each(|start| *start -= 1);
        self.mirror_top(slot);
        Some(piece)
    }

    /// Changes a level of a stack, or a pile.
    pub fn update(&mut self, slot: Slot, level: Level, change: impl FnOnce(Contents) -> Contents) {
        if !self.is_stacking() {
            self.put(slot, change(self.top(slot)));
        } else if let Some(index) = self.level_index(slot, level) {
            self.levels[index] = change(self.levels[index]);
            self.mirror_top(slot);
        }
    }

    fn level_index(&self, slot: Slot, level: Level) -> Option<usize> {
        let height = self.stack(slot).len();
        let level = if level.is_top() { height.checked_sub(1)? } else { level.0 as usize };
        (level < height && self.is_stacking()).then(|| self.stack_starts[slot.index()] as usize + level)
    }

    fn mirror_top(&mut self, slot: Slot) {
        let (start, end) = (self.stack_starts[slot.index()], self.stack_starts[slot.index() + 1]);
        let top = if start == end { Contents::EMPTY } else { self.levels[end as usize - 1] };
        self.put(slot, top.with_count((end - start) as i32));
    }

    /// How many pieces are in stacks altogether.
    pub fn stacked(&self) -> usize {
        self.levels.len()
    }

    /// Equal for equal arrangements of pieces.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.running_hash.unwrap_or_else(|| {
            let tops = self.tops.iter().enumerate().fold(0, |hash, (index, &top)| hash ^ site_digest(index, top));
            if self.levels.is_empty() { tops } else { tops ^ digest(&self.levels) }
        })
    }
}
