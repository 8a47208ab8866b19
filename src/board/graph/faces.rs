//! Discovering the cells that a graph's edges enclose.

use smallvec::{SmallVec, smallvec};

use super::draft::{Draft, SAME_PLACE};
use super::point::EPSILON;
use super::spatial::{meeting, nearby_pairs};
use super::{Built, Graph, around};

/// An enclosure with more sides than this is a hole, not a cell.
const MOST_SIDES: usize = 32;

/// Whether a cell's outline may follow an edge that crosses a lower-numbered one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Crossings {
    Allowed,
    Avoided,
}

type Cycle = SmallVec<[usize; 8]>;

impl Graph {
    /// The graph with the faces that its edges enclose, in place of those that it had.
    pub fn with_new_faces(self) -> Built {
        Draft::from(self).with_faces(Crossings::Avoided)
    }

    pub(super) fn clear_faces(&mut self) {
        self.faces.clear();
        self.vertices.iter_mut().for_each(|vertex| vertex.faces.clear());
        self.edges.iter_mut().for_each(|edge| (edge.left, edge.right) = (None, None));
    }

    /// The level clockwise cycles met by always turning hard right, from each vertex and each of its edges in turn.
    /// A cycle comes up once for each of its vertices. `first_edge` gives the lowest edge between two vertices.
    pub(super) fn enclosures(
        &self,
        crossings: Crossings,
        first_edge: impl Fn(usize, usize) -> Option<usize>,
    ) -> Built<Vec<Cycle>> {
        // Edges between the same two vertices count as the first of them.
        let twin = |(e, edge): (usize, &super::Edge)| first_edge(edge.ends[0], edge.ends[1]).unwrap_or(e);
        let twins: Vec<usize> = self.edges.iter().enumerate().map(twin).collect();
        let crossed = if crossings == Crossings::Avoided { self.crossed_edges()? } else { vec![false; twins.len()] };

        // For each end of each edge, the level edge by which a walk that arrives there goes on.
        let end_at = |edge: usize, vertex: usize| usize::from(self.edges[edge].ends[0] != vertex);
        let is_level = |edge: usize| matches!(self.segment(edge), [a, b] if (a.z - b.z).abs() < 0.0001);
        let mut onward = vec![[None; 2]; twins.len()];
        for (v, vertex) in self.vertices.iter().enumerate() {
            let mut next = vertex.edges.iter().copied().find(|&edge| is_level(edge));
            for &edge in vertex.edges.iter().rev() {
                onward[twins[edge]][end_at(twins[edge], v)] = next.filter(|&next| next != edge).map(|next| twins[next]);
                next = if is_level(edge) { Some(edge) } else { next };
            }
        }

        let walk = |start: usize, mut edge: usize| {
            let (mut cycle, mut at): (Cycle, _) = (smallvec![start], start);
            while cycle.len() <= MOST_SIDES {
                edge = onward[edge][end_at(edge, at)]?;
                at = self.edges[edge].other_end(at);
                if at == start {
                    return Some(cycle);
                } else if crossed[edge] || cycle.contains(&at) {
                    break;
                }
                cycle.push(at);
            }
            None
        };
        let area = |cycle: &Cycle| around(cycle).map(|(a, b)| self.position(a).cross(self.position(b))).sum::<f64>();
        let starts = self.vertices.iter().enumerate().flat_map(|(v, vertex)| vertex.edges.iter().map(move |&e| (v, e)));
        let cycles = starts.filter_map(|(vertex, edge)| walk(vertex, twins[edge]));
        Ok(cycles.filter(|cycle| cycle.len() >= 3 && area(cycle) < 0.0).collect())
    }

    /// For each edge, whether it meets a lower-numbered one with which it shares no end.
    fn crossed_edges(&self) -> Built<Vec<bool>> {
        let segments: Vec<_> = (0..self.edges.len()).map(|edge| self.segment(edge).map(|p| p.flattened())).collect();
        let mut crossed = vec![false; segments.len()];
        nearby_pairs(&segments, SAME_PLACE, |low, high| {
            let (a, b) = (segments[high], segments[low]);
            let on_both = |along: [f64; 2]| along.iter().all(|t| (-EPSILON..=1.0 + EPSILON).contains(t));
            let apart = || a.iter().all(|p| b.iter().all(|q| p.distance(*q) >= SAME_PLACE));
            crossed[high] = crossed[high] || (meeting(a, b).is_some_and(on_both) && apart());
            Ok(())
        })?;
        Ok(crossed)
    }
}
