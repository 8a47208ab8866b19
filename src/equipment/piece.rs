//! The kinds of piece in a game.

use std::borrow::Cow;
use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::Player;
use crate::board::{Direction, Layer, Relation, Site, Stride};

/// The most cells in the remembered footprints of all pieces.
const KEPT_CELLS: usize = 1 << 22;

/// The number of a kind of piece, which the rules call "what".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Piece(pub u16);

impl Piece {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn number(self) -> i32 {
        self.0.into()
    }
}

#[derive(Clone, Debug, Default)]
pub struct PieceType {
    /// With the owner's number, as in `Pawn1`.
    pub name: String,
    /// Without any number, as in `Pawn`.
    pub stem: String,
    pub owner: Player,
    pub facing: Option<Direction>,
    /// Two states that a flip exchanges.
    pub flips: Option<(i32, i32)>,
    /// The value on each face of a die.
    pub faces: Vec<i32>,
    /// The shapes of a piece that covers several cells.
    pub walks: Vec<Vec<Stride>>,
    /// By site and then state. It fills as it is used.
    pub footprints: OnceLock<Box<[OnceLock<Cells>]>>,
    /// Dominoes are tiles too.
    pub tile: Option<Tile>,
    /// The pips on the two halves of a domino.
    pub domino: Option<(i32, i32)>,
    pub card: Option<Card>,
}

/// What is drawn on a tile.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    /// As many as the board's first cell has, unless the description says otherwise.
    pub sides: usize,
    /// How many paths may end on each side.
    pub slots: Vec<i32>,
    pub paths: Vec<Path>,
}

/// A coloured line between two sides of a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// Counted clockwise from north, before the tile is turned.
    pub sides: [i32; 2],
    /// Where along each of the two sides it ends.
    pub slots: [i32; 2],
    pub colour: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Card {
    pub suit: i32,
    pub rank: i32,
    pub trump_rank: i32,
    pub trump_value: i32,
}

type Cells = SmallVec<[Site; 8]>;

/// The cells that a piece covers, its own first.
pub type Footprint<'a> = Cow<'a, [Site]>;

impl PieceType {
    /// Without its owner's number, as in `Disc3` for `Disc31`.
    pub fn unnumbered(&self) -> &str {
        self.name.strip_suffix(&self.owner.0.to_string()).filter(|_| self.domino.is_none()).unwrap_or(&self.name)
    }

    pub fn is_large(&self) -> bool {
        !self.walks.is_empty()
    }

    /// Remembers it, if this one of so many kinds has room for every site and state.
    #[inline]
    pub(super) fn footprint(&self, cells: &Layer, site: Site, state: i32, kinds: usize) -> Footprint<'_> {
        let (states, walk) = (4 * self.walks.len(), || self.walk(cells, site, state).unwrap_or_default());
        let known = self.footprints.get_or_init(|| {
            let (entries, longest) = (cells.len() * states, self.walks.iter().map(Vec::len).max().unwrap_or(0));
            let fits = entries.saturating_mul(longest.max(8)) <= KEPT_CELLS / kinds;
            vec![OnceLock::new(); if fits { entries } else { 0 }].into()
        });
        match known.get(site.0 as u32 as usize * states + state as u32 as usize).filter(|_| (state as usize) < states) {
            Some(entry) => Cow::Borrowed(entry.get_or_init(walk)),
            None => Cow::Owned(walk().into_vec()),
        }
    }

    fn walk(&self, cells: &Layer, site: Site, state: i32) -> Option<Cells> {
        let facings = cells.supported(Relation::Orthogonal);
        let state = state.max(0) as usize;
        let mut facing = facings[state.checked_rem(facings.len())?];
        let walk = self.walks.get(state / facings.len())?;
        let (mut covered, mut reached): (Cells, _) = (smallvec![site], site);
        for stride in &walk[..walk.iter().rposition(|&stride| stride == Stride::F).map_or(0, |last| last + 1)] {
            match stride {
                Stride::F => reached = *cells.steps(reached, facing).last()?,
                Stride::L => facing = facing.left_among(facings)?,
                Stride::R => facing = facing.right_among(facings)?,
            }
            if !covered.contains(&reached) {
                covered.push(reached);
            }
        }
        Some(covered)
    }
}
