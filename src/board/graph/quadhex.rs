//! Hexagons filled with quadrilaterals, as in chess for three.

use std::f64::consts::{PI, TAU};

use super::faces::Crossings;
use super::lattice::Patch;
use super::{Basis, Built, Draft, Point, Size};

/// Six grids that meet at the centre.
pub fn sixths(Size(layers): Size) -> Built {
    let side = f64::from(layers);
    let height = side * 3_f64.sqrt() / 2.0;
    let (top, corner) = (Point::flat(0.0, height), Point::flat(side / 2.0, height));
    let flank = (corner + Point::flat(side, 0.0)) * 0.5;
    let patch = Patch::block(layers, layers)?;
    let mut draft = Draft::default();
    for sixth in 0..6 {
        let at = |row: i32, column: i32| {
            let rail = |from: Point, to| from.lerp(to, f64::from(row) / side).rotated(f64::from(sixth) * PI / 3.0);
            rail(Point::ORIGIN, flank).lerp(rail(top, corner), f64::from(column) / side)
        };
        for &(row, column) in &patch.0 {
            draft.line(at(row, column), at(row, column + 1))?;
            draft.line(at(row, column + 1), at(row + 1, column + 1))?;
            if row == layers - 1 {
                draft.line(at(layers, column + 1), at(layers, column))?;
            }
        }
    }
    Ok(draft.with_faces(Crossings::Avoided)?.cut_from(Basis::Other).sorted())
}

/// Three half chessboards, held apart by a triangle in the middle and a strip along each border.
pub fn thirds(Size(layers): Size) -> Built {
    let side = f64::from(layers);
    let base = Point::flat(0.0, -side * 3_f64.sqrt() / 2.0);
    let corner = Point::flat(-side / 2.0, base.y);
    let depth = side / (side + 0.5);
    let (apex, shoulder) = (base.lerp(Point::ORIGIN, depth), corner.lerp(Point::flat(-side, 0.0), depth / 2.0));
    let mirrored = |p: Point| Point::flat(-p.x, p.y);

    let mut third = Draft::default();
    for (file, rank) in Patch::block(layers, layers)?.0 {
        let cell = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(files, ranks)| {
            let across = f64::from(file + files) / side;
            corner.lerp(base, across).lerp(shoulder.lerp(apex, across), f64::from(rank + ranks) / side)
        });
        for cell in [cell, cell.map(mirrored)] {
            for (from, to) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
                third.line(cell[from], cell[to])?;
            }
        }
    }
    let [apex, west, east] = [third.vertex_at(apex)?, third.vertex_at(shoulder)?, third.vertex_at(mirrored(shoulder))?];

    let mut draft = Draft::default();
    let count = third.vertices.len();
    for turns in 0..3 {
        for position in third.positions() {
            draft.add_vertex((0..turns).fold(position, |p, _| p.rotated(TAU / 3.0)))?;
        }
        third.edges.iter().try_for_each(|edge| draft.add_edge(edge.ends.map(|end| end + turns * count), None))?;
    }
    for (from, to) in [(apex, apex), (east, west)] {
        (0..3).try_for_each(|turns| draft.join(from + turns * count, to + (turns + 1) % 3 * count))?;
    }
    Ok(draft.with_faces(Crossings::Avoided)?.cut_from(Basis::Other).sorted())
}
