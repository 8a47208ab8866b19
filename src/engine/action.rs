//! The smallest changes to a position. Their arguments are fixed when a move is generated.

use super::ThenId;
use crate::board::Site;
use crate::equipment::{Piece, Player, Stop, TrackId};
use crate::state::{Level, List, PieceAttributes, Register, Slot, Variable};

/// An entry in [`super::Rules::custom_actions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CustomId(pub u32, pub CustomKind);

/// What a custom action does, for those who write it down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CustomKind {
    /// Its argument is a message.
    Vote,
    /// Has a bit for each entry of a hidden mask that it changes. Its arguments are a slot, a level, and the players as a set
    /// that is inverted to reveal.
    HiddenMask(u8),
    StorePosition,
    /// Only under a debugger. Its arguments are the reader, and the number of the words.
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SeatField {
    Score,
    Value,
    Amount,
    Team,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// One piece off a pile, with its attributes; or the top of a stack, without them.
    Move {
        from: Slot,
        to: Slot,
    },
    /// The same, giving the piece new attributes.
    MoveWithAttributes {
        from: Slot,
        to: Slot,
        attributes: PieceAttributes,
    },
    /// One level of a stack. It keeps its attributes only if it lands on top.
    MoveLevel {
        from: Slot,
        to: Slot,
        from_level: Level,
        to_level: Level,
    },
    MoveStack {
        from: Slot,
        to: Slot,
        to_level: Level,
    },
    /// Several pieces off a pile, without attributes; or the top levels of a stack.
    MoveMany {
        from: Slot,
        to: Slot,
        count: i32,
    },
    Copy {
        from: Slot,
        to: Slot,
    },
    /// Drops seeds from a pile, one in each of the `count` holes of a track that follow a stop. They keep their attributes.
    Sow {
        from: Slot,
        track: TrackId,
        after: Stop,
        count: i32,
        skips_own: bool,
    },
    Add {
        to: Slot,
        what: Piece,
        count: i32,
        attributes: PieceAttributes,
    },
    Insert {
        to: Slot,
        level: Level,
        what: Piece,
        state: i32,
    },
    /// A whole pile, or one level of a stack.
    Remove {
        at: Slot,
        level: Level,
    },
    /// Lists a piece for removal at the end of the turn.
    RemoveLater {
        at: Slot,
    },
    Promote {
        at: Slot,
        what: Piece,
    },
    /// Changes nothing.
    Select {
        from: Slot,
        to: Slot,
    },
    SetCount {
        at: Slot,
        what: Piece,
        count: i32,
    },
    SetAttributes {
        at: Slot,
        level: Level,
        attributes: PieceAttributes,
    },
    /// Gives a site of a puzzle a value, as the piece with that number, or makes it blank.
    Assign {
        at: Slot,
        value: Option<Piece>,
    },

    SetNext(Player),
    SetRegister(Register, i32),
    SetSeat(Player, SeatField, i32),
    AddScore(Player, i32),
    Trigger(Player),
    Swap(Player, Player),
    SetVariable(Variable, i32),
    Remember(List, i32),
    /// Adds the value unless the list has it.
    RememberOnce(List, i32),
    /// Drops the first occurrence.
    Forget(List, i32),

    /// Turns a die, by its place in the equipment, to the face with this index.
    SetDie {
        die: u16,
        face: u16,
    },
    UseDie {
        die: u16,
    },

    /// Notes a site that the move passes over.
    Between(Site),
    /// Notes whose move it is, in simultaneous play.
    MadeBy(Player),
    /// The consequence of a side effect, which runs in the middle of the move.
    Then(ThenId),
    /// A change that only a rare ludeme makes, and that it defines.
    Custom(CustomId, [i32; 3]),
}

impl Action {
    #[inline]
    pub fn add(to: Slot, what: Piece) -> Self {
        Self::Add { to, what, count: 1, attributes: PieceAttributes::NONE }
    }

    #[inline]
    pub fn remove(at: Slot) -> Self {
        Self::Remove { at, level: Level::TOP }
    }

    /// The slots and levels that the action goes from and to, if it acts on sites. Sowing is not included.
    pub fn ends(self) -> Option<[(Slot, Level); 2]> {
        let ground = Level(0);
        let known = |level: Level| if level.is_top() { ground } else { level };
        Some(match self {
            Self::Move { from, to }
            | Self::MoveWithAttributes { from, to, .. }
            | Self::MoveMany { from, to, .. }
            | Self::Copy { from, to }
            | Self::Select { from, to } => [(from, ground), (to, ground)],
            Self::MoveLevel { from, to, from_level, to_level } => [(from, known(from_level)), (to, known(to_level))],
            Self::MoveStack { from, to, to_level } => [(from, ground), (to, known(to_level))],
            Self::Insert { to: at, level, .. } | Self::Remove { at, level } | Self::SetAttributes { at, level, .. } => {
                [(at, known(level)); 2]
            }
            Self::Add { to: at, .. }
            | Self::RemoveLater { at }
            | Self::Promote { at, .. }
            | Self::Assign { at, .. }
            | Self::SetCount { at, .. } => [(at, ground); 2],
            _ => return None,
        })
    }
}

const _: () = assert!(size_of::<Action>() <= 24);
