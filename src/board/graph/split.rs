//! Putting a vertex wherever edges cross.
//!
//! An edge that is split gives way to two at the end of the list. The pieces of an edge lie along it, so what is near
//! each original edge is found once and serves for all of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::draft::{SAME_PLACE, link};
use super::point::EPSILON;
use super::spatial::{meeting, nearby_pairs};
use super::{Built, Draft, Graph, GraphError, Point};
use crate::limits;

impl Graph {
    pub fn split_crossings(self) -> Built {
        let graph = Splitter::new(Graph { basis: None, ..self }).at_crossings()?;
        Splitter::new(graph).at_vertices()?.with_new_faces()
    }
}

struct Piece {
    ends: [usize; 2],
    /// The edge of the graph that it is part of.
    original: usize,
    alive: bool,
}

struct Splitter {
    draft: Draft,
    /// The graph's own edges come first.
    pieces: Vec<Piece>,
    steps: usize,
}

impl Splitter {
    fn new(graph: Graph) -> Self {
        let whole = |(original, edge): (usize, &super::Edge)| Piece { ends: edge.ends, original, alive: true };
        Self { pieces: graph.edges.iter().enumerate().map(whole).collect(), draft: graph.into(), steps: 0 }
    }

    fn segment(&self, piece: usize) -> [Point; 2] {
        self.pieces[piece].ends.map(|end| self.draft.position(end))
    }

    fn pivot(&self, piece: usize) -> Option<Point> {
        self.pieces[piece].ends.iter().rev().find_map(|&end| self.draft.vertices[end].pivot)
    }

    fn spend(&mut self, steps: usize) -> Built<()> {
        self.steps += steps;
        if self.steps > limits::GRAPH_STEPS || self.pieces.len() > 4 * limits::SITES {
            return Err(GraphError::too_intricate());
        }
        Ok(())
    }

    /// For each edge, the others that come near it or, with `points`, the points that do.
    fn surroundings(&self, points: Option<Vec<Point>>) -> Built<Vec<Vec<usize>>> {
        let edges = self.pieces.len();
        let dots = points.iter().flatten().map(|&point| [point; 2]);
        let segments: Vec<_> = (0..edges).map(|edge| self.segment(edge)).chain(dots).collect();
        let (mut near, mut count) = (vec![Vec::new(); edges], 0);
        nearby_pairs(&segments, 2.0 * SAME_PLACE, |low, high| {
            if points.is_none() {
                near[low].push(high);
                near[high].push(low);
            } else if low < edges && high >= edges {
                near[low].push(high - edges);
            }
            count += 1;
            if count > limits::GRAPH_ELEMENTS { Err(GraphError::too_intricate()) } else { Ok(()) }
        })?;
        Ok(near)
    }

    /// Where two pieces cross, if that is not in the first or last hundredth of either.
    fn crossing(&self, a: usize, b: usize) -> Option<Point> {
        let [from, to] = self.segment(a);
        let along = meeting([from, to], self.segment(b)).filter(|along| along.iter().all(|&t| t > 0.01 && t < 0.99))?;
        Some(from.lerp(to, along[0]).flattened())
    }

    /// Always splits the lowest-numbered pair that crosses.
    fn at_crossings(mut self) -> Built {
        let near = self.surroundings(None)?;
        let mut families: Vec<Vec<usize>> = (0..near.len()).map(|edge| vec![edge]).collect();
        let mut suspects: BTreeSet<usize> = (0..near.len()).collect();
        let rivals = |families: &[Vec<usize>], original: usize| -> Vec<usize> {
            near[original].iter().flat_map(|&other| &families[other]).copied().collect()
        };
        while let Some(a) = suspects.pop_first() {
            let others = rivals(&families, self.pieces[a].original);
            self.spend(others.len())?;
            let crossings = others.into_iter().filter(|&b| b > a).filter_map(|b| Some((b, self.crossing(a, b)?)));
            let Some((b, position)) = crossings.min_by_key(|&(b, _)| b) else { continue };
            let vertex = self.draft.add_vertex(position)?;
            self.draft.set_pivot(vertex, self.pivot(a).or(self.pivot(b)));
            suspects.remove(&b);
            for old in [a, b] {
                let Piece { ends: [from, to], original, .. } = self.pieces[old];
                self.pieces[old].alive = false;
                families[original].retain(|&piece| piece != old);
                let others = rivals(&families, original);
                self.spend(2 * others.len())?;
                for ends in [[from, vertex], [vertex, to]] {
                    let new = self.pieces.len();
                    self.pieces.push(Piece { ends, original, alive: true });
                    families[original].push(new);
                    let crossed = others.iter().filter(|&&other| other != b && self.crossing(other, new).is_some());
                    suspects.extend(crossed);
                }
            }
        }
        self.finish()
    }

    /// Splits each edge at the vertices that lie along it.
    fn at_vertices(mut self) -> Built {
        let mut near = self.surroundings(Some(self.draft.positions().collect()))?;
        near.iter_mut().for_each(|vertices| vertices.sort_unstable());
        let mut joined: FxHashMap<[usize; 2], usize> = FxHashMap::default();
        self.pieces.iter().for_each(|piece| *joined.entry(link(piece.ends)).or_default() += 1);
        let mut next = 0;
        while let Some(&Piece { ends: [from, to], original, .. }) = self.pieces.get(next) {
            let (segment, pivot) = (self.segment(next), self.pivot(next));
            let on_it = |&vertex: &usize| lies_along(self.draft.position(vertex), segment);
            let stops: Vec<usize> = near[original].iter().copied().filter(on_it).collect();
            self.spend(near[original].len())?;
            // Ludii removes an edge for each such vertex: this one for the first, then those that follow in the list.
            for &vertex in &stops {
                if pivot.is_some() {
                    self.draft.set_pivot(vertex, pivot);
                }
                if let Some(piece) = self.pieces.get_mut(next) {
                    piece.alive = false;
                    joined.entry(link(piece.ends)).and_modify(|count| *count -= 1);
                    next += 1;
                }
                for ends in [[from, vertex], [vertex, to]] {
                    let count = joined.entry(link(ends)).or_default();
                    if *count == 0 {
                        *count = 1;
                        self.pieces.push(Piece { ends, original, alive: true });
                    }
                }
            }
            next += usize::from(stops.is_empty());
        }
        self.finish()
    }

    fn finish(self) -> Built {
        let mut graph = self.draft.finish();
        let added = &self.pieces[graph.edges.len()..];
        graph.remove_edges(|_, edge| !self.pieces[edge].alive);
        let mut draft = Draft::from(graph);
        added.iter().filter(|piece| piece.alive).try_for_each(|piece| draft.add_edge(piece.ends, None))?;
        Ok(draft.finish())
    }
}

/// Whether a point is on a segment, and at neither end.
fn lies_along(point: Point, [from, to]: [Point; 2]) -> bool {
    let along = (point - from).dot(to - from) / (to - from).dot(to - from).max(EPSILON);
    let clear_of_ends = point.distance(from).min(point.distance(to)) >= SAME_PLACE;
    clear_of_ends && point.distance(from.lerp(to, along.clamp(0.0, 1.0))) <= SAME_PLACE
}
