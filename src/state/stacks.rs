//! The levels of stacks, whose tops are mirrored as piles.
//!
//! The stacks share one arena, so that a position is copied in a few blocks. A stack that fills its room moves to a
//! larger one at the end, and so a change to one stack never shifts another.

use super::journal::Change;
use super::{Contents, Layout, Level, Pieces, Plane, SiteSet, Slot, Space};
use crate::equipment::Piece;

/// The stretch of the arena that one stack may fill, from the bottom up. Its height is the count of its top.
#[derive(Clone, Copy, Debug)]
struct Room {
    start: u32,
    len: u32,
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    arena: Vec<Contents>,
    /// One for each slot.
    rooms: Vec<Room>,
    /// A bit for each slot whose stack may have more than one kind of piece, or more than one owner.
    mixed: Vec<u64>,
    /// How many pieces all the stacks hold.
    held: usize,
    /// The first [`Pieces::ROOM`] levels of this many first slots are kept as bits too.
    roomy_slots: u32,
    /// For each kind of piece, a byte for each of those slots, with a bit for each level. The low and the high words are
    /// apart, since a processor stalls when it reads as one what it has just written as two.
    level_planes: [Vec<u64>; 2],
    /// How many pieces stand on those slots too high to have a bit.
    overflow: i32,
}

impl Stacks {
    pub fn new(layout: &Layout) -> Self {
        let level_planes = [(); 2].map(|()| vec![0; if layout.roomy_slots == 0 { 0 } else { layout.pieces }]);
        let mut stacks = Self { roomy_slots: layout.roomy_slots as u32, level_planes, ..Self::default() };
        stacks.mixed = vec![0; layout.slots.div_ceil(64)];
        for slot in 0..layout.slots {
            let room = stacks.allot(if slot < layout.roomy_slots { Pieces::ROOM } else { 1 });
            stacks.rooms.push(room);
        }
        stacks
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.rooms.is_empty()
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.arena.clone_from(&source.arena);
        self.rooms.clone_from(&source.rooms);
        self.mixed.clone_from(&source.mixed);
        self.level_planes.clone_from(&source.level_planes);
        (self.held, self.roomy_slots, self.overflow) = (source.held, source.roomy_slots, source.overflow);
    }

    /// None in a flat game.
    #[inline(always)]
    pub fn level_mut(&mut self, slot: Slot, level: usize) -> Option<&mut Contents> {
        self.arena.get_mut(self.rooms.get(slot.index())?.start as usize + level)
    }

    fn allot(&mut self, len: usize) -> Room {
        let start = self.arena.len();
        self.arena.resize(start + len, Contents::EMPTY);
        Room { start: start as u32, len: len as u32 }
    }

    /// Moves a full stack to a larger room.
    #[cold]
    fn enlarge(&mut self, slot: Slot, tops: &[Contents]) {
        if self.arena.len() > 8 * (self.held + self.rooms.len()) {
            self.compact(tops);
        }
        let Room { start, len } = self.rooms[slot.index()];
        let larger = self.allot(2 * len as usize + 2);
        self.arena.copy_within(start as usize..(start + len) as usize, larger.start as usize);
        self.rooms[slot.index()] = larger;
    }

    /// Gives back the room that stacks have left or no longer fill.
    fn compact(&mut self, tops: &[Contents]) {
        let old = std::mem::take(&mut self.arena);
        for (room, top) in self.rooms.iter_mut().zip(tops) {
            let (start, len) = (self.arena.len() as u32, top.count.max(1) as u32);
            self.arena.extend_from_slice(&old[room.start as usize..][..len as usize]);
            *room = Room { start, len };
        }
    }

    /// Notes that a piece is joining a stack with this top.
    #[inline(always)]
    fn note_neighbours(&mut self, slot: Slot, piece: Contents, top: Contents) {
        let differs = !top.is_empty() & ((piece.what, piece.who) != (top.what, top.who));
        self.mixed[slot.index() / 64] |= u64::from(differs) << (slot.0 % 64);
    }

    /// Notes that a stack has shrunk.
    #[inline(always)]
    fn note_height(&mut self, slot: Slot, height: usize) {
        self.mixed[slot.index() / 64] &= !(u64::from(height <= 1) << (slot.0 % 64));
    }

    /// Enters some levels of a stack in the planes of levels if `sign` is 1, or takes them out if it is -1.
    #[inline(always)]
    fn tally(&mut self, slot: Slot, levels: std::ops::Range<usize>, sign: i32) {
        if slot.0 >= self.roomy_slots {
            return;
        }
        let start = self.rooms[slot.index()].start as usize;
        levels.for_each(|level| self.tally_piece(slot, level, self.arena[start + level].what, sign));
    }

    /// The same for one level, whose piece is known.
    #[inline(always)]
    fn tally_piece(&mut self, slot: Slot, level: usize, piece: Piece, sign: i32) {
        match level {
            _ if slot.0 >= self.roomy_slots => {}
            0..Pieces::ROOM => {
                let bit = slot.index() * Pieces::ROOM + level;
                self.level_planes[bit / 64][piece.index()] ^= 1 << (bit % 64);
            }
            _ => self.overflow += sign,
        }
    }
}

/// The pile that mirrors a stack of the first of some levels.
#[inline(always)]
fn top_of(levels: &[Contents], height: usize) -> Contents {
    let top = levels[height.saturating_sub(1)].with_count(height as i32).words();
    Contents::from_words(top.map(|word| std::hint::select_unpredictable(height == 0, 0, word)))
}

impl Pieces {
    /// How many levels of a roomy stack have a bit.
    pub const ROOM: usize = 8;

    /// From the bottom up. In a flat game, a pile is one level.
    #[inline]
    pub fn stack(&self, slot: Slot) -> &[Contents] {
        match (self.tops.get(slot.index()), self.stacks.rooms.get(slot.index())) {
            (Some(top), Some(room)) => &self.stacks.arena[room.start as usize..][..top.count as usize],
            (Some(top), None) if !top.is_empty() => std::slice::from_ref(top),
            _ => &[],
        }
    }

    /// One word of the sites whose stacks may hold pieces that are unlike their tops. Others hold none.
    #[inline(always)]
    pub fn mixed_stacks(&self, space: Space, word: usize) -> u64 {
        self.stacks.mixed.get(space.offset as usize / 64 + word).copied().unwrap_or(0)
    }

    /// Keeps the sites whose stacks may have a piece of a plane, at any level.
    #[inline(always)]
    pub fn keep_possible_holders(&self, sites: &mut SiteSet, plane: Plane, space: Space) {
        let on_top = self.words(plane, space);
        sites.keep_each_word(|word| on_top.get(word).map_or(0, |on_top| on_top | self.mixed_stacks(space, word)));
    }

    /// The stacks that their tops do not tell in full.
    pub(super) fn tall_stacks(&self) -> impl Iterator<Item = (Slot, &[Contents])> {
        let slots = (0..self.stacks.rooms.len() as u32).map(Slot);
        slots.filter(|&slot| self.height(slot) > 1).map(|slot| (slot, self.stack(slot)))
    }

    /// The levels of the roomy stacks that hold a kind of piece. None if a stack has outgrown its bits.
    #[inline(always)]
    pub fn levels_of(&self, piece: Piece) -> Option<u128> {
        let [low, high] = self.stacks.level_planes.each_ref().map(|words| words.get(piece.index()).copied());
        Some(u128::from(low?) | u128::from(high?) << 64).filter(|_| self.stacks.overflow == 0)
    }

    /// The bit of one level in [`Self::levels_of`].
    #[inline(always)]
    pub fn level_bit(slot: Slot, level: usize) -> u128 {
        1 << (slot.index() * Self::ROOM + level)
    }

    /// Whether the stacks are all of one piece, and on the board's own type of site or off the board.
    #[inline(always)]
    pub fn has_no_tall_stack(&self) -> bool {
        let occupied = &self.planes[Plane::OCCUPIED.number() * self.width()..][..self.width()];
        occupied.iter().map(|word| word.count_ones() as usize).sum::<usize>() == self.stacks.held
    }

    /// Whether the stacks hold fewer pieces than a limit.
    #[inline(always)]
    pub fn stacks_fewer_than(&self, limit: usize) -> bool {
        self.stacks.held < limit
    }

    /// A flat game has no levels, and gives the pile for any.
    #[inline]
    pub fn at(&self, slot: Slot, level: Level) -> Contents {
        if level.is_top() || !self.is_stacking() {
            return self.top(slot);
        }
        *self.stack(slot).get(level.0 as usize).unwrap_or(&Contents::EMPTY)
    }

    /// Adds a level to a stack, above all the others for [`Level::TOP`]. A level past the top is not added.
    #[inline(always)]
    pub fn insert(&mut self, slot: Slot, level: Level, piece: Contents) {
        let height = self.height(slot);
        let level = if level.is_top() { height } else { level.0 as usize };
        if level <= height && slot.index() < self.stacks.rooms.len() {
            self.journal.note(Change::Inserted(slot, level as u32));
            self.insert_level(slot, level, piece.with_count(1));
        }
    }

    /// Removes a level from a stack.
    #[inline(always)]
    pub fn take(&mut self, slot: Slot, level: Level) -> Option<Contents> {
        let level = self.existing(slot, level)?;
        let piece = self.remove_level(slot, level);
        self.journal.note(Change::Taken(slot, level as u32, piece));
        Some(piece)
    }

    /// A quick [`Self::take`] from the top of one stack, and [`Self::insert`] on another. Says whether it applied.
    #[inline(always)]
    pub fn shift_top(&mut self, from: Slot, to: Slot, piece: Contents) -> bool {
        let is_plain = self.is_unwatched() && self.is_own(from.max(to)) && self.stacks.roomy_slots == 0 && from != to;
        let (Stacks { arena, rooms, .. }, ends) = (&mut self.stacks, [from.index(), to.index()]);
        let (true, Ok([source, target]), Ok([lower, upper])) =
            (is_plain, self.tops.get_disjoint_mut(ends), rooms.get_disjoint_mut(ends))
        else {
            return false;
        };
        if source.is_empty() || target.count as u32 == upper.len {
            return false;
        }
        let left = source.count as usize - 1;
        let below = top_of(&arena[lower.start as usize..], left);
        arena[upper.start as usize + target.count as usize] = piece;
        let above = piece.with_count(target.count + 1);
        let (taken, covered) = (std::mem::replace(source, below), std::mem::replace(target, above));
        self.stacks.note_height(from, left);
        self.stacks.note_neighbours(to, piece, covered);
        // Usually the piece leaves its like or nothing, and joins its like or nothing, so only its own planes change.
        let is_like = |top: Contents| top.is_empty() | ((top.what, top.who) == (piece.what, piece.who));
        if is_like(taken) & is_like(below) & is_like(covered) {
            self.toggle_own(piece, from, u64::from(below.is_empty()) << (from.0 % 64));
            self.toggle_own(piece, to, u64::from(covered.is_empty()) << (to.0 % 64));
        } else {
            self.toggle_both(from, taken, below);
            self.toggle_both(to, covered, above);
        }
        true
    }

    /// Changes a level of a stack, or a pile.
    pub fn update(&mut self, slot: Slot, level: Level, change: impl FnOnce(Contents) -> Contents) {
        if !self.is_stacking() {
            self.put(slot, change(self.top(slot)));
        } else if let Some(level) = self.existing(slot, level) {
            let piece = self.stack(slot)[level];
            self.journal.note(Change::Level(slot, level as u32, piece));
            self.write_level(slot, level, change(piece).with_count(1));
        }
    }

    #[inline(always)]
    fn height(&self, slot: Slot) -> usize {
        self.top(slot).count as usize
    }

    /// The number of a level, if the slot has a stack that reaches it.
    #[inline(always)]
    fn existing(&self, slot: Slot, level: Level) -> Option<usize> {
        let height = self.height(slot);
        let level = if level.is_top() { height.wrapping_sub(1) } else { level.0 as usize };
        (level < height && self.is_stacking()).then_some(level)
    }

    #[inline(always)]
    pub(super) fn insert_level(&mut self, slot: Slot, level: usize, piece: Contents) {
        let (height, stacks) = (self.height(slot), &mut self.stacks);
        if height == stacks.rooms[slot.index()].len as usize {
            stacks.enlarge(slot, &self.tops);
        }
        let (start, mut top) = (stacks.rooms[slot.index()].start as usize, piece);
        stacks.note_neighbours(slot, piece, self.tops[slot.index()]);
        if level < height {
            stacks.tally(slot, level..height, -1);
            top = stacks.arena[start + height - 1];
            stacks.arena.copy_within(start + level..start + height, start + level + 1);
            stacks.tally(slot, level + 1..height + 1, 1);
        }
        stacks.arena[start + level] = piece;
        stacks.held += 1;
        stacks.tally_piece(slot, level, piece.what, 1);
        self.write(slot, top.with_count(height as i32 + 1));
    }

    #[inline(always)]
    pub(super) fn remove_level(&mut self, slot: Slot, level: usize) -> Contents {
        let (left, stacks) = (self.height(slot) - 1, &mut self.stacks);
        let start = stacks.rooms[slot.index()].start as usize;
        let piece = stacks.arena[start + level];
        stacks.held -= 1;
        stacks.note_height(slot, left);
        stacks.tally_piece(slot, level, piece.what, -1);
        if level < left {
            stacks.tally(slot, level + 1..left + 1, -1);
            stacks.arena.copy_within(start + level + 1..=start + left, start + level);
            stacks.tally(slot, level..left, 1);
        }
        let top = top_of(&stacks.arena[start..], left);
        self.write(slot, top);
        piece
    }

    pub(super) fn write_level(&mut self, slot: Slot, level: usize, piece: Contents) {
        let (height, stacks) = (self.height(slot), &mut self.stacks);
        stacks.note_neighbours(slot, piece, self.tops[slot.index()]);
        stacks.tally(slot, level..level + 1, -1);
        stacks.arena[stacks.rooms[slot.index()].start as usize + level] = piece;
        stacks.tally(slot, level..level + 1, 1);
        if level + 1 == height {
            self.write(slot, piece.with_count(height as i32));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::equipment::Player;
    use crate::game::Loader;
    use crate::state::Chance;

    #[test]
    fn stacks_keep_their_order_as_they_outgrow_their_room_and_shrink_again() {
        let text = r#"(game "G" (players 2) (equipment {(board (rectangle 1 3)) (hand P1) (piece "Disc" Each)})
            (rules (play (move Add (to (sites Board)) stack:True)) (end (if (is Line 3 byLevel:True) (result Mover Win)))))"#;
        let mut pieces = Loader::new().load("g", text.as_bytes()).unwrap().rules().empty_state().pieces;
        let space = Loader::new().load("g", text.as_bytes()).unwrap().rules().layout.own_space();
        let (mut model, mut chance, mut outgrown) = (vec![Vec::new(); 4], Chance::seeded(1), 0);
        for step in 0..2_000 {
            let (index, owner) = (chance.pick(4), 1 + chance.pick(2));
            let (slot, stack) = (Slot(index as u32), &mut model[index]);
            let (piece, level) =
                (Contents::single(Piece(owner as u16), Player(owner as i32)), chance.pick(stack.len() + 1));
            if step % 100 >= 40 {
                assert_eq!(pieces.take(slot, Level(level as i32)), (level < stack.len()).then(|| stack.remove(level)));
            } else {
                pieces.insert(slot, Level(level as i32), piece);
                stack.insert(level, piece);
            }
            let mut bits = Some(0);
            for (slot, stack) in (0..).map(Slot).zip(&model) {
                assert_eq!((pieces.stack(slot), pieces.top(slot).count as usize), (stack.as_slice(), stack.len()));
                let is_mixed = pieces.mixed_stacks(space, 0) >> slot.0 & 1 == 1;
                assert!(is_mixed || stack.windows(2).all(|pair| pair[0] == pair[1]));
                for (level, held) in stack.iter().enumerate().filter(|_| slot.0 < 3) {
                    let add = |bits| bits | if held.what == Piece(1) { Pieces::level_bit(slot, level) } else { 0 };
                    bits = bits.filter(|_| level < Pieces::ROOM).map(add);
                }
            }
            assert_eq!(pieces.levels_of(Piece(1)), bits);
            let held = model.iter().map(Vec::len).sum();
            assert!(!pieces.stacks_fewer_than(held) && pieces.stacks_fewer_than(held + 1));
            outgrown += usize::from(bits.is_none());
        }
        assert!((100..1_900).contains(&outgrown), "{outgrown}");
    }

    #[test]
    fn the_quick_move_of_a_top_gives_the_stacks_that_the_plain_one_does() {
        let text = r#"(game "G" (players 2) (equipment {(board (square 9)) (piece "Disc" Each)})
            (rules (play (move Add (to (sites Board)) stack:True)) (end (if (is Full) (result Mover Win)))))"#;
        let game = Loader::new().load("g", text.as_bytes()).unwrap();
        let (mut plain, space) = (game.rules().empty_state().pieces, game.rules().layout.own_space());
        let (slots, mut chance, mut applied) = ([0, 1, 63, 64, 80].map(Slot), Chance::seeded(1), 0);
        let disc = |owner: usize| Contents::single(Piece(owner as u16), Player(owner as i32));
        (0..9).for_each(|index| plain.insert(slots[index % 5], Level::TOP, disc(1 + index % 2)));
        for _ in 0..2_000 {
            let ([from, to], mut quick) = ([(); 2].map(|()| slots[chance.pick(5)]), plain.clone());
            let (piece, before) =
                (Contents { value: chance.pick(3) as i32, ..disc(1 + chance.pick(2)) }, plain.clone());
            if from != to && plain.take(from, Level::TOP).is_some() {
                plain.insert(to, Level::TOP, piece);
            }
            let is_quick = quick.shift_top(from, to, piece);
            let expected = if is_quick { &plain } else { &before };
            assert_eq!(&quick, expected);
            assert!([0, 1].iter().all(|&word| quick.mixed_stacks(space, word) == expected.mixed_stacks(space, word)));
            applied += usize::from(is_quick);
        }
        assert!((500..1_900).contains(&applied), "{applied}");
    }

    #[test]
    fn a_stack_that_tours_the_board_does_not_keep_room_on_every_site() {
        let text = r#"(game "G" (players 2) (equipment {(board (square 8)) (piece "Disc" Each)})
            (rules (play (move Add (to (sites Board)) stack:True)) (end (if (is Full) (result Mover Win)))))"#;
        let mut pieces = Loader::new().load("g", text.as_bytes()).unwrap().rules().empty_state().pieces;
        let stack: Vec<_> = (0..100).map(|value| Contents { value, ..Contents::single(Piece(1), Player(1)) }).collect();
        stack.iter().for_each(|&piece| pieces.insert(Slot(0), Level::TOP, piece));
        for slot in 0..63 {
            while let Some(piece) = pieces.take(Slot(slot), Level(0)) {
                pieces.insert(Slot(slot + 1), Level::TOP, piece);
            }
        }
        assert_eq!(pieces.stack(Slot(63)), stack);
        assert!(pieces.stacks.arena.len() < 2_000, "{}", pieces.stacks.arena.len());
    }
}
