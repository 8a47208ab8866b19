//! The undo log of the pieces.

use super::{Contents, Pieces, Slot};

/// A change to the pieces, with what it destroyed. Levels count from the bottom of a stack.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Pile(Slot, Contents),
    /// The state of a pile, or of the top of a stack.
    State(Slot, i32),
    Inserted(Slot, u32),
    Taken(Slot, u32, Contents),
    Level(Slot, u32, Contents),
}

#[derive(Debug, Default)]
pub(super) struct Journal {
    changes: Vec<Change>,
    /// How many checkpoints rely on it.
    open: u32,
}

impl Journal {
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.open != 0
    }

    #[inline(always)]
    pub fn note(&mut self, change: Change) {
        if self.is_open() {
            self.changes.push(change);
        }
    }
}

impl Pieces {
    /// How many changes are waiting to be undone.
    #[inline(always)]
    pub fn journal_len(&self) -> usize {
        self.journal.changes.len()
    }

    /// Starts to note changes, so that they can be undone, if that is cheaper than a copy.
    #[inline(always)]
    pub(super) fn open_journal(&mut self) -> Option<usize> {
        self.journal.open += u32::from(self.is_journalled());
        self.is_journalled().then_some(self.journal_len())
    }

    #[inline]
    pub(super) fn close_journal(&mut self, first: usize, undo: bool) {
        self.journal.open -= 1;
        if undo {
            for index in (first..self.journal_len()).rev() {
                self.undo(index);
            }
            self.journal.changes.truncate(first);
        } else if !self.journal.is_open() {
            self.journal.changes.clear();
        }
    }

    #[inline(always)]
    fn undo(&mut self, index: usize) {
        match self.journal.changes[index] {
            Change::Pile(slot, pile) => self.write(slot, pile),
            Change::State(slot, state) => self.write_state(slot, state),
            Change::Inserted(slot, level) => _ = self.remove_level(slot, level as usize),
            Change::Taken(slot, level, piece) => self.insert_level(slot, level as usize, piece),
            Change::Level(slot, level, piece) => self.write_level(slot, level as usize, piece),
        }
    }
}
