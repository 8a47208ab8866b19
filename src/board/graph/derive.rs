//! Graphs derived from the shape of another.

use rustc_hash::FxHashSet;

use super::faces::Crossings;
use super::{Basis, Built, Draft, Graph, Point, Polygon};
use crate::board::SiteType;

impl Graph {
    /// A vertex for each face, joined to those of the faces beside it.
    pub fn dual(&self) -> Built {
        let mut draft = Draft::default();
        for face in &self.faces {
            draft.add_vertex(face.position)?;
        }
        for (left, right) in self.edges.iter().filter_map(|edge| edge.left.zip(edge.right)) {
            draft.add_edge([left, right], None)?;
        }
        Ok(draft.with_faces(Crossings::Allowed)?.cut_from(Basis::Other).sorted())
    }

    /// With a hub in each face of at least `min_sides` sides, joined to its corners. Faces remain only for a game on cells.
    pub fn subdivide(self, min_sides: usize, used: SiteType) -> Built {
        let mut graph = if used == SiteType::Vertex { self.with_new_faces()? } else { self };
        let faces = graph.faces.clone();
        graph.clear_faces();
        let mut draft = Draft::from(Graph { basis: None, ..graph });
        for face in faces.iter().rev().filter(|face| face.vertices.len() >= min_sides) {
            let hub = draft.add_vertex(face.position)?;
            face.vertices.iter().try_for_each(|&corner| draft.join(hub, corner))?;
        }
        if used == SiteType::Cell { draft.with_faces(Crossings::Avoided) } else { Ok(draft.finish()) }
    }

    /// With an edge between every two vertices, in place of the edges that it had.
    pub fn complete(mut self) -> Built {
        self.remove_edges(|_, _| true);
        let mut draft = Draft::from(Graph { basis: None, ..self });
        join_all(&Vec::from_iter(0..draft.vertices.len()), &mut draft)?;
        draft.with_faces(Crossings::Avoided)
    }

    /// With an edge between every two corners of each face. The faces stay as they are.
    pub fn complete_faces(self) -> Built {
        let faces = self.faces.clone();
        let mut draft = Draft::from(Graph { basis: None, ..self });
        let pairs: usize =
            faces.iter().map(|face| face.vertices.len().saturating_pow(2)).fold(0, usize::saturating_add);
        if pairs > crate::limits::GRAPH_STEPS {
            return Err(super::GraphError::too_intricate());
        }
        faces.iter().try_for_each(|face| join_all(&face.vertices, &mut draft))?;
        Ok(draft.finish())
    }

    /// Without loose ends, found in one pass from the last edge to the first, or bare vertices other than pivots.
    pub fn trim(mut self) -> Self {
        let mut degrees: Vec<usize> = self.vertices.iter().map(|vertex| vertex.edges.len()).collect();
        let mut loose = vec![false; self.edges.len()];
        for (edge, loose) in self.edges.iter().zip(&mut loose).rev() {
            *loose = edge.ends.iter().any(|&end| degrees[end] == 1);
            edge.ends.iter().for_each(|&end| degrees[end] -= usize::from(*loose));
        }
        self.remove_edges(|_, edge| loose[edge]);
        let key = |p: Point| [p.x, p.y, p.z].map(|c| (c + 0.0).to_bits());
        let pivots: FxHashSet<_> = self.vertices.iter().filter_map(|vertex| vertex.pivot).map(key).collect();
        self.remove_vertices(|graph, vertex| degrees[vertex] == 0 && !pivots.contains(&key(graph.position(vertex))));
        self
    }

    /// The part inside or on a polygon.
    pub fn keep(self, polygon: &Polygon) -> Built {
        Ok(Graph { basis: self.basis, ..self.without(&polygon.inflated(), false)?.redrawn()? })
    }

    /// The part outside a polygon.
    pub fn clip(self, polygon: &Polygon) -> Built {
        self.without(&polygon.inflated(), true)?.redrawn()
    }

    /// Without the vertices inside a polygon. Unlike `clip`, this makes no face of the gap.
    pub fn remove_inside(self, polygon: &Polygon) -> Built {
        self.without(polygon, true)
    }

    /// Without the faces whose centres are inside or on a polygon, or the edges between them.
    pub fn hole(mut self, polygon: &Polygon) -> Built {
        polygon.afford(self.faces.len())?;
        let polygon = polygon.inflated();
        self.remove_faces(true, |graph, face| polygon.contains(graph.faces[face].position));
        Ok(self)
    }

    fn without(mut self, polygon: &Polygon, inside: bool) -> Built {
        polygon.afford(self.vertices.len())?;
        self.remove_vertices(|graph, vertex| polygon.contains(graph.position(vertex)) == inside);
        Ok(self)
    }

    /// The same vertices, edges and faces, but no pivots or curves.
    pub fn copied(&self) -> Built {
        let mut draft = Draft::default();
        self.positions().try_for_each(|position| draft.add_vertex(position).map(drop))?;
        self.edges.iter().try_for_each(|edge| draft.join(edge.ends[0], edge.ends[1]))?;
        self.faces.iter().try_for_each(|face| draft.add_face(&face.vertices).map(drop))?;
        Ok(draft.finish())
    }

    /// The same vertices and edges with the faces that they enclose, but no pivots or curves.
    pub(super) fn redrawn(&self) -> Built {
        Self::from_lists(self.positions(), self.edges.iter().map(|edge| edge.ends))
    }
}

fn join_all(vertices: &[usize], draft: &mut Draft) -> Built<()> {
    for (index, &a) in vertices.iter().enumerate() {
        vertices[index + 1..].iter().try_for_each(|&b| draft.join(a, b))?;
    }
    Ok(())
}
