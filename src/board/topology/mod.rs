//! All that is measured on a finished graph: neighbours, directions, radials, areas and coordinates.
//!
//! Games depend on the order of every list and on the outcome of every heuristic, so both are Ludii's.
//! Nothing is measured until it is asked for.

mod areas;
mod coordinates;
mod derived;
mod distances;
mod grid;
mod layer;
mod mesh;
mod outline;
mod phases;
mod plane;
mod radials;
mod steps;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use areas::Area;
pub use derived::Derived;
pub use layer::Layer;
pub use radials::Line;

use super::graph::{Built, GraphError};
use super::{Graph, Site, SiteType};
use crate::limits;
use mesh::Mesh;
use table::Table;

/// Edges whose ends are nearer than this meet there, and do not cross.
const SAME_END: f64 = 0.001;

/// A board's graph with its measurements.
pub struct Topology {
    mesh: Arc<Mesh>,
    default: SiteType,
    layers: Box<[Layer; 3]>,
    incidence: [[OnceLock<Table<Site>>; 3]; 3],
}

impl Topology {
    /// Refuses a graph that would take too long to measure, or too much memory.
    pub fn admit(graph: &Graph) -> Built<()> {
        let crowds = graph.vertices.iter().map(|vertex| vertex.edges.len().max(vertex.faces.len()) as u64);
        if crowds.map(|crowd| crowd.pow(3)).sum::<u64>() > limits::CROWDING {
            return Err(GraphError::TooLarge("too many edges or cells meet at the vertices of this board".into()));
        }
        Ok(())
    }

    /// The topology of a board that is played on sites of the `default` type. Ask [`Topology::admit`] first.
    pub fn new(graph: Graph, default: SiteType) -> Topology {
        Topology::over(Arc::new(Mesh::new(graph)), default, false)
    }

    /// The same board with rows and columns at exactly the coordinates of its lowest level, and labels unchanged.
    /// Ludii measures so for any game that mentions `(layer ..)`.
    pub fn with_ground_grid(&self) -> Topology {
        Topology::over(Arc::clone(&self.mesh), self.default, true)
    }

    fn over(mesh: Arc<Mesh>, default: SiteType, by_ground: bool) -> Topology {
        let layers = Box::new(SiteType::ALL.map(|kind| Layer::new(Arc::clone(&mesh), kind, by_ground)));
        Topology { mesh, default, layers, incidence: Default::default() }
    }

    /// The type of site that is meant where none is named.
    #[inline]
    pub fn default_type(&self) -> SiteType {
        self.default
    }

    /// The graph that was measured.
    pub fn graph(&self) -> &Graph {
        &self.mesh.graph
    }

    /// The sites of one type.
    #[inline]
    pub fn layer(&self, kind: SiteType) -> &Layer {
        &self.layers[kind as usize]
    }

    /// The elements of the `wanted` type that touch a site, as `(sites Incident ..)` finds them.
    ///
    /// A cell's vertices and edges go round it, and an edge's vertices are in its own order. Other lists ascend.
    /// Cells touch along an edge, and edges at a vertex. Asked for the vertices of a vertex, Ludii gives the
    /// numbers of the cells around it, and so does this.
    pub fn incident(&self, of: SiteType, site: Site, wanted: SiteType) -> &[Site] {
        self.incidence[of as usize][wanted as usize].get_or_init(|| self.mesh.incidence(of, wanted)).get(site)
    }

    /// The first edge that joins two vertices.
    pub fn edge_between(&self, a: Site, b: Site) -> Option<Site> {
        self.layer(SiteType::Vertex).contains(a).then(|| self.mesh.edges_between(a, b).min())?
    }

    /// Whether two edges cross or touch as seen from above, other than by sharing an end.
    pub fn crosses(&self, a: Site, b: Site) -> bool {
        let edges = self.layer(SiteType::Edge);
        edges.contains(a) && edges.contains(b) && {
            let (a, b) = (self.graph().segment(a.index()), self.graph().segment(b.index()));
            plane::segments_meet(a, b) && a.iter().all(|&a| b.iter().all(|&b| plane::distance(a, b) >= SAME_END))
        }
    }

    /// Whether two edges cross, and do not just touch.
    pub fn cuts(&self, a: Site, b: Site) -> bool {
        let segment = |edge: Site| self.graph().segment(edge.index());
        self.crosses(a, b) && plane::segments_cross(segment(a), segment(b), 0.01)
    }

    /// How many sides a cell has, on a board of a single tiling. Tiles turn by this.
    pub fn cell_sides(&self) -> Option<usize> {
        self.graph().faces.first().filter(|_| self.graph().is_regular()).map(|face| face.edges.len())
    }
}

impl fmt::Debug for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(SiteType::ALL.map(|kind| (kind, self.layer(kind).len()))).finish()
    }
}
