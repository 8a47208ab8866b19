//! A finished graph, indexed by site.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::areas::Marks;
use super::table::Table;
use crate::board::SiteType::{self, Cell, Edge, Vertex};
use crate::board::{Graph, Point, Site};

/// What the three layers of a board share. Lists keep the graph's order, which settles ties.
pub struct Mesh {
    pub graph: Graph,
    points: [Vec<Point>; 3],
    marks: OnceLock<Marks>,
}

fn sites(numbers: &[usize]) -> impl Iterator<Item = Site> + Clone {
    numbers.iter().copied().map(Site::at)
}

impl Mesh {
    pub fn new(graph: Graph) -> Mesh {
        let points = SiteType::ALL.map(|kind| match kind {
            Cell => graph.faces.iter().map(|face| face.position).collect(),
            Vertex => graph.positions().collect(),
            Edge => (0..graph.edges.len()).map(|edge| graph.midpoint(edge)).collect(),
        });
        Mesh { graph, points, marks: OnceLock::new() }
    }

    #[inline]
    pub fn points(&self, kind: SiteType) -> &[Point] {
        &self.points[kind as usize]
    }

    #[inline]
    pub fn len(&self, kind: SiteType) -> usize {
        self.points(kind).len()
    }

    pub fn sites(&self, kind: SiteType) -> impl Iterator<Item = Site> + Clone + use<> {
        (0..self.len(kind)).map(Site::at)
    }

    pub fn at(&self, kind: SiteType, site: Site) -> Point {
        self.points(kind)[site.index()]
    }

    pub fn marks(&self) -> &Marks {
        self.marks.get_or_init(|| Marks::measure(self))
    }

    pub fn corners(&self, cell: Site) -> impl Iterator<Item = Site> + Clone {
        sites(&self.graph.faces[cell.index()].vertices)
    }

    pub fn sides(&self, cell: Site) -> impl Iterator<Item = Site> + Clone {
        sites(&self.graph.faces[cell.index()].edges)
    }

    pub fn edges_at(&self, vertex: Site) -> impl Iterator<Item = Site> + Clone {
        sites(&self.graph.vertices[vertex.index()].edges)
    }

    pub fn cells_at(&self, vertex: Site) -> impl Iterator<Item = Site> + Clone {
        sites(&self.graph.vertices[vertex.index()].faces)
    }

    pub fn ends(&self, edge: Site) -> impl Iterator<Item = Site> + Clone {
        sites(&self.graph.edges[edge.index()].ends)
    }

    /// The cells on the two sides of an edge, left first.
    pub fn beside(&self, edge: Site) -> impl Iterator<Item = Site> + Clone {
        let edge = &self.graph.edges[edge.index()];
        edge.left.into_iter().chain(edge.right).map(Site::at)
    }

    pub fn other_end(&self, edge: Site, vertex: Site) -> Site {
        Site::at(self.graph.edges[edge.index()].other_end(vertex.index()))
    }

    /// The far end of each edge at a vertex.
    pub fn joined_to(&self, vertex: Site) -> impl Iterator<Item = Site> + Clone {
        self.edges_at(vertex).map(move |edge| self.other_end(edge, vertex))
    }

    pub fn edges_between(&self, a: Site, b: Site) -> impl Iterator<Item = Site> {
        self.edges_at(a).filter(move |&edge| self.other_end(edge, a) == b)
    }

    pub fn joined_by_curve(&self, a: Site, b: Site) -> bool {
        let is_curved = |edge: Site| self.graph.edges[edge.index()].tangents.is_some();
        a.index() < self.len(Vertex) && self.edges_between(a, b).any(is_curved)
    }

    /// Cells across an edge, vertices along one, or edges that share an end.
    pub fn neighbours(&self, kind: SiteType, site: Site) -> SmallVec<[Site; 8]> {
        match kind {
            Cell => {
                let across = |edge: Site| self.graph.edges[edge.index()].other_face(site.index());
                self.sides(site).filter_map(across).map(Site::at).collect()
            }
            Vertex => self.joined_to(site).collect(),
            Edge => self.ends(site).flat_map(|end| self.edges_at(end)).filter(|&edge| edge != site).collect(),
        }
    }

    /// What a site of a round board turns about: the pivot of its first vertex that has one.
    pub fn pivot(&self, kind: SiteType, site: Site) -> Option<Point> {
        let pivot = |vertex: Site| self.graph.vertices[vertex.index()].pivot;
        match kind {
            Cell => self.corners(site).find_map(pivot),
            Vertex => pivot(site),
            Edge => self.ends(site).find_map(pivot),
        }
    }

    /// For each site of one type, the elements of a type that it touches. See [`super::Topology::incident`].
    pub fn incidence(&self, of: SiteType, wanted: SiteType) -> Table<Site> {
        match (of, wanted) {
            (Vertex | Edge, Cell) | (Vertex, Edge) => self.incidence(wanted, of).inverse(self.len(of)),
            (Cell, Vertex) => Table::build(self.len(of), |cell, all| all.extend(self.corners(cell))),
            (Cell, Edge) => Table::build(self.len(of), |cell, all| all.extend(self.sides(cell))),
            (Edge, Vertex) => Table::build(self.len(of), |edge, all| all.extend(self.ends(edge))),
            (Cell, Cell) => self.second_hand(Cell, Edge, Cell),
            (Edge, Edge) => self.second_hand(Edge, Vertex, Edge),
            (Vertex, Vertex) => self.second_hand(Vertex, Edge, Cell),
        }
    }

    /// The elements incident to those incident to each site, in ascending order and without the site's own number.
    fn second_hand(&self, of: SiteType, via: SiteType, wanted: SiteType) -> Table<Site> {
        let (first, second) = (self.incidence(of, via), self.incidence(via, wanted));
        Table::build(self.len(of), |site, all| {
            let reached = first.get(site).iter().flat_map(|&between| second.get(between));
            let mut others: SmallVec<[Site; 16]> = reached.copied().filter(|&other| other != site).collect();
            others.sort_unstable();
            others.dedup();
            all.extend(others);
        })
    }
}
