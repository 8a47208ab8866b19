//! Changing the numbers of elements: sorting them by position, and closing ranks when some are removed.

use super::{Built, Graph, GraphError, Point, sort_by_float};
use crate::limits;

impl Graph {
    /// Vertices, edges and faces, each numbered from the bottom row up and from left to right.
    pub fn sorted(mut self) -> Self {
        self.sort_vertices();
        self.sort_edges();
        self.sort_faces();
        self
    }

    pub fn sort_vertices(&mut self) {
        self.select_vertices(&position_order(self.vertices.len(), |vertex| self.position(vertex)));
    }

    pub fn sort_edges(&mut self) {
        self.select_edges(&position_order(self.edges.len(), |edge| self.midpoint(edge)));
    }

    pub fn sort_faces(&mut self) {
        self.select_faces(&position_order(self.faces.len(), |face| self.faces[face].position));
    }

    /// Adds the elements of another graph, numbered after those of this one.
    pub(super) fn append(&mut self, mut other: Self) -> Built<()> {
        let (vertices, edges, faces) = (self.vertices.len(), self.edges.len(), self.faces.len());
        let counts = [vertices + other.vertices.len(), edges + other.edges.len(), faces + other.faces.len()];
        if counts.iter().any(|&count| count > limits::SITES) {
            return Err(GraphError::too_many("sites of one type"));
        }
        let raise = |numbers: &mut [usize], by: usize| numbers.iter_mut().for_each(|number| *number += by);
        for vertex in &mut other.vertices {
            raise(&mut vertex.edges, edges);
            raise(&mut vertex.faces, faces);
        }
        for edge in &mut other.edges {
            raise(&mut edge.ends, vertices);
            raise(edge.left.as_mut_slice(), faces);
            raise(edge.right.as_mut_slice(), faces);
        }
        for face in &mut other.faces {
            raise(&mut face.vertices, vertices);
            raise(&mut face.edges, edges);
        }
        self.vertex_basis = other.vertex_basis.filter(|&basis| vertices == 0 || self.vertex_basis == Some(basis));
        self.vertices.append(&mut other.vertices);
        self.edges.append(&mut other.edges);
        self.faces.append(&mut other.faces);
        Ok(())
    }

    /// Removes the faces that `doomed` picks and, with `trim_edges`, those of their edges that border no other face.
    pub(super) fn remove_faces(&mut self, trim_edges: bool, doomed: impl Fn(&Self, usize) -> bool) {
        let borders = |graph: &Self, edge: usize| graph.edges[edge].left.or(graph.edges[edge].right).is_some();
        let bordered: Vec<bool> = (0..self.edges.len()).map(|edge| borders(self, edge)).collect();
        self.select_faces(&survivors(self.faces.len(), |face| doomed(self, face)));
        if trim_edges {
            self.remove_edges(|graph, edge| bordered[edge] && !borders(graph, edge));
        }
    }

    /// Removes the edges that `doomed` picks, and the faces that rest on them.
    pub(super) fn remove_edges(&mut self, doomed: impl Fn(&Self, usize) -> bool) {
        let doomed: Vec<bool> = (0..self.edges.len()).map(|edge| doomed(self, edge)).collect();
        self.select_faces(&survivors(self.faces.len(), |face| self.faces[face].edges.iter().any(|&e| doomed[e])));
        self.select_edges(&survivors(self.edges.len(), |edge| doomed[edge]));
    }

    /// Removes the vertices that `doomed` picks, and the edges and faces that rest on them.
    pub(super) fn remove_vertices(&mut self, doomed: impl Fn(&Self, usize) -> bool) {
        let doomed: Vec<bool> = (0..self.vertices.len()).map(|vertex| doomed(self, vertex)).collect();
        self.remove_edges(|graph, edge| graph.edges[edge].ends.iter().any(|&end| doomed[end]));
        self.select_vertices(&survivors(self.vertices.len(), |vertex| doomed[vertex]));
    }

    fn select_vertices(&mut self, order: &[usize]) {
        let numbers = select(&mut self.vertices, order);
        self.edges.iter_mut().for_each(|edge| edge.ends = edge.ends.map(|end| numbers[end].unwrap_or(end)));
        self.faces.iter_mut().for_each(|face| translate(&mut face.vertices, &numbers));
    }

    fn select_edges(&mut self, order: &[usize]) {
        let numbers = select(&mut self.edges, order);
        self.vertices.iter_mut().for_each(|vertex| translate(&mut vertex.edges, &numbers));
        self.faces.iter_mut().for_each(|face| translate(&mut face.edges, &numbers));
    }

    fn select_faces(&mut self, order: &[usize]) {
        let numbers = select(&mut self.faces, order);
        self.vertices.iter_mut().for_each(|vertex| translate(&mut vertex.faces, &numbers));
        for side in self.edges.iter_mut().flat_map(|edge| [&mut edge.left, &mut edge.right]) {
            *side = side.and_then(|face| numbers[face]);
        }
    }
}

/// Height outweighs width only a hundredfold, so the rows of a very wide or slightly tilted board interleave.
fn position_order(count: usize, position: impl Fn(usize) -> Point) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    sort_by_float(&mut order, |element| position(element).y * 100.0 + position(element).x);
    order
}

fn survivors(count: usize, doomed: impl Fn(usize) -> bool) -> Vec<usize> {
    (0..count).filter(|&element| !doomed(element)).collect()
}

/// Keeps the items that `order` lists, in that order, and returns the new number of each old item.
fn select<T>(items: &mut Vec<T>, order: &[usize]) -> Vec<Option<usize>> {
    let mut old: Vec<Option<T>> = items.drain(..).map(Some).collect();
    let mut numbers = vec![None; old.len()];
    for &index in order {
        numbers[index] = Some(items.len());
        items.extend(old[index].take());
    }
    numbers
}

fn translate(list: &mut Vec<usize>, numbers: &[Option<usize>]) {
    list.retain_mut(|entry| numbers[*entry].map(|number| *entry = number).is_some());
}
