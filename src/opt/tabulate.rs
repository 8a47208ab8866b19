//! Puts a table in front of each largest expression that depends only on the board, one site, one player and one throw
//! of the dice (memoisation).

use rustc_hash::FxHashSet;

use super::Optimiser;
use crate::equipment::Die;
use crate::ir::{AnyExpr, Bool, BoolOp, Int, IntOp, Keys, Opaque, Reads, RegionOp, SetTable, Table};
use crate::state::Register;

const SITE_KEYS: [Register; 6] =
    [Register::From, Register::To, Register::Between, Register::Site, Register::LastFrom, Register::LastTo];
const PLAYER_KEYS: [Register; 4] = [Register::Mover, Register::Next, Register::Prev, Register::Player];
const THROW_KEYS: [Register; 3] = [Register::Pips, Register::DiceTotal, Register::Value];
/// A higher throw has no entries.
const HIGHEST_THROW: i32 = 63;
/// A larger board has no tables by two sites.
const PAIRED_SITES: usize = 128;

pub(super) fn program(opt: &mut Optimiser<'_>) {
    let (mut waiting, mut seen) = (opt.b.program.roots(), FxHashSet::default());
    // The originals stay alive through the nodes that they are replaced in, so no identity is used twice.
    while let Some(node) = waiting.pop().map(|node| node.current()) {
        if seen.insert(node.identity()) {
            opt.b.stand_at(node.origin());
            match opt.tabulate(&node) {
                Some(()) => _ = seen.insert(node.identity()),
                None => waiting.extend_from_slice(node.children()),
            }
        }
    }
}

/// Whether it is as quick to ask as to look up.
fn is_trivial(test: &Bool) -> bool {
    let is_leaf = |number: &Int| number.as_leaf().is_some();
    match test.op() {
        BoolOp::Const(_) => true,
        BoolOp::Not(inner) => is_trivial(inner),
        BoolOp::Compare(_, left, right) => is_leaf(left) && is_leaf(right),
        BoolOp::Odd(number) | BoolOp::Friend { player: number, .. } | BoolOp::Enemy { player: number, .. } => {
            is_leaf(number)
        }
        _ => false,
    }
}

impl Optimiser<'_> {
    fn tabulate(&mut self, node: &AnyExpr) -> Option<()> {
        match node {
            AnyExpr::Int(number) if number.as_leaf().is_none() => {
                let keys = if let IntOp::ByEnds(_) = number.op() {
                    self.keys_by_ends()
                } else {
                    self.keys(number.reads(), 1)
                }?;
                number.replace(self.b.add(IntOp::Tabled(Opaque::new(Table::new(keys)), number.duplicate())));
            }
            AnyExpr::Bool(test) if !is_trivial(test) => {
                let table = Opaque::new(Table::new(self.keys(test.reads(), 1)?));
                test.replace(self.b.add(BoolOp::Tabled(table, test.duplicate())));
            }
            AnyExpr::Region(region) if !matches!(region.op(), RegionOp::Const(_) | RegionOp::Only(_)) => {
                let table = self.set_table(region.reads())?;
                region.replace(self.b.add(RegionOp::Tabled(table, region.duplicate())));
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn set_table(&mut self, reads: Reads) -> Option<Opaque<SetTable>> {
        Some(Opaque::new(SetTable::new(self.keys(reads, 3 + self.b.site_bound() / 64)?)))
    }

    /// The keys of a table for something that reads `reads`, where entries are `weight` words large.
    fn keys(&mut self, reads: Reads, weight: usize) -> Option<Keys> {
        let key = |candidates: &[Register], values: usize| {
            let read = candidates.iter().find(|&&register| reads.register(register));
            read.filter(|_| values != 0).map_or(Keys::UNUSED, |&register| (register, values as u32))
        };
        let throws = if THROW_KEYS.iter().any(|&register| reads.register(register)) { self.throws() } else { 0 };
        let spaces = self.b.rules.layout.spaces().iter();
        let sites = spaces.map(|space| space.board_sites().count()).fold(self.b.site_bound(), usize::max);
        let mut keys = Keys([key(&SITE_KEYS, sites), key(&PLAYER_KEYS, self.b.players() + 2), Keys::UNUSED]);
        let place = keys.0.iter().position(|key| *key == Keys::UNUSED)?;
        keys.0[place] = key(&THROW_KEYS, throws);
        let is_covered = reads == keys.0.iter().map(|&(register, _)| Reads::of(register)).collect();
        (is_covered && self.b.reserve_table(keys.entries() * weight)).then_some(keys)
    }

    fn keys_by_ends(&mut self) -> Option<Keys> {
        let sites = self.b.site_bound();
        let keys = Keys([(Register::From, sites as u32), (Register::To, sites as u32), Keys::UNUSED]);
        (sites <= PAIRED_SITES && self.b.reserve_table(keys.entries())).then_some(keys)
    }

    /// How many totals of the dice have entries; none in a game without dice.
    fn throws(&self) -> usize {
        let equipment = self.b.equipment();
        let faces = |die: &Die| equipment.piece(die.piece).faces.iter().copied().take(HIGHEST_THROW as usize);
        let highest = equipment.dice.iter().filter_map(|die| faces(die).max());
        highest.reduce(i32::saturating_add).map_or(0, |total| total.clamp(0, HIGHEST_THROW) as usize + 1)
    }
}
