//! Sets of sites.

use super::numbers::with_operand;
use super::{Compile, codes};
use crate::bitboard::{OccupancyMask, Quad, Word, sites_in};
use crate::board::Site;
use crate::engine::{Cx, Eval, Operand};
use crate::equipment::{Piece, Player};
use crate::ir::{Int, IntsOp, Membership, Occupant, Opaque, Region, RegionOp, SetTable};
use crate::state::{Plane, SiteSet, Space, count_bits};

impl Compile for RegionOp {
    fn compile(region: &Region) -> Eval<SiteSet> {
        match region.op() {
            Self::Const(sites) => {
                let sites = sites.clone();
                Eval::new(move |_| sites.clone())
            }
            Self::Only(site) => with_operand!(site, |site| Eval::new(move |cx| SiteSet::only(Site(site.eval(cx))))),
            Self::Numbered(numbers) => match numbers.op() {
                &IntsOp::Stored(list) => Eval::new(move |cx| match cx.state.list_bits(list) {
                    Some(sites) => u64::try_from(sites).map_or_else(|_| sites.set(), u64::set),
                    None => cx.state.list(list).iter().copied().map(Site).collect(),
                }),
                _ => {
                    let numbers = numbers.code().clone();
                    Eval::new(move |cx| numbers(cx).iter().copied().map(Site).collect())
                }
            },
            Self::Holding(space, occupant, among) => {
                let (holdings, among) = (Holdings::new(*space, occupant, among), among.clone());
                Eval::new(move |cx| holdings.keep(cx, among.clone()))
            }
            Self::Union(parts) => combine(parts, SiteSet::unite),
            Self::Intersection(parts) => held_within(parts).unwrap_or_else(|| combine(parts, SiteSet::intersect)),
            Self::Difference(kept, removed) => combine(&[kept.clone(), removed.clone()], SiteSet::subtract),
            Self::If(test, yes, no) => {
                let (test, yes, no) = (test.code().clone(), yes.code().clone(), no.code().clone());
                Eval::new(move |cx| if test(cx) { yes(cx) } else { no(cx) })
            }
            Self::Switch(number, regions) => {
                let (number, regions) = (number.code().clone(), codes(regions));
                Eval::new(move |cx| regions.get(number.eval(cx) as usize).map_or(SiteSet::EMPTY, |region| region(cx)))
            }
            Self::Filter(region, filter) => {
                let (region, filter) = (region.code().clone(), filter.code().clone());
                Eval::new(move |cx| {
                    let sites = region(cx);
                    filter(cx, sites)
                })
            }
            Self::Masked { within, mask, plain } => match () {
                () if mask.fits::<u64>() => masked(within.as_ref(), mask.narrowed::<u64>(), plain),
                () if mask.fits::<u128>() => masked(within.as_ref(), mask.narrowed::<u128>(), plain),
                () => masked(within.as_ref(), mask.narrowed::<Quad>(), plain),
            },
            Self::Pruned(region, prospects, board) => {
                let (region, prospects, board) = (region.code().clone(), codes(prospects), u128::of(board));
                Eval::new(move |cx| {
                    let mut sites = region(cx);
                    let barren = prospects.iter().fold(board, |barren, sites| barren & !sites(cx));
                    sites.subtract(&u64::try_from(barren).map_or_else(|_| barren.set(), u64::set));
                    sites
                })
            }
            Self::Tabled(table, inner) => {
                let (table, inner) = (table.clone(), inner.code().clone());
                Eval::new(move |cx| table.get(cx, |cx| inner(cx)).cloned().unwrap_or_else(|| inner(cx)))
            }
            Self::Testable(intrinsic, _) | Self::Intrinsic(intrinsic) => intrinsic.code.clone(),
        }
    }
}

/// The sites among a fixed set that have some occupant. Only the planes of the default space reach off the board.
pub(super) struct Holdings {
    space: Space,
    /// The number of the owner or of the kind of piece. None for the empty sites.
    number: Option<Operand>,
    is_by_kind: bool,
    drops_holes: bool,
    among: Box<[u64]>,
}

impl Holdings {
    fn new(space: Space, occupant: &Occupant, among: &SiteSet) -> Self {
        let number = match occupant {
            Occupant::None => None,
            Occupant::Owner(number) | Occupant::PieceOf(number) | Occupant::Kind(number) => Some(number.code().clone()),
        };
        let (is_by_kind, drops_holes) =
            (matches!(occupant, Occupant::Kind(_)), matches!(occupant, Occupant::PieceOf(_)));
        Self { space, number, is_by_kind, drops_holes, among: among.words().collect() }
    }

    /// None unless the planes cover all of its sites.
    pub fn of(region: &Region) -> Option<Self> {
        let RegionOp::Holding(space, occupant, among) = region.op() else { return None };
        space.is_default().then(|| Self::new(*space, occupant, among))
    }

    #[inline(always)]
    fn plane(&self, cx: &mut Cx<'_>) -> Plane {
        match self.number.as_ref().map(|number| number.eval(cx)) {
            None => Plane::OCCUPIED,
            Some(number) if self.is_by_kind => Plane::piece_numbered(number),
            Some(number) => Plane::owner(Player(number)),
        }
    }

    #[inline(always)]
    fn keep(&self, cx: &mut Cx<'_>, mut sites: SiteSet) -> SiteSet {
        let (plane, pieces) = (self.plane(cx), &cx.state.pieces);
        match self.number {
            Some(_) => pieces.keep_plane(&mut sites, plane, self.space),
            None => pieces.drop_plane(&mut sites, plane, self.space),
        }
        if self.drops_holes {
            pieces.drop_plane(&mut sites, Plane::piece(Piece::NONE), self.space);
        }
        sites
    }

    /// The same sites, without making a set of them.
    #[inline(always)]
    pub fn words<'a>(&'a self, cx: &'a mut Cx<'_>) -> impl Iterator<Item = u64> {
        let (plane, pieces) = (self.plane(cx), &cx.state.pieces);
        let (held, holes) = (pieces.words(plane, self.space), pieces.words(Plane::piece(Piece::NONE), self.space));
        let (flip, dropped) =
            (u64::from(self.number.is_none()).wrapping_neg(), u64::from(self.drops_holes).wrapping_neg());
        self.among
            .iter()
            .zip(held)
            .zip(holes)
            .map(move |((among, held), holes)| among & (held ^ flip) & !(holes & dropped))
    }
}

/// How many sites a region has.
pub(super) fn size(region: &Region) -> Eval<i32> {
    if let Some(holdings) = Holdings::of(region) {
        return Eval::new(move |cx| holdings.words(cx).map(count_bits).sum::<u32>() as i32);
    }
    let whole = region.code().clone();
    let Some((table, fixed, holdings)) = held_within_table(region) else {
        return Eval::new(move |cx| whole(cx).len() as i32);
    };
    Eval::tuned(
        #[inline(always)]
        move |cx| {
            let Some(sites) = table.get(cx, |cx| fixed(cx)) else { return whole(cx).len() as i32 };
            holdings.words(cx).zip(0..).map(|(held, word)| (held & sites.word(word)).count_ones()).sum::<u32>() as i32
        },
    )
}

/// The lowest site of a region, or -1.
pub(super) fn first(region: &Region) -> Eval<i32> {
    if let Some(holdings) = Holdings::of(region) {
        return Eval::new(move |cx| sites_in(holdings.words(cx)).next().unwrap_or(Site::OFF).0);
    }
    let region = region.code().clone();
    Eval::new(move |cx| region(cx).first().unwrap_or(Site::OFF).0)
}

/// The parts of a region such as one player's pieces around a site, which can be counted without a copy of either.
fn held_within_table(region: &Region) -> Option<(Opaque<SetTable>, Eval<SiteSet>, Holdings)> {
    let RegionOp::Intersection(parts) = region.op() else { return None };
    let [one, other] = parts.as_slice() else { return None };
    [(one, other), (other, one)].into_iter().find_map(|(tabled, held)| {
        let RegionOp::Tabled(table, fixed) = tabled.op() else { return None };
        Some((table.clone(), fixed.code().clone(), Holdings::of(held).filter(|_| held.is_pure())?))
    })
}

/// The intersection of a region with some occupant's sites, without making a set of those.
fn held_within(parts: &[Region]) -> Option<Eval<SiteSet>> {
    let [one, other] = parts else { return None };
    let may_swap = one.is_pure() && other.is_pure() && other.writes().is_empty();
    let (region, holdings) = match Holdings::of(other) {
        Some(holdings) => (one.code().clone(), holdings),
        None => (other.code().clone(), Holdings::of(one).filter(|_| may_swap)?),
    };
    Some(Eval::new(move |cx| {
        let mut sites = region(cx);
        sites.keep_each_word(|word| holdings.among.get(word).copied().unwrap_or(0));
        holdings.keep(cx, sites)
    }))
}

fn combine(parts: &[Region], merge: impl Fn(&mut SiteSet, &SiteSet) + Send + Sync + 'static) -> Eval<SiteSet> {
    let [first, others @ ..] = parts else { return Eval::new(|_| SiteSet::EMPTY) };
    let first = first.code().clone();
    if let [second] = others
        && let Some(fixed) = second.as_constant().cloned()
    {
        return Eval::new(move |cx| {
            let mut sites = first(cx);
            merge(&mut sites, &fixed);
            sites
        });
    }
    let others = codes(others);
    Eval::new(move |cx| {
        let mut sites = first(cx);
        others.iter().for_each(|region| merge(&mut sites, &region(cx)));
        sites
    })
}

fn masked<W: Word>(within: Option<&Region>, mask: OccupancyMask<W>, plain: &Region) -> Eval<SiteSet> {
    let plain = plain.code().clone();
    match within.map(|within| within.code().clone()) {
        None => Eval::new(move |cx| mask.passing(&cx.state).map_or_else(|| plain(cx), W::set)),
        Some(within) => Eval::new(move |cx| match mask.passing(&cx.state) {
            Some(passing) => (W::of(&within(cx)) & passing).set(),
            None => plain(cx),
        }),
    }
}

/// Whether a region has a site, with the commonest cases in line.
pub(super) fn contains(site: &Int, region: &Region) -> Eval<bool> {
    match (region.op(), region.as_stored()) {
        (_, Some(list)) => with_operand!(site, |site| Eval::new(move |cx| {
            let site = site.eval(cx);
            site >= 0 && cx.state.list_has(list, site)
        })),
        (RegionOp::Const(sites), _) => {
            let sites = sites.clone();
            with_operand!(site, |site| Eval::new(move |cx| sites.contains(Site(site.eval(cx)))))
        }
        (&RegionOp::Holding(space, Occupant::None, ref among), _) => {
            let among = among.clone();
            with_operand!(site, |site| Eval::new(move |cx| {
                let site = Site(site.eval(cx));
                among.contains(site) && cx.top(space, site).is_empty()
            }))
        }
        _ => {
            let (site, has) = (site.code().clone(), membership(region));
            Eval::new(move |cx| {
                let site = Site(site.eval(cx));
                site.0 >= 0 && has(cx, site)
            })
        }
    }
}

/// Asks each part of a pure region about one site, which is not negative.
fn membership(region: &Region) -> Membership {
    fn new(has: impl Fn(&mut Cx<'_>, Site) -> bool + Send + Sync + 'static) -> Membership {
        Opaque(std::sync::Arc::new(has))
    }
    let each = |parts: &[Region]| parts.iter().map(membership).collect::<Vec<_>>();
    match region.op() {
        RegionOp::Const(sites) => {
            let sites = sites.clone();
            new(move |_, site| sites.contains(site))
        }
        RegionOp::Only(only) => {
            let only = only.code().clone();
            new(move |cx, site| only.eval(cx) == site.0)
        }
        RegionOp::Numbered(numbers) => match numbers.op() {
            &IntsOp::Stored(list) => new(move |cx, site| cx.state.list(list).contains(&site.0)),
            _ => {
                let numbers = numbers.code().clone();
                new(move |cx, site| numbers(cx).contains(&site.0))
            }
        },
        RegionOp::Union(parts) => {
            let parts = each(parts);
            new(move |cx, site| parts.iter().any(|has| has(cx, site)))
        }
        RegionOp::Intersection(parts) => {
            let parts = each(parts);
            new(move |cx, site| parts.iter().all(|has| has(cx, site)))
        }
        RegionOp::Difference(kept, removed) => {
            let (kept, removed) = (membership(kept), membership(removed));
            new(move |cx, site| kept(cx, site) && !removed(cx, site))
        }
        RegionOp::If(test, yes, no) => {
            let (test, yes, no) = (test.code().clone(), membership(yes), membership(no));
            new(move |cx, site| if test(cx) { yes(cx, site) } else { no(cx, site) })
        }
        RegionOp::Filter(sites, filter) => {
            let (has, filter) = (membership(sites), filter.code().clone());
            new(move |cx, site| has(cx, site) && !filter(cx, SiteSet::only(site)).is_empty())
        }
        RegionOp::Tabled(table, inner) => {
            let (table, inner) = (table.clone(), inner.code().clone());
            new(move |cx, site| match table.get(cx, |cx| inner(cx)) {
                Some(known) => known.contains(site),
                None => inner(cx).contains(site),
            })
        }
        RegionOp::Testable(_, has) => has.clone(),
        _ => {
            let whole = region.code().clone();
            new(move |cx, site| whole(cx).contains(site))
        }
    }
}
