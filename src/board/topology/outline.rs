//! The outer boundary of a board, with its corners and sides.

use tiny_sort::stable::sort_by;

use super::mesh::Mesh;
use super::plane::{self, EPSILON, Extent};
use crate::board::Direction::{self, *};
use crate::board::SiteType::{Edge, Vertex};
use crate::board::{Point, Site};

/// The side that lies in each sixteenth of the circle, anticlockwise from east.
const SIDES: [Direction; 16] = [E, NE, NE, NE, N, NW, NW, NW, W, SW, SW, SW, S, SE, SE, SE];

/// The least prominence of a convex corner.
const CONVEX: f64 = 0.32;
/// The greatest prominence of a concave corner.
const CONCAVE: f64 = -0.25;
/// Prominences that differ by no more than this are level with each other.
const LEVEL: f64 = 0.001;
/// A convex corner spreads to a neighbour that has this share of its prominence.
const SPREAD: f64 = 0.95;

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
    sort_by(&mut from_left, |&a, &b| (x(a) + 0.0).total_cmp(&(x(b) + 0.0))); // adding zero makes -0 equal to 0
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

    /// The convex and the concave corners: the peaks and troughs of [`Self::prominences`].
    pub fn corners(&self) -> [Vec<Site>; 2] {
        let len = self.vertices.len();
        if len < 6 {
            return [self.vertices.clone(), Vec::new()];
        }
        let height = self.prominences();
        let beside = |place: usize| [(place + len - 1) % len, (place + 1) % len];
        let rises = |place: usize| beside(place).map(|other| height[other] - height[place]);
        let is_peak = |place: usize| height[place] >= CONVEX && rises(place).iter().all(|&rise| rise <= LEVEL);
        let is_trough = |place: usize| height[place] <= CONCAVE && rises(place).iter().all(|&rise| rise >= -LEVEL);
        let spreads = |from: usize, to: usize| height[to] >= SPREAD * height[from];

        // A blunt corner is a ridge of several vertices. As in Ludii, it grows forwards freely but back only a little.
        let mut ridge: Vec<bool> = (0..len).map(is_peak).collect();
        ridge[len - 1] |= ridge[0] && spreads(0, len - 1);
        for place in 1..len {
            ridge[place] |= ridge[place - 1] && spreads(place - 1, place);
        }
        let is_convex = |place: usize| ridge[place] || beside(place).iter().any(|&by| ridge[by] && spreads(by, place));
        let vertex = |place: usize| self.vertices[place];
        let convex = (0..len).filter(|&place| is_convex(place)).map(vertex).collect();
        let concave = (0..len).filter(|&place| is_trough(place)).map(vertex).collect();
        [convex, concave]
    }

    /// How far each vertex juts out: its signed distance from the chords that span it by one, two and three vertices
    /// each way, with the longer ones counting for less, and then smoothed along the boundary.
    fn prominences(&self) -> Vec<f64> {
        let len = self.points.len();
        let jut = |place: usize, span: usize| {
            let [before, here, after] = [len - span, 0, span].map(|ahead| self.points[(place + ahead) % len]);
            let distance = plane::distance_to_line(here, before, after);
            if plane::cross(before, here, after) >= EPSILON { distance } else { -distance }
        };
        let rough: Vec<f64> = (0..len).map(|place| jut(place, 1) + jut(place, 2) / 2.0 + jut(place, 3) / 3.0).collect();
        let smooth =
            |place: usize| (4.0 * rough[place] + rough[(place + 1) % len] + rough[(place + len - 1) % len]) / 6.0;
        (0..len).map(smooth).collect()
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
