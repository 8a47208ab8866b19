//! Asks a test of each site's neighbour by asking it of the sites themselves, and shifting the answers.

use std::collections::BTreeMap;

use super::Optimiser;
use crate::bitboard::Word;
use crate::board::Site;
use crate::equipment::Player;
use crate::ir::{Bool, BoolOp, Filtering, Int, IntOp, Reads};
use crate::state::Register;

/// With more offsets than this, site by site is as quick.
const MOST_OFFSETS: usize = 3;

impl Optimiser<'_> {
    pub(super) fn by_shifts(&mut self, test: &Bool, register: Register) -> Option<Filtering> {
        let is_neighbour = |site: &Int| site.reads() == Reads::of(register) && !site.is(register) && site.is_pure();
        let (neighbour, of_site) = match test.op() {
            &BoolOp::Empty(space, ref neighbour) if is_neighbour(neighbour) => {
                let site = self.b.read(register);
                (neighbour, self.b.add(BoolOp::Empty(space, site)))
            }
            BoolOp::Compare(comparison, left, right) if !right.reads().register(register) => {
                let &IntOp::Field(space, field, ref neighbour) = left.op() else { return None };
                let site = is_neighbour(neighbour).then(|| self.b.read(register))?;
                let field = self.b.field(space, field, site);
                (neighbour, self.b.compare(*comparison, field, right.clone()))
            }
            _ => return None,
        };
        let inner = Some(self.set_filter(&of_site, register)).filter(|inner| inner.mask().is_some())?;
        Some(Filtering::Shifted(self.offsets(neighbour, register)?, inner))
    }

    /// The sites of the board by how far off their neighbour is, without those whose neighbour is off it.
    fn offsets(&mut self, neighbour: &Int, register: Register) -> Option<Vec<(i32, u128)>> {
        let sites = Some(self.b.equipment().board().len()).filter(|&sites| sites <= u128::SITES)?;
        let neighbours: Vec<i32> = self.b.suppose(Player(1), sites, |cx| {
            let of = |site| {
                cx.set(register, site);
                neighbour.eval(cx)
            };
            (0..sites as i32).map(of).collect()
        })?;
        let mut offsets = BTreeMap::<i32, u128>::new();
        for (site, neighbour) in (0..).zip(neighbours).filter(|(_, neighbour)| (0..sites as i32).contains(neighbour)) {
            *offsets.entry(neighbour - site).or_default() |= u128::only(Site(site));
        }
        (1..=MOST_OFFSETS).contains(&offsets.len()).then(|| offsets.into_iter().collect())
    }
}
