//! What spares work in a search for threats, which only asks whether some move ends on one site.

use crate::board::{Relation, Site};
use crate::engine::Cx;
use crate::equipment::Piece;
use crate::ir::{Span, Stance};
use crate::state::{Register, SiteSet};

/// For each site, those of `origins` from which a move of this piece could ever end on it. None if one could end
/// where there is no site.
#[cold]
pub(super) fn attackers(cx: &mut Cx<'_>, spans: &[Span], piece: Piece, origins: &SiteSet) -> Option<Vec<SiteSet>> {
    let mut table = vec![SiteSet::EMPTY; cx.equipment().off_board().end];
    for (origin, span) in origins.iter().flat_map(|origin| spans.iter().map(move |span| (origin, span))) {
        for end in &ends(cx, span, piece, origin) {
            table.get_mut(end.index())?.insert(origin);
        }
    }
    Some(table)
}

pub(super) fn ends(cx: &mut Cx<'_>, span: &Span, piece: Piece, origin: Site) -> SiteSet {
    match span {
        &Span::Rays { space, ref directions, length, .. } => {
            let stance = Stance { piece: Some(piece), ..Stance::at(space, origin) };
            directions.rays(cx, stance).flat_map(|ray| ray.iter().take(length)).copied().collect()
        }
        &Span::Near(space, steps) => {
            let layer = cx.equipment().topology.layer(space.site_type);
            let around = |site| layer.related(site, Relation::All).iter().copied().chain([site]);
            let grow = |sites: SiteSet, _| sites.iter().flat_map(around).collect();
            (0..steps).fold(SiteSet::only(origin), grow)
        }
        Span::Sites(ends) => cx.keeping([Register::From], |cx| {
            cx.set_site(Register::From, origin);
            ends.eval(cx)
        }),
    }
}
