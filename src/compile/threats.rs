//! What spares work in a search for threats, which only asks whether some move ends on one site.

use std::sync::OnceLock;

use super::course::rays;
use super::{Builder, TestKernel};
use crate::board::Site;
use crate::engine::{Cx, Traits};
use crate::equipment::Piece;
use crate::ir::{Bool, BoolOp, Dependence, Gait, Moves, MovesOp, Occupant, Reads, Region, RegionOp, Spread, Stance};
use crate::state::{Register, SiteSet};

impl Builder {
    /// A quick test that fails only if a region lacks the site that a search for threats is after.
    pub(super) fn may_hold_target(&mut self, region: &Region) -> Bool {
        match region.op() {
            RegionOp::Holding(_, Occupant::None, _) => self.apart_from_call(|b| {
                let target = b.int(Reads::STATE, |cx| cx.offers.target.0);
                b.is_in(target, region.clone())
            }),
            RegionOp::Difference(wider, _) | RegionOp::Filter(wider, ..) => self.may_hold_target(wider),
            RegionOp::Intersection(parts) if !parts.is_empty() => self.may_hold_target(&parts[0]),
            _ => self.truth(true),
        }
    }
}

/// The value that a condition is sure to have within a search for threats.
pub(super) fn amid_threats(test: &Bool) -> Option<bool> {
    match test.op() {
        BoolOp::Not(inner) => amid_threats(inner).map(|holds| !holds),
        BoolOp::All(parts) | BoolOp::Any(parts) => {
            let decisive = matches!(test.op(), BoolOp::Any(_));
            parts.iter().map(amid_threats).find(|&known| known != Some(!decisive)).unwrap_or(Some(!decisive))
        }
        _ => matches!(test.closure().shape(), Some(TestKernel::Threatened)).then_some(false),
    }
}

/// The largest board on which to tabulate the sites that each piece could reach a site from.
pub(super) const SOURCE_TABLE_SITES: usize = 512;

/// For each site, where a kind of piece could reach it from on an empty board; none if that is not known.
pub(super) struct Sources {
    moves: Moves,
    table: OnceLock<Option<Vec<SiteSet>>>,
}

impl Sources {
    pub fn new(moves: Moves) -> Self {
        Self { moves, table: OnceLock::new() }
    }

    #[inline(always)]
    pub fn of_target(&self, cx: &mut Cx<'_>, piece: Piece, among: &SiteSet) -> Option<&SiteSet> {
        self.table.get_or_init(|| sources(cx, &self.moves, piece, among)).as_ref()?.get(cx.offers.target.index())
    }
}

/// For each site, the origins from which a move of this piece could ever end on it, if the moves' shape tells.
#[cold]
pub(super) fn sources(cx: &mut Cx<'_>, moves: &Moves, piece: Piece, origins: &SiteSet) -> Option<Vec<SiteSet>> {
    let mut table = vec![SiteSet::EMPTY; cx.equipment().off_board().end];
    for origin in origins {
        for end in &span(cx, moves, piece, origin)? {
            table.get_mut(end.index())?.insert(origin);
        }
    }
    Some(table)
}

/// Every site on which a move of this piece from `origin` could ever end, if the moves' shape tells.
fn span(cx: &mut Cx<'_>, moves: &Moves, piece: Piece, origin: Site) -> Option<SiteSet> {
    let mut union = |parts: &mut dyn Iterator<Item = &Moves>| {
        let mut sites = SiteSet::EMPTY;
        for part in parts {
            sites.unite(&span(cx, part, piece, origin)?);
        }
        Some(sites)
    };
    match moves.op() {
        MovesOp::All(parts) | MovesOp::Priority(parts) => return union(&mut parts.iter()),
        MovesOp::If(_, yes, no) => return union(&mut [yes, no].into_iter()),
        MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => {
            return span(cx, inner, piece, origin);
        }
        _ => {}
    }
    match &moves.spread()?.0 {
        Spread::Walk(walk) if walk.from.is(Register::From) && walk.directions.dependence != Dependence::Anything => {
            let lengths = match walk.gait {
                _ if cx.rules.has(Traits::ROTATION) => return None,
                Gait::Step(_) => 1,
                Gait::Hop { .. } => 2,
                Gait::Slide { max, .. } => max,
            };
            let stance = Stance { piece: Some(piece), ..Stance::at(walk.space, origin) };
            Some(rays(cx, &walk.directions, stance).flat_map(|ray| ray.iter().take(lengths)).copied().collect())
        }
        Spread::Pairs { from, to, .. } if Reads::FROM.contains(from.reads() | to.reads()) => {
            cx.keeping([Register::From], |cx| {
                cx.set_site(Register::From, origin);
                (from.eval(cx) == SiteSet::only(origin)).then(|| to.eval(cx))
            })
        }
        _ => None,
    }
}
