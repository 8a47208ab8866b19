//! Returning to a position after looking ahead, at a cost that follows what was changed.
//!
//! The registers are copied. So are the piles of a small board, while other pieces keep an undo log. The records are
//! copied on write, a part at a time.

use super::records::{Parts, Records};
use super::{Pieces, Registers, State};

#[derive(Debug)]
struct Checkpoint {
    registers: Registers,
    pieces: Pieces,
    /// Where the pieces' journal stood, if they were not copied.
    journal: Option<usize>,
    records: Records,
    /// The parts of `records` that mean something. An outer checkpoint has all those that an inner one has.
    saved: Parts,
}

#[derive(Debug, Default)]
pub(super) struct Checkpoints {
    /// Those from `open` up are spare.
    all: Vec<Checkpoint>,
    open: usize,
    /// The parts of the records that must be saved before they are written.
    unsaved: Parts,
}

impl Checkpoints {
    #[cold]
    fn add_spare(&mut self) {
        let (pieces, journal, records, saved) = Default::default();
        self.all.push(Checkpoint { registers: Registers::new(), pieces, journal, records, saved });
    }

    #[inline(never)]
    fn save(&mut self, records: &Records, parts: Parts) {
        self.unsaved.0 &= !parts.0;
        for checkpoint in self.all[..self.open].iter_mut().rev() {
            let missing = parts.0 & !checkpoint.saved.0;
            if missing == 0 {
                break;
            }
            checkpoint.records.copy_parts(records, Parts(missing));
            checkpoint.saved.0 |= missing;
        }
    }
}

impl State {
    /// Notes a position to return to. Checkpoints nest.
    #[inline]
    pub fn open_checkpoint(&mut self) {
        let checkpoints = &mut self.checkpoints;
        if checkpoints.open == checkpoints.all.len() {
            checkpoints.add_spare();
        }
        let checkpoint = &mut checkpoints.all[checkpoints.open];
        (checkpoint.registers, checkpoint.saved) = (self.registers, Parts::default());
        checkpoint.journal = self.pieces.open_journal();
        if checkpoint.journal.is_none() {
            checkpoint.pieces.clone_from(&self.pieces);
        }
        (checkpoints.open, checkpoints.unsaved) = (checkpoints.open + 1, Parts(u64::MAX));
    }

    /// Drops the latest checkpoint, after going back to it if `undo`.
    #[inline]
    pub fn close_checkpoint(&mut self, undo: bool) {
        let checkpoints = &mut self.checkpoints;
        let Some((checkpoint, outer)) = checkpoints.all[..checkpoints.open].split_last() else { return };
        match checkpoint.journal {
            Some(first) => self.pieces.close_journal(first, undo),
            None if undo => self.pieces.clone_from(&checkpoint.pieces),
            None => {}
        }
        if undo {
            self.registers = checkpoint.registers;
            if checkpoint.saved.0 != 0 {
                self.records.copy_parts(&checkpoint.records, checkpoint.saved);
                self.list_bits.forget_all();
            }
        }
        checkpoints.unsaved = Parts(outer.last().map_or(0, |outer| !outer.saved.0));
        checkpoints.open -= 1;
    }

    /// How many checkpoints are open.
    pub fn depth(&self) -> usize {
        self.checkpoints.open
    }

    /// Saves the seats and variables at once, for code that writes them through [`Self::addresses`].
    #[inline]
    pub fn save_numbers(&mut self) {
        self.records_mut(Parts::numbers(self.records.variables.len()));
    }

    /// For writing both at once.
    #[inline(always)]
    pub fn pieces_and_variables(&mut self) -> (&mut Pieces, &mut [i32]) {
        self.save_numbers();
        (&mut self.pieces, &mut self.records.variables)
    }

    /// The records, of which only these parts may be written.
    #[inline(always)]
    pub(super) fn records_mut(&mut self, parts: Parts) -> &mut Records {
        if self.checkpoints.unsaved.0 & parts.0 != 0 {
            self.checkpoints.save(&self.records, parts);
        }
        &mut self.records
    }
}

#[cfg(test)]
mod tests {
    use crate::equipment::{Piece, Player};
    use crate::game::Loader;
    use crate::state::{Chance, Contents, Level, List, Register, Slot, State, Variable};

    const VARIABLES: usize = 5_000;
    const LISTS: usize = 70;

    fn change_something(state: &mut State, chance: &mut Chance, slots: &[Slot]) {
        let (slot, level, value) =
            (slots[chance.pick(slots.len())], Level(chance.pick(4) as i32 - 1), chance.pick(3) as i32);
        let piece = Contents { value, ..Contents::single(Piece(value as u16), Player(value)) };
        match chance.pick(11) {
            0 => state.registers[Register::Var] = value,
            1 => state.update_seat(Player(1), |seat| seat.score += value),
            2 => *state.variable_mut(Variable(chance.pick(VARIABLES) as u32)) += 1,
            3 => state.list_mut(List(chance.pick(LISTS) as u32)).push(value),
            4 => _ = state.hidden_masks_mut().insert((slot, level.0), Default::default()),
            5 => _ = state.pieces.replace_state(slots[value as usize], level.0),
            6 => state.pieces.update(slot, level, |_| piece),
            7 => _ = state.pieces.take(slot, level),
            _ => state.pieces.insert(slot, level, piece),
        }
    }

    #[test]
    fn closing_a_checkpoint_gives_the_state_that_a_copy_would() {
        for (side, stacking, hashed) in [(3, false, false), (8, false, false), (8, false, true), (3, true, true)] {
            let text = format!(
                r#"(game "G" (players 2) (equipment {{(board (square {side})) (piece "Disc" Each)}})
                (rules (play (move Add (to Edge (sites Empty Edge)))) (end (if (is Full) (result Mover Win)))))"#
            );
            let mut layout = Loader::new().load("g", text.as_bytes()).unwrap().rules().layout.clone();
            layout.variables("many", VARIABLES, 0);
            (0..LISTS).for_each(|list| _ = layout.list(&list.to_string()));
            let slots: Vec<Slot> =
                layout.spaces().iter().flat_map(|&space| space.sites().map(move |site| space.slot(site))).collect();
            let (mut state, mut copies) = (State::new(&layout, stacking, hashed), Vec::new());
            let mut chance = Chance::seeded(1);
            for _ in 0..3_000 {
                match chance.pick(8) {
                    0 => {
                        copies.push(state.clone());
                        state.open_checkpoint();
                    }
                    1 | 2 if !copies.is_empty() => {
                        let (saved, undo) = (copies.pop().unwrap(), chance.pick(4) != 0);
                        let expected = if undo { saved } else { state.clone() };
                        state.close_checkpoint(undo);
                        assert_eq!((&state, state.key()), (&expected, expected.key()));
                    }
                    _ => change_something(&mut state, &mut chance, &slots),
                }
            }
        }
    }
}
