//! How many different moves a position may have, by where they go.

use rustc_hash::FxHashMap;

use crate::board::{Site, SiteType};
use crate::engine::{Move, MoveKind};
use crate::state::{Layout, Slot};

/// A class of moves. Each lies within the [`Bucket::wider`] one, so a move may take an id from any that holds it.
///
/// It is one word, so that it is quick to hash: a slot or a mark in the upper half, and a slot or a detail below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bucket(u64);

impl Bucket {
    pub const ANY: Self = Self(u64::MAX);
    /// Above every slot.
    const SITELESS: u32 = 1 << 31;
    const ANYWHERE: u32 = u32::MAX - 1;

    #[inline(always)]
    fn new(upper: u32, lower: u32) -> Self {
        Self(u64::from(upper) << 32 | u64::from(lower))
    }

    #[inline(always)]
    pub fn pair(from: Slot, to: Slot) -> Self {
        if from == Slot::NOWHERE { Self::ANY } else { Self::new(from.0, to.0) }
    }

    pub fn from_site(from: Slot) -> Self {
        Self::pair(from, Slot(Self::ANYWHERE))
    }

    pub fn siteless(kind: MoveKind, detail: i32) -> Self {
        Self::new(Self::SITELESS + kind as u32, detail as u32)
    }

    /// The narrowest class of a move.
    #[inline(always)]
    pub fn of(layout: &Layout, head: Move) -> Self {
        if head.from.0 < 0 && head.to.0 < 0 || head.kind == MoveKind::Assign {
            return Self::siteless(head.kind, head.detail);
        }
        Self::pair(slot(layout, head.from_type, head.from), slot(layout, head.to_type, head.to))
    }

    /// For sites of the board's own type, whose slots have their numbers.
    #[inline(always)]
    pub fn of_sites([from, to]: [Site; 2]) -> Self {
        Self::new(from.0 as u32, to.0 as u32)
    }

    /// The inverse of that. Other classes give sites that do not exist.
    #[inline(always)]
    pub fn sites(self) -> [Site; 2] {
        [Site((self.0 >> 32) as i32), Site(self.0 as i32)]
    }

    pub fn wider(self) -> Option<Self> {
        let (upper, lower) = ((self.0 >> 32) as u32, self.0 as u32);
        let is_pair = upper < Self::SITELESS && lower != Self::ANYWHERE;
        (self != Self::ANY).then(|| if is_pair { Self::from_site(Slot(upper)) } else { Self::ANY })
    }

    /// A number below 4096, which differs for any two pairs on a board of up to 64 sites.
    #[inline(always)]
    pub fn fingerprint(self) -> usize {
        ((self.0 >> 26).wrapping_add(self.0) % 4096) as usize
    }
}

#[inline(always)]
pub fn slot(layout: &Layout, kind: SiteType, site: Site) -> Slot {
    layout.find_space(kind).map_or(Slot::NOWHERE, |space| space.slot(site))
}

/// So many moves in each class, besides those that are counted in the classes within it.
#[derive(Default)]
pub struct Capacity(pub FxHashMap<Bucket, usize>);

impl Capacity {
    pub fn add(&mut self, bucket: Bucket, moves: usize) {
        if moves > 0 {
            let held = self.0.entry(bucket).or_default();
            *held = held.saturating_add(moves);
        }
    }

    /// Makes room for the other's moves beside these, so many times over.
    pub fn add_all(&mut self, other: Self, times: usize) {
        other.0.into_iter().for_each(|(bucket, moves)| self.add(bucket, moves.saturating_mul(times)));
    }

    /// Makes room for the other's moves in place of these.
    pub fn allow(&mut self, other: Self) {
        for (bucket, moves) in other.0 {
            let held = self.0.entry(bucket).or_default();
            *held = moves.max(*held);
        }
    }

    pub fn total(&self) -> usize {
        self.0.values().fold(0, |total, &moves| total.saturating_add(moves))
    }
}
