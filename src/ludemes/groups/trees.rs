//! What kind of graph a player's edges form.

use smallvec::SmallVec;

use super::paths::claimed;
use super::subgraph::{Subgraph, ends};
use crate::ludemes::prelude::*;

choice! { pub enum Degree { #[label("k")] Exactly(Int), #[label("odd")] Odd(Bool), #[label("even")] Even(Bool) } }

/// A question about the edges that hold the piece with a player's number. It is false until a move has a site.
fn about_edges(
    b: &mut Builder,
    who: Who,
    ask: impl Fn(&mut Cx<'_>, &SiteSet, &Origin) -> bool + Send + Sync + 'static,
) -> Bool {
    let (edges, player, origin) = (b.space(Some(SiteType::Edge)), b.player(who), b.origin());
    let board: SiteSet = edges.board_sites().collect();
    b.bool(Reads::STATE | Reads::LAST_TO, move |cx| {
        let last = cx.site(Register::LastTo);
        let piece = match player.eval(cx) {
            _ if last == Site::OFF => return false,
            0 => cx.top(edges, last).what.number().max(1),
            number => number,
        };
        let mut owned = cx.state.pieces.plane(Plane::piece_numbered(piece), edges);
        owned.intersect(&board);
        ask(cx, &owned, &origin)
    })
}

/// The node that splits a tree most evenly; of two, the nearer to its lowest node.
fn centroid(forest: &Subgraph<'_>, member: Site) -> Site {
    let root = forest.tree(member).into_iter().map(|(node, _)| node).min().unwrap_or(member);
    let (tree, mut weights) = (forest.tree(root), vec![1; forest.nodes().len()]);
    for &(node, parent) in tree.iter().skip(1).rev() {
        weights[parent.index()] += weights[node.index()];
    }
    tree.iter().rfind(|(node, _)| weights[node.index()] > tree.len() / 2).map_or(root, |(node, _)| *node)
}

/// How far one gets by always going on to the lowest neighbour.
fn descent(forest: &Subgraph<'_>, from: Site) -> usize {
    let onward = |&(behind, node): &(Site, Site)| Some((node, forest.neighbours(node).find(|&next| next != behind)?));
    std::iter::successors(Some((Site::OFF, from)), onward).count()
}

/// Whether some edges close no cycle.
fn is_forest(cx: &mut Cx<'_>, edges: &SiteSet, origin: &Origin) -> bool {
    let vertices = cx.equipment().topology.layer(SiteType::Vertex).len();
    if edges.len() >= vertices.max(1) || !cx.spend(vertices, origin) {
        return false;
    }
    let mut leaders: SmallVec<[Site; 128]> = (0..vertices).map(Site::at).collect();
    edges.iter().filter_map(|edge| ends(cx, edge)).all(|ends| {
        let [first, second] = ends.map(|mut vertex| {
            while leaders[vertex.index()] != vertex {
                leaders[vertex.index()] = leaders[leaders[vertex.index()].index()];
                vertex = leaders[vertex.index()];
            }
            vertex
        });
        leaders[first.index()] = second;
        first != second
    })
}

fn is_spanning_tree(cx: &mut Cx<'_>, edges: &SiteSet, origin: &Origin) -> bool {
    edges.len() + 1 == cx.equipment().topology.layer(SiteType::Vertex).len() && is_forest(cx, edges, origin)
}

ludemes! {
    /// Whether a player's edges have no cycle. They need not be connected.
    ///
    /// Example: `(is Tree Mover)`
    #[form("is Tree")]
    fn tree(b, who: Who) -> Bool {
        Ok(about_edges(b, who, is_forest))
    }

    /// Whether a player's edges join every vertex, without a cycle.
    ///
    /// Example: `(is SpanningTree Mover)`
    #[form("is SpanningTree")]
    fn spanning_tree(b, who: Who) -> Bool {
        Ok(about_edges(b, who, is_spanning_tree))
    }

    /// Whether a player's edges are a spanning tree in which every vertex is on one path, or next to it.
    ///
    /// Example: `(is CaterpillarTree Mover)`
    #[form("is CaterpillarTree")]
    fn caterpillar_tree(b, who: Who) -> Bool {
        Ok(about_edges(b, who, |cx, edges, origin| is_spanning_tree(cx, edges, origin) && {
            let Some(graph) = Subgraph::new(cx, SiteType::Edge, edges, origin) else { return false };
            let inner_neighbours = |node| graph.neighbours(node).filter(|&next| graph.degree(next) > 1).count();
            graph.nodes().all(|node| inner_neighbours(node) <= 2)
        }))
    }

    /// Whether every vertex has the same number of a player's edges.
    ///
    /// Example: `(is RegularGraph Mover k:2)`
    #[form("is RegularGraph")]
    fn regular_graph(b,
        who: Who,
        /// What that number must be.
        degree: Option<Degree>,
    ) -> Bool {
        Ok(about_edges(b, who, move |cx, edges, origin| {
            let Some(graph) = Subgraph::new(cx, SiteType::Edge, edges, origin) else { return false };
            let common = graph.degree(Site(0));
            graph.nodes().all(|node| graph.degree(node) == common)
                && match &degree {
                    None => true,
                    Some(Degree::Exactly(wanted)) => [0, common as i32].contains(&wanted.eval(cx)),
                    Some(Degree::Odd(asked)) => !asked.eval(cx) || common % 2 == 1,
                    Some(Degree::Even(asked)) => !asked.eval(cx) || common % 2 != 1,
                }
        }))
    }

    /// Whether the vertex last moved to is in the middle of its tree of a player's edges, which must have no cycle.
    ///
    /// Example: `(is TreeCentre Mover)`
    #[form("is TreeCentre")]
    fn tree_centre(b,
        /// `All` for every edge that has a piece.
        who: Who,
    ) -> Bool {
        let (edges, player, origin) = (b.space(Some(SiteType::Edge)), b.player(who), b.origin());
        Ok(b.bool(Reads::STATE | Reads::LAST_TO, move |cx| {
            let (vertex, player) = (cx.site(Register::LastTo), player.player(cx));
            let claimed = claimed(cx, edges, player);
            if !is_forest(cx, &claimed, &origin) {
                return false;
            }
            let Some(forest) = Subgraph::new(cx, SiteType::Edge, &claimed, &origin) else { return false };
            // Where there is no tree, Ludii takes the first vertex for the centre.
            let centre = if forest.degree(vertex) == 0 { Site(0) } else { centroid(&forest, vertex) };
            vertex == centre
                || forest.leads(centre, vertex) && descent(&forest, vertex) == descent(&forest, centre)
        }))
    }
}
