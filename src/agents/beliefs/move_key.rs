//! How a move is known again in another world.

use rustc_hash::FxHashMap;

use crate::engine::{Cx, Move};
use crate::state::digest;

/// A move as its player knows it. Its actions are left out, since they may name what it would uncover.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MoveKey {
    /// A digest of its kind and sites.
    looks: u64,
    /// How many that look the same are listed before it.
    earlier: usize,
}

fn looks(head: &Move) -> u64 {
    digest((head.kind, head.from, head.to, head.from_level, head.detail))
}

impl MoveKey {
    pub fn of(cx: &Cx<'_>, listed: usize) -> Self {
        let own = looks(&cx.list.get(listed));
        Self { looks: own, earlier: cx.list.all()[..listed].iter().filter(|head| looks(head) == own).count() }
    }

    pub fn of_each(cx: &Cx<'_>) -> Vec<Self> {
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let key = |looks| Self { looks, earlier: *seen.entry(looks).and_modify(|earlier| *earlier += 1).or_default() };
        cx.list.all().iter().map(looks).map(key).collect()
    }

    /// Its place among the listed moves.
    pub fn find(self, cx: &Cx<'_>) -> Option<usize> {
        (0..cx.list.all().len()).filter(|&listed| looks(&cx.list.get(listed)) == self.looks).nth(self.earlier)
    }
}

/// Equal for lists with the same keys, in any order.
pub fn digest_of_moves(cx: &Cx<'_>) -> u64 {
    cx.list.all().iter().map(looks).fold(0, u64::wrapping_add)
}
