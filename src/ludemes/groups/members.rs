//! Which sites may join a group.

use super::flood::Links;
use crate::ir::SetFilter;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{keep_piece, layer};

/// A test of one site, which is asked of the whole board at once where that is cheap.
pub struct Test {
    pub each: Bool,
    filter: SetFilter,
}

impl Test {
    pub fn new(b: &mut Builder, each: Bool, register: Register) -> Self {
        Self { filter: b.set_filter(&each, register), each }
    }

    /// The sites that pass.
    #[inline]
    pub fn among(&self, cx: &mut Cx<'_>, sites: &SiteSet) -> SiteSet {
        self.filter.apply(cx, sites.clone())
    }

    /// The same, unless that means asking of each.
    #[inline]
    pub fn cheaply_among(&self, cx: &mut Cx<'_>, sites: &SiteSet) -> Option<SiteSet> {
        self.filter.is_setwise().then(|| self.among(cx, sites))
    }

    /// The sites that `start` reaches through those of `sites` that pass, asked with `(to)` set to each.
    pub fn group(&self, cx: &mut Cx<'_>, links: &Links, start: Site, sites: &SiteSet) -> SiteSet {
        match self.cheaply_among(cx, sites) {
            Some(members) => links.group(cx, start, &members),
            None => {
                links
                    .spread(cx, start, |cx, _, to| (sites.contains(to) && self.each.at(cx, Register::To, to)).into())
                    .sites
            }
        }
    }
}

/// The sites of the board with the same piece as one of them, which may be no piece.
#[inline]
pub fn alike(cx: &Cx<'_>, links: &Links, site: Site) -> SiteSet {
    let mut sites = links.board.clone();
    keep_piece(cx, links.space, cx.top(links.space, site).what, &mut sites);
    sites
}

/// On a pyramid, whether a piece lies straight above a site.
pub fn is_covered(cx: &Cx<'_>, space: Space, site: Site) -> bool {
    layer(cx, space).above(site).any(|other| cx.top(space, other).what != Piece::NONE)
}

/// On a pyramid, whether a step can be seen from above: nothing covers its end, and no two pieces lie across it.
pub fn is_visible(cx: &Cx<'_>, links: &Links, from: Site, to: Site) -> bool {
    let [over_from, over_to] = [from, to].map(|site| layer(cx, links.space).steps(site, Direction::Upward));
    let lies_across = |site: &&Site| over_to.contains(site) && cx.top(links.space, **site).what != Piece::NONE;
    over_from.iter().filter(lies_across).count() < 2 && !is_covered(cx, links.space, to)
}
