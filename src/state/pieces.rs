//! The pieces of a position. One writer keeps the sites, the bit planes and the hash in step.

use super::journal::{Change, Journal};
use super::stacks::Stacks;
use super::{Contents, Layout, Level, Plane, SiteSet, Slot, Space, digest};
use crate::board::Site;
use crate::equipment::{Equipment, Piece, Player};

#[derive(Debug, Default)]
pub struct Pieces {
    /// The pile, or the top of the stack, in each slot.
    pub(super) tops: Vec<Contents>,
    /// How many first slots are the default space's.
    own_slots: usize,
    /// Whether any later slot has ever been written. Until then they are neither copied nor hashed.
    uses_others: bool,
    pub(super) planes: Vec<u64>,
    words_per_plane: u32,
    /// The planes of the other types of site are apart, so that naming such a type slows nothing else.
    other_planes: Vec<u64>,
    other_words: usize,
    /// Whether any piece stands on another type of site than the board's own.
    pub(crate) has_other_site_types: bool,
    is_journalled: bool,
    /// Empty in a flat game.
    pub(super) stacks: Stacks,
    /// Kept only for rules about repetition, and only on a large flat board.
    running_hash: Option<u64>,
    pub(super) journal: Journal,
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
        let shape = |pieces: &Self| (pieces.own_slots, pieces.tops.len(), pieces.other_planes.len());
        if self.uses_others || source.uses_others || shape(self) != shape(source) {
            self.tops.clone_from(&source.tops);
            self.other_planes.clone_from(&source.other_planes);
            (self.own_slots, self.words_per_plane) = (source.own_slots, source.words_per_plane);
            (self.uses_others, self.has_other_site_types) = (source.uses_others, source.has_other_site_types);
            self.other_words = source.other_words;
        } else {
            self.tops[..source.own_slots].copy_from_slice(&source.tops[..source.own_slots]);
        }
        self.planes.clone_from(&source.planes);
        if self.is_stacking() || source.is_stacking() {
            self.stacks.copy_from(&source.stacks);
        }
        (self.is_journalled, self.running_hash) = (source.is_journalled, source.running_hash);
    }
}

impl PartialEq for Pieces {
    fn eq(&self, other: &Self) -> bool {
        (&self.tops, &self.planes, &self.other_planes) == (&other.tops, &other.planes, &other.other_planes)
            && self.tall_stacks().eq(other.tall_stacks())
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
    let [piece, attributes] = contents.words();
    if piece | attributes == 0 { 0 } else { folded_product(folded_product(piece, attributes), index as u64) }
}

/// The planes that show a pile, unless it is empty.
#[inline(always)]
fn planes_of(pile: Contents) -> Option<[Plane; 3]> {
    (!pile.is_empty()).then(|| [Plane::piece(pile.what), Plane::owner_of(pile), Plane::OCCUPIED])
}

impl Pieces {
    pub(super) fn new(layout: &Layout, stacking: bool, hashed: bool) -> Self {
        let (own_slots, planes) =
            (layout.own_space().direct as usize, Plane::piece(Piece(layout.pieces as u16)).0 as usize);
        let (words_per_plane, is_large) = (own_slots.div_ceil(64), own_slots > FEW_SLOTS && !stacking);
        let other_words = layout.slots.div_ceil(64) - words_per_plane;
        Self {
            tops: vec![Contents::EMPTY; layout.slots],
            own_slots,
            // The last plane can be read three words too far.
            planes: vec![0; words_per_plane * planes + 3],
            words_per_plane: words_per_plane as u32,
            other_planes: vec![0; other_words * planes],
            other_words,
            is_journalled: stacking || is_large && (hashed || own_slots > COPIED_SLOTS),
            stacks: if stacking { Stacks::new(layout) } else { Stacks::default() },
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
        self.stacks.exist()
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

    /// The lowest site of a plane, if it has any.
    #[inline(always)]
    pub fn first_site(&self, plane: Plane, space: Space) -> Site {
        let mut words = self.words(plane, space).iter().zip((0..).step_by(64));
        words
            .find(|&(&sites, _)| sites != 0)
            .map_or(Site::OFF, |(sites, base)| Site(base + sites.trailing_zeros() as i32))
    }

    /// Whether look-ahead is undone write by write, so that each must go through [`Self::put`].
    #[inline(always)]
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
        let [piece, attributes] =
            if new.is_empty() { new.with_piece(Piece::NONE, Player::NOBODY) } else { new }.words();
        self.put_words(slot, piece, attributes);
    }

    /// A quick [`Self::put`] for a pile that keeps its kind of piece and its owner, and neither was nor will be empty.
    #[inline(always)]
    pub fn put_alike(&mut self, slot: Slot, new: Contents) {
        debug_assert!(!new.is_empty() && planes_of(new) == planes_of(self.top(slot)));
        match self.is_unwatched() {
            true => self.tops[slot.index()] = new,
            false => self.put(slot, new),
        }
    }

    /// Words are passed in registers. Copying fields that were just written one by one would stall the processor.
    fn put_words(&mut self, slot: Slot, piece: u64, attributes: u64) {
        self.journal.note(Change::Pile(slot, self.top(slot)));
        self.write(slot, Contents::from_words([piece, attributes]));
    }

    #[inline(always)]
    pub fn is_unwatched(&self) -> bool {
        !self.journal.is_open() && self.running_hash.is_none()
    }

    /// Toggles the planes of what a slot outside the default space held, and of what it holds now.
    #[inline(never)]
    fn note_other(&mut self, slot: Slot, old: Option<[Plane; 3]>) {
        let word = slot.index() / 64 - self.width();
        for plane in old.into_iter().chain(planes_of(self.top(slot))).flatten() {
            self.other_planes[plane.0 as usize * self.other_words + word] ^= 1 << (slot.0 % 64);
        }
        self.uses_others = true;
        self.has_other_site_types = self.other_planes[..self.other_words].iter().any(|&occupied| occupied != 0);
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
    pub(super) fn is_own(&self, slot: Slot) -> bool {
        slot.index() < self.own_slots
    }

    /// A quick `put` for a slot with nothing in it, not even attributes. Says whether it applied.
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
        self.journal.note(Change::Pile(from, piece));
        self.journal.note(Change::Pile(to, target));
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

    /// The one writer of piles and of the tops of stacks. It leaves the journal to its callers.
    #[inline(always)]
    pub(super) fn write(&mut self, slot: Slot, new: Contents) {
        let Some(top) = self.tops.get_mut(slot.index()) else { return };
        let old = std::mem::replace(top, new);
        if let Some(hash) = &mut self.running_hash {
            *hash ^= site_digest(slot.index(), old) ^ site_digest(slot.index(), new);
        }
        if !self.is_own(slot) {
            return self.note_other(slot, planes_of(old));
        }
        self.toggle_both(slot, old, new);
    }

    /// For a slot of the default space.
    #[inline(always)]
    pub(super) fn toggle_both(&mut self, slot: Slot, old: Contents, new: Contents) {
        // Whether a site was or will be empty is hard to predict, and toggling no bit is cheaper than a wrong guess.
        let bit = |pile: Contents| u64::from(!pile.is_empty()) << (slot.0 % 64);
        self.toggle_own(old, slot, bit(old));
        self.toggle_own(new, slot, bit(new));
    }

    /// Sets the state of a pile or of the top of a stack, and returns the one that it had.
    #[inline(always)]
    pub fn replace_state(&mut self, slot: Slot, state: i32) -> i32 {
        let top = self.top(slot);
        if self.running_hash.is_none() && self.is_own(slot) && !top.is_empty() {
            self.journal.note(Change::State(slot, top.state));
            self.write_state(slot, state);
        } else {
            self.set_state_carefully(slot, state);
        }
        top.state
    }

    /// For an occupied slot, if there is no running hash. It leaves the journal to its callers.
    #[inline(always)]
    pub(super) fn write_state(&mut self, slot: Slot, state: i32) {
        let top = &mut self.tops[slot.index()];
        top.state = state;
        if let Some(level) = self.stacks.level_mut(slot, top.count as usize - 1) {
            level.state = state;
        }
    }

    /// The same for the slots from `first` on, unless one is empty. Says whether it applied.
    #[inline(always)]
    pub fn write_states(&mut self, first: Slot, states: impl ExactSizeIterator<Item = i32>) -> bool {
        let tops = &mut self.tops[first.index()..][..states.len()];
        if tops.iter().any(|top| top.is_empty()) {
            return false;
        }
        tops.iter_mut().zip(states).for_each(|(top, state)| top.state = state);
        for (slot, top) in (first.0..).map(Slot).zip(tops) {
            let Some(level) = self.stacks.level_mut(slot, top.count as usize - 1) else { break };
            level.state = top.state;
        }
        true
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
            let keyed = |([piece, attributes], key): ([u64; 2], u64)| folded_product(piece, attributes ^ key);
            let own = self.tops[..self.own_slots].iter().map(|top| top.words()).zip(keys).map(keyed);
            let own = own.fold(0, |hash, site| hash ^ site);
            if self.uses_others || self.is_stacking() { own ^ self.hash_of_rest() } else { own }
        })
    }

    /// The other types of site, and what lies under the tops of stacks. 0 if there is nothing there.
    fn hash_of_rest(&self) -> u64 {
        let others = self.tops.iter().enumerate().skip(self.own_slots).map(|(index, &top)| site_digest(index, top));
        others.chain(self.tall_stacks().map(digest)).fold(0, |hash, site| hash ^ site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::State;

    #[test]
    fn the_quick_write_of_a_pile_gives_the_state_that_the_plain_one_does() {
        for (side, hashed) in [(3, false), (8, false), (8, true)] {
            let text = format!(
                r#"(game "G" (players 2) (equipment {{(board (square {side})) (piece "Disc" Each)}})
                (rules (play (move Add (to Edge (sites Empty Edge)))) (end (if (is Full) (result Mover Win)))))"#
            );
            let layout = crate::Game::from_text(&text).unwrap().rules().layout.clone();
            for slot in layout.spaces().iter().map(|space| space.slot(crate::board::Site(4))) {
                let (pile, mut before) = (Contents::single(Piece(1), Player(1)), State::new(&layout, false, hashed));
                before.pieces.put(slot, pile);
                let (new, mut plain) = (Contents { count: 5, state: 2, ..pile }, before.clone());
                plain.pieces.put(slot, new);

                let mut quick = before.clone();
                quick.open_checkpoint();
                quick.pieces.put_alike(slot, new);
                assert_eq!((&quick, quick.key()), (&plain, plain.key()));
                quick.close_checkpoint(true);
                assert_eq!((&quick, quick.key()), (&before, before.key()));
                quick.pieces.put_alike(slot, new);
                assert_eq!((&quick, quick.key()), (&plain, plain.key()));
            }
        }
    }
}
