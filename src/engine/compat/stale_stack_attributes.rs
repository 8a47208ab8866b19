//! The attributes that stay in the air above a stack.
//!
//! When Ludii takes a piece out of a stack by its level, it does not clear the state, value and rotation of the top
//! level. The next piece that is put at that height without attributes of its own takes them on.

use crate::engine::Cx;
use crate::state::{Contents, Level, List, PieceAttributes, Slot};

/// An entry is a slot, a level, and the three attributes.
const ENTRY: usize = 5;

impl Cx<'_> {
    /// Takes a piece out of a stack.
    #[inline(always)]
    pub(in crate::engine) fn lift(&mut self, at: Slot, level: Level) -> Option<Contents> {
        let top = self.state.pieces.top(at);
        let piece = self.state.pieces.take(at, level)?;
        if let Some(stale_attributes) = self.rules.stores.stale_attributes {
            self.clear_stale_attributes(at, top.count - 1..top.count);
            let PieceAttributes { state, value, rotation } = top.attributes();
            if !level.is_top() && [state, value, rotation] != [0; 3] {
                self.state.list_mut(stale_attributes).extend([at.0 as i32, top.count - 1, state, value, rotation]);
            }
        }
        Some(piece)
    }

    /// The list of stale attributes, unless it is empty.
    #[inline(always)]
    fn stale_list(&self) -> Option<List> {
        self.rules.stores.stale_attributes.filter(|&stale_attributes| !self.state.list(stale_attributes).is_empty())
    }

    #[inline(always)]
    pub(in crate::engine) fn has_stale_attributes(&self) -> bool {
        self.stale_list().is_some()
    }

    #[inline(always)]
    pub(in crate::engine) fn clear_stale_attributes(&mut self, at: Slot, levels: std::ops::Range<i32>) {
        let Some(stale_attributes) = self.stale_list() else { return };
        let entries = self.state.list_mut(stale_attributes);
        while let Some(index) =
            entries.chunks(ENTRY).position(|entry| entry[0] == at.0 as i32 && levels.contains(&entry[1]))
        {
            entries.drain(index * ENTRY..(index + 1) * ENTRY);
        }
    }

    /// The attributes for a piece that is put on top of a stack with none of its own.
    #[inline(always)]
    pub(in crate::engine) fn stale_attributes(&self, at: Slot) -> PieceAttributes {
        let Some(stale_attributes) = self.stale_list() else { return PieceAttributes::NONE };
        let entries = self.state.list(stale_attributes);
        let place = [at.0 as i32, self.state.pieces.top(at).count];
        let entry = entries.chunks(ENTRY).find(|entry| entry[..2] == place);
        entry.map_or(PieceAttributes::NONE, |entry| PieceAttributes {
            state: entry[2],
            value: entry[3],
            rotation: entry[4],
        })
    }
}
