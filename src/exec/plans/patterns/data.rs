//! Patterns as plain data, for a back end that writes them out.

use super::{AttackTables, Shift, Tables, Test};
use crate::bitboard::{Mask, Word};
use crate::engine::TemplateId;
use crate::exec::plans::{Origins, Prepared, Start};
use crate::ir::Bitboard;

/// The sites of two words that pass a test.
pub enum WordTest {
    Mask(Mask<u128>),
    Bits(Bitboard),
}

/// The sets of sites that the moves of a pattern are worked out from.
pub struct PatternSets {
    pub start: Start,
    /// Unless a start is among these, no test is asked.
    pub among: u128,
    /// How many words the sites take: one or two.
    pub words: usize,
    pub lands: WordTest,
    /// The hurdles of a hop, or the sites that are open to a slide.
    pub passes: Option<WordTest>,
    pub template: TemplateId,
}

/// Steps or hops.
pub struct ShiftMoves {
    pub sets: PatternSets,
    pub shifts: Vec<Shift<u128>>,
    pub decides: bool,
    pub fewest_shifted: usize,
}

impl PatternSets {
    pub fn tests(&self) -> impl Iterator<Item = &WordTest> {
        std::iter::once(&self.lands).chain(&self.passes)
    }

    pub fn is_masked(&self) -> bool {
        self.tests().all(|test| matches!(test, WordTest::Mask(_)))
    }
}

impl ShiftMoves {
    /// Whether they are proposed piece by piece, however many pieces there are.
    pub fn is_by_origin(&self) -> bool {
        self.fewest_shifted > 64 * self.sets.words
    }
}

impl<W: Word> Test<W> {
    fn of_words(self) -> Option<WordTest> {
        match self {
            Self::Mask(mask) => Some(WordTest::Mask(mask.map(W::to_u128))),
            Self::Bits(passing) => Some(WordTest::Bits(passing)),
            Self::Filter(..) => None,
        }
    }
}

impl<W: Word> AttackTables<W> {
    /// For the moves from `start` within `among`, or from some pieces that are known.
    pub(in crate::exec::plans) fn into_data(self, start: Start, among: W, known: Option<Origins>) -> Option<Prepared> {
        let Self { lands, tables, sweep, template, decides, fewest_shifted, .. } = self;
        let (start, among) = known.map_or((start, among.to_u128()), |known| (Start::Plane(known.plane), known.among));
        let (words, lands) = (W::SITES / 64, lands.of_words()?);
        let sets = |passes| PatternSets { start, among, words, lands, passes, template };
        let (sets, shifts) = match tables {
            Tables::Steps(shifts, _) => (sets(None), shifts),
            Tables::Hops(hurdles, shifts, _) => (sets(Some(hurdles.of_words()?)), shifts),
            Tables::Masked(passes, ..) | Tables::FarHops(passes, ..) => {
                let sweep = sweep.filter(|_| fewest_shifted == 0)?;
                return Some(Prepared::Sweep(Box::new((sets(Some(passes.of_words()?)), sweep))));
            }
            Tables::Rays(..) => return None,
        };
        let shifts = shifts.into_iter().map(|shift| shift.map(|origins| origins.to_u128() & among)).collect();
        Some(Prepared::Shifts(Box::new(ShiftMoves { sets, shifts, decides, fewest_shifted })))
    }
}
