//! Splits a costly region into a cheap one that holds it and a test of one site, which can then wait until a move is
//! drawn (late filtering).

use crate::ir::{Bool, BoolOp, Region, RegionOp, SetFilter};
use crate::opt::Optimiser;
use crate::state::Register;

/// A region is the sites of `wider` that pass `residual`.
#[derive(Clone)]
pub(super) struct Split {
    pub wider: Region,
    pub residual: Option<Bool>,
}

impl Optimiser<'_> {
    /// The residual is asked with the register set to a site.
    pub(super) fn split(&mut self, region: &Region, register: Register) -> Split {
        let may_wait = region.is_pure() && region.writes().is_empty() && !region.reads().register(register);
        let split = may_wait.then(|| self.split_parts(region, register)).flatten();
        split.unwrap_or_else(|| Split { wider: region.clone(), residual: None })
    }

    /// None if nothing is to be gained.
    fn split_parts(&mut self, region: &Region, register: Register) -> Option<Split> {
        let mut each = |parts: &[&Region]| parts.iter().map(|part| self.split(part, register)).collect::<Vec<_>>();
        let parts = match region.op() {
            RegionOp::Filter(sites, filter) => return self.split_filter(sites, filter, register),
            RegionOp::Masked { plain, .. } => return self.split_parts(plain, register),
            RegionOp::Union(parts) | RegionOp::Intersection(parts) => each(&Vec::from_iter(parts)),
            RegionOp::Difference(one, other) | RegionOp::If(_, one, other) => each(&[one, other]),
            _ => return None,
        };
        parts.iter().any(|part| part.residual.is_some()).then_some(())?;
        let widers: Vec<_> = parts.iter().map(|part| part.wider.clone()).collect();
        let residuals: Vec<_> =
            parts.iter().map(|part| part.residual.clone().unwrap_or_else(|| self.b.truth(true))).collect();
        let (wider, residual) = match (region.op(), &widers[..], &residuals[..]) {
            (RegionOp::If(test, ..), [yes, no], [if_yes, if_no]) => (
                self.b.region_node(RegionOp::If(test.clone(), yes.clone(), no.clone())),
                self.b.add(BoolOp::If(test.clone(), if_yes.clone(), if_no.clone())),
            ),
            (RegionOp::Difference(..), [kept, removed], [is_kept, _]) if parts[1].residual.is_none() => {
                (self.b.difference(kept.clone(), removed.clone()), is_kept.clone())
            }
            (RegionOp::Difference(..), [kept, _], [is_kept, _]) => {
                let is_removed = self.is_within(&parts[1], register);
                let stays = self.not(&is_removed);
                (kept.clone(), self.b.all(vec![is_kept.clone(), stays]))
            }
            (RegionOp::Union(_), ..) => {
                let tests = parts.iter().map(|part| self.is_within(part, register)).collect();
                (self.b.union(widers), self.b.any(tests))
            }
            _ => (self.b.intersection(widers), self.b.all(residuals)),
        };
        Some(Split { wider, residual: Some(residual) })
    }

    fn split_filter(&mut self, sites: &Region, filter: &SetFilter, register: Register) -> Option<Split> {
        let (Split { wider, residual }, bound) = (self.split(sites, register), filter.op().register);
        // A part is not asked of sites that an earlier one, which now waits, would have turned down.
        let mut parts = filter.op().test.conjuncts();
        let leading = parts.iter().take_while(|part| !self.set_filter(part, bound).asks_each_site()).count();
        let waiting = parts.split_off(leading);
        (residual.is_some() || !waiting.is_empty()).then_some(())?;
        let (cheap, mut costly) = (self.b.all(parts), self.b.all(waiting));
        if bound != register && costly.as_constant().is_none() {
            let site = self.b.read(register);
            costly = self.b.add(BoolOp::With(bound, site, costly));
        }
        let residual = self.b.all(residual.into_iter().chain([costly]).collect());
        Some(Split { wider: self.filter(wider, bound, &cheap), residual: Some(residual) })
    }

    fn is_within(&mut self, Split { wider, residual }: &Split, register: Register) -> Bool {
        let site = self.b.read(register);
        let tests = [self.is_in(site, wider.clone())].into_iter().chain(residual.clone()).collect();
        self.b.all(tests)
    }
}
