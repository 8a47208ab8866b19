//! Asks a test of many sites at once, by the bit planes and by tables, where its shape allows.

use std::sync::Arc;

use super::{Optimiser, improve};
use crate::bitboard::{OccupancyMask, Windows};
use crate::board::SiteType;
use crate::ir::{
    AnyExpr, Bool, BoolOp, Comparison, Custodial, FilterOp, Filtering, Hop, Int, Line, Moves, MovesOp, Occupant,
    Opaque, Reads, Region, RegionOp, SetFilter,
};
use crate::state::{Field, Plane, Register, SiteSet, Space};

/// Boards with more sites, and longer lines, have no table of windows.
const WINDOW_SITES: usize = 2_500;
const WINDOW_LENGTH: i32 = 16;

pub(super) fn node(opt: &mut Optimiser<'_>, node: &AnyExpr) {
    match node {
        AnyExpr::SetFilter(filter) => filter.replace(opt.set_filter(&filter.op().test, filter.op().register)),
        AnyExpr::Region(region) => improve!(region, opt.masked(region)),
        AnyExpr::Bool(test) => match test.op() {
            BoolOp::Every(region, filter) => improve!(test, opt.none_failing(region, filter.op())),
            BoolOp::Line(line) => improve!(test, opt.in_windows(line)),
            _ => {}
        },
        AnyExpr::Moves(moves) => match moves.op() {
            MovesOp::Hop(hop) => improve!(moves, opt.with_hurdles(hop)),
            MovesOp::EachSite(region, body) => improve!(moves, opt.filtered_first(region, body)),
            MovesOp::Custodial(custodial) => improve!(moves, opt.with_bitboards(custodial)),
            _ => {}
        },
        _ => {}
    }
}

impl Optimiser<'_> {
    /// The quickest way to keep the sites that pass a test.
    pub(super) fn set_filter(&mut self, test: &Bool, register: Register) -> SetFilter {
        let (test, key) = (test.current(), (test.erased().identity(), register));
        if let Some(known) = self.filters.get(&key) {
            return known.clone();
        }
        let method = match self.occupancy_mask(test, register) {
            Some(mask) => Filtering::Masked { mask: Opaque::new(mask), bound: self.b.site_bound() },
            None => self
                .by_shifts(test, register)
                .or_else(|| self.by_planes(test, register))
                .unwrap_or(Filtering::SiteBySite),
        };
        let filter = self.b.add(FilterOp::new(register, test.clone(), method));
        self.filters.insert(key, filter.clone());
        filter
    }

    /// The sites of a region that pass a test.
    pub(super) fn filter(&mut self, region: Region, register: Register, test: &Bool) -> Region {
        if test.as_constant() == Some(true) {
            return region;
        }
        let filter = self.set_filter(test, register);
        let region = self.b.region_node(RegionOp::Filter(region, filter));
        self.masked(&region).unwrap_or(region)
    }

    fn by_planes(&mut self, test: &Bool, register: Register) -> Option<Filtering> {
        let (method, space) = (test.is_pure().then(|| self.by_shape(test, register))??, self.b.space(None));
        if space.site_type == SiteType::Cell || !test.reads().contains(Reads::STATE) || !self.b.equipment().has_hands()
        {
            return Some(method);
        }
        // The planes show what is in the hands, which some tests of vertices and edges do not see.
        Some(Filtering::OnBoard(
            space.board_sites().collect(),
            self.b.add(FilterOp::new(register, test.clone(), method)),
        ))
    }

    fn by_shape(&mut self, test: &Bool, register: Register) -> Option<Filtering> {
        let (reads, is_invariant) = (test.reads(), |reads: Reads| !reads.register(register));
        Some(match test.op() {
            _ if is_invariant(reads) => Filtering::Invariant,
            BoolOp::In(site, region) | BoolOp::Contains(site, region)
                if site.is(register) && is_invariant(region.reads()) =>
            {
                Filtering::Within(region.clone())
            }
            _ if !reads.contains(Reads::STATE) => match self.set_table(reads - Reads::of(register)) {
                Some(table) => Filtering::Tabled { table, bound: self.tabled_sites() },
                None => self.by_parts(test, register)?,
            },
            &BoolOp::Empty(space, ref site) if site.is(register) && space.is_default() => {
                Filtering::Within(self.b.holding(space, Occupant::None, space.sites().collect()))
            }
            &BoolOp::Compare(comparison, ref left, ref right) => {
                let compared = |field: &Int, comparison, other: &Int| {
                    let (space, field) = field.field_of(register).filter(|_| is_invariant(other.reads()))?;
                    Some(Filtering::Compared(space, field, comparison, other.clone()))
                };
                compared(left, comparison, right).or_else(|| compared(right, comparison.mirrored(), left))?
            }
            BoolOp::Friend { player, in_teams: false } | BoolOp::Enemy { player, in_teams: false } => {
                let (space, Field::Who) = player.field_of(register)? else { return None };
                let (mover, nobody) = (self.b.read(Register::Mover), self.b.constant(0));
                if let BoolOp::Friend { .. } = test.op() {
                    return Some(Filtering::Compared(space, Field::Who, Comparison::Equal, mover));
                }
                let differs = [nobody, mover].map(|other| self.b.compare(Comparison::Unequal, player.clone(), other));
                Filtering::All(differs.iter().map(|test| self.set_filter(test, register)).collect())
            }
            BoolOp::Friend { player, in_teams: true } | BoolOp::Enemy { player, in_teams: true } => {
                let (space, Field::Who) = player.field_of(register).filter(|(space, _)| space.is_default())? else {
                    return None;
                };
                Filtering::Within(self.held_by_team(space, matches!(test.op(), BoolOp::Friend { .. })))
            }
            _ => self.by_parts(test, register)?,
        })
    }

    /// The sites whose top pieces are those of the mover's team, or else of any other owner.
    fn held_by_team(&mut self, space: Space, is_own: bool) -> Region {
        let (owners, known) =
            (self.b.equipment().all_players().with(self.b.equipment().shared()), space.sites().collect());
        self.b.apart(|b| {
            b.region(Reads::STATE | Reads::MOVER, move |cx| {
                let (friends, mut sites) = (cx.friends(), SiteSet::EMPTY);
                for owner in owners.iter().filter(|&owner| friends.contains(owner) == is_own) {
                    sites.unite(&cx.state.pieces.plane(Plane::owner(owner), space));
                }
                sites.intersect(&known);
                sites
            })
        })
    }

    fn by_parts(&mut self, test: &Bool, register: Register) -> Option<Filtering> {
        let mut each = |parts: &[Bool]| parts.iter().map(|part| self.set_filter(part, register)).collect();
        match test.op() {
            BoolOp::All(parts) => Some(Filtering::All(each(parts))),
            BoolOp::Any(parts) => Some(Filtering::Any(each(parts))),
            BoolOp::Not(inner) => {
                let inner = self.set_filter(inner, register);
                (!matches!(inner.op().method, Filtering::SiteBySite)).then_some(Filtering::Not(inner))
            }
            _ => None,
        }
    }

    fn masked(&mut self, region: &Region) -> Option<Region> {
        let RegionOp::Filter(sites, filter) = region.op() else { return None };
        let (within, bounds) = match sites.op() {
            RegionOp::Intersection(parts) if parts.len() == 2 => (Some(parts[0].clone()), &parts[1]),
            _ => (None, sites),
        };
        let mask = Opaque::new(self.mask_within(bounds, filter.op().register, &filter.op().test)?);
        Some(self.b.add(RegionOp::Masked { within, mask, plain: region.duplicate() }))
    }

    fn mask_within(&mut self, bounds: &Region, register: Register, test: &Bool) -> Option<OccupancyMask> {
        self.is_bounded(bounds).then_some(())?;
        let site = self.b.read(register);
        let is_within = self.b.is_in(site, bounds.clone());
        let both = self.b.all(vec![is_within, test.clone()]);
        self.occupancy_mask(&both, register)
    }

    fn none_failing(&mut self, region: &Region, filter: &FilterOp) -> Option<Bool> {
        let fails = self.not(&filter.test);
        let failing = self.filter(region.clone(), filter.register, &fails);
        matches!(failing.op(), RegionOp::Masked { within: None, .. }).then(|| self.b.add(BoolOp::NoSites(failing)))
    }

    fn in_windows(&mut self, line: &Opaque<Line>) -> Option<Bool> {
        let layer = self.b.layer(None);
        let is_small = line.length.sites <= WINDOW_LENGTH && layer.len() <= WINDOW_SITES;
        line.pivot.as_leaf().filter(|_| is_small && line.space.is_default())?;
        let (windows, whole) = match (layer.len() <= 64).then(|| Windows::whole(layer, line.direction, line.length)) {
            Some(Some(windows)) => (windows, true),
            _ => (Windows::nearby(layer, line.direction, line.length), false),
        };
        Some(self.b.add(BoolOp::LineInWindows { line: line.clone(), windows: Opaque::new(windows), whole }))
    }

    /// Takes a test out of a loop over sites, where it can be asked of them all at once.
    fn filtered_first(&mut self, region: &Region, body: &Moves) -> Option<Moves> {
        let MovesOp::If(test, yes, no) = body.op() else { return None };
        let is_free =
            no.is_nothing() && test.is_pure() && body.writes().is_empty() && !test.reads().contains(Reads::TO);
        let filter = is_free.then(|| self.set_filter(test, Register::Site))?;
        (!filter.asks_each_site()).then_some(())?;
        let passing = self.filter(region.clone(), Register::Site, test);
        Some(self.b.add(MovesOp::EachSite(passing, yes.clone())))
    }

    fn with_hurdles(&mut self, hop: &Hop) -> Option<Moves> {
        let looks_far = hop.before.as_ref().is_some_and(|before| before.as_constant() != Some(0));
        (looks_far && hop.is_open.is_pure() && hop.carry.space.is_default() && !self.b.equipment().has_hands())
            .then_some(())?;
        let hurdles = Some(self.bitboard(hop.is_hurdle.as_ref()?, Register::Between)?);
        Some(self.b.add(MovesOp::Hop(Arc::new(Hop { hurdles, ..hop.clone() }))))
    }

    fn with_bitboards(&mut self, rule: &Custodial) -> Option<Moves> {
        rule.space.is_default().then_some(())?;
        let bitboards = Some([
            self.covering_bitboard(&rule.is_flanked, Register::Between)?,
            self.covering_bitboard(&rule.is_flank, Register::To)?,
        ]);
        Some(self.b.add(MovesOp::Custodial(Arc::new(Custodial { bitboards, ..rule.clone() }))))
    }
}
