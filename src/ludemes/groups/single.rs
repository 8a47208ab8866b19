//! The group through a site.

use super::flood::{Links, open_words, words_of};
use super::members::{Test, alike, is_visible};
use crate::bitboard::Masks;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{binds_along, keep_piece, reads_of};

choice! { pub enum Starts { #[label("at")] At(Int), #[label("from")] From(Region) } }

struct Grower {
    links: Links,
    test: Option<Test>,
}

impl Grower {
    /// `outside` is what the form reads before it sets any register.
    fn new(
        b: &mut Builder,
        on: Option<SiteType>,
        directions: Option<Directions>,
        test: Option<Bool>,
        outside: Reads,
    ) -> Self {
        let (links, test) = (Links::given(b, on, directions), test.map(|test| Test::new(b, test, Register::To)));
        binds_along(b, &links.directions, &[Register::To], outside);
        Self { links, test }
    }

    /// Runs `grow` with `(from)` at the start, if that passes the test. It is asked before `(from)` is set.
    #[inline(always)]
    fn starting_at<T: Default>(&self, cx: &mut Cx<'_>, start: Site, grow: impl FnOnce(&mut Cx<'_>) -> T) -> T {
        cx.keeping([Register::From, Register::To], |cx| {
            if !self.links.space.is_on_board(start)
                || self.test.as_ref().is_some_and(|test| !test.each.at(cx, Register::To, start))
            {
                return T::default();
            }
            cx.set_site(Register::From, start);
            grow(cx)
        })
    }

    /// The masks and the plane of the piece on a site of the board, if there are both.
    #[inline(always)]
    fn plane_at(&self, cx: &Cx<'_>, start: Site) -> Option<(&Masks, Plane)> {
        let piece = cx.top(self.links.space, start).what;
        let masks = self.links.masks(cx).filter(|_| piece != Piece::NONE && self.links.space.is_on_board(start))?;
        Some((masks, Plane::piece(piece)))
    }

    /// Of the sites that pass the test, or else of like pieces.
    #[inline]
    fn group(&self, cx: &mut Cx<'_>, start: Site) -> SiteSet {
        if let (None, Some((masks, plane))) = (&self.test, self.plane_at(cx, start)) {
            return masks.group(start, words_of(cx, plane, self.links.space));
        }
        self.starting_at(cx, start, |cx| match &self.test {
            Some(test) => test.group(cx, &self.links, start, &self.links.board),
            None => self.links.group(cx, start, &alike(cx, &self.links, start)),
        })
    }

    fn visible_group(&self, cx: &mut Cx<'_>, start: Site) -> SiteSet {
        let (links, alike) = (&self.links, alike(cx, &self.links, start));
        let belongs = |cx: &mut Cx<'_>, to| {
            self.test.as_ref().map_or(alike.contains(to), |test| test.each.at(cx, Register::To, to))
        };
        self.starting_at(cx, start, |cx| {
            links.spread(cx, start, |cx, from, to| (belongs(cx, to) && is_visible(cx, links, from, to)).into()).sites
        })
    }

    /// Whether there is a liberty right beside the start, and no test that would have to be asked first.
    #[inline(always)]
    fn has_adjacent_liberty(&self, cx: &Cx<'_>, start: Site) -> bool {
        let plane = self.plane_at(cx, start).filter(|_| self.test.is_none());
        plane.is_some_and(|(masks, _)| masks.touches(start, open_words(cx, self.links.space)))
    }

    /// May stop at the first if `any_will_do`.
    fn liberties(&self, cx: &mut Cx<'_>, start: Site, any_will_do: bool) -> usize {
        let (links, space) = (&self.links, self.links.space);
        if let Some((masks, plane)) = self.plane_at(cx, start) {
            return self.starting_at(cx, start, |cx| {
                let may_skip = self.test.as_ref().is_some_and(|test| !test.each.reads().contains(Reads::EFFECTS));
                if any_will_do && may_skip && masks.touches(start, open_words(cx, space)) {
                    return 1;
                }
                let members = match &self.test {
                    Some(test) => {
                        let alike = links.plane(cx, plane);
                        Some(test.cheaply_among(cx, &alike).unwrap_or_else(|| test.group(cx, links, start, &alike)))
                    }
                    None => None,
                };
                let (alike, open) = (words_of(cx, plane, space), open_words(cx, space));
                let members = |index| members.as_ref().map_or_else(|| alike(index), |members| members.word(index));
                match any_will_do {
                    true => masks.all_escape([start].into_iter(), members, open).into(),
                    false => masks.liberties(start, members, open) as usize,
                }
            });
        }
        let alike = alike(cx, links, start);
        let group = self.starting_at(cx, start, |cx| match &self.test {
            Some(test) => test.group(cx, links, start, &alike),
            None => links.group(cx, start, &alike),
        });
        let mut liberties = links.around(cx, &group);
        liberties.subtract(&group);
        keep_piece(cx, space, Piece::NONE, &mut liberties);
        liberties.len()
    }
}

ludemes! {
    /// The sites that are connected to a site, or to any of a region.
    ///
    /// Example: `(sites Group at:(last To) Orthogonal)`
    #[form("sites Group")]
    fn sites(b,
        on: Option<SiteType>,
        starts: Starts,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whether `(to)` belongs to the group that starts at `(from)`. If left out, those with the same piece do.
        #[label("if")] test: Option<Bool>,
        /// On a pyramid, follow only the connections that can be seen from above.
        #[label("isVisible")] visible: Option<Bool>,
    ) -> Region {
        let starts = match starts {
            Starts::At(site) => SiteOrSites::Site(site),
            Starts::From(sites) => SiteOrSites::Sites(sites),
        };
        // Then a start within a group that is already found adds nothing to it.
        let is_settled = visible.is_none()
            && test.as_ref().is_none_or(|test| !test.reads().intersects(Reads::FROM | Reads::EFFECTS));
        let grower = Grower::new(b, on, directions, test, starts.reads() | reads_of(None, &visible));
        let is_settled = is_settled && grower.links.directions.fixed.is_some();
        Ok(b.region(Reads::STATE, move |cx| {
            let (visible, mut sites) = (visible.eval_or(cx, false), SiteSet::EMPTY);
            for start in &starts.eval(cx) {
                if !(is_settled && sites.contains(start)) && cx.spend(1, &grower.links.origin) {
                    sites.unite(&if visible { grower.visible_group(cx, start) } else { grower.group(cx, start) });
                }
            }
            sites
        }))
    }

    /// How many sites are connected to a site, itself included.
    ///
    /// Example: `(size Group at:(last To))`
    #[form("size Group")]
    fn size(b,
        on: Option<SiteType>,
        #[label("at")] start: Int,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whether `(to)` belongs to the group that starts at `(from)`. If left out, those with the same piece do.
        #[label("if")] test: Option<Bool>,
    ) -> Int {
        let grower = Grower::new(b, on, directions, test, start.reads());
        Ok(b.int(Reads::STATE, move |cx| {
            let start = start.site(cx);
            grower.group(cx, start).len() as i32
        }))
    }

    /// How many empty sites are next to the group of like pieces through a site.
    ///
    /// Example: `(count Liberties Orthogonal)`
    #[form("count Liberties")]
    fn liberties(b,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("at")] start: Option<Int>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// What else a piece must pass to belong, asked with `(to)` set to its site.
        #[label("if")] test: Option<Bool>,
    ) -> Int {
        let start = start.unwrap_or_else(|| b.read(Register::LastTo));
        let grower = std::sync::Arc::new(Grower::new(b, on, directions, test, start.reads()));
        Ok(b.capped(Reads::STATE, move |cx, cap| {
            let start = start.site(cx);
            if cap <= 0 && grower.has_adjacent_liberty(cx, start) { 1 } else { grower.liberties(cx, start, cap <= 0) as i32 }
        }))
    }
}
