//! All that a position holds besides its pieces and registers, in parts that can be copied one by one.

use std::collections::BTreeMap;

use super::{List, Seat, Slot, Variable};
use crate::equipment::PlayerSet;

/// For one piece, the players who cannot see it at all, and then those who cannot see each [`super::Field`] of it.
pub type HiddenMask = [PlayerSet; 7];

/// Hidden information, by slot and level.
pub type HiddenMasks = BTreeMap<(Slot, i32), HiddenMask>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Records {
    /// Nobody, the players, and the shared owner.
    pub seats: Vec<Seat>,
    pub variables: Vec<i32>,
    pub lists: Vec<Vec<i32>>,
    pub hidden_masks: HiddenMasks,
}

/// A set of parts of the records: the seats, the hidden masks, each list, and each page of variables. Where there are more
/// lists or pages than bits, they take the bits in rotation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parts(pub u64);

const FIRST_LIST: usize = 2;
const LISTS: usize = 30;
const FIRST_PAGE: usize = FIRST_LIST + LISTS;
const PAGES: usize = 32;
const PAGE_LEN: usize = 64;

impl Parts {
    pub const SEATS: Self = Self(1 << 0);
    pub const HIDDEN_MASKS: Self = Self(1 << 1);

    #[inline(always)]
    pub fn list(list: List) -> Self {
        Self(1 << (FIRST_LIST + list.0 as usize % LISTS))
    }

    #[inline(always)]
    pub fn page_of(variable: Variable) -> Self {
        Self(1 << (FIRST_PAGE + variable.index() / PAGE_LEN % PAGES))
    }

    /// The seats, and the first `variables` variables.
    #[inline(always)]
    pub fn numbers(variables: usize) -> Self {
        let pages = variables.div_ceil(PAGE_LEN).min(PAGES);
        Self(Self::SEATS.0 | ((1 << pages) - 1) << FIRST_PAGE)
    }
}

impl Records {
    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        self.seats.clone_from(&source.seats);
        copy_numbers(&mut self.variables, &source.variables);
        self.lists.resize_with(source.lists.len(), Vec::new);
        self.lists.iter_mut().zip(&source.lists).for_each(|(ours, theirs)| copy_numbers(ours, theirs));
        if !(self.hidden_masks.is_empty() && source.hidden_masks.is_empty()) {
            self.hidden_masks.clone_from(&source.hidden_masks);
        }
    }

    pub fn copy_parts(&mut self, source: &Self, Parts(mut parts): Parts) {
        if (self.variables.len(), self.lists.len()) != (source.variables.len(), source.lists.len()) {
            self.copy_from(source);
        }
        while parts != 0 {
            match parts.trailing_zeros() as usize {
                0 => self.seats.clone_from(&source.seats),
                1 => self.hidden_masks.clone_from(&source.hidden_masks),
                bit @ ..FIRST_PAGE => self.copy_lists(source, bit - FIRST_LIST),
                bit => self.copy_pages(source, bit - FIRST_PAGE),
            }
            parts &= parts - 1;
        }
    }

    fn copy_lists(&mut self, source: &Self, mut list: usize) {
        while let Some(theirs) = source.lists.get(list) {
            copy_numbers(&mut self.lists[list], theirs);
            list += LISTS;
        }
    }

    fn copy_pages(&mut self, source: &Self, first: usize) {
        let mut start = first * PAGE_LEN;
        while start < source.variables.len() {
            let page = start..source.variables.len().min(start + PAGE_LEN);
            self.variables[page.clone()].copy_from_slice(&source.variables[page]);
            start += PAGES * PAGE_LEN;
        }
    }
}

/// Most lists are empty, and those are spared a call of `memmove`.
#[inline(always)]
fn copy_numbers(ours: &mut Vec<i32>, theirs: &[i32]) {
    ours.clear();
    if !theirs.is_empty() {
        ours.extend_from_slice(theirs);
    }
}
