//! Paths and cycles of one player's pieces, and edges that cross.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::flood::SiteList;
use super::subgraph::{Subgraph, ends};
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{keep_pieces, layer};

/// The lengths that are asked for. Ludii heeds the least only when it is also the greatest.
#[derive(Clone, Copy)]
struct Lengths {
    min: i32,
    max: i32,
}

impl Lengths {
    fn admit(self, length: usize) -> bool {
        if self.min == self.max { length as i32 == self.min } else { self.max > self.min && length as i32 <= self.max }
    }
}

/// The sites of the board that a player owns. Nobody owns the empty ones.
pub(super) fn owned(cx: &Cx<'_>, space: Space, player: Player) -> SiteSet {
    let (mut sites, pieces) = (SiteSet::below(layer(cx, space).len()), &cx.state.pieces);
    if player == Player::NOBODY {
        (1..=cx.equipment().shared().0)
            .for_each(|owner| pieces.drop_plane(&mut sites, Plane::owner(Player(owner)), space));
    } else {
        pieces.keep_plane(&mut sites, Plane::owner(player), space);
    }
    sites
}

/// The edges of a player, or for the shared owner all that have a piece.
pub(super) fn claimed(cx: &Cx<'_>, edges: Space, player: Player) -> SiteSet {
    if player != cx.equipment().shared() {
        return owned(cx, edges, player);
    }
    let mut sites = SiteSet::below(layer(cx, edges).len());
    keep_pieces(cx, edges, &mut sites);
    sites
}

/// The best way to a vertex that a search has found so far.
#[derive(Clone, Copy)]
struct Approach {
    distance: usize,
    parent: Option<Site>,
}

/// The length of a cycle through an edge: the vertices of another route between its ends.
///
/// This is Dijkstra's algorithm, but with the queue ordered by vertex and not by distance, which gives Ludii's lengths.
/// So the cycle is not always the shortest.
fn some_cycle(graph: &Subgraph<'_>, [from, to]: [Site; 2]) -> Option<usize> {
    let mut best = vec![None; graph.nodes().len()];
    best[from.index()] = Some(Approach { distance: 0, parent: None });
    let mut queue = BinaryHeap::from([Reverse(from)]);
    while let Some(Reverse(vertex)) = queue.pop() {
        if vertex == to {
            return Some(successors(Some(to), |vertex| best[vertex.index()]?.parent).count());
        }
        let offer = Approach { distance: best[vertex.index()]?.distance + 1, parent: Some(vertex) };
        for next in graph.neighbours(vertex).filter(|&next| [vertex, next] != [from, to]) {
            let known = &mut best[next.index()];
            if known.is_none() {
                queue.push(Reverse(next));
            }
            if known.is_none_or(|known| offer.distance < known.distance) {
                *known = Some(offer);
            }
        }
    }
    None
}

fn has_edge_cycle(graph: &Subgraph<'_>, [a, b]: [Site; 2], lengths: Lengths) -> bool {
    if a != b && (graph.degree(a) < 2 || graph.degree(b) < 2) {
        return false;
    }
    let ring = graph.cycles_through(a);
    let links = ring.iter().flat_map(|node| graph.neighbours(node)).filter(|&next| ring.contains(next)).count() / 2;
    if !ring.contains(b) {
        return false;
    }
    if links == ring.len() {
        return lengths.admit(links);
    }
    // Among several cycles, even an exact length is only a bound.
    some_cycle(graph, [a, b]).is_some_and(|length| length as i32 <= lengths.max)
}

/// `first` is the first of the player's neighbours of `site`, clockwise from north.
fn has_site_path(
    graph: &Subgraph<'_>,
    on: SiteType,
    site: Site,
    first: Option<Site>,
    lengths: Lengths,
    closed: bool,
) -> bool {
    let (ring, neighbours) = (graph.cycles_through(site), graph.neighbours(site).collect::<SiteList>());
    let is_on_cycle = first.is_some_and(|first| ring.contains(first) && graph.leads(first, site));
    if closed && on == SiteType::Cell {
        // Ludii gives a site that has a neighbour, but no cycle, an exact length of 0.
        return if is_on_cycle {
            lengths.admit(ring.len())
        } else {
            first.is_some() && (lengths.min, lengths.max) == (0, 0)
        };
    }
    if closed {
        let has_triangle = || neighbours.iter().any(|&a| graph.neighbours(a).any(|b| neighbours.contains(&b)));
        return is_on_cycle
            && (lengths.admit(ring.len()) || ring.len() as i32 > lengths.max && lengths.admit(3) && has_triangle());
    }
    match on {
        _ if is_on_cycle => false,
        SiteType::Cell => lengths.max > 0,
        _ if lengths.max > lengths.min => true,
        _ if neighbours.is_empty() => lengths.min == 1 || lengths.max == 1,
        _ => {
            let arms: Option<usize> = neighbours.iter().map(|&next| Some(1 + graph.arm(site, next)?)).sum();
            neighbours.len() <= 2 && arms.is_some_and(|arms| lengths.admit(1 + arms))
        }
    }
}

ludemes! {
    /// Whether a site is on a path, or a cycle, of one player's pieces. A path has no forks.
    ///
    /// Example: `(is Path Edge Mover length:(exact 3) closed:True)`
    #[form("is Path")]
    fn is_path(b,
        on: SiteType,
        /// `(last To)` if left out.
        #[label("from")] site: Option<Int>,
        who: Who,
        /// An exact number of pieces, or the most.
        #[label("length")] length: Range,
        /// Ask for a cycle. On cells, cycles that share a cell count as one.
        #[label("closed")] closed: Option<Bool>,
    ) -> Bool {
        let is_open = closed.as_ref().is_none_or(|closed| closed.as_constant() == Some(false));
        let bounds = length.min.as_constant().zip(length.max.as_constant());
        if on == SiteType::Cell && !is_open {
            b.differs(
                "where cycles of cells are joined, Ludii sometimes finds a shorter one among them",
                "ask for the length of them all together, or play on vertices or edges",
            );
        }
        if is_open
            && (on == SiteType::Cell || on == SiteType::Vertex && bounds.is_some_and(|(min, max)| min < max))
        {
            b.quirk("the length is ignored: this holds for any piece that is not on a cycle", "use `size Group`");
        } else if bounds.is_some_and(|(min, max)| 1 < min && min < max) {
            b.quirk("the least length is ignored", "ask for each length with `exact`");
        }
        let (space, player, origin) = (b.space(Some(on)), b.player(who), b.origin());
        let site = site.unwrap_or_else(|| b.read(Register::LastTo));
        Ok(b.bool(Reads::STATE, move |cx| {
            let (site, player) = (site.site(cx), player.player(cx));
            let (lengths, closed) =
                (Lengths { min: length.min.eval(cx), max: length.max.eval(cx) }, closed.eval_or(cx, false));
            let own = owned(cx, space, player);
            let Some(graph) = Subgraph::new(cx, on, &own, &origin) else { return false };
            if on != SiteType::Edge {
                let first =
                    layer(cx, space).related(site, Relation::Adjacent).iter().copied().find(|&next| own.contains(next));
                return space.is_on_board(site) && has_site_path(&graph, on, site, first, lengths, closed);
            }
            let Some([a, b]) = ends(cx, site) else { return false };
            if closed {
                return has_edge_cycle(&graph, [a, b], lengths);
            }
            graph.arm(a, b).zip(graph.arm(b, a)).is_some_and(|(one, other)| lengths.admit(one + 1 + other))
        }))
    }

    /// Whether two edges cross, other than at an end.
    ///
    /// Example: `(is Crossing 0 1)`
    #[form("is Crossing")]
    fn is_crossing(b, first: Int, second: Int) -> Bool {
        Ok(b.bool(Reads::NOTHING, move |cx| cx.equipment().topology.crosses(first.site(cx), second.site(cx))))
    }

    /// The edges of a player that cross an edge.
    ///
    /// Example: `(sites Crossing at:(last To) All)`
    #[form("sites Crossing")]
    fn crossing(b,
        #[label("at")] edge: Int,
        /// Anyone if left out.
        who: Option<Who>,
    ) -> Region {
        let (edges, player) = (b.space(Some(SiteType::Edge)), b.player(who.unwrap_or(Who::Role(Role::All))));
        Ok(b.region(Reads::STATE, move |cx| {
            let (edge, player) = (edge.site(cx), player.player(cx));
            let mut sites = claimed(cx, edges, player);
            sites.retain(|other| cx.equipment().topology.cuts(edge, other));
            sites
        }))
    }
}
