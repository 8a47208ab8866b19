//! Rings of pieces round other sites.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::flood::{Links, SiteList, Spread, words_of};
use super::greedy::end_of_walk;
use super::tiles;
use super::vicinity::Vicinity;
use crate::bitboard::MOST_SITES;
use crate::board::Area;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{layer, set_of};

choice! { pub enum Surrounded { #[label("surround")] One(Role), Many(Vec<Role>) } }

struct Loops {
    /// How the inside holds together.
    orthogonal: Links,
    /// How the ring does.
    ring: Links,
    outer: SiteSet,
    colour: Int,
    surrounded: Option<Vec<Int>>,
    /// For each site, made on first use.
    vicinities: Vec<OnceLock<Option<Vicinity>>>,
}

impl Loops {
    fn new(
        b: &mut Builder,
        on: Option<SiteType>,
        surrounded: Option<Surrounded>,
        directions: Option<Directions>,
        colour: Int,
    ) -> Self {
        let surrounded = surrounded.map(|roles| match roles {
            Surrounded::One(role) => vec![b.player(role)],
            Surrounded::Many(roles) => roles.into_iter().map(|role| b.player(role)).collect(),
        });
        let (orthogonal, ring) =
            (Links::given(b, on, Some(Direction::Orthogonal.into())), Links::given(b, on, directions));
        let outer = set_of(b.layer(on).area(Area::Outer));
        let vicinities = b.layer(on).sites().take(MOST_SITES).map(|_| OnceLock::new()).collect();
        Self { orthogonal, ring, outer, colour, surrounded, vicinities }
    }

    /// Whether each neighbour of a site is quickly seen to have a way out between the pieces, as most have.
    #[inline(always)]
    fn all_escape(&self, cx: &Cx<'_>, piece: Piece, start: Site) -> bool {
        let Some(masks) = self.orthogonal.masks(cx).filter(|_| self.surrounded.is_none()) else { return false };
        let survey = || Vicinity::new(layer(cx, self.ring.space), start, &self.outer);
        let Some(Some(vicinity)) = self.vicinities.get(start.index()).map(|known| known.get_or_init(survey)) else {
            return false;
        };
        let walls = words_of(cx, Plane::piece(piece), self.ring.space);
        masks.all_escape(
            vicinity.doubtful(&walls),
            |index| !walls(index),
            |index| self.outer.word(index) & !walls(index),
        )
    }

    /// The inside and the ring of a loop of the piece on a site.
    ///
    /// The whole rim must be of the colour, but Ludii takes it for a ring if any two such pieces on it are linked.
    #[inline(always)]
    fn find(&self, cx: &mut Cx<'_>, start: Site) -> Option<(SiteSet, SiteList)> {
        let piece = cx.top(self.ring.space, start).what;
        (piece != Piece::NONE && !self.all_escape(cx, piece, start)).then(|| self.find_round(cx, piece, start))?
    }

    /// Tries each neighbour of `start` as a site of the inside. Of several loops, Ludii gives that round the last.
    #[inline(never)]
    fn find_round(&self, cx: &mut Cx<'_>, piece: Piece, start: Site) -> Option<(SiteSet, SiteList)> {
        let (space, colour) = (self.ring.space, self.colour.player(cx));
        let owners: Option<SmallVec<[Player; 4]>> =
            self.surrounded.as_ref().map(|roles| roles.iter().map(|role| role.player(cx)).collect());
        let may_be_inside = |there: Contents| owners.as_ref().is_none_or(|owners| owners.contains(&there.who()));
        layer(cx, space).steps(start, Direction::Adjacent).iter().rev().find_map(|&seed| {
            if self.outer.contains(seed) || !may_be_inside(cx.top(space, seed)) {
                return None;
            }
            let inside = self.inside(cx, piece, seed, may_be_inside)?;
            let ring = self.ring_round(cx, &inside, piece, colour)?;
            Some((inside.sites, ring))
        })
    }

    /// A breadth-first fill along lines of sight, which only `wall` blocks. None if it sees the edge of the board.
    fn inside(&self, cx: &mut Cx<'_>, wall: Piece, seed: Site, may_join: impl Fn(Contents) -> bool) -> Option<Spread> {
        let (space, mut inside) = (self.ring.space, Spread::default());
        inside.join(seed);
        while let Some(&site) = inside.order.get(inside.finished) {
            for radial in layer(cx, space).radials(site, Direction::Orthogonal) {
                if !cx.spend(radial.sites.len(), &self.ring.origin) {
                    return None;
                }
                let is_clear = |&&seen: &&Site| seen == seed || cx.top(space, seen).what != wall;
                for &seen in radial.sites[1..].iter().take_while(is_clear) {
                    if self.outer.contains(seen) {
                        return None;
                    }
                    if !inside.sites.contains(seen) && may_join(cx.top(space, seen)) {
                        inside.join(seen);
                    }
                }
            }
            inside.finished += 1;
        }
        Some(inside)
    }

    /// The rim of `inside` if it is all of the colour, from its first `piece` that is linked to another on it.
    fn ring_round(&self, cx: &mut Cx<'_>, inside: &Spread, piece: Piece, colour: Player) -> Option<SiteList> {
        let (space, rim) = (self.ring.space, self.orthogonal.rim(cx, inside));
        if rim.order.iter().any(|&site| cx.top(space, site).who() != colour) {
            return None;
        }
        let mut wall = rim.sites;
        wall.retain(|site| cx.top(space, site).what == piece);
        let first = rim.order.iter().position(|&site| {
            wall.contains(site) && self.ring.neighbours(cx, site).iter().any(|&next| wall.contains(next))
        })?;
        Some(SiteList::from_slice(&rim.order[first..]))
    }

    /// Where the ring could do without its nth site, Ludii drops the site that is numbered n.
    fn trimmed(&self, cx: &mut Cx<'_>, mut ring: SiteList) -> SiteSet {
        let mut kept = set_of(&ring);
        for n in (0..ring.len()).rev() {
            let numbered = Site::at(n);
            if !kept.contains(numbered) {
                continue;
            }
            if !cx.spend(ring.len(), &self.ring.origin) {
                break;
            }
            let mut without_nth = ring.clone();
            if n < without_nth.len() {
                without_nth.remove(n);
            }
            if self.is_tour(cx, &without_nth) {
                ring.retain(|site| *site != numbered);
                kept.remove(numbered);
            }
        }
        kept
    }

    /// Whether a greedy walk visits all these sites, and can then step back to the first.
    fn is_tour(&self, cx: &mut Cx<'_>, sites: &[Site]) -> bool {
        end_of_walk(sites, |site| self.ring.neighbours(cx, site))
            .is_some_and(|last| self.ring.neighbours(cx, last).contains(&sites[0]))
    }
}

/// The one site that a loop is looked for at, which a region does not replace.
fn start_site(b: &mut Builder, start: &Option<SiteOrSites>) -> Int {
    match start {
        Some(SiteOrSites::Site(site)) => site.clone(),
        _ => b.read(Register::LastTo),
    }
}

fn warn_of_region(b: &mut Builder, start: &Option<SiteOrSites>) {
    if matches!(start, Some(SiteOrSites::Sites(_))) {
        b.quirk("this region is ignored, and the loop is looked for at `(last To)`", "give one site instead");
    }
}

ludemes! {
    /// Whether the piece on a site is in a ring of like pieces round at least one site.
    ///
    /// Example: `(is Loop surround:Next)`
    #[form("is Loop")]
    fn is_loop(b,
        on: Option<SiteType>,
        /// Whose pieces must be inside; anything may be if left out.
        surrounded: Option<Surrounded>,
        /// How the ring holds together; `Adjacent` if left out.
        directions: Option<Directions>,
        /// Who owns the ring, or the colour of a path; the mover if left out.
        colour: Option<Int>,
        /// `(last To)` if left out. A region is for paths only.
        start: Option<SiteOrSites>,
        /// Look for a closed path drawn on tiles instead.
        #[label("path")] path: Option<bool>,
    ) -> Bool {
        let (colour, site) = (colour.unwrap_or_else(|| b.read(Register::Mover)), start_site(b, &start));
        let paths = if path == Some(true) && b.equipment().pieces.iter().any(|piece| piece.tile.is_some()) {
            Some(tiles::Paths::new(b, colour.clone(), start)?)
        } else {
            warn_of_region(b, &start);
            None
        };
        let loops = Loops::new(b, on, surrounded, directions, colour);
        Ok(b.tuned_bool(Reads::STATE, #[inline(always)] move |cx| {
            let site = site.site(cx);
            match &paths {
                Some(paths) if cx.equipment().piece(cx.top(loops.ring.space, site).what).tile.is_some() => {
                    paths.has_loop(cx)
                }
                _ => loops.find(cx, site).is_some(),
            }
        }))
    }

    /// The ring of like pieces that the piece on a site is in, or the sites inside it.
    ///
    /// Example: `(sites Loop inside:True)`
    #[form("sites Loop")]
    fn sites(b,
        #[label("inside")] inside: Option<Bool>,
        on: Option<SiteType>,
        /// Whose pieces must be inside; anything may be if left out.
        surrounded: Option<Surrounded>,
        /// How the ring holds together; `Adjacent` if left out.
        directions: Option<Directions>,
        /// Who owns the ring; the mover if left out.
        colour: Option<Int>,
        /// `(last To)` if left out.
        start: Option<SiteOrSites>,
    ) -> Region {
        warn_of_region(b, &start);
        let (colour, site) = (colour.unwrap_or_else(|| b.read(Register::Mover)), start_site(b, &start));
        let loops = Loops::new(b, on, surrounded, directions, colour);
        Ok(b.region(Reads::STATE, move |cx| {
            let site = site.site(cx);
            let Some((within, ring)) = loops.find(cx, site) else { return SiteSet::EMPTY };
            if inside.eval_or(cx, false) { within } else { loops.trimmed(cx, ring) }
        }))
    }
}
