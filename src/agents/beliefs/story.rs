//! How a made-up position came about, in enough detail to play it again with one secret changed.

use std::sync::Arc;

use super::move_key::MoveKey;
use crate::engine::Position;
use crate::state::{Chance, Draw};

#[derive(Clone)]
pub struct Story {
    pub origin: Origin,
    /// One for each sighting.
    pub legs: Vec<Leg>,
}

#[derive(Clone)]
pub enum Origin {
    /// With the outcomes of its draws.
    SetUp(Vec<Draw>),
    /// What led to it is forgotten.
    Position(Arc<Position>),
}

/// The play that leads up to a sighting.
#[derive(Clone)]
pub struct Leg {
    /// Of its chance.
    pub seed: u64,
    pub moves: Vec<Guess>,
}

/// A move that is supposed to have been played.
#[derive(Clone, Copy)]
pub enum Guess {
    /// The viewer's own, or one that ended in plain sight.
    Open(MoveKey),
    Secret(MoveKey),
    /// One that is to be picked at random.
    Any,
}

impl Story {
    /// The same but for one secret, which is picked again. None if it has no secrets.
    pub fn varied(&self, chance: &mut Chance) -> Option<Self> {
        let mut varied = self.clone();
        let draws = if let Origin::SetUp(draws) = &mut varied.origin { draws.as_mut_slice() } else { &mut [] };
        let moves = varied.legs.iter_mut().flat_map(|leg| &mut leg.moves);
        let mut secrets: Vec<_> = moves.filter(|guess| matches!(guess, Guess::Secret(_))).collect();
        let picked = chance.fair(secrets.len() + draws.len());
        match picked.checked_sub(secrets.len()) {
            None => *secrets[picked] = Guess::Any,
            Some(picked) => draws.get_mut(picked).map(|draw| draw.outcome = chance.fair(draw.among))?,
        }
        Some(varied)
    }
}
