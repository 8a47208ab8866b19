//! Tables for expressions that depend only on the board, one site, one player and one throw of the dice. They fill as
//! they are used.

use std::sync::OnceLock;

use super::{Builder, TestKernel};
use crate::engine::{Cx, Eval};
use crate::equipment::Die;
use crate::ir::{Int, IntOp, Keys, Reads, Table};
use crate::state::{Register, SiteSet};

const SITE_KEYS: [Register; 6] =
    [Register::From, Register::To, Register::Between, Register::Site, Register::LastFrom, Register::LastTo];
const PLAYER_KEYS: [Register; 4] = [Register::Mover, Register::Next, Register::Prev, Register::Player];
const THROW_KEYS: [Register; 3] = [Register::Pips, Register::DiceTotal, Register::Value];
/// A higher throw has no entries.
const HIGHEST_THROW: i32 = 63;

/// A table of sets of sites.
pub(super) struct Memo {
    keys: Keys,
    entries: OnceLock<Box<[OnceLock<SiteSet>]>>,
}

impl Memo {
    /// The entry for the current registers, unless one of them is out of range.
    #[inline(always)]
    pub fn get(&self, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> SiteSet) -> Option<&SiteSet> {
        self.entries
            .get()
            .and_then(|entries| entries.get(self.keys.index(cx))?.get())
            .or_else(|| self.fill(cx, work_out))
    }

    #[cold]
    fn fill(&self, cx: &mut Cx<'_>, work_out: impl FnOnce(&mut Cx<'_>) -> SiteSet) -> Option<&SiteSet> {
        let entries = self.entries.get_or_init(|| (0..self.keys.entries()).map(|_| OnceLock::new()).collect());
        let (entry, sites) = (entries.get(self.keys.index(cx))?, work_out(cx));
        (!cx.has_fault()).then(|| entry.get_or_init(|| sites))
    }
}

impl Builder {
    /// One more than the highest site of the board's own type, or off the board.
    pub fn site_bound(&self) -> usize {
        self.equipment().off_board().end
    }

    /// The keys of a table for something that reads `reads`, where entries are `weight` words large.
    fn keys(&mut self, reads: Reads, weight: usize) -> Option<Keys> {
        let key = |candidates: &[Register], values: usize| {
            let read = candidates.iter().find(|&&register| reads.register(register));
            read.filter(|_| values != 0).map_or(Keys::UNUSED, |&register| (register, values as u32))
        };
        let throws = if THROW_KEYS.iter().any(|&register| reads.register(register)) { self.throws() } else { 0 };
        let mut keys = Keys([key(&SITE_KEYS, self.site_bound()), key(&PLAYER_KEYS, self.players() + 2), Keys::UNUSED]);
        let place = keys.0.iter().position(|key| *key == Keys::UNUSED)?;
        keys.0[place] = key(&THROW_KEYS, throws);
        let is_covered = reads == keys.0.iter().map(|&(register, _)| Reads::of(register)).collect();
        (is_covered && self.reserve_table(keys.entries() * weight)).then_some(keys)
    }

    /// How many totals of the dice have entries; none in a game without dice.
    fn throws(&self) -> usize {
        let equipment = self.equipment();
        let faces = |die: &Die| equipment.piece(die.piece).faces.iter().copied().take(HIGHEST_THROW as usize);
        let highest = equipment.dice.iter().filter_map(|die| faces(die).max());
        highest.reduce(i32::saturating_add).map_or(0, |total| total.clamp(0, HIGHEST_THROW) as usize + 1)
    }

    /// Charges a table to the allowance for them all, and says whether it may be made.
    pub fn reserve_table(&mut self, entries: usize) -> bool {
        let left = self.table_entries.checked_sub(entries).filter(|_| self.optimise);
        left.inspect(|&left| self.table_entries = left).is_some()
    }

    pub(super) fn memo(&mut self, reads: Reads) -> Option<Memo> {
        Some(Memo { keys: self.keys(reads, 3 + self.site_bound() / 64)?, entries: OnceLock::new() })
    }

    pub(super) fn table(&mut self, reads: Reads, run: &Eval<i32>) -> Option<Table> {
        Some(Table::new(self.keys(reads, 1)?, run.clone()))
    }

    /// Puts a table in front of a number that depends on `(from)` and `(to)` alone whenever both are sites.
    pub fn tabled_by_ends(&mut self, number: Int) -> Int {
        let (sites, reads) = (self.site_bound(), number.reads());
        if sites > 128 || !self.reserve_table(sites * sites) {
            return number;
        }
        let keys = Keys([(Register::From, sites as u32), (Register::To, sites as u32), Keys::UNUSED]);
        self.tabled(Table::new(keys, Eval::new(move |cx| number.eval(cx))), reads)
    }

    pub(super) fn tabled(&mut self, table: Table, reads: Reads) -> Int {
        self.node(IntOp::Table(table.clone()), reads, Eval::new(move |cx| table.eval(cx))).into()
    }

    /// `run`, behind a table if it reads little enough.
    pub(super) fn tabulated_test(&mut self, reads: Reads, run: Eval<bool>) -> Eval<bool> {
        let Some(keys) = self.keys(reads, 1) else { return run };
        let table = Table::new(keys, Eval::new(move |cx| run(cx).into()));
        let kernel = TestKernel::Tabled(table.clone());
        Eval::new(move |cx| table.eval(cx) != 0).described(kernel)
    }

    pub(super) fn tabulated_sites(&mut self, reads: Reads, run: Eval<SiteSet>) -> Eval<SiteSet> {
        let Some(memo) = self.memo(reads) else { return run };
        Eval::new(move |cx| match memo.get(cx, |cx| run(cx)) {
            Some(known) => known.clone(),
            None => run(cx),
        })
    }
}
