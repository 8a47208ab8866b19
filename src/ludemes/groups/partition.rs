//! Every group on the board, one after another.

use tiny_sort::stable::sort_by_key;

use super::flood::Links;
use super::members::{Test, is_covered, is_visible};
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{binds_along, keep_pieces, reads_of};

choice! { pub enum Whose { Role(Role), #[label("of")] Player(Int), #[label("if")] Passing(Bool) } }

/// Shows `visit` the group of each of `starts` that is not in an earlier group, until it says to stop.
/// `grow` gives no sites for one that starts no group.
#[inline]
fn each_group(
    cx: &mut Cx<'_>,
    links: &Links,
    starts: &mut SiteSet,
    mut grow: impl FnMut(&mut Cx<'_>, Site) -> SiteSet,
    mut visit: impl FnMut(&mut Cx<'_>, SiteSet) -> bool,
) -> bool {
    while let Some(start) = starts.first().filter(|_| cx.spend(1, &links.origin)) {
        let group = grow(cx, start);
        starts.remove(start);
        starts.subtract(&group);
        if !group.is_empty() && !visit(cx, group) {
            return false;
        }
    }
    true
}

/// Shows `visit` each group that `members` fall into.
#[inline]
fn split(cx: &mut Cx<'_>, links: &Links, members: &SiteSet, mut visit: impl FnMut(&mut Cx<'_>, SiteSet)) {
    let go_on = |cx: &mut Cx<'_>, group| {
        visit(cx, group);
        true
    };
    each_group(cx, links, &mut members.clone(), |cx, start| links.group(cx, start, members), go_on);
}

/// Works something out from the sizes of those groups.
#[inline]
fn by_sizes<T>(cx: &mut Cx<'_>, links: &Links, members: &SiteSet, work_out: impl FnOnce(&[i32]) -> T) -> T {
    if let Some(masks) = links.masks(cx).filter(|masks| masks.is_mutual && cx.spend(members.len() / 4, &links.origin)) {
        return work_out(cx.partitions.sizes(masks, members));
    }
    let mut sizes = Numbers::new();
    split(cx, links, members, |_, group| sizes.push(group.len() as i32));
    work_out(&sizes)
}

/// On a pyramid, as much of a group as can be seen from above. A covered site starts none.
fn visible_group(
    cx: &mut Cx<'_>,
    links: &Links,
    start: Site,
    mut belongs: impl FnMut(&mut Cx<'_>, Site) -> bool,
) -> SiteSet {
    if is_covered(cx, links.space, start) {
        return SiteSet::EMPTY;
    }
    links.spread(cx, start, |cx, from, to| (belongs(cx, to) && is_visible(cx, links, from, to)).into()).sites
}

/// The test of `(to)` that was written, or else whether it has a piece.
fn test_or_occupied(b: &mut Builder, space: Space, test: Option<Bool>) -> Test {
    let test = test.unwrap_or_else(|| {
        let to = b.read(Register::To);
        b.is_occupied(space, to)
    });
    Test::new(b, test, Register::To)
}

fn pieces(cx: &Cx<'_>, links: &Links) -> SiteSet {
    let mut sites = links.board.clone();
    keep_pieces(cx, links.space, &mut sites);
    sites
}

/// Visits groups with `(sites)` set to each, and `(from)` to where it starts.
struct Tour {
    links: Links,
    test: Option<Test>,
    /// The rules in the loop see `(to)` as the search left it, so the search must be made site by site.
    shows_to: bool,
}

impl Tour {
    fn new(
        b: &mut Builder,
        on: Option<SiteType>,
        directions: Option<Directions>,
        test: Option<Bool>,
        body: Reads,
    ) -> Self {
        let (links, test) = (Links::given(b, on, directions), test.map(|test| Test::new(b, test, Register::To)));
        b.inherit(Reads::STATE | Reads::MOVER);
        binds_along(b, &links.directions, &[Register::From, Register::To], Reads::NOTHING);
        Self { links, test, shows_to: body.register(Register::To) }
    }

    /// Whether `visit` held for every group.
    fn run(&self, cx: &mut Cx<'_>, mut visit: impl FnMut(&mut Cx<'_>) -> bool) -> bool {
        let (links, own) = (&self.links, self.links.plane(cx, Plane::owner(cx.mover())));
        let belongs = |cx: &mut Cx<'_>, site| {
            cx.set_site(Register::To, site);
            self.test.as_ref().map_or(own.contains(site), |test| test.each.eval(cx))
        };
        let grow = |cx: &mut Cx<'_>, start| {
            cx.set_site(Register::From, start);
            match &self.test {
                _ if !belongs(cx, start) => SiteSet::EMPTY,
                _ if self.shows_to => links.spread(cx, start, |cx, _, to| belongs(cx, to).into()).sites,
                Some(test) => test.group(cx, links, start, &links.board),
                None => links.group(cx, start, &own),
            }
        };
        let mut starts = if self.test.is_some() { pieces(cx, links) } else { own.clone() };
        let outer = std::mem::take(&mut cx.group);
        let held = cx.keeping([Register::From, Register::To], |cx| {
            each_group(cx, links, &mut starts, grow, |cx, group| {
                cx.group = group;
                visit(cx)
            })
        });
        cx.group = outer;
        held
    }
}

/// How `sizes Group` goes about its list.
#[derive(Clone, Copy)]
struct Listing {
    /// The order of the sizes is read, so it must be that of the rosters.
    is_ordered: bool,
    only_visible: bool,
}

/// The sizes of the groups that start at a shared piece. As in Ludii, a start is tested with `(to)` as it was left.
fn sizes_by_test(cx: &mut Cx<'_>, links: &Links, test: &Bool, listing: Listing) -> Numbers {
    let (mut starts, mut sizes) = (links.plane(cx, Plane::owner(cx.equipment().shared())), Numbers::new());
    let grow = |cx: &mut Cx<'_>, start| match test.at(cx, Register::From, start) {
        true if listing.only_visible => visible_group(cx, links, start, |cx, to| test.at(cx, Register::To, to)),
        true => links.spread(cx, start, |cx, _, to| test.at(cx, Register::To, to).into()).sites,
        false => SiteSet::EMPTY,
    };
    cx.keeping([Register::From, Register::To], |cx| {
        each_group(cx, links, &mut starts, grow, |_, group| {
            sizes.push(group.len() as i32);
            true
        })
    });
    sizes
}

/// The sizes of the groups of all pieces, but for those in which no player has one.
fn sizes_of_all(cx: &mut Cx<'_>, links: &Links, listing: Listing) -> Numbers {
    let members = pieces(cx, links);
    let mut starts = members.clone();
    for owner in [Player::NOBODY, cx.equipment().shared()] {
        cx.state.pieces.drop_plane(&mut starts, Plane::owner(owner), links.space);
    }
    sizes_from(cx, links, starts, &members, listing)
}

/// The sizes of the groups of one owner's pieces. Empty sites are nobody's too.
fn sizes_of_own(cx: &mut Cx<'_>, links: &Links, owner: Player, listing: Listing) -> Numbers {
    let mut members = links.plane(cx, Plane::owner(owner));
    let mut starts = members.clone();
    keep_pieces(cx, links.space, &mut starts);
    if owner == Player::NOBODY {
        let mut empty = links.board.clone();
        cx.state.pieces.drop_plane(&mut empty, Plane::OCCUPIED, links.space);
        members.unite(&empty);
    }
    sizes_from(cx, links, starts, &members, listing)
}

/// The sizes of the groups that hold one of `starts`.
fn sizes_from(cx: &mut Cx<'_>, links: &Links, mut starts: SiteSet, members: &SiteSet, listing: Listing) -> Numbers {
    let Listing { is_ordered, only_visible } = listing;
    if !is_ordered && !only_visible && starts == *members {
        return by_sizes(cx, links, members, Numbers::from_slice);
    }
    let mut sizes = Numbers::new();
    let mut kinds: Vec<_> = if is_ordered { cx.equipment().piece_types().collect() } else { Vec::new() };
    sort_by_key(&mut kinds, |(_, kind)| kind.owner.0);
    let listed = kinds.into_iter().flat_map(|(piece, _)| cx.roster(piece)).map(|slot| cx.rules.layout.site(slot));
    let mut listed = listed.collect::<Vec<_>>().into_iter();
    while let Some(start) = listed.find(|&site| starts.contains(site)).or(starts.first())
        && cx.spend(1, &links.origin)
    {
        let group = match only_visible {
            true => visible_group(cx, links, start, |_, to| members.contains(to)),
            false => links.group(cx, start, members),
        };
        starts.remove(start);
        starts.subtract(&group);
        if !group.is_empty() {
            sizes.push(group.len() as i32);
        }
    }
    sizes
}

ludemes! {
    /// How many groups there are.
    ///
    /// Example: `(count Groups if:(= (who at:(to)) (mover)))`
    #[form("count Groups")]
    fn count(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// New in Ludii 1.3.14.
        #[ignored("to keep to a region, test `(is In (to) ...)` in the `if:`")]
        _sites: Option<Region>,
        /// Whether `(to)` belongs to a group. If left out, every piece does, whoever owns it.
        #[label("if")] test: Option<Bool>,
        /// Smaller groups are not counted.
        #[label("min")] min: Option<Int>,
        #[label("isVisible")] #[ignored("remove it")]
        _visible: Option<Bool>,
    ) -> Int {
        let links = Links::given(b, on, directions);
        let test = test_or_occupied(b, links.space, test);
        binds_along(b, &links.directions, &[Register::To], reads_of(&min, None));
        let shared = std::sync::Arc::new((links, test));
        Ok(b.capped(Reads::STATE, move |cx, cap| {
            let (links, test) = &*shared;
            let (min, members) = (min.eval_or(cx, 0), test.among(cx, &links.board));
            if let (Some(first), ..=1, ..=1) = (members.first(), cap, min) {
                return 1 + i32::from(cap == 1 && links.group(cx, first, &members) != members);
            }
            by_sizes(cx, links, &members, |sizes| sizes.iter().map(|&size| i32::from(size >= min)).sum())
        }))
    }

    /// How many sites the largest group has.
    ///
    /// Example: `(count SizeBiggestGroup if:(= (who at:(to)) (mover)))`
    #[form("count SizeBiggestGroup", "countSizeBiggestGroup")]
    fn biggest(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Only groups with a site in this region count, each in full. New in Ludii 1.3.14.
        sites: Option<Region>,
        /// Whether `(to)` belongs to a group. If left out, every piece does, whoever owns it.
        #[label("if")] test: Option<Bool>,
        #[label("min")] #[ignored("compare the size with the minimum instead")]
        _min: Option<Int>,
        /// On a pyramid, count only what can be seen from above.
        #[label("isVisible")] visible: Option<Bool>,
    ) -> Int {
        let links = Links::given(b, on, directions);
        let test = test_or_occupied(b, links.space, test);
        let is_partial = sites.as_ref().is_some_and(|sites| sites.as_constant() != Some(&links.board));
        if is_partial && visible.as_ref().is_some_and(|visible| visible.as_constant() != Some(false)) {
            b.differs(
                "given a region, Ludii mistakes which sites are covered, or crashes",
                "leave out the region or `isVisible:`",
            );
        }
        let outside = sites.as_ref().map_or(Reads::NOTHING, Region::reads) | reads_of(None, &visible);
        binds_along(b, &links.directions, &[Register::To], outside);
        Ok(b.int(Reads::STATE, move |cx| {
            let (members, visible, mut biggest) = (test.among(cx, &links.board), visible.eval_or(cx, false), 0);
            if !visible && sites.is_none() {
                return by_sizes(cx, &links, &members, |sizes| sizes.iter().copied().max().unwrap_or(0));
            }
            let mut starts = members.clone();
            if let Some(sites) = &sites {
                starts.intersect(&sites.eval(cx));
            }
            let grow = |cx: &mut Cx<'_>, start| match visible {
                true => visible_group(cx, &links, start, |_, to| members.contains(to)),
                false => links.group(cx, start, &members),
            };
            each_group(cx, &links, &mut starts, grow, |_, group| {
                biggest = biggest.max(group.len());
                true
            });
            biggest as i32
        }))
    }

    /// How many sites the longest unbroken straight line has.
    ///
    /// Example: `(count SizeBiggestLine Orthogonal if:(= (who at:(to)) (mover)))`
    #[form("count SizeBiggestLine")]
    fn biggest_line(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        /// Whether `(to)` belongs to a line. If left out, every piece does, whoever owns it.
        #[label("if")] test: Option<Bool>,
    ) -> Int {
        let (space, direction, origin) = (b.space(on), direction.unwrap_or(Direction::Adjacent), b.origin());
        let vertices = b.layer(Some(SiteType::Vertex)).len();
        if space.site_type == SiteType::Edge && b.layer(on).len() > vertices {
            let message = format!("Ludii gives -1 once an edge whose number is {vertices} or more belongs to a line");
            b.differs(&message, "play on the vertices of a board that has one for each edge");
        }
        let (test, board) = (test_or_occupied(b, space, test), space.board_sites().collect());
        b.binds(&[Register::To], Reads::NOTHING);
        Ok(b.int(Reads::STATE, move |cx| {
            let (members, layer) = (test.among(cx, &board), crate::ludemes::regions::layer(cx, space));
            let run = |ray: &[Site]| ray[1..].iter().take_while(|&&site| members.contains(site)).count();
            let lines = members.iter().flat_map(|site| layer.lines(site, direction));
            let lengths =
                lines.map(|line| 1 + run(&line.forward) + line.opposites.iter().map(|ray| run(ray)).sum::<usize>());
            lengths.take_while(|&length| cx.spend(length, &origin)).max().unwrap_or(0) as i32
        }))
    }

    /// The size of each group. Under `arrayValue` they come in the order in which their pieces arrived.
    ///
    /// Example: `(sizes Group Orthogonal Mover)`
    #[form("sizes Group")]
    fn sizes(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whose pieces form the groups. If left out, all pieces form them together.
        whose: Option<Whose>,
        /// Smaller groups are left out.
        #[label("min")] min: Option<Int>,
        /// On a pyramid, count only what can be seen from above. New in Ludii 1.3.14.
        #[label("isVisible")] visible: Option<Bool>,
    ) -> Ints {
        let links = Links::given(b, on, directions);
        let (owner, test) = match whose {
            None | Some(Whose::Role(Role::All | Role::Shared)) => (None, None),
            Some(Whose::Role(role)) => (Some(b.player(role)), None),
            Some(Whose::Player(player)) => (Some(player), None),
            Some(Whose::Passing(test)) => {
                b.quirk(
                    "with `if:`, only groups that start at a shared piece are found",
                    "name a player, or use `forEach Group`",
                );
                (None, Some(test))
            }
        };
        if owner.as_ref().and_then(Int::as_constant) == Some(0) {
            b.quirk("a group of neutral pieces takes in the empty sites around it", "use `forEach Group` with `if:`");
        }
        let is_ordered = b.enclosing_form() == "arrayValue";
        if is_ordered {
            b.equipment().clone().piece_types().for_each(|(piece, _)| b.keep_roster(piece));
        }
        Ok(b.ints(Reads::STATE, move |cx| {
            let listing = Listing { is_ordered, only_visible: visible.eval_or(cx, false) };
            let mut sizes = match (&owner, &test) {
                (Some(owner), _) => {
                    let owner = owner.player(cx);
                    sizes_of_own(cx, &links, owner, listing)
                }
                (_, Some(test)) => sizes_by_test(cx, &links, test, listing),
                _ => sizes_of_all(cx, &links, listing),
            };
            if let Some(min) = min.as_ref().map(|min| min.eval(cx)) {
                sizes.retain(|size| *size >= min);
            }
            sizes
        }))
    }

    /// How many empty sites lie in areas that only one player's pieces border. An empty board is everyone's.
    ///
    /// Example: `(size Territory Mover Orthogonal)`
    #[form("size Territory")]
    fn territory(b,
        on: Option<SiteType>,
        who: Who,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
    ) -> Int {
        let (links, owners) = (Links::given(b, on, direction.map(Directions::from)), b.owners(who));
        let border =
            Links::given(b, on, direction.filter(|_| links.space.site_type != SiteType::Edge).map(Directions::from));
        Ok(b.int(Reads::STATE, move |cx| {
            let (owners, mut empty, mut size) = (owners(cx), links.board.clone(), 0);
            cx.state.pieces.drop_plane(&mut empty, Plane::OCCUPIED, links.space);
            split(cx, &links, &empty, |cx, area| {
                let mut rim = border.around(cx, &area);
                rim.subtract(&area);
                if rim.iter().all(|site| owners.contains(cx.top(links.space, site).who())) {
                    size += area.len() as i32;
                }
            });
            size
        }))
    }

    /// Whether every group passes a test.
    ///
    /// Example: `(all Groups if:(< (count Sites in:(sites)) 4))`
    #[form("all Groups")]
    fn all(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whether `(to)` belongs to the group that starts at the piece on `(from)`. If left out, the mover's pieces do.
        #[label("of")] members: Option<Bool>,
        /// Asked with `(sites)` set to each group.
        #[label("if")] test: Bool,
    ) -> Bool {
        let tour = Tour::new(b, on, directions, members, test.reads());
        Ok(b.bool(Reads::STATE, move |cx| tour.run(cx, |cx| test.eval(cx))))
    }

    /// Some moves for each group, with `(sites)` set to it.
    ///
    /// Example: `(forEach Group (addScore Mover (count Sites in:(sites))))`
    #[form("forEach Group")]
    fn for_each(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whether `(to)` belongs to the group that starts at the piece on `(from)`. If left out, the mover's pieces do.
        #[label("if")] members: Option<Bool>,
        moves: Moves,
        then: Option<Then>,
    ) -> Moves {
        let tour = Tour::new(b, on, directions, members, moves.reads());
        Ok(b.moves(Yield::Repeated(b.site_bound(), Reads::ITERATORS, moves.clone()), then, move |cx| {
            tour.run(cx, |cx| {
                moves.eval(cx);
                true
            });
        }))
    }
}
