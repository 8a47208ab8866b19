//! Legal moves that stay sets of sites, so that a program can number them and play one without a list.

use smallvec::SmallVec;

use super::candidates::Batch;
use super::label::{Candidate, Label};
use super::{Cx, PrimitiveAction};
use crate::board::Site;
use crate::equipment::Piece;
use crate::state::{count_bits, select_bit};

pub type Runs = SmallVec<[Run; 2]>;

/// Where the moves of a run start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    At(Site),
    /// At their end plus this. A move on one site has 0.
    Beside(i32),
}

/// Up to 64 simple moves on the board's own sites that differ only in where they end. They are consecutive in the list.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// A bit for each end, counted from [`Self::base`].
    pub ends: u64,
    pub start: Start,
    /// The place in the list of the first.
    pub first: u32,
    label: Label,
}

impl Run {
    #[inline(always)]
    pub(super) fn new(Batch { bits, before, label }: Batch, has_two_sites: bool) -> Option<Self> {
        let start = if has_two_sites { label.start()? } else { Start::Beside(0) };
        Some(Self { ends: bits, start, first: before, label })
    }

    #[inline(always)]
    pub fn base(&self) -> Site {
        Site(self.label.base())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        count_bits(self.ends) as usize
    }

    #[inline(always)]
    fn with_start(&self, end: Site) -> [Site; 2] {
        match self.start {
            Start::At(start) => [start, end],
            Start::Beside(offset) => [Site(end.0 + offset), end],
        }
    }

    /// The start and end of each move.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = [Site; 2]> {
        let mut left = self.ends;
        std::iter::from_fn(move || {
            let end = (left != 0).then(|| Site(self.base().0 + left.trailing_zeros() as i32))?;
            left &= left - 1;
            Some(self.with_start(end))
        })
    }

    /// The new piece that its moves put on their ends, if they do.
    #[inline]
    pub fn added_piece(&self, cx: &Cx<'_>) -> Option<Piece> {
        match cx.rules.template(self.label.template()).fast_path.as_ref()?.direct.primitive {
            PrimitiveAction::Add(register, offset) => Some(Piece((cx.get(register) + offset) as u16)),
            _ => None,
        }
    }

    /// The place in the list of a move, if the run has it.
    #[inline(always)]
    pub fn find(&self, [start, end]: [Site; 2]) -> Option<usize> {
        let bit = self.ends & 1u64.checked_shl(end.0.wrapping_sub(self.base().0) as u32)?;
        (bit != 0 && self.with_start(end)[0] == start)
            .then(|| (self.first + count_bits(self.ends & (bit - 1))) as usize)
    }

    /// Whether the two have a move with the same start and end.
    #[inline(always)]
    pub(super) fn meets(&self, other: &Self) -> bool {
        match (self.start, other.start) {
            _ if self.base().0.abs_diff(other.base().0) >= 64 => false,
            (Start::At(_), Start::At(_)) | (Start::Beside(_), Start::Beside(_)) if self.start != other.start => false,
            _ if self.base() == other.base() && self.ends & other.ends == 0 => false,
            _ => other.moves().any(|sites| self.find(sites).is_some()),
        }
    }

    #[inline(always)]
    pub(super) fn candidate(&self, rank: usize) -> Candidate {
        self.label.candidate(select_bit(self.ends, rank as u32))
    }
}
