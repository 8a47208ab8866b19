//! The faces of the dice, and their total, which is kept in a register so that tables can be keyed on it.

use super::{Cx, Traits};
use crate::board::Site;
use crate::equipment::Die;
use crate::state::{Chance, Pieces, Register, Slot};

/// The total, and whether the faces are all alike. None if a die is gone. Out of line, the generator stays in registers.
#[inline(never)]
fn throw_onto(
    pieces: &mut Pieces,
    values: &mut [i32],
    dice: &[(Site, Vec<i32>)],
    chance: &mut Chance,
) -> Option<(i32, bool)> {
    let (mut values, mut total, mut any, mut all) = (values.iter_mut(), 0i32, 0, usize::MAX);
    let faces = dice.iter().map(|(_, faces)| {
        let face = chance.fair(faces.len());
        let shown = faces.get(face).copied().unwrap_or(0);
        values.next().into_iter().for_each(|value| *value = shown);
        (total, any, all) = (total.wrapping_add(shown), any | face, all & face);
        face as i32
    });
    pieces.write_states(Slot(dice.first()?.0.0 as u32), faces).then_some((total, any == all))
}

impl Cx<'_> {
    /// Rules may move, remove or mark a die as they would any piece. The dice have the last sites of all.
    #[inline(always)]
    pub(super) fn note_change(&mut self, slot: Slot) {
        if self.equipment().dice.first().is_some_and(|first| slot.index() >= first.site.index()) {
            self.total_dice();
        }
    }

    /// An empty stack has nowhere to keep a face.
    #[inline(always)]
    fn is_gone(&self, die: Site) -> bool {
        self.state.pieces.is_stacking() && self.state.pieces.top(Slot(die.0 as u32)).is_empty()
    }

    pub(super) fn turn_die(&mut self, die: usize, face: usize) {
        let placed = self.equipment().dice[die];
        let faces = &self.equipment().piece(placed.piece).faces;
        let shown = |face: usize| faces.get(face).copied().unwrap_or(0);
        let before = self.state.pieces.replace_state(Slot(placed.site.0 as u32), face as i32);
        let total = self.get(Register::DiceTotal).wrapping_add(shown(face)).wrapping_sub(shown(before as usize));
        self.set(Register::DiceTotal, total);
        self.set_die_value(die, shown(face));
        if self.is_gone(placed.site) {
            self.total_dice();
        }
    }

    /// A quick roll of every die, given by its site and faces. Says whether it applied.
    #[inline]
    pub fn throw_dice(&mut self, dice: &[(Site, Vec<i32>)]) -> bool {
        let is_noted = self.logging || self.rules.has(Traits::FINAL_SITES) || !self.state.pieces.is_unwatched();
        if is_noted || !self.chance.rolls_fairly() {
            return false;
        }
        let (pieces, variables) = self.state.pieces_and_variables();
        let values = self.rules.stores.dice.map_or(&mut [][..], |first| &mut variables[first.index()..]);
        let Some((total, are_equal)) = throw_onto(pieces, values, dice, &mut self.chance) else { return false };
        self.set(Register::DiceTotal, total);
        self.set(Register::DiceEqual, are_equal.into());
        true
    }

    pub(super) fn total_dice(&mut self) {
        let equipment = self.equipment();
        let face = |die: &Die| {
            equipment.piece(die.piece).faces.get(self.state.pieces.top(Slot(die.site.0 as u32)).state as usize)
        };
        self.set(
            Register::DiceTotal,
            equipment.dice.iter().filter_map(face).fold(0, |total: i32, &face| total.wrapping_add(face)),
        );
    }

    pub(super) fn set_die_value(&mut self, die: usize, value: i32) {
        if let Some(values) = self.rules.stores.dice {
            *self.state.variable_mut(values.nth(die)) = value;
        }
    }
}
