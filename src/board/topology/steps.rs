//! Who is next to whom, and the names that each step answers to.

use std::f64::consts::{FRAC_PI_2, TAU};

use rustc_hash::FxHashSet;

use super::mesh::Mesh;
use super::plane::{self, EPSILON};
use super::table::Table;
use crate::board::Direction::{self, *};
use crate::board::SiteType::{self, Cell, Edge, Vertex};
use crate::board::direction::{DOWN, Directions, UP};
use crate::board::{Point, Site};

const TOUCHING: Directions = Directions::of(&[All, Adjacent, Orthogonal]);
const AT_CORNER: Directions = Directions::of(&[All, Adjacent, Diagonal]);
const BESIDE_CORNER: Directions = Directions::of(&[All, Adjacent, OffDiagonal]);
const ACROSS: Directions = Directions::of(&[All, Diagonal]);

/// The least change of height that leaves a level, in mean edge lengths.
const CLIMB: f64 = 0.1;
/// The least cosine between a step and the way to the pivot that counts as `In`.
const TOWARDS_PIVOT: f64 = 0.9;
/// How far in all the ends of an edge may be from the diagonal that follows it, as a share of that diagonal's length.
const ALONG_EDGE: f64 = 0.1;
/// Keeps a step that points north first in spite of rounding.
const NORTH_SLACK: f64 = 0.0001;

/// A step to an element of any type.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub kind: SiteType,
    pub to: Site,
    /// The directions under which the step is listed.
    pub listed: Directions,
    /// Every name of the step. A drawn diagonal is named `Diagonal` too, but listed only as `Orthogonal`.
    pub names: Directions,
    angle: f64,
}

impl Step {
    fn list_under(&mut self, directions: &[Direction]) {
        self.listed = self.listed.union(Directions::of(directions));
        self.names = self.names.union(self.listed);
    }

    fn clockwise_from_north(&self) -> f64 {
        let turn = FRAC_PI_2 - self.angle + NORTH_SLACK;
        if turn < 0.0 { turn + TAU } else { turn }
    }
}

/// The steps from each site of a type, clockwise from north.
pub fn measure(mesh: &Mesh, kind: SiteType) -> Table<Step> {
    let places = SiteType::ALL.map(|kind| vec![0; mesh.len(kind)]);
    let mut around = Around { mesh, here: Point::ORIGIN, steps: Vec::new(), places };
    let climb = CLIMB * mesh.graph.mean_edge_length();
    let exactly = |point: Point| [point.x, point.y, point.z].map(f64::to_bits);
    let pivots: FxHashSet<_> = mesh.graph.vertices.iter().filter_map(|vertex| vertex.pivot).map(exactly).collect();
    Table::build(mesh.len(kind), |from, all| {
        around.here = mesh.at(kind, from);
        match kind {
            Cell => around.cell(from),
            Vertex => around.vertex(from),
            Edge => around.edge(from),
        }
        around.name_by_compass(climb);
        if kind == Vertex && pivots.contains(&exactly(around.here)) {
            around.steps.iter_mut().for_each(|step| step.list_under(&[Out, Rotational]));
        } else if let Some(pivot) = mesh.pivot(kind, from) {
            around.name_by_pivot(from, pivot);
        }
        around.steps.sort_by(|a, b| a.clockwise_from_north().total_cmp(&b.clockwise_from_north()));
        all.append(&mut around.steps);
    })
}

/// The steps from one site, while they are being found.
struct Around<'a> {
    mesh: &'a Mesh,
    here: Point,
    steps: Vec<Step>,
    /// For each element, where in `steps` it was last put. The entry may be left over from another site.
    places: [Vec<usize>; 3],
}

impl Around<'_> {
    fn find(&self, kind: SiteType, to: Site) -> Option<usize> {
        let place = self.places[kind as usize][to.index()];
        self.steps.get(place).is_some_and(|step| (step.kind, step.to) == (kind, to)).then_some(place)
    }

    fn add(&mut self, kind: SiteType, targets: impl IntoIterator<Item = Site>, names: Directions) {
        for to in targets {
            if let Some(place) = self.find(kind, to) {
                self.steps[place].names = self.steps[place].names.union(names);
            } else {
                self.places[kind as usize][to.index()] = self.steps.len();
                let angle = plane::angle(self.here, self.mesh.at(kind, to));
                self.steps.push(Step { kind, to, listed: names, names, angle });
            }
        }
    }

    /// Another cell has only the first relation that fits it: across a side, opposite at a corner, otherwise at a
    /// corner, or along an edge that leads away from a corner.
    fn cell(&mut self, cell: Site) {
        let (mesh, here) = (self.mesh, self.here);
        let is_new = |around: &Self, other: Site| other != cell && around.find(Cell, other).is_none();
        // How far a vertex is from the straight way to another cell.
        let offset = |vertex, other| plane::distance_to_line(mesh.at(Vertex, vertex), here, mesh.at(Cell, other));

        self.add(Cell, mesh.neighbours(Cell, cell), TOUCHING);
        for corner in mesh.corners(cell) {
            let others = mesh.cells_at(corner).filter(|&other| is_new(self, other));
            let opposite = plane::least(others, |&other| offset(corner, other));
            self.add(Cell, opposite.map(|(other, _)| other), AT_CORNER);
        }
        for other in mesh.corners(cell).flat_map(|corner| mesh.cells_at(corner)) {
            if is_new(self, other) {
                self.add(Cell, [other], BESIDE_CORNER);
            }
        }
        // Where only three edges meet, as among hexagons, no cell is opposite, and the diagonal follows the third edge.
        for corner in mesh.corners(cell).filter(|&corner| mesh.edges_at(corner).count() == 3) {
            let third = mesh.edges_at(corner).find(|&edge| mesh.sides(cell).all(|side| side != edge));
            let Some(far_end) = third.map(|edge| mesh.other_end(edge, corner)) else { continue };
            for other in mesh.cells_at(far_end) {
                let slack = || ALONG_EDGE * plane::distance(here, mesh.at(Cell, other));
                if is_new(self, other) && offset(corner, other) + offset(far_end, other) <= slack() {
                    self.add(Cell, [other], ACROSS);
                }
            }
        }
        self.add(Vertex, mesh.corners(cell), TOUCHING);
        self.add(Edge, mesh.sides(cell), TOUCHING);
    }

    fn vertex(&mut self, vertex: Site) {
        let (mesh, here) = (self.mesh, self.here);
        let cells = mesh.cells_at(vertex);
        self.add(Vertex, mesh.neighbours(Vertex, vertex), TOUCHING);
        for cell in cells.clone().filter(|&cell| mesh.corners(cell).count() > 3) {
            let others = mesh.corners(cell).filter(|&other| other != vertex);
            let offset = |&other: &Site| plane::distance_to_line(mesh.at(Cell, cell), here, mesh.at(Vertex, other));
            self.add(Vertex, plane::least(others, offset).map(|(other, _)| other), ACROSS);
        }
        self.add(Edge, mesh.edges_at(vertex), TOUCHING);
        self.add(Cell, cells, TOUCHING);
    }

    fn edge(&mut self, edge: Site) {
        let mesh = self.mesh;
        let ends = mesh.ends(edge);
        self.add(Edge, mesh.neighbours(Edge, edge), TOUCHING);
        self.add(Vertex, ends.clone(), TOUCHING);
        self.add(Cell, mesh.beside(edge), TOUCHING);
        self.add(Cell, ends.flat_map(|end| mesh.cells_at(end)), TOUCHING);
    }

    /// Uses eight points of the compass if that tells all steps apart, and sixteen otherwise.
    fn name_by_compass(&mut self, climb: f64) {
        let (mesh, here) = (self.mesh, self.here);
        let bearing = |step: &Step, points| bearing(here, mesh.at(step.kind, step.to), step.angle, climb, points);
        let mut used = Directions::default();
        let distinct = self.steps.iter().all(|step| used.insert(bearing(step, 8)[0]));
        for step in &mut self.steps {
            step.list_under(&bearing(step, if distinct { 8 } else { 16 }));
        }
    }

    fn name_by_pivot(&mut self, from: Site, pivot: Point) {
        let (mesh, here) = (self.mesh, self.here);
        for step in self.steps.iter_mut().filter(|step| !step.names.contains(Diagonal)) {
            let there = mesh.at(step.kind, step.to);
            let direction = match (there - here).unit().dot((pivot - here).unit()) {
                cosine if cosine > TOWARDS_PIVOT => In,
                cosine if cosine < -TOWARDS_PIVOT => Out,
                // Ludii reads the two numbers as vertices, whatever the type of the sites.
                _ if !mesh.joined_by_curve(from, step.to) => continue,
                _ if plane::cross(pivot, there, here) > EPSILON => CW,
                _ => CCW,
            };
            step.list_under(&[direction, Rotational]);
        }
    }
}

/// The specific direction of a step, and its vertical group.
fn bearing(from: Point, to: Point, angle: f64, climb: f64, points: usize) -> [Direction; 2] {
    // On round boards steps fall exactly between two points, and `plane::sector` would round some the other way.
    let (angle, width) = (if angle < 0.0 { angle + TAU } else { angle }, TAU / points as f64);
    let sector = (0..points).take_while(|&sector| angle >= width / 2.0 + sector as f64 * width).count();
    let place = (20 - sector * (16 / points)) % 16;
    let (straight, slanted, group) = match to.z - from.z {
        rise if rise > climb => (U, UP, Upward),
        rise if rise < -climb => (D, DOWN, Downward),
        _ => return [Direction::COMPASS[place], SameLayer],
    };
    // Between levels, the three points inside a quadrant share one name.
    let octant = place / 4 * 2 + usize::from(!place.is_multiple_of(4));
    [if plane::distance(from, to) < climb { straight } else { slanted[octant] }, group]
}
