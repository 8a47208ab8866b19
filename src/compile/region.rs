//! Sets of sites.

use std::sync::Arc;

use super::{Builder, Sides, SitesKernel, TestKernel, Word};
use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::ir::{Bool, Int, Native, Occupant, Opaque, Reads, Region, RegionOp};
use crate::state::{List, Plane, Register, SiteSet, Space};

impl Occupant {
    fn reads(&self) -> Reads {
        match self {
            Self::None => Reads::STATE,
            Self::Owner(number) => Reads::STATE | number.reads(),
        }
    }

    /// Drops the sites that have no such occupant. The planes of the space must cover them all.
    #[inline(always)]
    pub fn narrow(&self, cx: &mut Cx<'_>, space: Space, sites: &mut SiteSet) {
        match self {
            Self::None => cx.state.pieces.drop_plane(sites, Plane::OCCUPIED, space),
            Self::Owner(player) => {
                let plane = Plane::owner(player.player(cx));
                cx.state.pieces.keep_plane(sites, plane, space);
            }
        }
    }
}

impl Builder {
    pub fn sites(&mut self, sites: SiteSet) -> Region {
        self.node(RegionOp::Const(sites.clone()), Reads::NOTHING, Eval::new(move |_| sites.clone()))
    }

    /// A region that reads `reads`, and whatever the call's arguments read.
    pub fn region(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> SiteSet + Send + Sync + 'static) -> Region {
        let reads = self.inherit(reads);
        self.region_node(RegionOp::Native(Native), reads, Eval::new(run))
    }

    fn region_node(&mut self, op: RegionOp, reads: Reads, run: Eval<SiteSet>) -> Region {
        if let Some(sites) = self.fold(reads, &run) {
            return self.sites(sites);
        }
        let run = self.tabulated_sites(reads, run);
        self.node(op, reads, run)
    }

    /// The sites in a list that the state keeps.
    pub fn listed_sites(&mut self, list: List) -> Region {
        let has = move |cx: &mut Cx<'_>, site: Site| cx.state.list(list).contains(&site.0);
        self.testable(has, move |cx| cx.state.list(list).iter().copied().map(Site).collect())
            .described(SitesKernel::Listed(list))
    }

    /// A region of the position that can say whether it has a site without listing the others.
    pub fn testable(
        &mut self,
        has: impl Fn(&mut Cx<'_>, Site) -> bool + Send + Sync + 'static,
        run: impl Fn(&mut Cx<'_>) -> SiteSet + Send + Sync + 'static,
    ) -> Region {
        let reads = self.inherit(Reads::STATE);
        self.node(RegionOp::Testable(Opaque(Arc::new(has))), reads, Eval::new(run))
    }

    /// The region of one site; empty if that is negative.
    pub fn only(&mut self, site: Int) -> Region {
        let (op, reads) = (RegionOp::Only(site.clone()), site.reads());
        let run: Eval<SiteSet> = Eval::new(move |cx| SiteSet::only(site.site(cx)));
        match self.fold(reads, &run) {
            Some(sites) => self.sites(sites),
            None => self.node(op, reads, run),
        }
    }

    /// The sites of `among` whose pile, or top piece, is such an occupant. Only the default space reaches off the board.
    pub fn holding(&mut self, space: Space, occupant: Occupant, among: SiteSet) -> Region {
        let (op, reads) = (RegionOp::Holding(space, occupant.clone(), among.clone()), occupant.reads());
        let run: Eval<SiteSet> = Eval::new(move |cx| {
            let mut sites = among.clone();
            occupant.narrow(cx, space, &mut sites);
            sites
        });
        self.node(op, reads, run)
    }

    pub fn union(&mut self, regions: Vec<Region>) -> Region {
        self.combine(RegionOp::Union(regions.clone()), regions, SiteSet::unite)
    }

    pub fn intersection(&mut self, regions: Vec<Region>) -> Region {
        if let [a, b] = regions.as_slice()
            && let (RegionOp::Holding(space, occupant, among), RegionOp::Const(fixed))
            | (RegionOp::Const(fixed), RegionOp::Holding(space, occupant, among)) = (a.op(), b.op())
            && self.optimise
        {
            let mut among = among.clone();
            among.intersect(fixed);
            return self.holding(*space, occupant.clone(), among);
        }
        self.combine(RegionOp::Intersection(regions.clone()), regions, SiteSet::intersect)
    }

    pub fn difference(&mut self, region: Region, removed: Region) -> Region {
        self.combine(RegionOp::Difference(region.clone(), removed.clone()), vec![region, removed], SiteSet::subtract)
    }

    fn combine(
        &mut self,
        op: RegionOp,
        mut regions: Vec<Region>,
        merge: impl Fn(&mut SiteSet, &SiteSet) + Send + Sync + 'static,
    ) -> Region {
        let reads = regions.iter().map(Region::reads).collect();
        if regions.len() < 2 {
            return regions.pop().unwrap_or_else(|| self.sites(SiteSet::EMPTY));
        }
        let first = regions.remove(0);
        if let [second] = regions.as_slice()
            && let Some(fixed) = second.as_constant().cloned()
        {
            let run: Eval<SiteSet> = Eval::new(move |cx| {
                let mut sites = first.eval(cx);
                merge(&mut sites, &fixed);
                sites
            });
            return self.region_node(op, reads, run);
        }
        let run: Eval<SiteSet> = Eval::new(move |cx| {
            let mut sites = first.eval(cx);
            regions.iter().for_each(|region| merge(&mut sites, &region.eval(cx)));
            sites
        });
        self.region_node(op, reads, run)
    }

    /// The sites of a region that pass a test, asked with `register` set to each.
    pub fn filter(&mut self, region: Region, register: Register, test: Bool) -> Region {
        if test.as_constant() == Some(true) {
            return region;
        }
        let (sieve, reads) = (self.sieve(&test, register), region.reads() | (test.reads() - Reads::of(register)));
        let (op, masked) =
            (RegionOp::Filter(region.clone(), register, test.clone()), self.masked(&region, register, &test));
        let sifted = Eval::new(move |cx| {
            let sites = region.eval(cx);
            sieve.apply(cx, sites)
        });
        let run = match masked {
            Some((rest, sides)) if self.site_bound() <= u64::SITES => {
                by_mask(rest.clone(), sides.narrowed::<u64>(), sifted)
                    .described(SitesKernel::Masked(rest, sides.narrowed()))
            }
            Some((rest, sides)) => by_mask(rest, sides, sifted),
            None => sifted,
        };
        self.region_node(op, reads, run)
    }

    /// The sites of a region that pass a test, as masks and whatever part of the region they do not cover.
    fn masked(&mut self, region: &Region, register: Register, test: &Bool) -> Option<(Option<Region>, Sides)> {
        let (rest, bounds) = match region.op() {
            RegionOp::Intersection(parts) if parts.len() == 2 => (Some(parts[0].clone()), &parts[1]),
            _ => (None, region),
        };
        if !self.optimise || !self.is_bounded(bounds) {
            return None;
        }
        let site = self.apart_from_call(|b| {
            let site = b.read(register);
            let is_within = b.is_in(site, bounds.clone());
            b.all(vec![is_within, test.clone()])
        });
        Some((rest, self.sides(&site, register)?))
    }

    /// Whether every site of a region passes a test.
    pub fn all_pass(&mut self, region: Region, register: Register, test: Bool) -> Bool {
        let (sieve, origin, fails) =
            (self.sieve(&test, register), self.origin(), self.apart_from_call(|b| b.not(test.clone())));
        let masked = self.masked(&region, register, &fails).filter(|_| self.site_bound() <= u64::SITES);
        let plainly = Eval::new(move |cx| {
            let sites = region.eval(cx);
            if sieve.is_setwise {
                return sites.is_subset(&sieve.apply(cx, sites.clone()));
            }
            cx.spend(sites.len(), &origin)
                && cx.keeping([register], |cx| sites.iter().all(|site| test.at(cx, register, site)))
        });
        let Some((None, failing)) = masked else { return self.bool(Reads::NOTHING, move |cx| plainly(cx)) };
        let (kernel, failing) = (TestKernel::NoneOf(failing.narrowed()), failing.narrowed::<u64>());
        self.bool(Reads::NOTHING, move |cx| failing.passing(cx).map_or_else(|| plainly(cx), |sites| sites == 0))
            .described(kernel)
    }
}

fn by_mask<W: Word>(rest: Option<Region>, sides: Sides<W>, plainly: Eval<SiteSet>) -> Eval<SiteSet> {
    match rest {
        None => Eval::new(move |cx| sides.passing(cx).map_or_else(|| plainly(cx), W::set)),
        Some(rest) => Eval::new(move |cx| match sides.passing(cx) {
            Some(passing) => (W::of(&rest.eval(cx)) & passing).set(),
            None => plainly(cx),
        }),
    }
}
