//! Boards of rings: nested polygons as in the morris games, and wheels.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use super::faces::Crossings;
use super::{Basis, Built, Draft, GraphError, Point, Size, around, shapes, sort_by_float};
use crate::board::SiteType;
use crate::limits;

/// The vertices that hold up each circle of a target.
const TARGET_VERTICES: i32 = 8;
/// A ring of a wheel whose vertices would be closer than this shrinks to one of them.
const LEAST_GAP: f64 = 0.1;

/// What nested polygons have besides their corners.
#[derive(Clone, Copy, Debug)]
pub struct Spokes {
    pub midpoints: bool,
    pub join_midpoints: bool,
    pub join_corners: bool,
}

/// Nested regular polygons, each with a level bottom side, and spokes between them.
pub fn polygons(Size(sides): Size, Size(rings): Size, spokes: Spokes, used: SiteType) -> Built {
    if sides < 3 {
        return Err(GraphError::Invalid(format!("a ring needs at least 3 sides, not {sides}")));
    }
    let first_corner = if sides % 2 == 0 { FRAC_PI_2 + PI / f64::from(sides) } else { FRAC_PI_2 };
    // Asked to join the corners and also midpoints that are not there, Ludii doubles every spoke but the first.
    let doubled = spokes.join_corners && spokes.join_midpoints && !spokes.midpoints;
    let mut draft = Draft::default();
    let mut inner_ring = Vec::new();
    for level in 0..rings {
        // A triangle's sides lie only half as far out as its corners, so triangles stand twice as far apart.
        let radius = f64::from(if sides == 3 { 2 * level + 1 } else { level + 1 });
        let corner = |number: i32| Point::polar(radius, first_corner + f64::from(number) * (TAU / f64::from(sides)));
        let mut ring = Vec::new();
        for side in 0..sides {
            ring.push(draft.add_vertex(corner(side))?);
            if spokes.midpoints {
                ring.push(draft.add_vertex((corner(side) + corner(side + 1)) * 0.5)?);
            }
        }
        around(&ring).try_for_each(|(from, to)| draft.join(from, to))?;
        for (place, (&inner, &outer)) in inner_ring.iter().zip(&ring).enumerate() {
            let at_midpoint = spokes.midpoints && place % 2 == 1;
            let has_spoke = if at_midpoint { spokes.join_midpoints } else { spokes.join_corners };
            if has_spoke {
                draft.join(inner, outer)?;
            }
            if doubled && (level, place) != (1, 0) {
                draft.add_edge([inner, outer], None)?;
            }
        }
        inner_ring = ring;
    }
    let graph = draft.finish().cut_from(Basis::Other).sorted();
    if used == SiteType::Cell { graph.with_new_faces() } else { Ok(graph) }
}

/// Nested circles. Each is the outline of one cell, which stands for the band just inside it.
pub fn target(Size(rings): Size, used: SiteType) -> Built {
    if used != SiteType::Cell {
        return Err(GraphError::Invalid("a target without `steps:` can only be played on its cells".into()));
    }
    let mut draft = Draft::default();
    for radius in (1..=rings).map(f64::from) {
        let angles = (0..TARGET_VERTICES).map(|k| FRAC_PI_2 + TAU * f64::from(k) / f64::from(TARGET_VERTICES));
        let circle = add_circle(&mut draft, radius, angles)?;
        add_arcs(&mut draft, circle)?;
    }
    let mut graph = draft.with_faces(Crossings::Allowed)?;
    for (band, face) in graph.faces.iter_mut().enumerate() {
        face.position = if band == 0 { Point::ORIGIN } else { Point::flat(0.0, -0.5 - band as f64) };
    }
    Ok(graph)
}

/// Rings with so many sites each, from the centre out. With `stagger`, odd rings are turned by half a site.
pub fn wheel(counts: &[i32], stagger: bool, used: SiteType) -> Built {
    if counts.iter().map(|count| u64::from(count.unsigned_abs())).sum::<u64>() > limits::SITES as u64 {
        return Err(GraphError::too_many("sites"));
    }
    match *counts {
        [] => Err(GraphError::Invalid("a wheel needs at least one ring".into())),
        _ if used == SiteType::Cell => wheel_of_cells(&Ring::all(counts, stagger)),
        [count] => shapes::regular(Size::new(count)?, false, used),
        [-1..=1, ..] => wheel_of_vertices(&Ring::all(counts, stagger)),
        // Several vertices cannot share the centre, so it stays empty.
        _ => wheel_of_vertices(&Ring::all(&[&[0], counts].concat(), stagger)),
    }
}

/// A ring of a wheel. Evenly spaced rays from the centre mark its vertices, or the walls between its cells.
#[derive(Clone, Copy)]
struct Ring {
    radius: f64,
    /// How many rays it has. Negative for vertices that are not joined to each other.
    count: i32,
    staggered: bool,
}

impl Ring {
    fn all(counts: &[i32], stagger: bool) -> Vec<Self> {
        let ring = |(level, &count)| Self { radius: level as f64, count, staggered: stagger && level % 2 == 1 };
        counts.iter().enumerate().map(ring).collect()
    }

    /// The angles of its rays, falling clockwise from north.
    fn rays(self) -> impl DoubleEndedIterator<Item = f64> {
        let count = f64::from(self.count.abs());
        let first = if self.staggered { FRAC_PI_2 + PI / count } else { FRAC_PI_2 };
        (0..self.count.abs()).map(move |ray| first - TAU * f64::from(ray) / count)
    }

    /// The rays that part its cells. A single cell needs none.
    fn walls(self) -> impl Iterator<Item = f64> {
        self.rays().filter(move |_| self.count.abs() > 1)
    }

    /// The rays that bear its vertices, anticlockwise.
    fn spokes(self) -> impl Iterator<Item = f64> {
        let space = TAU / f64::from(self.count.abs().max(1));
        let gap = Point::polar(self.radius, 0.0).distance(Point::polar(self.radius, space));
        self.rays().rev().take(if gap < LEAST_GAP { 1 } else { usize::MAX })
    }
}

/// Each ring is a band one unit wide, cut by its walls. The circle between two bands has the wall ends of both.
fn wheel_of_cells(rings: &[Ring]) -> Built {
    let mut draft = Draft::default();
    draft.add_vertex(Point::ORIGIN)?;
    for (level, ring) in rings.iter().enumerate() {
        let walls = rings[level..].iter().take(2).flat_map(|ring| ring.walls());
        let mut angles: Vec<f64> = walls.map(from_west).collect();
        sort_by_float(&mut angles, |angle| angle);
        let circle = add_circle(&mut draft, ring.radius + 0.5, angles)?;
        add_arcs(&mut draft, circle)?;
    }
    for ring in rings {
        let (inner, outer) = ((ring.radius - 0.5).max(0.0), ring.radius + 0.5);
        ring.walls().try_for_each(|angle| draft.line(Point::polar(inner, angle), Point::polar(outer, angle)))?;
    }
    draft.pivot_on(Point::ORIGIN);
    draft.with_faces(Crossings::Avoided)
}

/// The angle of a ray, brought between -π and π.
fn from_west(angle: f64) -> f64 {
    if angle < -PI { angle + TAU } else { angle }
}

/// Each ring is a circle of vertices, and spokes join those of neighbouring rings that lie on one ray.
fn wheel_of_vertices(rings: &[Ring]) -> Built {
    let mut draft = Draft::default();
    let hub = if rings[0].count == 0 { None } else { Some(draft.add_vertex(Point::ORIGIN)?) };
    let mut circles = Vec::new();
    for ring in &rings[1..] {
        let circle = add_circle(&mut draft, ring.radius, ring.spokes())?;
        if ring.count > 1 {
            add_arcs(&mut draft, circle.clone())?;
        }
        circles.push(circle);
    }
    if let Some(hub) = hub {
        circles[0].clone().try_for_each(|vertex| draft.join(hub, vertex))?;
    }
    for (ring, circle) in rings[1..].iter().zip(circles) {
        for (angle, inner) in ring.spokes().zip(circle) {
            if let Some(outer) = draft.find_vertex(Point::polar(ring.radius + 1.0, angle)) {
                draft.join(inner, outer)?;
                draft.set_pivot(outer, Some(draft.position(inner)));
            }
        }
    }
    if hub.is_some() {
        draft.pivot_on(Point::ORIGIN);
    }
    Ok(draft.finish())
}

/// Adds vertices on a circle about the origin, and returns their numbers. Angles that coincide share a vertex.
fn add_circle(draft: &mut Draft, radius: f64, angles: impl IntoIterator<Item = f64>) -> Built<Range<usize>> {
    let first = draft.vertices.len();
    for angle in angles {
        draft.vertex_at(Point::polar(radius, angle))?;
    }
    Ok(first..draft.vertices.len())
}

/// Joins each vertex of a circle to the next by an anticlockwise arc.
fn add_arcs(draft: &mut Draft, circle: Range<usize>) -> Built<()> {
    let vertices: Vec<usize> = circle.collect();
    for (from, to) in around(&vertices).filter(|(from, to)| from != to) {
        let [leaving, arriving] = [from, to].map(|vertex| draft.position(vertex).unit().perpendicular());
        draft.join_curved([from, to], Some([leaving, -arriving]))?;
    }
    Ok(())
}
