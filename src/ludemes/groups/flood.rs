//! The flood fill behind every ludeme about groups.
//!
//! [`Links::spread`] asks about one site at a time, in Ludii's order, on any board. Where the members are known as a
//! set and the board is small, [`Masks::group`] finds the same group with a few word operations for each site.

use smallvec::SmallVec;

use crate::bitboard::{Masks, sparse};
use crate::board::Derived;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{layer, table_along};

pub type SiteList = SmallVec<[Site; 64]>;

/// The words of a plane, and zeros past its end.
#[inline(always)]
pub fn words_of<'c>(cx: &'c Cx<'_>, plane: Plane, space: Space) -> impl Fn(usize) -> u64 + 'c {
    let words = cx.state.pieces.words(plane, space);
    move |index| words.get(index).copied().unwrap_or(0)
}

/// The same for the sites that have no piece of their own.
#[inline(always)]
pub fn open_words<'c>(cx: &'c Cx<'_>, space: Space) -> impl Fn(usize) -> u64 + 'c {
    let (occupied, holes) = (words_of(cx, Plane::OCCUPIED, space), words_of(cx, Plane::piece(Piece::NONE), space));
    move |index| !occupied(index) | holes(index)
}

/// What becomes of a site that a fill comes to.
pub enum Verdict {
    Join,
    Skip,
    Halt,
}

impl From<bool> for Verdict {
    fn from(joins: bool) -> Self {
        if joins { Self::Join } else { Self::Skip }
    }
}

/// The sites that a fill has found.
#[derive(Default)]
pub struct Spread {
    pub sites: SiteSet,
    /// As they were found.
    pub order: SiteList,
    /// How many of them had all their neighbours looked at. Fewer than all if the fill halted.
    pub finished: usize,
}

impl Spread {
    pub fn join(&mut self, site: Site) {
        self.sites.insert(site);
        self.order.push(site);
    }

    pub fn halted(&self) -> bool {
        self.finished < self.order.len()
    }
}

/// Which sites of the board are next to which.
pub struct Links {
    pub space: Space,
    pub directions: Directions,
    pub board: SiteSet,
    pub origin: Origin,
    masks: Derived<Masks>,
    is_optimised: bool,
}

impl Links {
    pub fn new(b: &Builder, space: Space, directions: Directions) -> Self {
        let (board, masks) = (space.board_sites().collect(), table_along(b, &directions));
        Self { space, directions, board, origin: b.origin(), masks, is_optimised: b.optimise }
    }

    /// On the sites that a form names, in its directions or else in the `Adjacent` ones.
    pub fn given(b: &mut Builder, on: Option<SiteType>, directions: Option<Directions>) -> Self {
        let space = b.space(on);
        Self::new(b, space, Directions::or_adjacent(directions))
    }

    /// There are none for a large board, or for directions that have to be worked out.
    #[inline(always)]
    pub fn masks(&self, cx: &Cx<'_>) -> Option<&Masks> {
        self.masks.get(layer(cx, self.space), |layer| Masks::new(layer, self.directions.fixed.as_ref()?))
    }

    /// Failing masks, the directions for a search of a large board.
    fn sparse(&self) -> Option<&[Direction]> {
        self.directions.fixed.as_deref().filter(|_| self.is_optimised)
    }

    /// The sites of a plane that are on the board.
    #[inline]
    pub fn plane(&self, cx: &Cx<'_>, plane: Plane) -> SiteSet {
        let mut sites = self.board.clone();
        cx.state.pieces.keep_plane(&mut sites, plane, self.space);
        sites
    }

    #[inline]
    pub fn neighbours(&self, cx: &mut Cx<'_>, site: Site) -> SmallVec<[Site; 8]> {
        match self.directions.fixed.as_deref() {
            Some(&[direction]) => SmallVec::from_slice(layer(cx, self.space).steps(site, direction)),
            _ => self.directions.neighbours(cx, self.space, site),
        }
    }

    /// Every neighbour of some sites, be it one of them or not.
    #[inline]
    pub fn around(&self, cx: &mut Cx<'_>, sites: &SiteSet) -> SiteSet {
        if let Some(masks) = self.masks(cx) {
            return masks.around(sites);
        }
        match self.sparse() {
            _ if !cx.spend(sites.len(), &self.origin) => SiteSet::EMPTY,
            Some(directions) => sparse::around(layer(cx, self.space), directions, sites),
            None => sites.iter().flat_map(|site| self.neighbours(cx, site)).collect(),
        }
    }

    /// The sites that `start` reaches through `members`. It must be on the board, and need not be a member.
    #[inline]
    pub fn group(&self, cx: &mut Cx<'_>, start: Site, members: &SiteSet) -> SiteSet {
        if let Some(masks) = self.masks(cx) {
            return masks.group(start, |index| members.word(index));
        }
        let Some(directions) = self.sparse() else {
            return self.spread(cx, start, |_, _, site| members.contains(site).into()).sites;
        };
        let group = sparse::group(layer(cx, self.space), directions, start, members);
        if cx.spend(group.len(), &self.origin) { group } else { SiteSet::only(start) }
    }

    /// Grows a group breadth first. `judge` is given a site of the group, and a neighbour that is not yet in it.
    pub fn spread(
        &self,
        cx: &mut Cx<'_>,
        start: Site,
        mut judge: impl FnMut(&mut Cx<'_>, Site, Site) -> Verdict,
    ) -> Spread {
        let mut spread = Spread::default();
        spread.join(start);
        while let Some(&site) = spread.order.get(spread.finished) {
            let neighbours = self.neighbours(cx, site);
            if !cx.spend(1 + neighbours.len() / 4, &self.origin) {
                break;
            }
            for next in neighbours {
                match if spread.sites.contains(next) { Verdict::Skip } else { judge(cx, site, next) } {
                    Verdict::Join => spread.join(next),
                    Verdict::Skip => {}
                    Verdict::Halt => return spread,
                }
            }
            spread.finished += 1;
        }
        spread
    }

    /// The neighbours of a group that are not in it, in the order of the sites that they are next to.
    pub fn rim(&self, cx: &mut Cx<'_>, group: &Spread) -> Spread {
        let mut rim = Spread::default();
        for next in group.order.iter().flat_map(|&site| self.neighbours(cx, site)) {
            if !group.sites.contains(next) && !rim.sites.contains(next) {
                rim.join(next);
            }
        }
        rim
    }
}
