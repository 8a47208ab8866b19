//! What the mover sees of the real position, and how a made-up one is made to look the same.

use std::collections::BTreeMap;

use super::move_key::digest_of_moves;
use crate::engine::{Action, Cx, Played};
use crate::equipment::{Piece, Player};
use crate::game::{Seen, Sight};
use crate::state::{Chance, Contents, HiddenMask, Level, Plane, Register, Seat, Slot, Variable};

/// Whose turn it is, and who is still playing. The others may tell where a hidden piece went.
const PUBLIC: [Register; 17] = {
    use Register::*;
    [
        Mover,
        Next,
        Prev,
        Moves,
        Turns,
        MovesThisTurn,
        PassesInARow,
        PhasesSettled,
        RunMover,
        RunLength,
        EarlierMover,
        Active,
        Lost,
        Winners,
        Losers,
        SeatingLow,
        SeatingHigh,
    ]
};

/// It is a copy, and has nothing in it that is hidden.
#[derive(PartialEq)]
pub struct View {
    viewer: Player,
    /// Every slot with something to see.
    pieces: BTreeMap<Slot, Vec<Seen>>,
    /// For each level in sight, who cannot see which part of it.
    masks: BTreeMap<Slot, Vec<Option<HiddenMask>>>,
    registers: [i32; PUBLIC.len()],
    seats: Vec<Seat>,
    /// What is left to play of each die.
    pips: Vec<(Variable, i32)>,
    /// The face that each die has just landed on. It is empty if one is hidden.
    roll: Vec<usize>,
    /// A digest of the legal moves.
    moves: u64,
}

fn occupied<'a>(cx: &'a Cx<'_>) -> impl Iterator<Item = Slot> + 'a {
    let slots = |&space| {
        cx.state.pieces.plane(Plane::OCCUPIED, space).iter().map(move |site| space.slot(site)).collect::<Vec<_>>()
    };
    cx.rules.layout.spaces().iter().flat_map(slots)
}

impl View {
    /// The position must have its moves listed.
    pub fn of(real: &Cx<'_>) -> Self {
        let (sight, equipment) = (Sight { cx: real, viewer: Some(real.mover()) }, real.equipment());
        let in_sight = || occupied(real).filter(|&slot| sight.levels(slot).next().is_some());
        let dice = real.rules.stores.dice.iter().flat_map(|first| (0..equipment.dice.len()).map(|die| first.nth(die)));
        let face =
            |action: &Action| if let Action::SetDie { face, .. } = *action { Some(usize::from(face)) } else { None };
        let roll = if sight.faces().all(|face| face.is_some()) { sight.roll() } else { &[] };
        let seat = |player| Seat { value: 0, amount: 0, ..*real.state.seat(player) };
        Self {
            viewer: real.mover(),
            pieces: in_sight().map(|slot| (slot, sight.levels(slot).collect())).collect(),
            masks: in_sight().map(|slot| (slot, sight.masks(slot).collect())).collect(),
            registers: PUBLIC.map(|register| real.get(register)),
            seats: equipment.all_players().iter().map(seat).collect(),
            pips: dice.map(|left| (left, real.state.variable(left))).collect(),
            roll: roll.iter().filter_map(face).collect(),
            moves: digest_of_moves(real),
        }
    }

    fn on<'w, 'x>(&self, world: &'w Cx<'x>) -> Sight<'w, 'x> {
        Sight { cx: world, viewer: Some(self.viewer) }
    }

    /// Whether some part of a slot in a world is hidden from the viewer.
    pub fn is_blind_to(&self, world: &Cx<'_>, slot: Slot) -> bool {
        let mut levels = (0..=world.state.pieces.stack(slot).len() as i32).map(|level| (slot, level));
        let masks = world.state.hidden_masks();
        levels.any(|level| masks.get(&level).is_some_and(|mask| mask.iter().any(|blind| blind.contains(self.viewer))))
    }

    /// The slots that look different in a world.
    fn differences(&self, world: &Cx<'_>) -> Vec<Slot> {
        let sight = self.on(world);
        let surplus =
            occupied(world).filter(|slot| !self.pieces.contains_key(slot) && sight.levels(*slot).next().is_some());
        let unlike = self.pieces.iter().filter(|(slot, seen)| !sight.levels(**slot).eq(seen.iter().copied()));
        surplus.chain(unlike.map(|(slot, _)| *slot)).collect()
    }

    /// How many things look different in a world.
    pub fn distance(&self, world: &Cx<'_>) -> usize {
        let seats = world.equipment().all_players().iter().zip(&self.seats);
        let scores = seats.filter(|&(player, seat)| seat.score != world.state.seat(player).score);
        self.differences(world).len() + scores.count() + usize::from(self.viewer != world.mover())
    }

    /// Lists a world's moves, with the roll that the mover can see. Says whether they are the real ones.
    pub fn list_moves(&self, world: &mut Cx<'_>) -> Played<bool> {
        world.chance.loaded_dice.clone_from(&self.roll);
        let listed = world.legal_moves().map(drop);
        world.chance.loaded_dice.clear();
        listed.map(|()| digest_of_moves(world) == self.moves)
    }

    /// Makes a world look like the real position. What is hidden stays as the world has it, or is guessed.
    pub fn impose(&self, world: &mut Cx<'_>, chance: &mut Chance) {
        let differences = self.differences(world);
        let mut spares: Vec<Contents> =
            differences.iter().flat_map(|&slot| world.state.pieces.stack(slot).to_vec()).collect();
        for &slot in &differences {
            let seen = self.pieces.get(&slot).map_or(&[][..], Vec::as_slice);
            let pieces: Vec<Contents> = seen.iter().map(|&seen| guess(world, seen, &mut spares, chance)).collect();
            replace(world, slot, &pieces);
            let masks = world.state.hidden_masks_mut();
            masks.retain(|&(masked, _), _| masked != slot);
            for (level, mask) in (0..).zip(self.masks.get(&slot).into_iter().flatten()) {
                masks.extend(mask.map(|mask| ((slot, level), mask)));
            }
        }
        PUBLIC.into_iter().zip(self.registers).for_each(|(register, value)| _ = world.set(register, value));
        for (player, &public) in world.equipment().all_players().iter().zip(&self.seats) {
            world.state.update_seat(player, |seat| *seat = Seat { value: seat.value, amount: seat.amount, ..public });
        }
        self.pips.iter().for_each(|&(left, pips)| *world.state.variable_mut(left) = pips);
    }
}

/// A piece that looks as one was seen: one of the spares if any does, and otherwise of any kind that does.
fn guess(world: &Cx<'_>, seen: Seen, spares: &mut Vec<Contents>, chance: &mut Chance) -> Contents {
    let fits =
        |what: Piece, who: Player| seen.what.is_none_or(|seen| seen == what) && seen.who.is_none_or(|seen| seen == who);
    let piece = match spares.iter().position(|spare| fits(spare.what, spare.who())) {
        Some(place) => spares.swap_remove(place),
        None => {
            let kinds =
                world.equipment().piece_types().filter(|(what, kind)| *what != Piece::NONE && fits(*what, kind.owner));
            let kinds: Vec<_> = kinds.map(|(what, kind)| Contents::single(what, kind.owner)).collect();
            let as_seen = Contents::single(seen.what.unwrap_or(Piece::NONE), seen.who.unwrap_or(Player::NOBODY));
            kinds.get(chance.fair(kinds.len())).copied().unwrap_or(as_seen)
        }
    };
    piece.with_count(seen.count).with_attributes(seen.attributes)
}

fn replace(world: &mut Cx<'_>, slot: Slot, levels: &[Contents]) {
    let pieces = &mut world.state.pieces;
    if !pieces.is_stacking() {
        return pieces.put(slot, levels.first().copied().unwrap_or(Contents::EMPTY));
    }
    while pieces.take(slot, Level::TOP).is_some() {}
    levels.iter().for_each(|&piece| pieces.insert(slot, Level::TOP, piece));
}
