//! A graph that is being added to. All growth passes through here, so this is where the limits are kept.

use std::ops::{Deref, Range};

use rustc_hash::{FxHashMap, FxHashSet};

use super::faces::Crossings;
use super::point::EPSILON;
use super::spatial::PointIndex;
use super::{Built, Edge, Face, Graph, GraphError, Point, Vertex, around, sort_by_float};
use crate::limits::{COORDINATE, SITES};

/// Positions that differ by less than this are one vertex.
pub(super) const SAME_PLACE: f64 = 0.001;

pub(super) struct Draft {
    graph: Graph,
    places: PointIndex,
    /// The first edge between each pair of vertices, the lower vertex first.
    links: FxHashMap<[usize; 2], usize>,
    outlines: FxHashMap<Vec<usize>, usize>,
    /// The first edge that the draft added. The edges around the ends of such edges are not in order yet.
    unsorted_from: usize,
}

impl Default for Draft {
    fn default() -> Self {
        Graph::default().into()
    }
}

impl From<Graph> for Draft {
    fn from(graph: Graph) -> Self {
        Self {
            places: PointIndex::new(SAME_PLACE, graph.positions()),
            links: graph.edges.iter().enumerate().rev().map(|(e, edge)| (link(edge.ends), e)).collect(),
            outlines: graph.faces.iter().enumerate().map(|(f, face)| (outline(&face.vertices), f)).collect(),
            unsorted_from: graph.edges.len(),
            graph,
        }
    }
}

impl Deref for Draft {
    type Target = Graph;
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Draft {
    pub fn find_vertex(&self, position: Point) -> Option<usize> {
        self.places.find(position)
    }

    pub fn find_edge(&self, a: usize, b: usize) -> Option<usize> {
        self.links.get(&link([a, b])).copied()
    }

    pub fn find_face(&self, vertices: &[usize]) -> Option<usize> {
        self.outlines.get(&outline(vertices)).copied()
    }

    /// Adds a vertex, even if there is one at that position.
    pub fn add_vertex(&mut self, position: Point) -> Built<usize> {
        let vertex = next_number(&self.vertices, "vertices")?;
        self.places.insert(vertex, in_range(position)?);
        self.graph.vertices.push(Vertex { position, ..Vertex::default() });
        self.graph.vertex_basis = None;
        Ok(vertex)
    }

    /// The vertex at a position, which is added if need be.
    pub fn vertex_at(&mut self, position: Point) -> Built<usize> {
        self.find_vertex(in_range(position)?).map_or_else(|| self.add_vertex(position), Ok)
    }

    pub fn set_pivot(&mut self, vertex: usize, pivot: Option<Point>) {
        self.graph.vertices[vertex].pivot = pivot;
    }

    pub fn pivot_on(&mut self, pivot: Point) {
        self.graph.vertices.iter_mut().for_each(|vertex| vertex.pivot = Some(pivot));
    }

    /// Rounds every coordinate to single precision.
    pub fn round_positions(&mut self) {
        for vertex in &mut self.graph.vertices {
            vertex.position = vertex.position.map(|c| f64::from(c as f32));
        }
    }

    /// Swaps the ends of some edges, which must be straight and border no face yet.
    pub fn reverse_edges(&mut self, chosen: impl Fn([usize; 2]) -> bool) {
        self.graph.edges.iter_mut().filter(|edge| chosen(edge.ends)).for_each(|edge| edge.ends.reverse());
    }

    /// Adds an edge, even if its ends are joined already.
    pub fn add_edge(&mut self, ends: [usize; 2], tangents: Option<[Point; 2]>) -> Built<()> {
        let edge = next_number(&self.edges, "edges")?;
        if let Some(end) = ends.into_iter().find(|&end| end >= self.vertices.len()) {
            return Err(GraphError::Invalid(format!("the graph has no vertex {end}")));
        }
        self.links.entry(link(ends)).or_insert(edge);
        self.graph.edges.push(Edge { ends, tangents, left: None, right: None });
        for end in ends {
            self.graph.vertices[end].edges.push(edge);
        }
        Ok(())
    }

    /// Adds a straight edge unless the vertices are joined already.
    pub fn join(&mut self, a: usize, b: usize) -> Built<()> {
        self.join_curved([a, b], None)
    }

    pub fn join_curved(&mut self, ends: [usize; 2], tangents: Option<[Point; 2]>) -> Built<()> {
        if self.links.contains_key(&link(ends)) { Ok(()) } else { self.add_edge(ends, tangents) }
    }

    /// Joins the vertices at two positions, adding whatever is missing.
    pub fn line(&mut self, from: Point, to: Point) -> Built<()> {
        let (a, b) = (self.vertex_at(from)?, self.vertex_at(to)?);
        self.join(a, b)
    }

    /// Draws a closed line through the positions, and returns its vertices.
    pub fn ring(&mut self, corners: impl IntoIterator<Item = Point>) -> Built<Vec<usize>> {
        let vertices = corners.into_iter().map(|corner| self.vertex_at(corner)).collect::<Built<Vec<_>>>()?;
        around(&vertices).try_for_each(|(a, b)| self.join(a, b))?;
        Ok(vertices)
    }

    /// Joins all vertices that are one unit apart.
    pub fn join_neighbours(&mut self) -> Built<()> {
        let index = PointIndex::new(1.01, self.positions());
        for a in 0..self.vertices.len() {
            for b in index.within(self.position(a)) {
                if a < b && self.position(a).distance(self.position(b)) > 0.99 {
                    self.join(a, b)?;
                }
            }
        }
        Ok(())
    }

    /// Joins each of these vertices to all that are, seen from above, little further away than an average edge is long.
    pub fn connect(&mut self, vertices: Range<usize>) -> Built<()> {
        let reach = 1.1 * self.mean_edge_length();
        if reach < EPSILON {
            return Ok(());
        }
        let index = PointIndex::new(reach, self.positions().map(Point::flattened));
        for a in vertices {
            index
                .within(self.position(a).flattened())
                .into_iter()
                .filter(|&b| a != b)
                .try_for_each(|b| self.join(a, b))?;
        }
        Ok(())
    }

    /// Makes a face of a cycle of vertices, unless it is one already. False if an edge of the cycle is missing.
    pub fn add_face(&mut self, vertices: &[usize]) -> Built<bool> {
        let Some(edges) = around(vertices).map(|(a, b)| self.find_edge(a, b)).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        let face = self.faces.len();
        if *self.outlines.entry(outline(vertices)).or_insert(face) != face {
            return Ok(true);
        }
        next_number(&self.faces, "cells")?;
        for (&vertex, &edge) in vertices.iter().zip(&edges) {
            let edge = &mut self.graph.edges[edge];
            *(if edge.ends[0] == vertex { &mut edge.right } else { &mut edge.left }) = Some(face);
            self.graph.vertices[vertex].faces.push(face);
        }
        let position = Point::mean(vertices.iter().map(|&vertex| self.position(vertex)));
        self.graph.faces.push(Face { position, vertices: vertices.to_vec(), edges });
        Ok(true)
    }

    pub fn finish(mut self) -> Graph {
        self.sort_edges();
        self.graph
    }

    /// The graph with the faces that its edges enclose, in place of those that it had.
    pub fn with_faces(mut self, crossings: Crossings) -> Built {
        self.sort_edges();
        self.graph.clear_faces();
        self.outlines.clear();
        for cycle in self.graph.enclosures(crossings, |a, b| self.find_edge(a, b))? {
            self.add_face(&cycle)?;
        }
        Ok(self.graph)
    }

    /// Like `with_faces`, with the faces at each vertex listed anticlockwise instead of by number.
    pub fn assemble(self) -> Built {
        let mut graph = self.with_faces(Crossings::Allowed)?;
        for vertex in &mut graph.vertices {
            sort_by_float(&mut vertex.faces, |face| (graph.faces[face].position - vertex.position).angle());
        }
        Ok(graph)
    }

    fn sort_edges(&mut self) {
        let touched: FxHashSet<usize> = self.edges[self.unsorted_from..].iter().flat_map(|edge| edge.ends).collect();
        for vertex in touched {
            let mut edges = std::mem::take(&mut self.graph.vertices[vertex].edges);
            let far_end = |edge: usize| self.position(self.edges[edge].other_end(vertex));
            sort_by_float(&mut edges, |edge| (far_end(edge) - self.position(vertex)).angle());
            self.graph.vertices[vertex].edges = edges;
        }
    }
}

fn next_number<T>(existing: &[T], sites: &str) -> Built<usize> {
    if existing.len() < SITES { Ok(existing.len()) } else { Err(GraphError::too_many(sites)) }
}

pub(super) fn in_range(position: Point) -> Built<Point> {
    if [position.x, position.y, position.z].iter().all(|c| c.abs() <= COORDINATE) {
        return Ok(position);
    }
    Err(GraphError::TooLarge(format!("this graph would reach more than {COORDINATE} units from the origin")))
}

pub(super) fn link([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// One spelling for a cycle, wherever it starts and whichever way it runs.
fn outline(vertices: &[usize]) -> Vec<usize> {
    let mut cycle = vertices.to_vec();
    cycle.rotate_left((0..vertices.len()).min_by_key(|&i| vertices[i]).unwrap_or(0));
    if cycle.len() > 2 && cycle.last() < cycle.get(1) {
        cycle[1..].reverse();
    }
    cycle
}
