//! Questions about what stands on sites.

use crate::equipment::Container;
use crate::ir::{BoolOp, IntsOp};
use crate::ludemes::ints::or_last_to;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::contents::{ContainerChoice, container_number};

choice! { enum Collection { Sites(Region), Numbers(Ints) } }
choice! { enum Viewer { #[label("to")] Player(PlayerClause), #[label("to")] Role(Role) } }

/// The arrangement that `is Target` looks for.
struct Target {
    space: Space,
    pieces: Vec<i32>,
    listed: Option<Vec<Site>>,
    is_stack: bool,
}

impl Target {
    fn is_on_board(&self, cx: &Cx<'_>) -> bool {
        if let Some(listed) = &self.listed {
            return self.is_on(cx, listed.iter().copied());
        }
        let sites = self.space.board_sites();
        if self.is_stack {
            // Ludii gives up at the first stack of another height.
            let fits = |site: &Site| cx.state.pieces.stack(self.space.slot(*site)).len() == self.pieces.len();
            return self.is_on(cx, sites.take_while(fits));
        }
        cx.equipment().topology.layer(SiteType::Cell).len() == self.pieces.len() && self.is_on(cx, sites)
    }

    /// A listed site that lies outside the container reads as empty.
    fn is_in(&self, cx: &Cx<'_>, container: &Container) -> bool {
        let Some(listed) = &self.listed else { return self.is_on(cx, container.sites()) };
        let inside = container.first.index()..container.first.index() + container.len;
        self.is_on(cx, listed.iter().map(|&site| if inside.contains(&site.index()) { site } else { Site::OFF }))
    }

    fn is_on(&self, cx: &Cx<'_>, sites: impl Iterator<Item = Site>) -> bool {
        let wanted = || self.pieces.iter().copied();
        if self.is_stack {
            let mut stacks = sites.map(|site| cx.state.pieces.stack(self.space.slot(site)));
            return stacks.any(|stack| stack.iter().map(|piece| piece.what.number()).eq(wanted()));
        }
        sites.map(|site| cx.top(self.space, site).what.number()).eq(wanted())
    }
}

ludemes! {
    /// Whether a site has nothing on it. It is false of a site that does not exist.
    ///
    /// Example: `(is Empty (to))`
    #[form("is Empty")]
    fn is_empty(b, on: Option<SiteType>, site: Int) -> Bool {
        let space = b.space(on);
        Ok(b.is_empty(space, site))
    }

    /// Whether a site has a piece on it.
    ///
    /// Example: `(is Occupied (to))`
    #[form("is Occupied")]
    fn is_occupied(b, on: Option<SiteType>, site: Int) -> Bool {
        let space = b.space(on);
        Ok(b.is_occupied(space, site))
    }

    /// Whether the board has no empty site.
    ///
    /// Example: `(is Full)`
    #[form("is Full")]
    fn is_full(b) -> Bool {
        let space = b.space(None);
        let empty = b.holding(space, Occupant::None, space.board_sites().collect());
        Ok(b.add(BoolOp::NoSites(empty)))
    }

    /// Whether a site, or each of several, is in a region; or a number in a list.
    ///
    /// Example: `(is In (last To) (sites Top))`
    #[form("is In")]
    fn is_in(b,
        /// `(to)` if left out.
        members: Option<OneOrMany<Int>>,
        collection: Collection,
    ) -> Bool {
        let members = members.map_or_else(|| vec![b.read(Register::To)], |members| members.0);
        Ok(match collection {
            Collection::Sites(region) => {
                let tests = members.into_iter().map(|site| b.is_in(site, region.clone())).collect();
                b.all(tests)
            }
            Collection::Numbers(array) => {
                let stored = match (array.op(), members.as_slice()) {
                    (&IntsOp::Stored(list), [member]) if member.is_pure() => Some((list, member.clone())),
                    _ => None,
                };
                let plain = b.bool(Reads::NOTHING, move |cx| {
                    let values = array.eval(cx);
                    members.iter().all(|member| values.contains(&member.eval(cx)))
                });
                b.with_fast_path(plain, |b| stored.map(|(list, member)| b.bool(Reads::NOTHING, move |cx| {
                    let member = member.eval(cx);
                    cx.state.list_has(list, member)
                })))
            }
        })
    }

    /// Whether every site of a region passes a test.
    ///
    /// Example: `(all Sites (sites Top) if:(is Occupied (site)))`
    #[form("all Sites")]
    fn all_sites(b,
        region: Region,
        /// Asked with `(site)` set to each.
        #[label("if")] test: Bool,
    ) -> Bool {
        b.binds(&[Register::Site], region.reads());
        Ok(b.all_pass(region, Register::Site, test))
    }

    /// Whether every site of a region passes a test, and no two have the same kind of piece. Two empty sites are alike.
    ///
    /// Example: `(all Different (sites Top) if:(is Occupied (site)))`
    #[form("all Different")]
    fn all_different(b,
        region: Region,
        /// Asked with `(site)` set to each.
        #[label("if")] test: Bool,
    ) -> Bool {
        let (space, origin) = (b.space(None), b.origin());
        b.binds(&[Register::Site], region.reads());
        Ok(b.bool(Reads::STATE, move |cx| {
            let (sites, mut seen) = (region.eval(cx), Numbers::new());
            cx.keeping([Register::Site], |cx| {
                sites.iter().all(|site| {
                    let what = cx.top(space, site).what.number();
                    let is_new = !seen.contains(&what);
                    seen.push(what);
                    cx.spend(seen.len(), &origin) && test.at(cx, Register::Site, site) && is_new
                })
            })
        }))
    }

    /// Whether a kind of piece is on a site or in a region, at any level; on `(last To)` if neither is given.
    ///
    /// Example: `(is Within (id "Disc1") in:(sites Top))`
    #[form("is Within")]
    fn is_within(b,
        piece: Int,
        on: Option<SiteType>,
        place: Option<AtOrIn>,
        #[ignored("test their sites, as in `in:(sites To <moves>)`")]
        _moves: Option<Moves>,
    ) -> Bool {
        let (space, place) = (b.space(on), or_last_to(b, place));
        let kind = piece.as_constant().and_then(|number| b.equipment().piece_numbered(number)).map(|_| piece.clone());
        let fixed = match &place {
            SiteOrSites::Sites(region) if space.is_default() && !b.has(Traits::STACKING) => {
                region.as_constant().filter(|sites| sites.bound() <= b.site_bound()).cloned()
            }
            _ => None,
        };
        let plain = b.bool(Reads::STATE, move |cx| {
            let Some(piece) = cx.equipment().piece_numbered(piece.eval(cx)) else { return false };
            let mut sites = place.eval(cx);
            if space.is_default() && !cx.state.pieces.is_stacking() {
                cx.state.pieces.keep_plane(&mut sites, Plane::piece(piece), space);
            }
            sites.iter().flat_map(|site| cx.state.pieces.stack(space.slot(site))).any(|found| found.what == piece)
        });
        Ok(b.with_fast_path(plain, |b| {
            let (kind, sites) = kind.zip(fixed)?;
            let found = b.holding(space, Occupant::Kind(kind), sites);
            let is_absent = b.add(BoolOp::NoSites(found));
            Some(b.not(is_absent))
        }))
    }

    /// Whether the pieces are arranged as listed, by the number of each kind, with 0 for none. In a stacking game the
    /// list is one stack from the bottom up, which any of the sites may have.
    ///
    /// Example: `(is Target {1 2 0} {0 1 2})`
    #[form("is Target")]
    fn is_target(b,
        /// The board if left out.
        container: Option<ContainerChoice>,
        target: Vec<i32>,
        /// The whole container if left out.
        sites: Option<OneOrMany<i32>>,
    ) -> Bool {
        let container = container.map(|choice| container_number(b, choice, None)).transpose()?;
        let listed = sites.map(|sites| sites.0.into_iter().map(Site).collect());
        let target = Target { space: b.space(None), pieces: target, listed, is_stack: b.has(Traits::STACKING) };
        match container.as_ref().map_or(Some(0), Int::as_constant) {
            Some(0) | None => {}
            Some(number) if b.equipment().containers.get(number as usize).is_none() => {
                b.crashes("a container that the game lacks", "number the containers from 0, which is the board");
            }
            Some(_) if target.is_stack => {
                b.crashes("a target off the board in a game with stacks", "test each level with `what`");
            }
            Some(_) if target.listed.is_none() => b.crashes("a target off the board without its sites", "list the sites"),
            Some(_) => {}
        }
        Ok(b.bool(Reads::STATE, move |cx| match container.eval_or(cx, 0) {
            0 => target.is_on_board(cx),
            number => cx.equipment().containers.get(number as usize).is_some_and(|container| target.is_in(cx, container)),
        }))
    }

    /// Whether a piece, or one fact about it, is hidden from a player.
    ///
    /// Example: `(is Hidden What at:(last To) to:Next)`
    #[form("is Hidden")]
    fn is_hidden(b,
        fact: Option<HiddenData>,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// 0 if left out.
        #[label("level")] level: Option<Int>,
        viewer: Viewer,
    ) -> Bool {
        b.uses(Traits::HIDDEN);
        let viewer = match viewer {
            Viewer::Player(PlayerClause(number)) => number,
            Viewer::Role(role) => b.player(role),
        };
        let (space, part) = (b.space(on), fact.map_or(0, |fact| fact as usize + 1));
        let level = level.filter(|_| b.has(Traits::STACKING));
        Ok(b.bool(Reads::STATE, move |cx| {
            let (place, viewer) = ((space.slot(site.site(cx)), level.eval_or(cx, 0)), viewer.player(cx));
            cx.state.hidden_masks().get(&place).is_some_and(|mask| mask[part].contains(viewer))
        }))
    }
}
