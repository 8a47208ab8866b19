//! Single shapes, and the boards that have a ludeme of their own.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
use std::iter::successors;

use super::faces::Crossings;
use super::lattice::Patch;
use super::square::{self, Diagonals};
use super::tilings::{self, Shape};
use super::{Basis, Built, Draft, Graph, GraphError, Point, Polygon, Size};
use crate::board::SiteType;
use crate::limits;

/// A regular polygon or, with `star`, its corners joined across the middle.
pub fn regular(Size(sides): Size, star: bool, used: SiteType) -> Built {
    let first = if sides == 4 { FRAC_PI_4 } else { FRAC_PI_2 };
    let mut draft = Draft::default();
    for corner in 0..sides {
        draft.add_vertex(Point::polar(f64::from(sides) / TAU, first + f64::from(corner) / f64::from(sides) * TAU))?;
    }
    let count = draft.vertices.len();
    let stride = if star { (count - 1) / 2 } else { 1 };
    (0..count).try_for_each(|corner| draft.add_edge([corner, (corner + stride) % count], None))?;
    Ok(if used == SiteType::Cell { draft.with_faces(Crossings::Avoided)? } else { draft.finish() }.sorted())
}

/// Lines that fan out downwards from an apex, crossed by level ones. It has no faces.
pub fn wedge(Size(rows): Size, Size(columns): Size) -> Built {
    if columns < 2 {
        return Err(GraphError::Invalid("a wedge needs at least 2 columns".into()));
    }
    let top = f64::from(rows - 1);
    let mut draft = Draft::default();
    let mut above = vec![draft.add_vertex(Point::flat(top, top))?; columns as usize];
    for depth in (1..rows).map(f64::from) {
        let [west, east] = [top - depth, top + depth].map(|x| Point::flat(x, top - depth));
        let row =
            (0..columns).map(|column| draft.add_vertex(west.lerp(east, f64::from(column) / f64::from(columns - 1))));
        let row = row.collect::<Built<Vec<_>>>()?;
        above.iter().zip(&row).try_for_each(|(&upper, &lower)| draft.join(upper, lower))?;
        row.windows(2).try_for_each(|pair| draft.join(pair[0], pair[1]))?;
        above = row;
    }
    Ok(draft.finish())
}

/// A path that winds outwards from the origin, along the Archimedean spiral r = θ.
pub fn spiral(Size(turns): Size, Size(sites): Size, clockwise: bool) -> Built {
    let angles = spiral_angles(turns, sites)?;
    let mirrored = |point: Point| if clockwise { Point::flat(-point.x, point.y) } else { point };
    let heading = |angle: f64| Point::flat(1.0, angle).rotated(angle).unit();
    let mut draft = Draft::default();
    let mut previous = draft.add_vertex(Point::ORIGIN)?;
    // The first edge stands for most of a turn, and is drawn as a half circle.
    let mut leaving = -heading(angles[0]);
    for angle in angles {
        let vertex = draft.add_vertex(mirrored(Point::polar(angle, angle)))?;
        draft.add_edge([previous, vertex], Some([leaving, -heading(angle)].map(mirrored)))?;
        (previous, leaving) = (vertex, heading(angle));
    }
    draft.pivot_on(Point::ORIGIN);
    Ok(draft.finish().cut_from(Basis::Other))
}

/// The angle of each site of a spiral but the one at the centre. There are at least three.
fn spiral_angles(turns: i32, sites: i32) -> Built<Vec<f64>> {
    if turns < 3 {
        return Err(GraphError::Invalid("this spiral needs at least 3 turns".into()));
    }
    // The laps share the sites in the ratio 1 : 2 : 4 : 4 and so on.
    let weight = |lap: i32| 1 << (lap - 1).min(2);
    let total: i32 = (1..turns).map(weight).sum();
    if sites <= total {
        return Err(GraphError::Invalid(format!("this spiral needs more than {total} sites for its turns")));
    }
    let marks_of = |lap: i32| {
        let count = (sites - 1) / total * weight(lap);
        let space = TAU / f64::from(count);
        let setback = if lap == 2 || lap % 2 == 1 { space / 2.0 } else { 0.0 };
        successors(Some(TAU * f64::from(lap) - setback), move |angle| Some(angle + space)).take(count as usize)
    };
    let marks = (1..=turns + 1).flat_map(marks_of).chain(std::iter::repeat(0.0));
    // One mark more than is needed gives the last site a neighbour.
    let mut angles: Vec<f64> = marks.take(sites as usize).collect();
    // Two Gauss-Seidel sweeps of Laplacian smoothing ease the changes of spacing between laps.
    for _ in 0..2 {
        for site in 1..angles.len() - 1 {
            angles[site] = (angles[site - 1] + angles[site + 1]) / 2.0;
        }
    }
    angles.pop();
    angles[0] -= (angles[1] - angles[0]) / 2.0;
    Ok(angles)
}

/// Copies of some polygons, moved by `steps[0]` for each column and `steps[1]` for each row.
pub fn repeat(Size(rows): Size, Size(columns): Size, steps: [Point; 2], polygons: &[Polygon]) -> Built {
    let patch = Patch::block(rows, columns)?;
    let corners: usize = polygons.iter().map(|polygon| polygon.corners.len()).sum();
    if corners.saturating_mul(patch.0.len()) > limits::GRAPH_ELEMENTS {
        return Err(GraphError::too_intricate());
    }
    let mut draft = Draft::default();
    for (row, column) in patch.0 {
        let origin = steps[0] * f64::from(column) + steps[1] * f64::from(row);
        for polygon in polygons {
            draft.ring(polygon.corners.iter().map(|&corner| origin.flattened() + corner))?;
        }
    }
    Ok(draft.with_faces(Crossings::Allowed)?.sorted())
}

/// Where a mancala board keeps its stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stores {
    None,
    Outer,
    Inner,
}

/// The pits as vertices: the west store, the rows from the bottom up, then the east store.
///
/// For inner stores, or a `store_count` other than 2, Ludii lays out a square of `rows` by `rows` with no stores.
pub fn mancala(rows: i32, columns: i32, stores: Stores, store_count: i32) -> Built {
    if !(2..=6).contains(&rows) {
        return Err(GraphError::Invalid(format!("a mancala board has from 2 to 6 rows, not {rows}")));
    }
    if stores == Stores::Inner || store_count != 2 {
        return square::rectangle(Size(rows), Size(rows), Diagonals::None, SiteType::Vertex);
    }
    let row = square::rectangle(Size(1), Size::new(columns)?, Diagonals::None, SiteType::Vertex)?;
    let mut parts: Vec<Built> = (0..rows).map(|y| row.clone().shifted(Point::flat(0.0, y.into()))).collect();
    if stores == Stores::Outer {
        // Between two rows, a store is drawn in to come within reach of the pits beside it.
        let inset: f32 = [0.15, 0.0, 0.1, 0.0, 0.1][rows as usize - 2];
        let store = |x: f64| Graph::from_lists([Point::flat(x, f64::from(rows - 1) / 2.0)], []);
        parts.insert(0, store((inset - 1.0).into()));
        // For five rows Ludii adds a tenth and takes it away again, which does not quite cancel.
        let detour: f32 = if rows == 5 { 0.1 } else { 0.0 };
        parts.push(store(f64::from(columns as f32 + detour) - f64::from(inset + detour)));
    }
    Graph::union(parts.into_iter().collect::<Built<_>>()?, true)
}

/// The board that stands in for an endless table: a large square, hexagon or triangle of cells.
pub fn boardless(basis: Basis, size: Option<i32>) -> Built {
    let size = Size::new(size.unwrap_or(if basis == Basis::Hexagonal { 21 } else { 41 }))?;
    match basis {
        Basis::Hexagonal => tilings::hexagons(&Shape::Hexagon(size)),
        Basis::Triangular => tilings::triangles(&Shape::Triangle(size), SiteType::Cell),
        Basis::Square | Basis::Other => square::rectangle(size, size, Diagonals::None, SiteType::Cell),
    }
}
