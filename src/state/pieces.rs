//! The pieces of a position. One writer keeps the sites, the bit planes and the hash in step.

use super::{Contents, Layout, Level, Plane, SiteSet, Slot, Space, digest};
use crate::equipment::{Equipment, Piece, Player};

#[derive(Debug, Default, PartialEq)]
pub struct Pieces {
    /// The pile, or the top of the stack, in each slot.
    pub(super) tops: Vec<Contents>,
    pub(super) planes: Vec<u64>,
    words_per_plane: u32,
    /// The planes of the other types of site are apart, so that naming such a type slows nothing else.
    other_planes: Vec<u64>,
    other_words: usize,
    /// Whether any piece stands on another type of site than the board's own.
    pub(crate) has_strays: bool,
    is_journalled: bool,
    /// Every level of every stack, sorted by slot and then from the bottom up. Empty in a flat game.
    pub(super) levels: Vec<Contents>,
    /// Where each slot's stack starts in `levels`, and one more entry for the end.
    pub(super) stack_starts: Vec<u32>,
    /// The stacks of this many first slots are filled up with blanks to [`Pieces::ROOM`] levels.
    pub(super) roomy_slots: u32,
    /// For each kind of piece, a byte for each of those slots, with a bit for each level.
    pub(super) level_planes: Vec<u128>,
    /// Kept only for rules about repetition, and only on a large flat board.
    running_hash: Option<u64>,
    /// What each slot held before it was written, while some look-ahead is to be undone that way.
    journal: Vec<(Slot, Contents)>,
    open_journals: u32,
}

/// Above this many slots, undoing writes beats copying them all.
const COPIED_SLOTS: usize = 40;
/// Above this many, a running hash beats working it out.
const FEW_SLOTS: usize = 24;
const SITE_KEY: u64 = 0xd1b5_4a32_d192_ed03;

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
        if self.other_words + source.other_words != 0 {
            self.other_planes.clone_from(&source.other_planes);
        }
        (self.other_words, self.is_journalled) = (source.other_words, source.is_journalled);
        self.has_strays = source.has_strays;
        if self.is_stacking() || source.is_stacking() {
            self.levels.clone_from(&source.levels);
            self.stack_starts.clone_from(&source.stack_starts);
            self.roomy_slots = source.roomy_slots;
            if source.roomy_slots != 0 || !self.level_planes.is_empty() {
                self.level_planes.clone_from(&source.level_planes);
            }
        }
        (self.words_per_plane, self.running_hash) = (source.words_per_plane, source.running_hash);
    }
}

/// Mixes all the bits of two words.
#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

/// 0 for an empty site.
#[inline(always)]
fn site_digest(index: usize, contents: Contents) -> u64 {
    let [piece, marks] = contents.words();
    if piece | marks == 0 { 0 } else { folded_product(folded_product(piece, marks), index as u64) }
}

impl Pieces {
    pub(super) fn new(layout: &Layout, stacking: bool, hashed: bool) -> Self {
        let (own_slots, planes) =
            (layout.own_space().direct as usize, Plane::piece(Piece(layout.pieces as u16)).0 as usize);
        let (words_per_plane, is_large) = (own_slots.div_ceil(64), own_slots > FEW_SLOTS && !stacking);
        let other_words = layout.slots.div_ceil(64) - words_per_plane;
        let roomy_slots = if stacking { layout.roomy_slots } else { 0 };
        let stack_starts = (0..=layout.slots).map(|slot| (slot.min(roomy_slots) * Self::ROOM) as u32);
        Self {
            tops: vec![Contents::EMPTY; layout.slots],
            // The last plane can be read two words too far.
            planes: vec![0; words_per_plane * planes + 2],
            words_per_plane: words_per_plane as u32,
            other_planes: vec![0; other_words * planes],
            other_words,
            is_journalled: is_large && (hashed || own_slots > COPIED_SLOTS),
            levels: vec![Contents::EMPTY; roomy_slots * Self::ROOM],
            stack_starts: if stacking { stack_starts.collect() } else { Vec::new() },
            roomy_slots: roomy_slots as u32,
            level_planes: vec![0; if roomy_slots == 0 { 0 } else { layout.pieces }],
            running_hash: (hashed && is_large).then_some(0),
            ..Self::default()
        }
    }

    /// The words in each plane of the default space.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.words_per_plane as usize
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

    #[inline(always)]
    pub fn words(&self, plane: Plane, space: Space) -> &[u64] {
        let plane = plane.0 as usize;
        if !space.is_default() {
            let start = plane * self.other_words + space.offset as usize / 64 - self.width();
            return self.other_planes.get(start..start + (space.direct as usize).div_ceil(64)).unwrap_or(&[]);
        }
        match self.width() {
            1 => std::slice::from_ref(self.planes.get(plane).unwrap_or(&0)),
            words => self.planes.get(plane * words..(plane + 1) * words).unwrap_or(&[]),
        }
    }

    /// Whether look-ahead is undone write by write, so that each must go through [`Self::put`].
    pub fn is_journalled(&self) -> bool {
        self.is_journalled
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
        let [piece, marks] = if new.is_empty() { new.with_piece(Piece::NONE, Player::NOBODY) } else { new }.words();
        self.put_words(slot, piece, marks);
    }

    /// Words are passed in registers. Copying fields that were just written one by one would stall the processor.
    fn put_words(&mut self, slot: Slot, piece: u64, marks: u64) {
        if self.open_journals != 0 {
            self.journal.push((slot, self.top(slot)));
        }
        self.write(slot, Contents::from_words([piece, marks]));
    }

    #[inline(always)]
    pub fn is_unwatched(&self) -> bool {
        self.open_journals == 0 && self.running_hash.is_none()
    }

    #[inline(never)]
    fn toggle_other(&mut self, planes: [Plane; 2], slot: Slot) {
        let word = slot.index() / 64 - self.width();
        for plane in [Plane::OCCUPIED, planes[0], planes[1]] {
            self.other_planes[plane.0 as usize * self.other_words + word] ^= 1 << (slot.0 % 64);
        }
        self.has_strays = self.other_planes[..self.other_words].iter().any(|&occupied| occupied != 0);
    }

    /// For slots of the default space, in one word.
    #[inline(always)]
    pub(super) fn toggle_own(&mut self, piece: Contents, slot: Slot, bits: u64) {
        let (width, word) = (self.width(), slot.index() / 64);
        let planes = self.planes.as_mut_slice();
        for plane in [Plane::piece(piece.what), Plane::owner_of(piece), Plane::OCCUPIED] {
            planes[plane.0 as usize * width + word] ^= bits;
        }
    }

    #[inline(always)]
    fn is_own(&self, slot: Slot) -> bool {
        slot.0 / 64 < self.words_per_plane
    }

    /// A quick `put` for a slot with nothing in it, not even marks. Says whether it applied.
    #[inline(always)]
    pub fn place_on_empty(&mut self, slot: Slot, piece: Contents) -> bool {
        let is_plain = self.is_unwatched() && self.is_own(slot);
        let Some(top) = self.tops.get_mut(slot.index()).filter(|top| is_plain && top.is_blank()) else { return false };
        *top = piece;
        self.toggle_own(piece, slot, 1 << (slot.0 % 64));
        true
    }

    /// A quick move of a lone piece that is its usual owner's to an empty slot. Says whether it applied.
    #[inline(always)]
    pub fn shift_to_empty(&mut self, from: Slot, to: Slot, equipment: &Equipment) -> bool {
        let (Some(&piece), Some(&target)) = (self.tops.get(from.index()), self.tops.get(to.index())) else {
            return false;
        };
        let is_simple = piece.count == 1 && target.is_empty() && piece.what != Piece::NONE;
        if !(is_simple
            && piece.who() == equipment.piece(piece.what).owner
            && self.is_own(from.max(to))
            && self.running_hash.is_none())
        {
            return false;
        }
        (self.tops[from.index()], self.tops[to.index()]) = (Contents::EMPTY, piece);
        if (from.0 ^ to.0) < 64 {
            self.toggle_own(piece, from, 1 << (from.0 % 64) | 1 << (to.0 % 64));
        } else {
            self.toggle_own(piece, from, 1 << (from.0 % 64));
            self.toggle_own(piece, to, 1 << (to.0 % 64));
        }
        if self.open_journals != 0 {
            self.journal.extend([(from, piece), (to, target)]);
        }
        true
    }

    /// The first words of a plane of the default space. Any past its end mean nothing.
    #[inline(always)]
    pub fn first_words<const WORDS: usize>(&self, plane: Plane) -> [u64; WORDS] {
        let start = plane.0 as usize * self.width();
        self.planes.get(start..start + WORDS).and_then(|words| words.try_into().ok()).unwrap_or([0; WORDS])
    }

    /// The first 64 sites of a plane of the default space.
    #[inline(always)]
    pub fn head(&self, plane: Plane) -> u64 {
        self.planes.get(plane.0 as usize * self.width()).copied().unwrap_or(0)
    }

    /// Starts to note writes, so that they can be undone, if that is cheaper than a copy.
    #[inline(always)]
    pub(super) fn open_journal(&mut self) -> Option<usize> {
        self.open_journals += u32::from(self.is_journalled);
        self.is_journalled.then_some(self.journal.len())
    }

    #[inline]
    pub(super) fn close_journal(&mut self, first: usize, undo: bool) {
        self.open_journals -= 1;
        while undo
            && self.journal.len() > first
            && let Some((slot, old)) = self.journal.pop()
        {
            self.write(slot, old);
        }
        if self.open_journals == 0 {
            self.journal.clear();
        }
    }

    /// The sites of a space whose pile, or top piece, passes a test.
    #[inline(always)]
    pub fn matching(&self, space: Space, test: impl Fn(&Contents) -> bool) -> SiteSet {
        let tops = self.tops.get(space.offset as usize..(space.offset + space.direct) as usize).unwrap_or(&[]);
        let word = |tops: &[Contents]| tops.iter().rev().fold(0, |word, top| word << 1 | u64::from(test(top)));
        if tops.len() <= 64 {
            return SiteSet::from_word(word(tops));
        }
        SiteSet::from_words(&tops.chunks(64).map(word).collect::<smallvec::SmallVec<[u64; 16]>>())
    }

    #[inline(always)]
    fn write(&mut self, slot: Slot, new: Contents) {
        let Some(top) = self.tops.get_mut(slot.index()) else { return };
        let old = std::mem::replace(top, new);
        if let Some(hash) = &mut self.running_hash {
            *hash ^= site_digest(slot.index(), old) ^ site_digest(slot.index(), new);
        }
        if (old.what, old.who, old.is_empty()) == (new.what, new.who, new.is_empty()) {
            return;
        }
        self.toggle(old, slot);
        self.toggle(new, slot);
    }

    #[inline(always)]
    fn toggle(&mut self, contents: Contents, slot: Slot) {
        match contents.is_empty() {
            true => {}
            false if self.is_own(slot) => self.toggle_own(contents, slot, 1 << (slot.0 % 64)),
            false => self.toggle_other([Plane::owner_of(contents), Plane::piece(contents.what)], slot),
        }
    }

    /// Sets the state of a pile or of the top of a stack, and returns the one that it had.
    #[inline(always)]
    pub fn replace_state(&mut self, slot: Slot, state: i32) -> i32 {
        let before = self.top(slot).state;
        let is_plain = self.is_unwatched() && slot.0 >= self.roomy_slots;
        match (self.tops.get_mut(slot.index()).filter(|_| is_plain), self.stack_starts.get(slot.index() + 1)) {
            (Some(top), None) => top.state = state,
            (Some(top), Some(&end)) if !top.is_empty() => {
                (top.state, self.levels[end as usize - 1].state) = (state, state)
            }
            _ => self.set_state_carefully(slot, state),
        }
        before
    }

    #[inline(never)]
    fn set_state_carefully(&mut self, slot: Slot, state: i32) {
        self.update(slot, Level::TOP, |piece| Contents { state, ..piece });
    }

    /// Equal for equal arrangements of pieces.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.running_hash.unwrap_or_else(|| {
            // Each site has its own multiplier, so that the products need not wait for one another.
            let keys = std::iter::successors(Some(SITE_KEY), |key| Some(key.wrapping_add(SITE_KEY).rotate_left(23)));
            let keyed = |([piece, marks], key): ([u64; 2], u64)| folded_product(piece, marks ^ key);
            let tops = self.tops.iter().map(|top| top.words()).zip(keys).map(keyed).fold(0, |hash, site| hash ^ site);
            if self.levels.is_empty() { tops } else { tops ^ digest(&self.levels) }
        })
    }
}
