//! Tests of every site of a small board at once, for those that ask more of a site than whose side holds it.

use super::Optimiser;
use crate::bitboard::Word;
use crate::ir::{Bitboard, BitboardOp, Bool, BoolOp, Comparison, Reads};
use crate::state::{Field, Register, SiteSet};

impl Optimiser<'_> {
    /// The sites of the board that pass a test. Other bits mean nothing.
    pub(super) fn bitboard(&mut self, test: &Bool, register: Register) -> Option<Bitboard> {
        let sites = Some(self.b.equipment().board().len()).filter(|&sites| sites <= u128::SITES)?;
        let filter = self.set_filter(test, register);
        let mut each = |parts: &[Bool]| parts.iter().map(|part| self.bitboard(part, register)).collect::<Option<_>>();
        let (op, is_negated) = match test.op() {
            _ if filter.mask().is_some() => (BitboardOp::Passing(filter, SiteSet::below(sites)), false),
            BoolOp::Not(inner) => (BitboardOp::Not(self.bitboard(inner, register)?), false),
            BoolOp::All(parts) => (BitboardOp::All(each(parts)?), false),
            BoolOp::Any(parts) => (BitboardOp::Any(each(parts)?), false),
            BoolOp::Contains(site, region) if site.is(register) => (BitboardOp::Stored(region.as_stored()?), false),
            BoolOp::Compare(comparison @ (Comparison::Equal | Comparison::Unequal), left, right) => {
                (Reads::MOVER | Reads::NEXT).contains(right.reads()).then_some(())?;
                let op = match left.field_of(register)?.1 {
                    Field::What => BitboardOp::Piece(right.clone()),
                    Field::State => BitboardOp::State(sites, [right.clone(), right.clone()]),
                    _ => return None,
                };
                (op, *comparison == Comparison::Unequal)
            }
            BoolOp::Enemy { player, in_teams: false } | BoolOp::Friend { player, in_teams: false } => {
                player.field_of(register).filter(|&(_, field)| field == Field::State)?;
                let (mover, is_enemy) = (self.b.read(Register::Mover), matches!(test.op(), BoolOp::Enemy { .. }));
                let other = if is_enemy { self.b.constant(0) } else { mover.clone() };
                (BitboardOp::State(sites, [mover, other]), is_enemy)
            }
            _ => return None,
        };
        let bitboard = self.b.add(op);
        Some(if is_negated { self.b.add(BitboardOp::Not(bitboard)) } else { bitboard })
    }

    /// The same or some more, by those parts of the test that have bitboards.
    pub(super) fn covering_bitboard(&mut self, test: &Bool, register: Register) -> Option<Bitboard> {
        self.bitboard(test, register).or_else(|| {
            (test.is_pure() && test.writes().is_empty()).then_some(())?;
            let parts: Vec<_> = test.conjuncts().iter().filter_map(|part| self.bitboard(part, register)).collect();
            (!parts.is_empty()).then(|| self.b.add(BitboardOp::All(parts)))
        })
    }
}
