//! Single shapes, and the boards that have a ludeme of their own.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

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

/// One path that winds out from the origin. Its second and third laps each have twice the sites of the lap before.
pub fn spiral(Size(turns): Size, Size(sites): Size, clockwise: bool) -> Built {
    let share = |lap: i32| 1 << (lap - 1).min(2);
    let shares: i32 = (1..turns).map(share).sum();
    if turns < 3 || sites <= shares {
        let needs =
            if turns < 3 { "at least 3 turns".into() } else { format!("more than {shares} sites for its turns") };
        return Err(GraphError::Invalid(format!("this spiral needs {needs}")));
    }
    let mut angles = vec![0.0];
    for lap in 1..=turns + 1 {
        let steps = (sites - 1) / shares * share(lap);
        let step = TAU / f64::from(steps);
        let start = TAU * f64::from(lap) - if lap == 2 || lap % 2 == 1 { step / 2.0 } else { 0.0 };
        angles.extend(std::iter::successors(Some(start), |angle| Some(angle + step)).take(steps as usize));
    }
    let sites = sites as usize;
    angles.resize(sites + 1, 0.0);
    for site in (2..sites).chain(2..sites) {
        angles[site] = (angles[site - 1] + angles[site + 1]) / 2.0;
    }
    angles[1] -= (angles[2] - angles[1]) / 2.0;

    let mut draft = Draft::default();
    for &angle in &angles[..sites] {
        let Point { x, y, .. } = Point::polar(angle, angle);
        draft.add_vertex(Point::flat(if clockwise { 0.0 - x } else { x }, y))?;
    }
    for site in 1..sites {
        let [before, from, to] = [site.saturating_sub(2), site - 1, site].map(|site| draft.position(site));
        draft.add_edge([site - 1, site], Some([(to - before).unit(), (to - from).unit()]))?;
    }
    draft.pivot_on(Point::ORIGIN);
    Ok(draft.finish().cut_from(Basis::Other))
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
