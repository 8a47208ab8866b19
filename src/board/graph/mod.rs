//! Board graphs: vertices, edges and faces (the cells), numbered as Ludii numbers them.
//!
//! Rules name sites by number, so the order of every list here is part of the language. Ties in those orders are
//! settled by the last bits of a coordinate, which is why formulas are not rearranged freely.

pub mod brick;
pub mod celtic;
mod combine;
pub mod concentric;
mod derive;
mod draft;
mod edit;
mod faces;
mod lattice;
mod point;
mod polygon;
pub mod quadhex;
mod renumber;
pub mod shapes;
mod spatial;
mod split;
pub mod square;
pub mod tilings;
mod transform;

pub use edit::{Additions, Picks, Removals};
pub use lattice::Outline;
pub use point::Point;
pub use polygon::Polygon;

use tiny_sort::stable::sort_by;

use super::SiteType;
use crate::limits;
use draft::Draft;

/// Why a graph could not be made.
#[derive(Clone, Debug, PartialEq)]
pub enum GraphError {
    /// Past one of the limits.
    TooLarge(String),
    /// An argument that makes no sense.
    Invalid(String),
}

pub type Built<T = Graph> = Result<T, GraphError>;

impl GraphError {
    fn too_many(sites: &str) -> Self {
        Self::TooLarge(format!("this graph would have more than {} {sites}", limits::SITES))
    }

    fn too_intricate() -> Self {
        Self::TooLarge("this graph would take too long to build".into())
    }
}

/// How many sites, rows or rings a generator is asked for: at least one, and no more than a board may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(i32);

impl Size {
    pub fn new(count: i32) -> Built<Self> {
        match usize::try_from(count) {
            Ok(1..=limits::SITES) => Ok(Self(count)),
            Ok(0) | Err(_) => Err(GraphError::Invalid(format!("a size must be at least 1, not {count}"))),
            Ok(_) => Err(GraphError::too_many("sites")),
        }
    }

    /// A row of cells has one more vertex than it has cells.
    fn in_vertices(self, used: SiteType) -> i32 {
        self.0 + i32::from(used == SiteType::Cell)
    }
}

/// The tiling that a graph was cut from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Square,
    Triangular,
    Hexagonal,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertex {
    pub position: Point,
    /// What `In` leads towards, on a round board.
    pub pivot: Option<Point>,
    /// Anticlockwise from west, as the graph lay when the vertex last gained an edge.
    pub edges: Vec<usize>,
    pub faces: Vec<usize>,
}

/// Two edges may join the same vertices, and both ends of an edge may be one vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub ends: [usize; 2],
    /// For a curved edge, the direction in which it leaves each end.
    pub tangents: Option<[Point; 2]>,
    /// The face that runs along the edge from its second end to its first.
    pub left: Option<usize>,
    /// The face that runs along the edge from its first end to its second.
    pub right: Option<usize>,
}

impl Edge {
    pub fn other_end(&self, vertex: usize) -> usize {
        if self.ends[0] == vertex { self.ends[1] } else { self.ends[0] }
    }

    pub fn other_face(&self, face: usize) -> Option<usize> {
        if self.left == Some(face) { self.right } else { self.left.filter(|_| self.right == Some(face)) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// The mean of its vertices, except for the rings of a target.
    pub position: Point,
    /// Clockwise, unless the author listed them otherwise or mirrored the graph.
    pub vertices: Vec<usize>,
    /// `edges[i]` leads from `vertices[i]` to the next vertex.
    pub edges: Vec<usize>,
}

/// Every coordinate is finite, and there are at most `limits::SITES` elements of each type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    pub faces: Vec<Face>,
    /// The tiling of the whole, which most operators that add to a graph forget.
    pub basis: Option<Basis>,
    /// The tiling that every vertex came from, if there is one. It outlives `basis` until a vertex is added.
    vertex_basis: Option<Basis>,
}

impl Graph {
    /// A graph with these vertices and edges, and the faces that they enclose. An edge given twice counts once.
    pub fn from_lists(
        positions: impl IntoIterator<Item = Point>,
        edges: impl IntoIterator<Item = [usize; 2]>,
    ) -> Built {
        let mut draft = Draft::default();
        for position in positions {
            draft.add_vertex(position)?;
        }
        for [a, b] in edges {
            draft.join(a, b)?;
        }
        draft.assemble()
    }

    pub fn position(&self, vertex: usize) -> Point {
        self.vertices[vertex].position
    }

    pub fn positions(&self) -> impl Iterator<Item = Point> + Clone {
        self.vertices.iter().map(|vertex| vertex.position)
    }

    pub fn segment(&self, edge: usize) -> [Point; 2] {
        self.edges[edge].ends.map(|end| self.position(end))
    }

    pub fn midpoint(&self, edge: usize) -> Point {
        let [a, b] = self.segment(edge);
        (a + b) * 0.5
    }

    pub fn mean_edge_length(&self) -> f64 {
        let lengths = (0..self.edges.len()).map(|edge| self.segment(edge)).map(|[a, b]| a.distance(b));
        lengths.sum::<f64>() / self.edges.len().max(1) as f64
    }

    /// Whether Ludii takes all cells to have as many sides as the first, which tiles and their rotations rely on.
    pub fn is_regular(&self) -> bool {
        self.basis.is_some_and(|basis| basis != Basis::Other) || self.vertex_basis.is_some()
    }

    pub fn element_count(&self) -> usize {
        self.vertices.len() + self.edges.len() + self.faces.len()
    }

    fn cut_from(self, basis: Basis) -> Self {
        Self { basis: Some(basis), vertex_basis: Some(basis), ..self }
    }
}

/// Sorts stably by a key that is never NaN, with both zeros equal.
fn sort_by_float<T: Copy>(items: &mut [T], key: impl Fn(T) -> f64) {
    let mut keyed: smallvec::SmallVec<[_; 8]> = items.iter().map(|&item| (key(item) + 0.0, item)).collect();
    sort_by(&mut keyed, |a, b| a.0.total_cmp(&b.0));
    for (slot, (_, item)) in items.iter_mut().zip(keyed) {
        *slot = item;
    }
}

/// Each item with the next, and the last with the first.
fn around<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().copied().zip(items.iter().copied().cycle().skip(1))
}
