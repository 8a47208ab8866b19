//! Tests that ask no more of a site than where it is and whose side holds it. They are a few word operations.

use super::{Quad, Word};
use crate::equipment::{Piece, Player};
use crate::state::{Plane, State};

/// The planes that tell the sides apart.
#[derive(Clone, Copy)]
pub struct Occupancy<W>([W; 4]);

impl<W: Word> Occupancy<W> {
    #[inline(always)]
    pub fn of(state: &State) -> Self {
        let [occupied, own, neutral, holes] = Mask::<W>::planes(state.mover());
        Self([W::plane(state, occupied), W::plane(state, own), W::plane(state, neutral), W::plane(state, holes)])
    }

    /// A board that is full of the mover's pieces, and one that is full of an enemy's.
    pub fn full() -> [Self; 2] {
        [!W::NONE, W::NONE].map(|own| Self([!W::NONE, own, W::NONE, W::NONE]))
    }

    #[inline(always)]
    pub fn occupied(self) -> W {
        self.0[0]
    }
}

/// A test for one mover: the sites that pass when empty, and where being in each plane changes the answer.
#[derive(Clone, Copy)]
pub struct Mask<W> {
    pub empty: W,
    pub changes: [W; 4],
}

impl<W: Word> Mask<W> {
    #[inline(always)]
    pub fn among(&self, Occupancy(planes): Occupancy<W>) -> W {
        let changed = |index: usize| self.changes[index] & planes[index];
        self.empty ^ changed(0) ^ changed(1) ^ changed(2) ^ changed(3)
    }

    #[inline(always)]
    pub fn planes(mover: Player) -> [Plane; 4] {
        [Plane::OCCUPIED, Plane::owner(mover), Plane::owner(Player::NOBODY), Plane::piece(Piece::NONE)]
    }

    pub fn map<V>(self, convert: impl Fn(W) -> V) -> Mask<V> {
        Mask { empty: convert(self.empty), changes: self.changes.map(convert) }
    }

    pub fn fixed(sites: W) -> Self {
        Self { empty: sites, changes: [W::NONE; 4] }
    }
}

/// A test of every site of the board and the hands, for each mover.
#[derive(Clone)]
pub struct OccupancyMask<W = Quad>(pub Box<[Mask<W>]>);

impl<W: Word> OccupancyMask<W> {
    /// None for a mover who is not one of the players.
    #[inline(always)]
    pub fn of_mover(&self, state: &State) -> Option<&Mask<W>> {
        self.0.get(state.mover().index().wrapping_sub(1))
    }

    #[inline(always)]
    pub fn passing(&self, state: &State) -> Option<W> {
        Some(self.of_mover(state)?.among(Occupancy::of(state)))
    }
}

impl OccupancyMask {
    /// Whether every site that can pass fits in a word of this size.
    pub fn fits<W: Word>(&self) -> bool {
        let all = self.0.iter().flat_map(|mask| mask.changes.into_iter().chain([mask.empty]));
        all.fold(Quad::NONE, |all, sites| all | sites).set().bound() <= W::SITES
    }

    pub fn narrowed<W: Word>(&self) -> OccupancyMask<W> {
        OccupancyMask(self.0.iter().map(Mask::narrowed).collect())
    }
}

impl Mask<Quad> {
    pub fn narrowed<W: Word>(&self) -> Mask<W> {
        self.map(|sites| W::of(&sites.set()))
    }
}
