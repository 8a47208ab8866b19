//! Sites that are close to others.

use std::sync::OnceLock;

use super::contents::{ContainerChoice, container_number};
use super::{frozen, keep_piece, keep_pieces, layer, reads_of, set_of};
use crate::bitboard::Word;
use crate::ir::SetFilter;
use crate::ludemes::groups::flood::Links;
use crate::ludemes::prelude::*;

keywords! { pub enum Holder: "occupant" { Empty, NotEmpty, Own, NotOwn, Enemy, NotEnemy } }

choice! { pub enum Seed { Sites(Region), #[label("origin")] Origin(Int) } }

impl Holder {
    /// Whose kinds of piece count, unless all do or none does. Shared pieces are everyone's own.
    #[inline(always)]
    fn owners(self, cx: &Cx<'_>) -> Option<PlayerSet> {
        let equipment = cx.equipment();
        let own = || PlayerSet::only(cx.mover()).with(equipment.shared());
        let enemies = || equipment.all_players().minus(cx.friends());
        match self {
            Self::Empty | Self::NotEmpty => None,
            // With teams, Ludii picks the enemies here.
            Self::NotEnemy if cx.rules.has(Traits::TEAMS) => Some(enemies().with(equipment.shared())),
            Self::Own | Self::NotEnemy => Some(own()),
            Self::NotOwn => Some(PlayerSet(!own().0)),
            Self::Enemy => Some(enemies()),
        }
    }

    /// Keeps the sites that hold such a piece.
    fn narrow(self, cx: &Cx<'_>, space: Space, sites: &mut SiteSet) {
        if self == Self::Empty {
            return keep_piece(cx, space, Piece::NONE, sites);
        }
        keep_pieces(cx, space, sites);
        if let Some(owners) = self.owners(cx) {
            sites.retain(|site| owners.contains(cx.equipment().piece(cx.top(space, site).what).owner));
        }
    }

    /// All such sites of a narrow board, given the plane and the owner of each kind of piece.
    #[inline(always)]
    fn sites<W: Word>(self, cx: &Cx<'_>, kinds: &[(Plane, PlayerSet)]) -> W {
        let Some(owners) = self.owners(cx) else {
            let pieces = W::plane(&cx.state, Plane::OCCUPIED) & !W::plane(&cx.state, Plane::piece(Piece::NONE));
            return if self == Self::Empty { !pieces } else { pieces };
        };
        let counted = kinds.iter().map(|&(plane, owner)| if owners.0 & owner.0 != 0 { plane } else { Plane::NONE });
        counted.fold(W::NONE, |sites, plane| sites | W::plane(&cx.state, plane))
    }
}

/// With more kinds of piece than this, looking at each neighbour beats looking at each plane.
const FEW_KINDS: usize = 12;

/// The neighbours of one site of a narrow board that pass a test and have such a holder.
fn around_one<W: Word>(
    b: &mut Builder,
    reads: Reads,
    links: Links,
    centre: Int,
    filter: Option<SetFilter>,
    holder: Option<Holder>,
) -> Region {
    let kinds = b.equipment().piece_types().map(|(piece, kind)| (Plane::piece(piece), PlayerSet::only(kind.owner)));
    let (kinds, neighbours): (Vec<_>, OnceLock<Vec<W>>) = (kinds.collect(), OnceLock::new());
    b.region(reads, move |cx| {
        let centre = centre.site(cx);
        let neighbours = neighbours.get_or_init(|| {
            let of = |site| links.neighbours(cx, site).into_iter().fold(W::NONE, |all, next| all | W::only(next));
            links.space.board_sites().map(of).collect()
        });
        let mut sites = neighbours.get(centre.index()).copied().unwrap_or(W::NONE);
        if let Some(filter) = &filter {
            sites = W::of(&filter.apply(cx, sites.set()));
        }
        if let Some(holder) = holder {
            sites = sites & holder.sites(cx, &kinds);
        }
        (sites & !W::only(centre)).set()
    })
}

/// The same on a board of one word, as a fixed region and a filter that passes can see into.
fn filtered_neighbours(
    b: &mut Builder,
    links: Links,
    centre: Int,
    test: Option<Bool>,
    holder: Option<Holder>,
) -> Region {
    let (space, to) = (links.space, b.read(Register::To));
    let neighbours = b.apart_with(&centre.clone(), |b| {
        b.region(Reads::NOTHING, move |cx| {
            let centre = centre.site(cx);
            let mut sites = links.around(cx, &SiteSet::only(centre));
            sites.remove(centre);
            sites
        })
    });
    let is_occupied = b.is_occupied(space, to);
    let holds = holder.map(|holder| if holder == Holder::Empty { b.not(is_occupied) } else { is_occupied });
    let test = b.all(test.into_iter().chain(holds).collect());
    b.filter(neighbours, Register::To, test)
}

/// The sites so many steps along each straight line from some sites.
fn ring(cx: &mut Cx<'_>, links: &Links, direction: Direction, centres: &SiteSet, distance: i32) -> SiteSet {
    if distance == 1 && direction != Direction::Rotational {
        return links.around(cx, centres);
    }
    let layer = layer(cx, links.space);
    let radials = centres.iter().flat_map(|centre| layer.radials(centre, direction));
    radials.filter_map(|radial| radial.sites.get(distance as usize).copied()).collect()
}

ludemes! {
    /// The neighbours of a site or of a region.
    ///
    /// Example: `(sites Around (last To) Empty Orthogonal)`
    #[form("sites Around")]
    fn around(b,
        on: Option<SiteType>,
        place: SiteOrSites,
        /// Only those that hold such a piece.
        holder: Option<Holder>,
        /// How many steps away in a straight line; 1 if left out.
        #[label("distance")] distance: Option<Int>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        /// Asked with `(to)` set to the neighbour, and `(from)` to the site that it is next to.
        #[label("if")] test: Option<Bool>,
        /// Whether the site or region itself is in the result, which it otherwise never is.
        #[label("includeSelf")] include_self: Option<Bool>,
    ) -> Region {
        let (space, direction, origin) = (b.space(on), direction.unwrap_or(Direction::Adjacent), b.origin());
        let links = Links::new(b, space, direction.into());
        let is_next = distance.is_none() && include_self.is_none() && direction != Direction::Rotational;
        if let (SiteOrSites::Site(centre), None | Some(Holder::Empty | Holder::NotEmpty)) = (&place, holder)
            && is_next && b.layer(on).len() <= u64::SITES
            && test.iter().all(|test| !test.reads().intersects(Reads::FROM | Reads::EFFECTS))
        {
            return Ok(filtered_neighbours(b, links, centre.clone(), test, holder));
        }
        let filter = test.as_ref().map(|test| b.set_filter(test, Register::To));
        let one_by_one = test.is_some_and(|test| test.reads().register(Register::From));
        b.binds(&[Register::From, Register::To], place.reads() | reads_of(&distance, &include_self));
        let reads = match holder {
            None => Reads::NOTHING,
            Some(Holder::Empty | Holder::NotEmpty) => Reads::STATE,
            Some(_) => Reads::STATE | Reads::MOVER,
        };
        let has_planes = holder.is_none() || space.is_default() && b.equipment().pieces.len() <= FEW_KINDS;
        if let (SiteOrSites::Site(centre), true) = (&place, b.optimise && is_next && has_planes && !one_by_one) {
            match b.layer(on).len() {
                ..=64 => return Ok(around_one::<u64>(b, reads, links, centre.clone(), filter, holder)),
                65..=128 => return Ok(around_one::<u128>(b, reads, links, centre.clone(), filter, holder)),
                _ => {}
            }
        }
        Ok(b.region(reads, move |cx| {
            let (distance, centres) = (distance.eval_or(cx, 1), place.eval(cx));
            let passing = |cx: &mut Cx<'_>, centres: &SiteSet| {
                let sites = ring(cx, &links, direction, centres, distance);
                if let Some(filter) = &filter { filter.apply(cx, sites) } else { sites }
            };
            let mut sites = SiteSet::EMPTY;
            if !one_by_one {
                sites = passing(cx, &centres);
            } else if cx.spend(centres.len(), &origin) {
                cx.keeping([Register::From], |cx| {
                    for centre in &centres {
                        cx.set_site(Register::From, centre);
                        sites.unite(&passing(cx, &SiteSet::only(centre)));
                    }
                });
            }
            if let Some(holder) = holder {
                holder.narrow(cx, space, &mut sites);
            }
            if include_self.eval_or(cx, false) {
                sites.unite(&centres)
            } else {
                sites.subtract(&centres)
            }
            sites
        }))
    }

    /// A region, or one site, grown by its neighbours.
    ///
    /// Example: `(expand (sites Bottom) steps:2)`
    #[form("expand")]
    fn expand(b,
        /// The board if left out. Nothing grows in any other, where sites have no neighbours.
        container: Option<ContainerChoice>,
        seed: Seed,
        /// How many times it grows; once if left out.
        #[label("steps")] steps: Option<Int>,
        /// `Adjacent` if left out, and always for edges.
        direction: Option<Direction>,
        on: Option<SiteType>,
    ) -> Region {
        let container = container.map(|choice| container_number(b, choice, None)).transpose()?;
        if container.as_ref().and_then(Int::as_constant).is_some_and(|number| number != 0) {
            b.quirk("off the board a site has no neighbours, so nothing is added", "list the sites, or use `sites Hand`");
        }
        let (space, origin) = (b.space(on), b.origin());
        let direction = direction.filter(|_| space.site_type != SiteType::Edge).unwrap_or(Direction::Adjacent);
        let links = Links::new(b, space, direction.into());
        let seed = match seed {
            Seed::Sites(sites) => SiteOrSites::Sites(sites),
            Seed::Origin(site) => SiteOrSites::Site(site),
        };
        Ok(b.region(Reads::NOTHING, move |cx| {
            let mut sites = seed.eval(cx);
            if container.eval_or(cx, 0) != 0 {
                return sites;
            }
            let mut fringe = sites.clone();
            for _ in 0..steps.eval_or(cx, 1) {
                fringe = links.around(cx, &fringe);
                fringe.subtract(&sites);
                if fringe.is_empty() || !cx.spend(1, &origin) {
                    break;
                }
                sites.unite(&fringe);
            }
            sites
        }))
    }

    /// The cells, edges or vertices that touch a site.
    ///
    /// Example: `(sites Incident Edge of:Cell at:(last To))`
    #[form("sites Incident")]
    fn incident(b,
        wanted: SiteType,
        #[label("of")] of: SiteType,
        #[label("at")] site: Int,
        /// Only those with a piece of this player, or of anyone for `Shared`.
        owner: Option<Owner>,
    ) -> Region {
        if (of, wanted) == (SiteType::Vertex, SiteType::Vertex) {
            b.quirk("this gives the numbers of the cells around the vertex", "use `sites Around` for its neighbours");
        }
        let is_fixed = site.as_constant().is_some();
        let touching = move |cx: &mut Cx<'_>| set_of(cx.equipment().topology.incident(of, site.site(cx), wanted));
        let owner = match owner {
            None => return Ok(b.region(Reads::NOTHING, touching)),
            Some(Owner::Player(PlayerClause(number))) => number,
            Some(Owner::Role(role)) => b.player(role),
        };
        let (space, is_fixed) = (b.space(Some(wanted)), is_fixed && owner.as_constant().is_some());
        let owned = b.region(Reads::STATE, move |cx| {
            let (mut sites, owner) = (touching(cx), owner.player(cx));
            let anyone = owner == cx.equipment().shared();
            sites.retain(|site| {
                if anyone { cx.top(space, site).who() != Player::NOBODY } else { cx.top(space, site).who() == owner }
            });
            sites
        });
        if is_fixed {
            frozen(b, owned, "intersect it with `sites Occupied` instead of naming an owner")
        } else {
            Ok(owned)
        }
    }
}

choice! { pub enum Owner { #[label("owner")] Player(PlayerClause), Role(Role) } }
