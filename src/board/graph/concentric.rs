//! Boards of rings: nested polygons as in the morris games, and wheels.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::draft::SAME_PLACE;
use super::faces::Crossings;
use super::{Basis, Built, Draft, GraphError, Point, Size, around, shapes, sort_by_float};
use crate::board::SiteType;
use crate::limits;

/// What nested polygons have besides their corners.
#[derive(Clone, Copy, Debug)]
pub struct Spokes {
    pub midpoints: bool,
    pub join_midpoints: bool,
    pub join_corners: bool,
}

pub fn polygons(Size(sides): Size, Size(rings): Size, spokes: Spokes, used: SiteType) -> Built {
    if sides < 3 {
        return Err(GraphError::Invalid(format!("a ring needs at least 3 sides, not {sides}")));
    }
    let arc = TAU / f64::from(sides);
    let first = FRAC_PI_2 + if sides % 2 == 0 { arc / 2.0 } else { 0.0 };
    let per_side = 1 + usize::from(spokes.midpoints);
    let mut draft = Draft::default();
    for ring in 0..rings {
        let radius = f64::from(1 + ring * if sides == 3 { 2 } else { 1 });
        let corner = |side: i32| Point::polar(radius, first + arc * f64::from(side));
        let side = |side: i32| [corner(side), (corner(side) + corner(side + 1)) * 0.5].into_iter().take(per_side);
        let vertices = (0..sides).flat_map(side).map(|p| draft.add_vertex(p)).collect::<Built<Vec<_>>>()?;
        around(&vertices).try_for_each(|(a, b)| draft.add_edge([a, b], None))?;
    }
    // With corners joined but no midpoints, Ludii joins the next corner in the midpoint's stead, doubling the spokes.
    let joined = [spokes.join_corners, spokes.join_midpoints && (spokes.midpoints || spokes.join_corners)];
    let per_ring = sides as usize * per_side;
    let inner_vertices = draft.vertices.len() - per_ring;
    for corner in (0..inner_vertices).step_by(per_side) {
        for (inner, _) in (corner..inner_vertices).zip(joined).filter(|&(_, joined)| joined) {
            draft.add_edge([inner, inner + per_ring], None)?;
        }
    }
    let graph = draft.finish().cut_from(Basis::Other).sorted();
    if used == SiteType::Cell { graph.with_new_faces() } else { Ok(graph) }
}

/// Undivided rings, each of them one cell.
pub fn target(Size(rings): Size, used: SiteType) -> Built {
    if used != SiteType::Cell {
        return Err(GraphError::Invalid("a target without `steps:` can only be played on its cells".into()));
    }
    let mut draft = Draft::default();
    for ring in 1..=rings {
        let corner = |step: i32| Point::polar(ring.into(), FRAC_PI_2 + TAU / 8.0 * f64::from(step));
        let vertices = (0..8).map(|step| draft.add_vertex(corner(step))).collect::<Built<Vec<_>>>()?;
        for (a, b) in around(&vertices) {
            let [from, to] = [a, b].map(|vertex| draft.position(vertex).unit().perpendicular());
            draft.add_edge([a, b], Some([from, -to]))?;
        }
    }
    let mut graph = draft.with_faces(Crossings::Allowed)?;
    for (ring, face) in graph.faces.iter_mut().enumerate() {
        face.position = Point::flat(0.0, if ring == 0 { 0.0 } else { -0.5 - ring as f64 });
    }
    Ok(graph)
}

/// A wheel with this many sites in each ring, from the centre out. With `stagger`, every other ring is turned by half
/// a site. On vertices, a negative count leaves out the edges around that ring.
pub fn wheel(counts: &[i32], stagger: bool, used: SiteType) -> Built {
    if counts.iter().map(|count| u64::from(count.unsigned_abs())).sum::<u64>() > limits::SITES as u64 {
        return Err(GraphError::too_many("sites"));
    }
    match (used, counts) {
        (_, []) => Err(GraphError::Invalid("a wheel needs at least one ring".into())),
        (SiteType::Cell, _) => wheel_of_cells(counts, stagger),
        (_, &[count]) => shapes::regular(Size::new(count)?, false, used),
        (_, [-1..=1, ..]) => wheel_of_vertices(counts, stagger),
        _ => wheel_of_vertices(&[&[0], counts].concat(), stagger),
    }
}

/// The bearings of a ring's divisions, clockwise from north.
fn divisions(ring: usize, count: i32, stagger: bool) -> impl Iterator<Item = f64> {
    let parts = f64::from(count.abs());
    let first = FRAC_PI_2 + if stagger && ring % 2 == 1 { PI / parts } else { 0.0 };
    (0..count.abs()).map(move |step| first - TAU * f64::from(step) / parts)
}

fn wheel_of_cells(counts: &[i32], stagger: bool) -> Built {
    let radius = |circle: usize| (circle as f64 - 0.5).max(0.0);
    let walls = |ring: usize| {
        let count = counts.get(ring).copied().filter(|count| count.abs() > 1);
        divisions(ring, count.unwrap_or(0), stagger)
    };
    let mut draft = Draft::default();
    draft.add_vertex(Point::ORIGIN)?;
    for circle in 1..=counts.len() {
        let bearings =
            walls(circle - 1).chain(walls(circle)).map(|angle| if angle < -PI { angle + TAU } else { angle });
        let points = circle_points(radius(circle), bearings.collect(), SAME_PLACE);
        add_circle(&mut draft, &points, true)?;
    }
    for ring in 0..counts.len() {
        for angle in walls(ring) {
            draft.line(Point::polar(radius(ring), angle), Point::polar(radius(ring + 1), angle))?;
        }
    }
    draft.pivot_on(Point::ORIGIN);
    draft.with_faces(Crossings::Avoided)
}

fn wheel_of_vertices(counts: &[i32], stagger: bool) -> Built {
    let mut draft = Draft::default();
    let mut rings = Vec::new();
    for (ring, &count) in counts.iter().enumerate() {
        let points = circle_points(ring as f64, divisions(ring, count, stagger).collect(), 0.1);
        rings.push(add_circle(&mut draft, &points, count > 1)?);
    }
    for (ring, vertices) in rings.iter().enumerate() {
        for &inner in vertices {
            let position = draft.position(inner);
            if ring == 0 {
                rings[1].iter().try_for_each(|&outer| draft.join(inner, outer))?;
            } else if let Some(outer) = draft.find_vertex(position * ((ring + 1) as f64 / ring as f64)) {
                draft.join(inner, outer)?;
                draft.set_pivot(outer, Some(position));
            }
        }
    }
    if counts[0] != 0 {
        draft.pivot_on(Point::ORIGIN);
    }
    Ok(draft.finish())
}

/// The points at these angles in ascending order, less each that is within `gap` of the one before.
fn circle_points(radius: f64, mut angles: Vec<f64>, gap: f64) -> Vec<Point> {
    sort_by_float(&mut angles, |angle| angle);
    let points: Vec<Point> = angles.into_iter().map(|angle| Point::polar(radius, angle)).collect();
    let spaced = points.windows(2).filter(|pair| pair[0].distance(pair[1]) >= gap).map(|pair| pair[1]);
    points.first().copied().into_iter().chain(spaced).collect()
}

fn add_circle(draft: &mut Draft, points: &[Point], arcs: bool) -> Built<Vec<usize>> {
    let vertices = points.iter().map(|&point| draft.vertex_at(point)).collect::<Built<Vec<_>>>()?;
    for (index, (a, b)) in around(&vertices).enumerate().filter(|(_, (a, b))| arcs && a != b) {
        let [before, from, to, after] = [points.len() - 1, 0, 1, 2].map(|step| points[(index + step) % points.len()]);
        draft.join_curved([a, b], Some([(to - before).unit(), (from - after).unit()]))?;
    }
    Ok(vertices)
}
