//! Seeds dropped on piles, with the planes brought up to date once at the end.

use super::pieces::Pieces;
use super::{Contents, Plane, Slot};

/// Drops like pieces on piles, and brings the planes up to date once at the end.
pub struct Sower<'p> {
    pieces: &'p mut Pieces,
    seed: Contents,
    is_plain: bool,
    /// The piles that were empty.
    filled: u64,
}

impl Sower<'_> {
    /// Any other kind of piece there is replaced. The pile keeps its attributes.
    #[inline(always)]
    pub fn drop_at(&mut self, slot: Slot) {
        let Some(pile) = self.pieces.tops.get_mut(slot.index()) else { return };
        let (is_empty, is_alike) = (pile.is_empty(), pile.what == self.seed.what);
        if self.is_plain & (slot.0 < 64) & (is_empty | is_alike) {
            self.filled |= u64::from(is_empty) << (slot.0 % 64);
            (pile.what, pile.who) = (self.seed.what, pile.who | (self.seed.who * u8::from(is_empty)));
            pile.count = pile.count.saturating_add(1);
        } else {
            Self::drop_carefully(self.pieces, self.seed, slot);
        }
    }

    #[cold]
    fn drop_carefully(pieces: &mut Pieces, seed: Contents, slot: Slot) {
        let pile = pieces.top(slot);
        let joined = if pile.what == seed.what && !pile.is_empty() {
            pile
        } else {
            pile.with_piece(seed.what, seed.who()).with_count(0)
        };
        pieces.put(slot, joined.with_count(joined.count.saturating_add(1)));
    }

    #[inline(always)]
    pub fn finish(self) {
        for plane in [Plane::OCCUPIED, Plane::owner(self.seed.who()), Plane::piece(self.seed.what)] {
            let index = plane.0 as usize * self.pieces.width();
            self.pieces.planes[index] |= self.filled;
        }
    }
}

/// A looped track within the first 64 slots.
pub struct Circuit {
    /// Twice round.
    holes: Box<[u8]>,
    all: u64,
    /// The place of each slot in the first round; past both rounds for a slot that is not on the track.
    places: [u8; 64],
}

impl Circuit {
    pub fn new(slots: &[Slot]) -> Option<Self> {
        let holes = slots.iter().map(|slot| (slot.0 < 64).then_some(slot.0 as u8)).collect::<Option<Vec<u8>>>()?;
        let (all, mut places) = (holes.iter().fold(0u64, |all, hole| all | 1 << hole), [u8::MAX; 64]);
        holes.iter().zip(0..=u8::MAX).for_each(|(&hole, place)| places[usize::from(hole)] = place);
        (all.count_ones() as usize == holes.len()).then(|| Self { holes: holes.repeat(2).into(), all, places })
    }

    pub fn slots(&self) -> u64 {
        self.all
    }
}

impl Pieces {
    #[inline(always)]
    pub fn sower(&mut self, seed: Contents) -> Sower<'_> {
        let is_plain = self.is_unwatched();
        Sower { pieces: self, seed, is_plain, filled: 0 }
    }

    /// Sows all but `kept` of a pile, one seed in each hole that is not skipped, and returns the last hole. Does
    /// nothing if the seeds would come round to their own hole, or meet other pieces.
    #[inline(always)]
    pub fn sow_part_way(
        &mut self,
        circuit: &Circuit,
        from: Slot,
        seed: Contents,
        kept: i32,
        skipped: u64,
    ) -> Option<Slot> {
        let (pile, is_plain) = (*self.tops.get(from.index())?, self.is_unwatched());
        let (mut left, first) = (pile.count - kept, usize::from(*circuit.places.get(from.index())?) + 1);
        let onward = circuit.holes.get(first..first + circuit.holes.len() / 2 - 1).filter(|_| is_plain)?;
        let width = self.width();
        let first_word = |plane: Plane| plane.number() * width;
        let (tops, planes, own) = (self.tops.as_mut_slice(), self.planes.as_mut_slice(), 1 << (from.0 % 64));
        let (occupied, alike) = (planes[first_word(Plane::OCCUPIED)], planes[first_word(Plane::piece(seed.what))]);
        if left <= 0
            || left as u32 > (circuit.all & !(skipped | own)).count_ones()
            || occupied & circuit.all & !alike != 0
        {
            return None;
        }
        let (mut sown, mut last) = (0u64, 0);
        for &hole in onward {
            let bit = 1 << (hole % 64);
            if skipped & bit == 0 {
                let pile = &mut tops[usize::from(hole)];
                pile.who = std::hint::select_unpredictable(pile.is_empty(), seed.who, pile.who);
                (pile.what, pile.count) = (seed.what, pile.count.wrapping_add(1));
                (sown, last, left) = (sown | bit, hole, left - 1);
                if left == 0 {
                    break;
                }
            }
        }
        tops[from.index()] = if kept == 0 { Contents::EMPTY } else { pile.with_count(kept) };
        let emptied = if kept == 0 { own } else { 0 };
        planes[first_word(Plane::OCCUPIED)] = (occupied | sown) ^ emptied;
        planes[first_word(Plane::piece(seed.what))] = (alike | sown) ^ emptied;
        planes[first_word(Plane::owner_of(seed))] |= sown & !occupied;
        planes[first_word(Plane::owner_of(pile))] ^= emptied;
        Some(Slot(last.into()))
    }
}
