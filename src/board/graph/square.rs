//! Boards on the square grid.

use super::faces::Crossings;
use super::{Basis, Built, Draft, Point};

/// A grid with this many rows and columns of vertices.
pub fn rectangle(rows: i32, columns: i32) -> Built {
    let mut draft = Draft::default();
    for row in 0..rows {
        for column in 0..columns {
            draft.add_vertex(Point::flat(column.into(), row.into()))?;
        }
    }
    draft.join_neighbours()?;
    Ok(draft.with_faces(Crossings::Allowed)?.cut_from(Basis::Square).sorted())
}
