//! Making one graph of several.

use rustc_hash::FxHashSet;

use super::draft::link;
use super::faces::Crossings;
use super::spatial::PointIndex;
use super::{Built, Draft, Graph, Point, Size};

/// Vertices of different graphs that are nearer than this are the same one.
const FUSING: f64 = 0.01;

impl Graph {
    /// The graphs laid over each other, with coinciding vertices fused and all faces discovered afresh.
    pub fn merge(graphs: Vec<Graph>, connect: bool) -> Built {
        let mut draft = Draft::default();
        let mut survivors = PointIndex::new(FUSING, []);
        let mut pivots = Vec::new();
        for graph in graphs {
            let mut numbers = Vec::new();
            for vertex in &graph.vertices {
                numbers.push(survivors.find(vertex.position).unwrap_or(pivots.len()));
                if numbers.last() == Some(&pivots.len()) {
                    survivors.insert(draft.add_vertex(vertex.position)?, vertex.position);
                    pivots.push(vertex.pivot);
                }
            }
            for edge in &graph.edges {
                draft.join_curved(edge.ends.map(|end| numbers[end]), edge.tangents)?;
            }
        }
        for (vertex, pivot) in pivots.into_iter().enumerate() {
            let pivot = pivot.and_then(|pivot| survivors.find(pivot.flattened()));
            draft.set_pivot(vertex, pivot.map(|pivot| draft.position(pivot)));
        }
        if connect { connected(draft) } else { draft.assemble() }
    }

    /// The graphs side by side, with nothing fused.
    pub fn union(graphs: Vec<Graph>, connect: bool) -> Built {
        let mut union = Graph::default();
        for graph in graphs {
            union.append(graph)?;
        }
        if connect { connected(union.into()) } else { Ok(union) }
    }

    /// The vertices and edges of this graph that are in the other too.
    pub fn intersect(mut self, other: &Graph) -> Built {
        let places = PointIndex::new(FUSING, other.positions());
        let link_at = |[a, b]: [Point; 2]| Some(link([places.find(a)?, places.find(b)?]));
        let links: FxHashSet<_> = (0..other.edges.len()).filter_map(|edge| link_at(other.segment(edge))).collect();
        self.remove_edges(|graph, edge| !link_at(graph.segment(edge)).is_some_and(|link| links.contains(&link)));
        self.remove_vertices(|graph, vertex| places.find(graph.position(vertex)).is_none());
        self.redrawn()
    }

    /// Copies stacked one unit apart, each vertex joined to the one above it.
    pub fn layers(self, Size(count): Size) -> Built {
        let per_layer = self.vertices.len();
        let mut draft = Draft::from(self.clone().shifted(Point::ORIGIN)?);
        for layer in 1..count {
            let (first, lift) = (draft.vertices.len(), Point::new(0.0, 0.0, layer.into()));
            for vertex in &self.vertices {
                let copy = draft.add_vertex(vertex.position + lift)?;
                draft.set_pivot(copy, vertex.pivot.map(|pivot| pivot + lift));
            }
            for edge in &self.edges {
                draft.add_edge(edge.ends.map(|end| first + end), edge.tangents)?;
            }
            (first..first + per_layer).try_for_each(|upper| draft.add_edge([upper - per_layer, upper], None))?;
            for face in &self.faces {
                draft.add_face(&face.vertices.iter().map(|vertex| first + vertex).collect::<Vec<_>>())?;
            }
        }
        Ok(draft.finish().sorted())
    }
}

fn connected(mut draft: Draft) -> Built {
    draft.connect(0..draft.vertices.len())?;
    draft.with_faces(Crossings::Avoided)
}
