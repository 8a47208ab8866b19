//! Balls that rest on one another, as in the Shibumi games.

use super::patterns::Whats;
use crate::bind::{Bound, Value};
use crate::ludemes::prelude::*;
use crate::ludemes::regions::layer;

const LEVEL: [Direction; 4] = [Direction::N, Direction::E, Direction::S, Direction::W];
const UP: [Direction; 4] = [Direction::UNW, Direction::UNE, Direction::USW, Direction::USE];
const DOWN: [Direction; 4] = [Direction::DNW, Direction::DNE, Direction::DSW, Direction::DSE];

/// The sites that are one step away in any of some directions.
fn steps(layer: &Layer, site: Site, directions: [Direction; 4]) -> impl Iterator<Item = Site> {
    directions.into_iter().flat_map(move |direction| layer.steps(site, direction)).copied()
}

/// Whether the four `edges` from a site, followed equally far, all come to the same kind of piece as is on it.
fn is_tip(cx: &mut Cx<'_>, space: Space, tip: Site, edges: [Direction; 4], origin: &Origin) -> bool {
    let (layer, what, mut corners) = (layer(cx, space), cx.top(space, tip).what, [tip; 4]);
    while cx.spend(1, origin) {
        for (corner, edge) in corners.iter_mut().zip(edges) {
            let Some(&next) = layer.steps(*corner, edge).first() else { return false };
            *corner = next;
        }
        if corners.iter().all(|&corner| cx.top(space, corner).what == what) {
            return true;
        }
    }
    false
}

/// Whether an argument shows, by how it is written, that its sites have pieces.
fn is_plainly_occupied(sites: &Bound) -> bool {
    matches!(&sites.value, Value::Call(call) if ["last To", "sites Occupied"].contains(&call.spelling))
}

/// How many of the sites that a site rests on pass a test.
fn count_below(cx: &Cx<'_>, space: Space, site: Site, counts: impl Fn(Contents) -> bool) -> i32 {
    let below = layer(cx, space).steps(site, Direction::Downward);
    below.iter().filter(|&&support| counts(cx.top(space, support))).count() as i32
}

ludemes! {
    /// Whether some site of a region has an empty neighbour on the ground, to its north, east, south or west.
    /// New in Ludii 1.3.14.
    ///
    /// Example: `(is Freedom (sites Group at:(last To)))`
    #[form("is Freedom")]
    fn is_freedom(b,
        on: Option<SiteType>,
        sites: Region,
        /// A site that is about to be filled, and so does not count.
        filled: Option<Int>,
    ) -> Bool {
        let (space, origin) = (b.space(on), b.origin());
        Ok(b.bool(Reads::STATE, move |cx| {
            let (sites, filled) = (sites.eval(cx), Site(filled.eval_or(cx, Site::OFF.0)));
            if !cx.spend(sites.len(), &origin) {
                return false;
            }
            // Ludii takes the height of the vertex with the same number, whatever the type of site.
            let (layer, vertices) = (layer(cx, space), cx.equipment().topology.layer(SiteType::Vertex));
            let is_free = |site| site != filled && cx.top(space, site).what == Piece::NONE && vertices.level(site) <= 0;
            sites.iter().any(|site| {
                steps(layer, site, LEVEL).any(|next| is_free(next) && layer.related(site, Relation::Adjacent).contains(&next))
            })
        }))
    }

    /// Whether a site is the tip of a pyramid, upright or upside down, whose five corners have the same kind of piece.
    /// New in Ludii 1.3.14.
    ///
    /// Example: `(is PyramidCorners froms:(sites Occupied by:Mover))`
    #[form("is PyramidCorners")]
    fn is_pyramid_corners(b,
        #[ignored("remove it, or use `is Pattern`")]
        _strides: Option<Vec<Stride>>,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("from")] tip: Option<Later<Int>>,
        #[ignored("test the piece on the tip with `(what at:...)`")]
        _whats: Option<Whats>,
        /// Several tips to try, in place of `from:`.
        #[label("froms")] tips: Option<Later<Region>>,
    ) -> Bool {
        if !tips.as_ref().map(Later::bound).or(tip.as_ref().map(Later::bound)).is_none_or(is_plainly_occupied) {
            b.quirk("five empty corners also make a pyramid", "ask only of pieces, as in `froms:(sites Occupied by:Mover)`");
        }
        let tips = match (tips, tip) {
            (Some(tips), _) => SiteOrSites::Sites(tips.lower(b)?),
            (None, Some(tip)) => SiteOrSites::Site(tip.lower(b)?),
            (None, None) => SiteOrSites::Site(b.read(Register::LastTo)),
        };
        let (space, origin) = (b.space(on), b.origin());
        Ok(b.bool(Reads::STATE, move |cx| {
            let tips = tips.eval(cx);
            tips.iter().any(|tip| [DOWN, UP].into_iter().any(|edges| is_tip(cx, space, tip, edges, &origin)))
        }))
    }

    /// The sites of the board that a piece rests on. New in Ludii 1.3.14.
    ///
    /// Example: `(sites Support)`
    #[form("sites Support")]
    fn support(b,
        on: Option<SiteType>,
        /// The number of the kind of piece above, or 0 for an empty site; any piece if left out or -1.
        piece: Option<Int>,
    ) -> Region {
        const ANY: i32 = -1;
        let (space, origin) = (b.space(on), b.origin());
        Ok(b.region(Reads::STATE, move |cx| {
            let (wanted, layer) = (piece.eval_or(cx, ANY), layer(cx, space));
            if !cx.spend(layer.len(), &origin) {
                return SiteSet::EMPTY;
            }
            let counts = |what: Piece| if wanted == ANY { what != Piece::NONE } else { what.number() == wanted };
            layer.sites().filter(|&site| steps(layer, site, UP).any(|above| counts(cx.top(space, above).what))).collect()
        }))
    }

    /// How many of the sites that a site rests on have a player's piece. Ludii 1.3.14 no longer reads this spelling.
    ///
    /// Example: `(count SitesPlatformBelow (last To) Mover)`
    #[form("count SitesPlatformBelow")]
    fn count_own_below(b,
        on: Option<SiteType>,
        /// `(to)` if left out.
        site: Option<Int>,
        owner: Role,
    ) -> Int {
        let (site, owner) = (site.unwrap_or_else(|| b.read(Register::To)), b.player(owner));
        let space = b.space(on);
        Ok(b.int(Reads::STATE, move |cx| {
            let (site, owner) = (site.site(cx), owner.player(cx));
            count_below(cx, space, site, |top| top.who() == owner)
        }))
    }

    /// How many of the sites that a site rests on have a player's piece, or certain kinds of piece.
    /// New in Ludii 1.3.14.
    ///
    /// Example: `(count SitesPlatformBelow at:(last To) who:Mover)`
    #[form("count SitesPlatformBelow")]
    fn count_platform(b,
        on: Option<SiteType>,
        #[label("in")] #[ignored("give one site with `at:`")]
        _sites: Option<Region>,
        /// `(to)` if left out.
        #[label("at")] site: Option<Int>,
        #[ignored("give one site with `at:`")]
        _container: Option<String>,
        #[label("who")] owner: Option<Role>,
        /// The pieces that count, in place of `who:`; 0 is an empty site. With neither, every piece counts.
        whats: Option<Whats>,
    ) -> Int {
        let whats = whats.map_or_else(Vec::new, Whats::into_list);
        if whats.is_empty() {
            if let Some(owner) = owner {
                return count_own_below(b, on, site, owner);
            }
            b.crashes("this count without a player or a piece", "add `who:`, `what:` or `whats:`");
        }
        let (space, site) = (b.space(on), site.unwrap_or_else(|| b.read(Register::To)));
        Ok(b.int(Reads::STATE, move |cx| {
            let (site, whats) = (site.site(cx), whats.iter().map(|what| what.eval(cx)).collect::<Numbers>());
            let counts = |what: Piece| if whats.is_empty() { what != Piece::NONE } else { whats.contains(&what.number()) };
            count_below(cx, space, site, |top| counts(top.what))
        }))
    }
}
