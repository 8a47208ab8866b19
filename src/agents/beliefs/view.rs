//! What the mover sees of the real position, and how a made-up one is made to look the same.

use std::collections::BTreeMap;

use crate::engine::{Action, Cx, Played};
use crate::equipment::{Piece, Player};
use crate::game::{Seen, Sight};
use crate::state::{Chance, Contents, Level, Plane, Register, Slot};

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

pub struct View<'a, 'r> {
    sight: Sight<'a, 'r>,
    /// Every slot with something to see.
    pieces: BTreeMap<Slot, Vec<Seen>>,
}

fn occupied<'a>(cx: &'a Cx<'_>) -> impl Iterator<Item = Slot> + 'a {
    let slots = |&space| {
        cx.state.pieces.plane(Plane::OCCUPIED, space).iter().map(move |site| space.slot(site)).collect::<Vec<_>>()
    };
    cx.rules.layout.spaces().iter().flat_map(slots)
}

impl<'a, 'r> View<'a, 'r> {
    pub fn of(real: &'a Cx<'r>) -> Self {
        let sight = Sight { cx: real, viewer: Some(real.mover()) };
        let pieces = occupied(real).map(|slot| (slot, Vec::from_iter(sight.levels(slot))));
        Self { sight, pieces: pieces.filter(|(_, seen)| !seen.is_empty()).collect() }
    }

    fn on<'w, 'x>(&self, world: &'w Cx<'x>) -> Sight<'w, 'x> {
        Sight { cx: world, viewer: self.sight.viewer }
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
        let (real, players) = (self.sight.cx, world.equipment().all_players().iter());
        let scores = players.filter(|&player| real.state.seat(player).score != world.state.seat(player).score);
        self.differences(world).len() + scores.count() + usize::from(real.mover() != world.mover())
    }

    /// With the roll that the mover can see.
    pub fn list_moves(&self, world: &mut Cx<'_>) -> Played<()> {
        let face =
            |action: &Action| if let Action::SetDie { face, .. } = *action { Some(usize::from(face)) } else { None };
        if self.sight.faces().all(|face| face.is_some()) {
            world.chance.loaded_dice = self.sight.roll().iter().filter_map(face).collect();
        }
        let listed = world.legal_moves().map(drop);
        world.chance.loaded_dice.clear();
        listed
    }

    /// Makes a world look like the real position. What is hidden stays as the world has it, or is guessed.
    pub fn impose(&self, world: &mut Cx<'_>, chance: &mut Chance) {
        let (real, differences) = (self.sight.cx, self.differences(world));
        let mut spares: Vec<Contents> =
            differences.iter().flat_map(|&slot| world.state.pieces.stack(slot).to_vec()).collect();
        for &slot in &differences {
            let seen = self.pieces.get(&slot).map_or(&[][..], Vec::as_slice);
            let pieces: Vec<Contents> = seen.iter().map(|&seen| guess(world, seen, &mut spares, chance)).collect();
            replace(world, slot, &pieces);
            let masks = world.state.hidden_masks_mut();
            masks.retain(|&(masked, _), _| masked != slot);
            for (level, mask) in (0..).zip(self.sight.masks(slot)) {
                masks.extend(mask.map(|mask| ((slot, level), mask)));
            }
        }
        self.shuffle_lookalikes(world, chance);
        PUBLIC.into_iter().for_each(|register| _ = world.set(register, real.get(register)));
        for player in real.equipment().all_players().iter() {
            let public = *real.state.seat(player);
            world.state.update_seat(player, |seat| {
                *seat = crate::state::Seat { value: seat.value, amount: seat.amount, ..public }
            });
        }
        for left in
            real.rules.stores.dice.iter().flat_map(|first| (0..real.equipment().dice.len()).map(|die| first.nth(die)))
        {
            *world.state.variable_mut(left) = real.state.variable(left);
        }
    }

    /// Resampling leaves many copies of few worlds. Exchanging two pieces that look the same tells them apart again.
    fn shuffle_lookalikes(&self, world: &mut Cx<'_>, chance: &mut Chance) {
        let is_disguised = |seen: &[Seen]| matches!(seen, [Seen { what: None, who: Some(_), .. }]);
        let is_lone = |slot: Slot| world.state.pieces.stack(slot).len() == 1;
        let disguised: Vec<_> =
            self.pieces.iter().filter(|(slot, seen)| is_disguised(seen) && is_lone(**slot)).collect();
        for _ in 0..disguised.len().div_ceil(4) {
            let [(&a, seen), (&b, other)] = [(); 2].map(|()| disguised[chance.fair(disguised.len())]);
            if seen == other {
                let [first, second] = [a, b].map(|slot| world.state.pieces.stack(slot)[0]);
                replace(world, a, &[second]);
                replace(world, b, &[first]);
            }
        }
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
