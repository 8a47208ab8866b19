//! The outer boundary of a board, with its corners and sides.

use super::mesh::Mesh;
use super::plane::{self, EPSILON, Extent};
use crate::board::Direction::{self, *};
use crate::board::SiteType::{Edge, Vertex};
use crate::board::{Point, Site};

/// A boundary with fewer vertices is all corners.
const FEW_VERTICES: usize = 6;
/// How many vertices on either side decide how far one sticks out.
const REACH: usize = 3;
/// The bulge of a convex corner and of a concave one. They are lengths, so scale matters.
const CONVEX_BULGE: f64 = 0.32;
const CONCAVE_BULGE: f64 = -0.25;
/// Bulges that differ by less are level.
const PEAK_TOLERANCE: f64 = 0.001;
/// The share of a corner's bulge that makes its neighbour a corner too.
const SHOULDER: f64 = 0.95;
/// The side that lies in each sixteenth of the circle, anticlockwise from east.
const SIDES: [Direction; 16] = [E, NE, NE, NE, N, NW, NW, NW, W, SW, SW, SW, S, SE, SE, SE];

/// The vertices round one part of a board, anticlockwise from the leftmost.
pub struct Boundary {
    pub vertices: Vec<Site>,
    points: Vec<Point>,
    extent: Extent,
}

/// The boundary of each part of the graph that no other part encloses.
pub fn boundaries(mesh: &Mesh) -> Vec<Boundary> {
    let x = |vertex: Site| mesh.at(Vertex, vertex).x;
    let mut from_left: Vec<Site> = mesh.sites(Vertex).collect();
    from_left.sort_by(|&a, &b| (x(a) + 0.0).total_cmp(&(x(b) + 0.0))); // adding zero makes -0 equal to 0
    let (mut found, mut covered) = (Vec::new(), vec![false; from_left.len()]);
    for (place, &start) in from_left.iter().enumerate() {
        if covered[start.index()] {
            continue;
        }
        let boundary = Boundary::walk(mesh, start);
        for vertex in &boundary.vertices {
            covered[vertex.index()] = true;
        }
        if boundary.has_inside() {
            for &vertex in from_left[place..].iter().take_while(|&&vertex| x(vertex) <= boundary.extent.right) {
                covered[vertex.index()] = covered[vertex.index()] || boundary.encloses(mesh.at(Vertex, vertex));
            }
        }
        found.push(boundary);
    }

    let rings: Vec<usize> = (0..found.len()).filter(|&place| found[place].has_inside()).collect();
    let mut outer = vec![true; found.len()];
    for (place, boundary) in found.iter().enumerate().rev() {
        outer[place] =
            !rings.iter().any(|&ring| ring != place && outer[ring] && found[ring].encloses(boundary.points[0]));
    }
    found.into_iter().zip(outer).filter_map(|(boundary, outer)| outer.then_some(boundary)).collect()
}

impl Boundary {
    /// Keeps the outside on the right until it is back at `start`.
    fn walk(mesh: &Mesh, start: Site) -> Boundary {
        let here = mesh.at(Vertex, start);
        let from_south = |&edge: &Site| {
            let there = mesh.at(Vertex, mesh.other_end(edge, start));
            plane::angle(Point::ORIGIN, (there - here).perpendicular())
        };
        let mut vertices = vec![start];
        if let Some((edge, _)) = plane::least(mesh.edges_at(start), from_south) {
            let (mut previous, mut vertex) = (start, mesh.other_end(edge, start));
            // No edge is passed more than once each way, unless doubled edges trap the walk.
            while vertex != start && vertices.len() <= 2 * mesh.len(Edge) {
                vertices.push(vertex);
                let ends = || mesh.joined_to(vertex);
                let onward = ends().chain(ends()).skip_while(|&end| end != previous).find(|&end| end != previous);
                (previous, vertex) = (vertex, onward.unwrap_or(previous));
            }
        }
        let points: Vec<Point> = vertices.iter().map(|&vertex| mesh.at(Vertex, vertex)).collect();
        Boundary { vertices, extent: Extent::of(&points), points }
    }

    fn has_inside(&self) -> bool {
        self.points.len() > 2
    }

    fn encloses(&self, point: Point) -> bool {
        self.extent.holds(point) && plane::encloses(&self.points, point)
    }

    /// Each vertex with the one after it.
    pub fn links(&self) -> impl Iterator<Item = (Site, Site)> {
        self.vertices.iter().copied().zip(self.vertices.iter().copied().cycle().skip(1))
    }

    /// The convex corners and the concave ones.
    pub fn corners(&self) -> [Vec<Site>; 2] {
        let len = self.vertices.len();
        if len < FEW_VERTICES {
            return [self.vertices.clone(), Vec::new()];
        }
        let beside = |place: usize| [(place + 1) % len, (place + len - 1) % len];
        let rough: Vec<f64> = (0..len).map(|place| self.bulge(place)).collect();
        let smooth = |place: usize| beside(place).iter().fold(4.0 * rough[place], |sum, &next| sum + rough[next]) / 6.0;
        let bulges: Vec<f64> = (0..len).map(smooth).collect();
        let peaks = |threshold: f64| -> Vec<bool> {
            let height = |place: usize| bulges[place] * threshold.signum();
            let tops = |place, other| height(place) >= height(other) - PEAK_TOLERANCE;
            let is_peak =
                |place| height(place) >= threshold.abs() && beside(place).iter().all(|&next| tops(place, next));
            (0..len).map(is_peak).collect()
        };
        let mut convex = peaks(CONVEX_BULGE);
        for place in 0..len {
            for next in beside(place) {
                convex[next] |= convex[place] && bulges[next] >= SHOULDER * bulges[place];
            }
        }
        [convex, peaks(CONCAVE_BULGE)].map(|chosen| {
            self.vertices.iter().zip(chosen).filter_map(|(&vertex, chosen)| chosen.then_some(vertex)).collect()
        })
    }

    /// How far a vertex sticks out from the chords between those on either side.
    fn bulge(&self, place: usize) -> f64 {
        let (len, point) = (self.points.len(), self.points[place]);
        let from_chord = |reach: usize| {
            let (before, after) = (self.points[(place + len - reach) % len], self.points[(place + reach) % len]);
            let distance = plane::distance_to_line(point, before, after) / reach as f64;
            if plane::cross(before, point, after) < EPSILON { -distance } else { distance }
        };
        (1..=REACH).map(from_chord).sum()
    }

    /// Each run of vertices from a corner to the next, named by where it lies from `middle`.
    pub fn sides(&self, middle: Point, is_corner: impl Fn(Site) -> bool) -> Vec<(Direction, Vec<Site>)> {
        let len = self.vertices.len();
        let corners: Vec<usize> = (0..len).filter(|&place| is_corner(self.vertices[place])).collect();
        let ends = corners.iter().skip(1).copied().chain(corners.first().map(|first| first + len));
        let side = |(&start, end): (&usize, usize)| {
            let run = (start..=end).map(|place| place % len);
            let bearing = plane::angle(middle, Point::mean(run.clone().map(|place| self.points[place])));
            (SIDES[plane::sector(bearing, SIDES.len())], run.map(|place| self.vertices[place]).collect())
        };
        corners.iter().zip(ends).map(side).collect()
    }
}
