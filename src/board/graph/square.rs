//! Boards on the square grid.

use std::f64::consts::SQRT_2;

use super::faces::Crossings;
use super::lattice::{Frame, Patch, window};
use super::{Basis, Built, Draft, Graph, Outline, Point, Size};
use crate::board::SiteType;

/// Which diagonals of the squares are edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonals {
    None,
    /// Both, meeting at a new vertex.
    Solid,
    /// Both, crossing without a vertex.
    SolidNoSplit,
    /// One, leaning the other way from square to square.
    Alternating,
    /// One, making diamonds about the centre.
    Concentric,
    /// Those on the long diagonals.
    Radiating,
}

/// The sizes count cells if the game is played on cells, and vertices otherwise.
pub fn rectangle(rows: Size, columns: Size, diagonals: Diagonals, used: SiteType) -> Built {
    let (rows, columns) = (rows.in_vertices(used), columns.in_vertices(used));
    let grid = grid(&Patch::block(rows, columns)?, diagonals, (rows / 2, columns / 2))?;
    Ok(grid.cut_from(Basis::Square))
}

/// A rectangle with ever smaller layers stacked on it, each vertex resting on four.
pub fn pyramid(rows: Size, columns: Size, used: SiteType) -> Built {
    let (rows, columns) = (rows.in_vertices(used), columns.in_vertices(used));
    let mut draft = Draft::default();
    for layer in 0..rows.min(columns) {
        let corner = Point::new(0.5, 0.5, 1.0 / SQRT_2) * f64::from(layer);
        for (row, column) in Patch::block(rows - layer, columns - layer)?.0 {
            draft.add_vertex(corner + at(column, row))?;
        }
    }
    draft.join_neighbours()?;
    Ok(draft.with_faces(Crossings::Allowed)?.cut_from(Basis::Square).sorted())
}

/// A stepped diamond with `side` cells along each side.
pub fn diamond(Size(side): Size, diagonals: Diagonals) -> Built {
    let from_middle = |line: i32| (2 * (line - side) + 1).abs();
    let patch = Patch::filter(0..2 * side, 0..2 * side, |r, c| from_middle(r) + from_middle(c) <= 2 * side + 1)?;
    grid(&patch, diagonals, (side, side))
}

pub fn outlined(outline: &Outline, diagonals: Diagonals) -> Built {
    let polygon = outline.on_squares(at(0, 1), at(1, 0))?;
    let [row, column] = window(&polygon, 2).map(|lines| (lines.start + lines.end - 1) / 2);
    grid(&Patch::inside(&polygon, Frame::upright(1.0), 2)?, diagonals, (row, column))
}

fn at(x: i32, y: i32) -> Point {
    Point::flat(x.into(), y.into())
}

fn grid(patch: &Patch, diagonals: Diagonals, (middle_row, middle_column): (i32, i32)) -> Built {
    let mut draft = patch.stamp(Frame::upright(1.0), &[Point::ORIGIN])?;
    for &(row, column) in &patch.0 {
        let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| draft.find_vertex(at(column + x, row + y)));
        let [Some(south_west), Some(north_west), Some(north_east), Some(south_east)] = corners else { continue };
        let [rising, falling] = match diagonals {
            Diagonals::None | Diagonals::Radiating => break,
            Diagonals::Solid => {
                let centre = draft.add_vertex(at(column, row) + Point::flat(0.5, 0.5))?;
                corners.into_iter().flatten().try_for_each(|corner| draft.join(corner, centre))?;
                continue;
            }
            Diagonals::SolidNoSplit => [true, true],
            Diagonals::Alternating => [true, false].map(|even| even == ((row + column) % 2 == 0)),
            Diagonals::Concentric => [false, true].map(|same| same == ((row < middle_row) == (column < middle_column))),
        };
        if rising {
            draft.join(south_west, north_east)?;
        }
        if falling {
            draft.join(north_west, south_east)?;
        }
    }
    if diagonals == Diagonals::Radiating {
        // Ludii takes the middle row for x and the middle column for y, which is off centre on an oblong board.
        let hub = at(middle_row, middle_column);
        for inner in 0..draft.vertices.len() {
            let position = draft.position(inner);
            for step in [at(1, 1), at(1, -1), at(-1, -1), at(-1, 1)] {
                let on_ray = (position - hub).cross(step) == 0.0 && (position - hub).dot(step) >= 0.0;
                if on_ray && let Some(outer) = draft.find_vertex(position + step) {
                    draft.join(inner, outer)?;
                }
            }
        }
    }
    Ok(Graph { basis: Some(Basis::Square), ..draft.with_faces(Crossings::Allowed)? }.sorted())
}
