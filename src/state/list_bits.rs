//! The first few lists of a position as sets of sites, for rules that ask what is in them.
//!
//! This is a cache, not part of the position. A list is read again after it may have changed.

use std::mem::offset_of;

use super::{List, State};

#[derive(Debug, Default)]
pub(super) struct ListBits {
    sites: [u128; Self::LISTS],
    /// A bit for each list whose sites are up to date, and are all that it has.
    known: u32,
}

impl ListBits {
    const LISTS: usize = 8;

    #[inline(always)]
    fn bit(list: List) -> u32 {
        if (list.0 as usize) < Self::LISTS { 1 << list.0 } else { 0 }
    }

    #[inline(always)]
    pub fn forget(&mut self, list: List) {
        self.known &= !Self::bit(list);
    }

    #[inline(always)]
    pub fn forget_all(&mut self) {
        self.known = 0;
    }

    #[inline(always)]
    pub fn note(&mut self, list: List, sites: u128) {
        self.known |= Self::bit(list);
        self.sites.get_mut(list.0 as usize).into_iter().for_each(|known| *known = sites);
    }
}

/// Where generated code finds the sites of a list in a [`State`].
#[derive(Clone, Copy)]
pub struct ListPlace {
    pub sites: usize,
    /// A word, and the bit of it that says whether they are known.
    pub known: (usize, u32),
}

impl List {
    pub fn place(self) -> Option<ListPlace> {
        let sites = offset_of!(State, list_bits.sites) + size_of::<u128>() * self.0 as usize;
        let known = (offset_of!(State, list_bits.known), ListBits::bit(self));
        (known.1 != 0).then_some(ListPlace { sites, known })
    }
}

impl State {
    /// The numbers of a list as bits, unless one of them is negative or too large.
    #[inline(always)]
    pub fn list_bits(&mut self, list: List) -> Option<u128> {
        match self.list_bits.sites.get(list.0 as usize) {
            Some(&sites) if self.list_bits.known >> list.0 & 1 != 0 => Some(sites),
            _ => self.read_list(list),
        }
    }

    #[inline(always)]
    pub fn list_has(&mut self, list: List, number: i32) -> bool {
        match self.list_bits(list) {
            Some(bits) => bits.checked_shr(number as u32).is_some_and(|bits| bits & 1 != 0),
            None => self.list(list).contains(&number),
        }
    }

    fn read_list(&mut self, list: List) -> Option<u128> {
        let sites = self.list(list).iter().try_fold(0, |sites, &site| Some(sites | 1u128.checked_shl(site as u32)?))?;
        self.list_bits.note(list, sites);
        Some(sites)
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Game;
    use crate::state::{Chance, List, State};

    #[test]
    fn the_bits_of_a_list_follow_every_change_to_it() {
        let mut layout = Game::from_text(include_str!("../../games/tic_tac_toe.lud")).unwrap().rules().layout.clone();
        let lists: Vec<List> = (0..10).map(|list| layout.list(&list.to_string())).collect();
        let (mut state, mut chance) = (State::new(&layout, false, false), Chance::seeded(1));
        let mut copy = state.clone();
        for _ in 0..5_000 {
            let list = lists[chance.pick(lists.len())];
            match chance.pick(9) {
                0 => state.open_checkpoint(),
                1 | 2 => state.close_checkpoint(chance.pick(2) == 0),
                3 => state.clear_list(list),
                4 => copy.clone_from(&state),
                5 if state.depth() == 0 => state.clone_from(&copy),
                _ => state.list_mut(list).push(chance.pick(134) as i32 - 2),
            }
            for &list in &lists {
                let fits = state.list(list).iter().all(|site| (0..128).contains(site));
                let expected = fits.then(|| state.list(list).iter().fold(0, |all, site| all | 1 << site));
                assert_eq!(state.list_bits(list), expected);
            }
        }
    }
}
