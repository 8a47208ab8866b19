//! The marks that stay in the air above a stack.
//!
//! When Ludii takes a piece out of a stack by its level, it does not clear the state, value and rotation of the top
//! level. The next piece that is put at that height without marks of its own takes them on.

use super::Cx;
use crate::state::{Contents, Level, List, Marks, Slot};

/// An entry is a slot, a level, and the three marks.
const ENTRY: usize = 5;

impl Cx<'_> {
    /// Takes a piece out of a stack.
    #[inline(always)]
    pub(super) fn lift(&mut self, at: Slot, level: Level) -> Option<Contents> {
        let top = self.state.pieces.top(at);
        let piece = self.state.pieces.take(at, level)?;
        if let Some(residue) = self.rules.stores.residue {
            self.clear_residue(at, top.count - 1..top.count);
            let Marks { state, value, rotation } = top.marks();
            if !level.is_top() && [state, value, rotation] != [0; 3] {
                self.state.list_mut(residue).extend([at.0 as i32, top.count - 1, state, value, rotation]);
            }
        }
        Some(piece)
    }

    /// The list of residues, unless it is empty.
    #[inline(always)]
    fn residues(&self) -> Option<List> {
        self.rules.stores.residue.filter(|&residue| !self.state.list(residue).is_empty())
    }

    #[inline(always)]
    pub(super) fn has_residue(&self) -> bool {
        self.residues().is_some()
    }

    #[inline(always)]
    pub(super) fn clear_residue(&mut self, at: Slot, levels: std::ops::Range<i32>) {
        let Some(residue) = self.residues() else { return };
        let entries = self.state.list_mut(residue);
        while let Some(index) =
            entries.chunks(ENTRY).position(|entry| entry[0] == at.0 as i32 && levels.contains(&entry[1]))
        {
            entries.drain(index * ENTRY..(index + 1) * ENTRY);
        }
    }

    /// The marks for a piece that is put on top of a stack with none of its own.
    #[inline(always)]
    pub(super) fn residue(&self, at: Slot) -> Marks {
        let Some(residue) = self.residues() else { return Marks::NONE };
        let entries = self.state.list(residue);
        let place = [at.0 as i32, self.state.pieces.top(at).count];
        let entry = entries.chunks(ENTRY).find(|entry| entry[..2] == place);
        entry.map_or(Marks::NONE, |entry| Marks { state: entry[2], value: entry[3], rotation: entry[4] })
    }
}
