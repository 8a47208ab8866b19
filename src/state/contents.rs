//! What stands on a site.

use std::mem::offset_of;

use crate::equipment::{Piece, Player};

/// A pile of like pieces, or one level of a stack. All zeros when empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Contents {
    pub what: Piece,
    pub(super) who: u8,
    pub rotation: u8,
    /// For the top of a stack, its height.
    pub count: i32,
    pub state: i32,
    pub value: i32,
}

const _: () = assert!(size_of::<Contents>() == 16);

impl Contents {
    pub const EMPTY: Self = Self { what: Piece::NONE, who: 0, rotation: 0, count: 0, state: 0, value: 0 };

    #[inline(always)]
    pub fn single(what: Piece, owner: Player) -> Self {
        Self { what, who: owner.0 as u8, count: 1, ..Self::EMPTY }
    }

    /// A site of a puzzle. A value is the piece with that number, and 0 is an empty site with a mark in its rotation.
    pub fn of_value(value: Option<Piece>) -> Self {
        match value {
            None => Self::EMPTY,
            Some(Piece::NONE) => Self { rotation: 1, ..Self::EMPTY },
            Some(piece) => Self::single(piece, Player(1)),
        }
    }

    /// The inverse of that.
    #[inline]
    pub fn assigned(self) -> Option<i32> {
        (self.count != 0 || self.rotation != 0).then(|| self.what.number())
    }

    #[inline(always)]
    pub fn who(self) -> Player {
        Player(self.who.into())
    }

    #[inline(always)]
    pub fn with_piece(self, what: Piece, owner: Player) -> Self {
        Self { what, who: owner.0 as u8, ..self }
    }

    #[inline(always)]
    pub fn with_count(self, count: i32) -> Self {
        Self { count, ..self }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    /// Empty, and with no attributes either.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.count | self.state | self.value | i32::from(self.rotation) == 0
    }

    /// Where a field is kept, in bytes.
    pub const fn offset(field: Field) -> usize {
        match field {
            Field::What => offset_of!(Self, what),
            Field::Who => offset_of!(Self, who),
            Field::Count => offset_of!(Self, count),
            Field::State => offset_of!(Self, state),
            Field::Value => offset_of!(Self, value),
            Field::Rotation => offset_of!(Self, rotation),
        }
    }

    /// Every field, as bits.
    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        let pair = |low: u32, high: i32| u64::from(low) | u64::from(high as u32) << 32;
        let piece = u32::from(self.what.0) | u32::from(self.who) << 16 | u32::from(self.rotation) << 24;
        [pair(piece, self.count), pair(self.state as u32, self.value)]
    }

    #[inline(always)]
    pub(super) fn from_words([piece, attributes]: [u64; 2]) -> Self {
        let (what, who, rotation) = (Piece(piece as u16), (piece >> 16) as u8, (piece >> 24) as u8);
        Self {
            what,
            who,
            rotation,
            count: (piece >> 32) as i32,
            state: attributes as i32,
            value: (attributes >> 32) as i32,
        }
    }

    #[inline(always)]
    pub fn field(self, field: Field) -> i32 {
        match field {
            Field::What => self.what.number(),
            Field::Who => self.who.into(),
            Field::Count => self.count,
            Field::State => self.state,
            Field::Value => self.value,
            Field::Rotation => self.rotation.into(),
        }
    }

    /// Applies the attributes that are set.
    #[inline]
    pub fn with_attributes(self, attributes: PieceAttributes) -> Self {
        let or = |mark: i32, current: i32| if mark == PieceAttributes::KEEP { current } else { mark };
        Self {
            state: or(attributes.state, self.state),
            value: or(attributes.value, self.value),
            rotation: or(attributes.rotation, self.rotation.into()) as u8,
            ..self
        }
    }

    #[inline]
    pub fn attributes(self) -> PieceAttributes {
        PieceAttributes { state: self.state, value: self.value, rotation: self.rotation.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    What,
    Who,
    Count,
    State,
    Value,
    Rotation,
}

/// A new state, value and rotation for a piece; -1 leaves one as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceAttributes {
    pub state: i32,
    pub value: i32,
    pub rotation: i32,
}

impl PieceAttributes {
    pub const KEEP: i32 = -1;
    pub const NONE: Self = Self { state: Self::KEEP, value: Self::KEEP, rotation: Self::KEEP };

    pub fn state(state: i32) -> Self {
        Self { state, ..Self::NONE }
    }
}

/// A height in a stack, 0 at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(pub i32);

impl Level {
    pub const TOP: Self = Self(-1);

    #[inline]
    pub fn is_top(self) -> bool {
        self.0 < 0
    }
}
