//! Puts a table in front of each largest expression that depends only on the board and up to three registers: two
//! sites, a player or a throw of the dice (memoisation).

use rustc_hash::FxHashSet;

use super::Optimiser;
use crate::equipment::Die;
use crate::ir::{AnyExpr, Bool, BoolOp, Int, IntOp, Keys, Opaque, Reads, RegionOp, SetTable, Table};
use crate::state::Register;

const SITE_KEYS: [Register; 7] = [
    Register::From,
    Register::To,
    Register::Between,
    Register::Site,
    Register::LastFrom,
    Register::LastTo,
    Register::FinalTo,
];
const PLAYER_KEYS: [Register; 4] = [Register::Mover, Register::Next, Register::Prev, Register::Player];
const THROW_KEYS: [Register; 3] = [Register::Pips, Register::DiceTotal, Register::Value];
/// A higher throw has no entries.
const HIGHEST_THROW: i32 = 63;
/// A table by two sites has at most this many words, which is enough for numbers on a board of 19 by 19.
const PAIRED_WORDS: usize = 140_000;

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

/// Whether it only works on registers, which is as quick as a large table.
fn is_arithmetic(node: &AnyExpr) -> bool {
    let is_plain = match node {
        AnyExpr::Int(number) => matches!(number.op(), IntOp::Leaf(..) | IntOp::Arithmetic(..) | IntOp::If(..)),
        AnyExpr::Bool(test) => !matches!(test.op(), BoolOp::Intrinsic(_)),
        _ => false,
    };
    is_plain && node.children().iter().all(|child| child.children().is_empty())
}

fn among(candidates: &[Register], reads: Reads) -> impl Iterator<Item = Register> {
    candidates.iter().copied().filter(move |&register| reads.register(register))
}

impl Optimiser<'_> {
    fn tabulate(&mut self, node: &AnyExpr) -> Option<()> {
        if among(&SITE_KEYS, node.reads()).count() > 1 && is_arithmetic(node) {
            return None;
        }
        match node {
            AnyExpr::Int(number) if number.as_leaf().is_none() => {
                let by_ends = matches!(number.op(), IntOp::ByEnds(_)).then_some(Reads::FROM | Reads::TO);
                let keys = self.keys(by_ends.unwrap_or(number.reads()), 1)?;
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
        Some(Opaque::new(SetTable::new(self.keys(reads, 3 + self.tabled_sites() / 64)?)))
    }

    /// How many sites have entries. A register does not say which type of site it holds.
    pub(super) fn tabled_sites(&self) -> usize {
        let spaces = self.b.rules.layout.spaces().iter();
        spaces.map(|space| space.board_sites().count()).fold(self.b.site_bound(), usize::max)
    }

    /// The keys of a table for something that reads `reads`, where entries are `weight` words large.
    fn keys(&mut self, reads: Reads, weight: usize) -> Option<Keys> {
        let sites = self.tabled_sites();
        let of_sites = among(&SITE_KEYS, reads).take(2).map(|register| (register, sites));
        let of_player = among(&PLAYER_KEYS, reads).take(1).map(|register| (register, self.b.players() + 2));
        let of_throw = among(&THROW_KEYS, reads).take(1).map(|register| (register, self.throws()));
        let mut used = of_sites.chain(of_player).chain(of_throw).filter(|&(_, values)| values != 0);
        let keys =
            Keys([(); 3].map(|()| used.next().map_or(Keys::UNUSED, |(register, values)| (register, values as u32))));
        let is_covered = reads == keys.0.iter().map(|&(register, _)| Reads::of(register)).collect();
        let words = keys.entries().saturating_mul(weight);
        let is_small = words <= PAIRED_WORDS || among(&SITE_KEYS, reads).count() < 2;
        (is_covered && is_small && self.b.reserve_table(words)).then_some(keys)
    }

    /// How many totals of the dice have entries; none in a game without dice.
    fn throws(&self) -> usize {
        let equipment = self.b.equipment();
        let faces = |die: &Die| equipment.piece(die.piece).faces.iter().copied().take(HIGHEST_THROW as usize);
        let highest = equipment.dice.iter().filter_map(|die| faces(die).max());
        highest.reduce(i32::saturating_add).map_or(0, |total| total.clamp(0, HIGHEST_THROW) as usize + 1)
    }
}
