//! Tables for expressions that depend only on the board, one site and one player. They fill as they are used.

use std::sync::{Arc, OnceLock};

use super::Builder;
use crate::engine::{Cx, Eval};
use crate::ir::Reads;
use crate::state::Register;

const SITE_KEYS: [Register; 6] =
    [Register::From, Register::To, Register::Between, Register::Site, Register::LastFrom, Register::LastTo];
const PLAYER_KEYS: [Register; 4] = [Register::Mover, Register::Next, Register::Prev, Register::Player];

/// A register that indexes a table, and how many of its values have entries.
#[derive(Clone, Copy)]
struct Key {
    register: Register,
    values: usize,
}

impl Key {
    fn among(candidates: &[Register], reads: Reads, values: usize) -> Self {
        let read = candidates.iter().find(|&&register| reads.register(register));
        read.map_or(Self { register: Register::Zero, values: 1 }, |&register| Self { register, values })
    }
}

pub(super) struct Memo<T> {
    site: Key,
    player: Key,
    entries: OnceLock<Box<[OnceLock<T>]>>,
}

impl<T> Memo<T> {
    /// The entry for the current registers, unless one of them is out of range.
    #[inline(always)]
    pub fn get(&self, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> T) -> Option<&T> {
        let (site, player) = (cx.get(self.site.register) as usize, cx.get(self.player.register) as usize);
        if site >= self.site.values || player >= self.player.values {
            return None;
        }
        let index = player * self.site.values + site;
        match self.entries.get().and_then(|entries| entries.get(index)?.get()) {
            Some(known) => Some(known),
            None => self.fill(index, cx, work_out),
        }
    }

    #[cold]
    fn fill(&self, index: usize, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> T) -> Option<&T> {
        let entries =
            self.entries.get_or_init(|| (0..self.site.values * self.player.values).map(|_| OnceLock::new()).collect());
        let value = work_out(cx);
        (!cx.has_fault()).then(|| entries[index].get_or_init(|| value))
    }
}

impl Builder {
    /// One more than the highest site of the board's own type, or off the board.
    pub fn site_bound(&self) -> usize {
        self.equipment().off_board().end
    }

    /// A table for something that reads `reads`, where entries are `weight` words large.
    pub(super) fn memo<T>(&mut self, reads: Reads, weight: usize) -> Option<Memo<T>> {
        let site = Key::among(&SITE_KEYS, reads, self.site_bound());
        let player = Key::among(&PLAYER_KEYS, reads, self.players() + 2);
        if !self.optimise || reads != Reads::of(site.register) | Reads::of(player.register) {
            return None;
        }
        self.table_entries = self.table_entries.checked_sub(site.values * player.values * weight)?;
        Some(Memo { site, player, entries: OnceLock::new() })
    }

    /// `run`, behind a table if it reads little enough.
    pub fn tabulate<T: Clone + Send + Sync + 'static>(&mut self, reads: Reads, weight: usize, run: Eval<T>) -> Eval<T> {
        let Some(memo) = self.memo::<T>(reads, weight) else { return run };
        Arc::new(move |cx| match memo.get(cx, |cx| run(cx)) {
            Some(known) => known.clone(),
            None => run(cx),
        })
    }
}
