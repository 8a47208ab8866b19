//! Periodic tilings: a motif of vertices, stamped at each place of a patch of a lattice.

use std::ops::Range;

use super::{Basis, Built, Draft, Graph, GraphError, Point, Polygon};
use crate::limits;

/// The shape of a board that is not given by its size.
#[derive(Clone, Debug)]
pub enum Outline {
    Polygon(Polygon),
    /// The lengths of its sides, in order.
    Sides(Vec<i32>),
}

/// Where each row and column of a lattice lies.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub row: Point,
    pub column: Point,
    pub scale: Point,
}

impl Frame {
    pub fn upright(spacing: f64) -> Self {
        Self::sheared(0.0, spacing, spacing)
    }

    /// Level rows, each starting `shear` columns to the east of the one below.
    pub fn sheared(shear: f64, x: f64, y: f64) -> Self {
        Self { row: Point::flat(shear, 1.0), column: Point::flat(1.0, 0.0), scale: Point::flat(x, y) }
    }

    /// Rows and columns rise to either side from the bottom corner.
    pub fn on_corner(x: f64, y: f64) -> Self {
        Self { row: Point::flat(-1.0, 0.5), column: Point::flat(1.0, 0.5), scale: Point::flat(x, y) }
    }

    pub fn place(self, row: f64, column: f64) -> Point {
        (self.column * column + self.row * row).zip(self.scale, |a, b| a * b)
    }
}

/// Some places of a lattice, as row and column, in ascending order.
pub(super) struct Patch(pub Vec<(i32, i32)>);

impl Patch {
    pub fn filter(rows: Range<i32>, columns: Range<i32>, keep: impl Fn(i32, i32) -> bool) -> Built<Self> {
        let mut places = Vec::new();
        for (done, row) in rows.enumerate() {
            places.extend(columns.clone().filter(|&column| keep(row, column)).map(|column| (row, column)));
            if places.len() > limits::SITES {
                return Err(GraphError::too_many("vertices"));
            } else if done * columns.len() > limits::GRAPH_STEPS {
                return Err(GraphError::too_intricate());
            }
        }
        if places.is_empty() {
            Err(GraphError::Invalid("this shape takes in no sites".into()))
        } else {
            Ok(Self(places))
        }
    }

    pub fn block(rows: i32, columns: i32) -> Built<Self> {
        Self::filter(0..rows, 0..columns, |_, _| true)
    }

    pub fn triangle(side: i32) -> Built<Self> {
        Self::filter(0..side, 0..side, |row, column| row <= column)
    }

    /// A hexagon with four sides of one length and two of another.
    pub fn prism(side: i32, length: i32) -> Built<Self> {
        let span = 0..side + length - 1;
        Self::filter(span.clone(), span, |row, column| (row - column).abs() < side)
    }

    pub fn hexagon(side: i32) -> Built<Self> {
        Self::prism(side, side)
    }

    /// An upright rectangle on a sheared lattice, whose odd rows are one place shorter.
    pub fn staggered(rows: i32, columns: i32) -> Built<Self> {
        Self::filter(0..rows, 0..rows + columns, |row, column| ((row + 1) / 2..columns + row / 2).contains(&column))
    }

    /// Two large triangles, one of them upside down.
    pub fn star(point: i32) -> Built<Self> {
        Self::filter(0..4 * point + 1, 0..4 * point + 1, |row, column| {
            let axes = [row - 2 * point, 2 * point - column, column - row];
            axes.iter().all(|&along| along <= point) || axes.iter().all(|&along| along >= -point)
        })
    }

    /// The places inside a polygon, among those of its `window`.
    pub fn inside(polygon: &Polygon, frame: Frame, margin: i32) -> Built<Self> {
        let [rows, columns] = window(polygon, margin);
        let polygon = polygon.inflated();
        let searched = rows.len().saturating_mul(columns.len());
        polygon.afford(searched)?;
        let patch =
            Self::filter(rows, columns, |row, column| polygon.contains(frame.place(row.into(), column.into())))?;
        // Work is charged by the sites that it yields, so it must stay in proportion to them.
        if searched > 1000 * patch.0.len() { Err(GraphError::too_intricate()) } else { Ok(patch) }
    }

    /// The motif at each place, with all vertices that are one unit apart joined.
    pub fn stamp(&self, frame: Frame, motif: &[Point]) -> Built<Draft> {
        let mut draft = Draft::default();
        for &(row, column) in &self.0 {
            for &offset in motif {
                draft.vertex_at(frame.place(row.into(), column.into()) + offset)?;
            }
        }
        draft.join_neighbours()?;
        Ok(draft)
    }

    /// The stamped graph with its faces, not yet sorted. Ludii holds its coordinates in single precision.
    pub fn tile(&self, frame: Frame, motif: &[Point], basis: Basis) -> Built {
        let mut draft = self.stamp(frame, motif)?;
        draft.round_positions();
        Ok(Graph { basis: Some(basis), ..draft.assemble()? })
    }
}

/// The rows and columns that Ludii searches for a polygon's sites. It reads the polygon's bounds as if they were
/// rows and columns, so on a fine or sheared lattice a large polygon loses its far corners.
pub(super) fn window(polygon: &Polygon, margin: i32) -> [Range<i32>; 2] {
    let [low, high] = Point::bounds(polygon.inflated().corners);
    [(low.y, high.y), (low.x, high.x)].map(|(low, high)| low as i32 - margin..high as i32 + margin + 1)
}

impl Outline {
    pub(super) fn on_squares(&self, first: Point, second: Point) -> Built<Polygon> {
        match self {
            Self::Polygon(polygon) => Ok(polygon.clone()),
            Self::Sides(sides) => Polygon::from_square_sides(sides, first, second),
        }
    }

    pub(super) fn on_hexagons(&self, frame: Frame, margin: i32) -> Built<Patch> {
        match self {
            Self::Polygon(polygon) => Patch::inside(polygon, frame, margin),
            Self::Sides(sides) => {
                let polygon = Polygon::from_hexagonal_sides(sides, |row, column| frame.place(row, column))?;
                Patch::inside(&polygon, frame, margin)
            }
        }
    }
}
