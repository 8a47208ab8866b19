//! The levels of stacks, whose tops are mirrored as piles.

use super::{Contents, Level, Pieces, Slot};
use crate::equipment::Piece;

impl Pieces {
    /// A roomy stack grows to this height without moving the others.
    pub const ROOM: usize = 8;

    /// From the bottom up. In a flat game, a pile is one level.
    #[inline]
    pub fn stack(&self, slot: Slot) -> &[Contents] {
        let index = slot.index();
        match self.tops.get(index) {
            Some(top) if top.is_empty() => &[],
            Some(_) if self.is_stacking() => self.stacked_on(slot),
            Some(top) => std::slice::from_ref(top),
            None => &[],
        }
    }

    #[inline(always)]
    fn stacked_on(&self, slot: Slot) -> &[Contents] {
        let levels =
            &self.levels[self.stack_starts[slot.index()] as usize..self.stack_starts[slot.index() + 1] as usize];
        if slot.0 < self.roomy_slots { &levels[..levels.partition_point(|level| !level.is_empty())] } else { levels }
    }

    /// The levels of the roomy stacks that hold a kind of piece. None if a stack has outgrown its room.
    #[inline(always)]
    pub fn levels_of(&self, piece: Piece) -> Option<u128> {
        let end = *self.stack_starts.get(self.roomy_slots as usize)?;
        self.level_planes.get(piece.index()).copied().filter(|_| end == self.roomy_slots * Self::ROOM as u32)
    }

    /// The bit of one level in [`Self::levels_of`].
    #[inline(always)]
    pub fn level_bit(slot: Slot, level: usize) -> u128 {
        1 << (slot.index() * Self::ROOM + level)
    }

    /// A flat game has no levels, and gives the pile for any.
    #[inline]
    pub fn at(&self, slot: Slot, level: Level) -> Contents {
        if level.is_top() || !self.is_stacking() {
            return self.top(slot);
        }
        *self.stack(slot).get(level.0 as usize).unwrap_or(&Contents::EMPTY)
    }

    /// Whether a stack of this height has a blank above it.
    #[inline(always)]
    fn has_room(&self, slot: Slot, height: usize) -> bool {
        slot.0 < self.roomy_slots && height < Self::ROOM
    }

    /// Adds a level to a stack, above all the others for [`Level::TOP`]. A level past the top is not added.
    pub fn insert(&mut self, slot: Slot, level: Level, piece: Contents) {
        let height = self.stack(slot).len();
        let level = if level.is_top() { height } else { level.0 as usize };
        if level > height || slot.index() + 1 >= self.stack_starts.len() {
            return;
        }
        let start = self.stack_starts[slot.index()] as usize;
        if self.has_room(slot, height) {
            self.levels[start + height] = piece.with_count(1);
            self.levels[start + level..=start + height].rotate_right(1);
        } else {
            self.levels.insert(start + level, piece.with_count(1));
            self.stack_starts[slot.index() + 1..].iter_mut().for_each(|start| *start += 1);
        }
        self.mirror_top(slot);
    }

    /// A quick [`Self::insert`] on top of a stack with room. Says whether it applied.
    #[inline(always)]
    pub fn push(&mut self, slot: Slot, piece: Contents) -> bool {
        let is_plain = |top: &&Contents| self.has_room(slot, top.count as usize) && self.is_unwatched();
        let Some(&old) = self.tops.get(slot.index()).filter(is_plain) else { return false };
        self.levels[self.stack_starts[slot.index()] as usize + old.count as usize] = piece;
        self.tops[slot.index()] = piece.with_count(old.count + 1);
        self.level_planes[piece.what.index()] |= Self::level_bit(slot, old.count as usize);
        let bit = 1 << (slot.0 % 64);
        self.toggle_own(old, slot, if old.is_empty() { 0 } else { bit });
        self.toggle_own(piece, slot, bit);
        true
    }

    /// Removes a level from a stack.
    pub fn take(&mut self, slot: Slot, level: Level) -> Option<Contents> {
        let (index, left) = (self.level_index(slot, level)?, self.stack(slot).len() - 1);
        let piece = self.levels[index];
        if self.has_room(slot, left) {
            self.levels[index] = Contents::EMPTY;
            self.levels[index..=self.stack_starts[slot.index()] as usize + left].rotate_left(1);
        } else {
            self.levels.remove(index);
            self.stack_starts[slot.index() + 1..].iter_mut().for_each(|start| *start -= 1);
        }
        self.mirror_top(slot);
        Some(piece)
    }

    /// A quick [`Self::take`] and [`Self::insert`] on top of another stack. Says whether it applied.
    #[inline]
    pub fn relocate(&mut self, from: Slot, level: Level, to: Slot, piece: Contents) -> bool {
        let (source, target) = (from.index(), to.index());
        let Some(starts) = self.stack_starts.get_mut(..source.max(target).saturating_add(2)) else { return false };
        let (bottom, height) = (starts[source] as usize, (starts[source + 1] - starts[source]) as usize);
        let level = if level.is_top() { height.wrapping_sub(1) } else { level.0 as usize };
        if level >= height || from == to || self.roomy_slots != 0 {
            return false;
        }
        let (old, piece) = (bottom + level, piece.with_count(1));
        let new = starts[target + 1] as usize - usize::from(from < to);
        if from < to {
            self.levels.copy_within(old + 1..new + 1, old);
            starts[source + 1..=target].iter_mut().for_each(|start| *start -= 1);
        } else {
            self.levels.copy_within(new..old, new + 1);
            starts[target + 1..=source].iter_mut().for_each(|start| *start += 1);
        }
        self.levels[new] = piece;
        let (end, piled) = (starts[source + 1] as usize, self.tops[target].count + 1);
        self.put(from, if height == 1 { Contents::EMPTY } else { self.levels[end - 1].with_count(height as i32 - 1) });
        self.put(to, piece.with_count(piled));
        true
    }

    /// Changes a level of a stack, or a pile.
    pub fn update(&mut self, slot: Slot, level: Level, change: impl FnOnce(Contents) -> Contents) {
        if !self.is_stacking() {
            self.put(slot, change(self.top(slot)));
        } else if let Some(index) = self.level_index(slot, level) {
            self.levels[index] = change(self.levels[index]).with_count(1);
            self.mirror_top(slot);
        }
    }

    fn level_index(&self, slot: Slot, level: Level) -> Option<usize> {
        let height = self.stack(slot).len();
        let level = if level.is_top() { height.checked_sub(1)? } else { level.0 as usize };
        (level < height && self.is_stacking()).then(|| self.stack_starts[slot.index()] as usize + level)
    }

    fn mirror_top(&mut self, slot: Slot) {
        if slot.0 < self.roomy_slots {
            self.level_planes.iter_mut().for_each(|plane| *plane &= !(0xff * Self::level_bit(slot, 0)));
            let room = &self.levels[self.stack_starts[slot.index()] as usize..][..Self::ROOM];
            for (level, piece) in room.iter().enumerate().filter(|(_, piece)| !piece.is_empty()) {
                self.level_planes[piece.what.index()] |= Self::level_bit(slot, level);
            }
        }
        let stack = self.stacked_on(slot);
        self.put(slot, stack.last().map_or(Contents::EMPTY, |top| top.with_count(stack.len() as i32)));
    }

    /// Whether the stacks hold fewer pieces than a limit.
    #[inline(always)]
    pub fn stacks_fewer_than(&self, limit: usize) -> bool {
        self.levels.len() < limit || self.stacked() < limit
    }

    /// Blanks are left out.
    fn stacked(&self) -> usize {
        let filled: u32 = self.level_planes.iter().map(|plane| plane.count_ones()).sum();
        self.levels.len() - self.roomy_slots as usize * Self::ROOM + filled as usize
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
        let (mut model, mut chance, mut outgrown) = (vec![Vec::new(); 4], Chance::seeded(1), 0);
        for step in 0..2_000 {
            let (index, owner) = (chance.pick(4), 1 + chance.pick(2));
            let (slot, stack) = (Slot(index as u32), &mut model[index]);
            let (piece, level) =
                (Contents::single(Piece(owner as u16), Player(owner as i32)), chance.pick(stack.len() + 1));
            if step % 100 >= 40 {
                assert_eq!(pieces.take(slot, Level(level as i32)), (level < stack.len()).then(|| stack.remove(level)));
            } else {
                if level < stack.len() || !pieces.push(slot, piece) {
                    pieces.insert(slot, Level(level as i32), piece);
                }
                stack.insert(level, piece);
            }
            let mut bits = Some(0);
            for (slot, stack) in (0..).map(Slot).zip(&model) {
                assert_eq!((pieces.stack(slot), pieces.top(slot).count as usize), (stack.as_slice(), stack.len()));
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
    fn relocating_a_piece_is_taking_it_and_putting_it_on_top() {
        let text = r#"(game "G" (players 2) (equipment {(board (square 2)) (hand P1) (piece "Disc" Each)})
            (rules (play (move Add (to (sites Board)) stack:True)) (end (if (is Full) (result Mover Win)))))"#;
        let mut pieces = Loader::new().load("g", text.as_bytes()).unwrap().rules().empty_state().pieces;
        for value in 0..9 {
            let piece = Contents::single(Piece(1 + value as u16 % 2), Player(1 + value % 2));
            pieces.insert(Slot(value as u32 % 3), Level::TOP, Contents { value, ..piece });
        }
        let (mut chance, mut relocated) = (Chance::seeded(1), 0);
        for _ in 0..500 {
            let ([from, to], level) =
                ([6, 6].map(|slots| Slot(chance.pick(slots) as u32)), Level(chance.pick(4) as i32 - 1));
            let (mut expected, piece) = (pieces.clone(), pieces.at(from, level));
            if pieces.relocate(from, level, to, piece) {
                assert!(expected.take(from, level).is_some());
                expected.insert(to, Level::TOP, piece);
                relocated += 1;
            }
            assert_eq!(pieces, expected);
        }
        assert!(relocated > 100, "{relocated}");
    }
}
