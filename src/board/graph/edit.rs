//! Adding and removing single elements.
//!
//! Ludii passes over an entry that names nothing. So do these functions, which describe it in `skipped`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{SAME_PLACE, link};
use super::spatial::PointIndex;
use super::{Built, Draft, Graph, GraphError, Point};

/// Elements given by the numbers of vertices (or their own), or by the positions of vertices.
#[derive(Clone, Debug)]
pub enum Picks<Numbers, Positions> {
    Numbered(Vec<Numbers>),
    Placed(Vec<Positions>),
}

impl<Numbers, Positions> Default for Picks<Numbers, Positions> {
    fn default() -> Self {
        Self::Numbered(Vec::new())
    }
}

impl<Numbers, Positions> Picks<Numbers, Positions> {
    fn numbered(&self) -> &[Numbers] {
        if let Self::Numbered(list) = self { list } else { &[] }
    }

    fn placed(&self) -> &[Positions] {
        if let Self::Placed(list) = self { list } else { &[] }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Additions {
    pub vertices: Vec<Point>,
    pub edges: Picks<[usize; 2], [Point; 2]>,
    /// The two ends, then the tangent at each.
    pub curves: Vec<[Point; 4]>,
    pub faces: Picks<Vec<usize>, Vec<Point>>,
    /// Whether to join each of `vertices` to the vertices near it.
    pub connect: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Removals {
    pub faces: Picks<usize, Vec<Point>>,
    pub edges: Picks<[usize; 2], [Point; 2]>,
    pub vertices: Picks<usize, Point>,
    /// Whether an edge goes with the last face that it borders.
    pub trim_edges: bool,
}

impl Graph {
    /// New edges neither make nor split faces.
    pub fn add(self, new: &Additions, skipped: &mut Vec<String>) -> Built {
        let mut draft = Draft::from(Graph { basis: None, ..self });
        for &[from, to, leaving, arriving] in &new.curves {
            let ends = [draft.vertex_at(from)?, draft.vertex_at(to)?];
            draft.add_edge(ends, Some([leaving, arriving]))?;
        }
        let first = draft.vertices.len();
        new.vertices.iter().try_for_each(|&position| draft.vertex_at(position).map(drop))?;
        let listed = first..draft.vertices.len();
        new.edges.placed().iter().try_for_each(|&[from, to]| draft.line(from, to))?;
        for corners in new.faces.placed() {
            if corners.len() < 3 {
                return Err(GraphError::Invalid("a cell needs at least 3 corners".into()));
            }
            let corners = draft.ring(corners.iter().copied())?;
            draft.add_face(&corners)?;
        }
        for &[a, b] in new.edges.numbered() {
            if a.max(b) < draft.vertices.len() {
                draft.join(a, b)?;
            } else {
                skipped.push(format!("there is no vertex {} to add an edge to", a.max(b)));
            }
        }
        for corners in new.faces.numbered() {
            if corners.len() < 3 || !draft.add_face(corners)? {
                skipped.push(format!("the vertices {corners:?} are not joined in a ring, so they make no cell"));
            }
        }
        if new.connect {
            draft.connect(listed)?;
        }
        Ok(draft.finish())
    }

    /// Faces go first, then edges, then vertices.
    pub fn remove(self, old: &Removals, skipped: &mut Vec<String>) -> Self {
        let draft = Draft::from(self);
        let vertices_at =
            |positions: &[Point]| positions.iter().map(|&p| draft.find_vertex(p)).collect::<Option<Vec<_>>>();

        let mut faces = by_number(old.faces.numbered(), draft.faces.len(), "cell", skipped);
        for corners in old.faces.placed() {
            match vertices_at(corners).and_then(|corners| draft.find_face(&corners)) {
                Some(face) => drop(faces.insert(face)),
                None => skipped.push(format!("there is no cell with the corners {} to remove", listing(corners))),
            }
        }

        // Naming a pair twice removes two of the edges between them.
        let mut pairs = old.edges.numbered().to_vec();
        for ends in old.edges.placed() {
            match vertices_at(ends).as_deref() {
                Some(&[a, b]) => pairs.push([a, b]),
                _ => skipped.push(format!("there is no edge with the ends {} to remove", listing(ends))),
            }
        }
        let mut quotas: FxHashMap<[usize; 2], usize> = FxHashMap::default();
        for [a, b] in pairs {
            match draft.find_edge(a, b) {
                Some(_) => *quotas.entry(link([a, b])).or_default() += 1,
                None => skipped.push(format!("there is no edge between vertices {a} and {b} to remove")),
            }
        }

        let mut vertices = by_number(old.vertices.numbered(), draft.vertices.len(), "vertex", skipped);
        let mut places = PointIndex::new(SAME_PLACE, draft.positions());
        for &position in old.vertices.placed() {
            match places.find(position) {
                Some(vertex) => {
                    places.remove(vertex, draft.position(vertex));
                    vertices.insert(vertex);
                }
                None => skipped.push(format!("there is no vertex at {} to remove", listing(&[position]))),
            }
        }

        let mut graph = draft.finish();
        graph.remove_faces(old.trim_edges, |_, face| faces.contains(&face));
        let mut spend = |ends| quotas.get_mut(&link(ends)).filter(|quota| **quota > 0).map(|quota| *quota -= 1);
        let edges: Vec<bool> = graph.edges.iter().map(|edge| spend(edge.ends).is_some()).collect();
        graph.remove_edges(|_, edge| edges[edge]);
        graph.remove_vertices(|_, vertex| vertices.contains(&vertex));
        graph
    }
}

/// The elements that go when these numbers are removed from the highest down, the rest closing ranks each time.
fn by_number(numbers: &[usize], count: usize, noun: &str, skipped: &mut Vec<String>) -> FxHashSet<usize> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    let (mut below, mut above) = (0..count, Vec::new());
    let mut doomed = FxHashSet::default();
    for &number in numbers.iter().rev() {
        while below.end > number {
            above.extend(below.next_back());
        }
        match above.pop() {
            Some(element) => {
                if element != number {
                    skipped.push(format!("{noun} {number} is listed again, which removes {noun} {element}"));
                }
                doomed.insert(element);
            }
            None => skipped.push(format!("there is no {noun} {number} to remove")),
        }
    }
    doomed
}

fn listing(positions: &[Point]) -> String {
    positions.iter().map(|p| format!("{{{} {}}}", p.x as f32, p.y as f32)).collect::<Vec<_>>().join(" ")
}
