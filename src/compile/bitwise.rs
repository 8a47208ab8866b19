//! Tests of every site of a small board at once, for those that ask more of a site than whose side holds it.

use super::{Builder, SitesKernel, Word};
use crate::board::Site;
use crate::engine::{Eval, Traits};
use crate::ir::{Bool, BoolOp, Comparison, Int, IntOp};
use crate::state::{Field, Plane, Register, SiteSet};

impl Builder {
    /// The sites of the board that pass a test. Other bits mean nothing.
    pub fn bitwise(&mut self, test: &Bool, register: Register) -> Option<Eval<u128>> {
        let sites = self.equipment().board().len();
        if !self.optimise || sites > u128::SITES {
            return None;
        }
        if let Some(sides) = self.sides(test, register) {
            let (plainly, board) = (self.site_by_site(test, register), SiteSet::below(sites));
            return Some(Eval::new(move |cx| {
                sides.passing(cx).unwrap_or_else(|| u128::of(&plainly.apply(cx, board.clone())))
            }));
        }
        let field = |number: &Int| match *number.op() {
            IntOp::Field(space, field, ref site) if site.is(register) && space.is_default() => Some(field),
            _ => None,
        };
        Some(match test.op() {
            BoolOp::Not(inner) => {
                let inner = self.bitwise(inner, register)?;
                Eval::new(move |cx| !inner(cx))
            }
            BoolOp::All(parts) | BoolOp::Any(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.bitwise(part, register)).collect::<Option<_>>()?;
                let flip = if let BoolOp::All(_) = test.op() { u128::MAX } else { 0 };
                Eval::new(move |cx| flip ^ parts.iter().fold(0, |any, part| any | part(cx) ^ flip))
            }
            BoolOp::In(site, region) if site.is(register) => {
                let &SitesKernel::Listed(list) = region.closure().shape()? else { return None };
                Eval::new(move |cx| cx.state.list(list).iter().fold(0, |all, &site| all | u128::only(Site(site))))
            }
            BoolOp::Compare(comparison @ (Comparison::Equal | Comparison::Unequal), left, right) => {
                let (value, flip) =
                    (right.as_constant()?, if *comparison == Comparison::Equal { 0 } else { u128::MAX });
                match field(left)? {
                    Field::What if value > 0 => {
                        Eval::new(move |cx| flip ^ u128::plane(cx, Plane::piece_numbered(value)))
                    }
                    Field::State => Eval::new(move |cx| flip ^ cx.state.pieces.with_either_state(sites, [value; 2])),
                    _ => return None,
                }
            }
            BoolOp::Enemy(player) if field(player) == Some(Field::State) && !self.has(Traits::TEAMS) => {
                Eval::new(move |cx| !cx.state.pieces.with_either_state(sites, [0, cx.mover().0]))
            }
            BoolOp::Friend(player) if field(player) == Some(Field::State) && !self.has(Traits::TEAMS) => {
                Eval::new(move |cx| cx.state.pieces.with_either_state(sites, [cx.mover().0; 2]))
            }
            _ => return None,
        })
    }
}
