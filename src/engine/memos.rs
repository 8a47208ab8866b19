//! Values that are worked out once, and used again for as long as the position stands still.

use smallvec::SmallVec;

use super::{Cx, Mark, Move, Traits};
use crate::equipment::Player;
use crate::state::{Register, SiteSet};

/// The registers that a value depends on. An unused one is `Zero`.
pub type MemoKey = [Register; 4];

#[derive(Clone, Copy, Debug)]
pub struct MemoId(pub usize);

/// Numbers a stretch of time in which the position does not change.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Epoch(u64);

impl Epoch {
    /// The position may change at any time, so nothing is remembered.
    const NONE: Self = Self(0);
}

#[derive(Clone, Default)]
pub struct Memo<T> {
    epoch: Epoch,
    key: [i32; 4],
    value: T,
}

/// The most that a turn can gain, if it starts with one of some moves that were just listed.
pub struct LongestTurn {
    pub gain: i32,
    by_value: bool,
    moves: SmallVec<[Move; 4]>,
    /// Tells a list from one that was made on the way to it, in a look-ahead or for another player.
    vantage: (usize, Player),
}

impl LongestTurn {
    /// None where chance could give another gain.
    pub fn new(cx: &Cx<'_>, mark: Mark, by_value: bool, gain: i32) -> Option<Self> {
        let (moves, vantage) = (cx.list.all()[cx.list.since(mark)].into(), (cx.state.depth(), cx.mover()));
        (!cx.rules.has(Traits::CHANCE) && cx.equipment().dice.is_empty()).then_some(Self {
            gain,
            by_value,
            moves,
            vantage,
        })
    }

    /// Whether it is about the very moves that are listed since a mark.
    pub fn is_of(&self, cx: &Cx<'_>, mark: Mark, by_value: bool) -> bool {
        (self.by_value, self.vantage) == (by_value, (cx.state.depth(), cx.mover()))
            && cx.list.all()[cx.list.since(mark)] == self.moves[..]
    }
}

#[derive(Default)]
pub struct Memos {
    pub longest_turn: Option<LongestTurn>,
    pub(super) epoch: Epoch,
    latest: Epoch,
    truths: Vec<Memo<bool>>,
    numbers: Vec<Memo<i32>>,
    regions: Vec<Memo<SiteSet>>,
    lists: Vec<Memo<SmallVec<[i32; 16]>>>,
}

pub trait Memorable: Clone + Default {
    fn memos(all: &mut Memos) -> &mut Vec<Memo<Self>>;
}

macro_rules! memorable {
    ($($value:ty => $field:ident),*) => {$(
        impl Memorable for $value {
            #[inline(always)]
            fn memos(all: &mut Memos) -> &mut Vec<Memo<Self>> {
                &mut all.$field
            }
        }
    )*};
}

memorable!(bool => truths, i32 => numbers, SiteSet => regions, SmallVec<[i32; 16]> => lists);

impl Memos {
    #[inline(always)]
    fn begin_epoch(&mut self) {
        self.latest.0 += 1;
        self.epoch = self.latest;
    }

    /// For a rule that changes the position a little without a look-ahead.
    #[inline(always)]
    pub fn forget(&mut self) {
        if self.epoch != Epoch::NONE {
            self.begin_epoch();
        }
    }
}

impl Cx<'_> {
    /// Runs a rule that changes nothing but registers, except within a look-ahead. Memos hold until it ends.
    #[inline(always)]
    pub fn memoising<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        if self.memos.epoch != Epoch::NONE {
            return rule(self);
        }
        self.memos.begin_epoch();
        let value = rule(self);
        self.memos.epoch = Epoch::NONE;
        value
    }

    /// The value of a rule, which is not run again if it last ran in this epoch and with the same key.
    #[inline(always)]
    pub fn recall<T: Memorable>(&mut self, MemoId(id): MemoId, key: MemoKey, rule: impl FnOnce(&mut Self) -> T) -> T {
        let (epoch, key) = (self.memos.epoch, key.map(|register| self.get(register)));
        if epoch == Epoch::NONE {
            return rule(self);
        }
        if let Some(memo) = T::memos(&mut self.memos).get(id).filter(|memo| (memo.epoch, memo.key) == (epoch, key)) {
            return memo.value.clone();
        }
        let value = rule(self);
        let memos = T::memos(&mut self.memos);
        memos.resize(memos.len().max(id + 1), Memo::default());
        memos[id] = Memo { epoch, key, value: value.clone() };
        value
    }
}
