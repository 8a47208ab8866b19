//! Hexagons filled with quadrilaterals, as in chess for three.
//!
//! A cell is listed from whichever of its corners was added first. Drawing the cells column by column starts each where
//! Ludii does.

use std::f64::consts::{PI, TAU};

use super::faces::Crossings;
use super::lattice::Patch;
use super::tilings::RISE;
use super::{Basis, Built, Draft, Point, Size, around};

/// A quadrilateral ruled into `size` by `size` cells.
#[derive(Clone, Copy)]
struct Grid {
    /// The side that is row 0, from column 0 to the last.
    base: [Point; 2],
    /// The opposite side, in the same direction.
    top: [Point; 2],
    size: i32,
}

impl Grid {
    /// Where two of its lines cross, by bilinear interpolation.
    fn point(self, (row, column): (i32, i32)) -> Point {
        let fraction = |line: i32| f64::from(line) / f64::from(self.size);
        let [foot, head] = [self.base, self.top].map(|[first, last]| first.lerp(last, fraction(column)));
        foot.lerp(head, fraction(row))
    }

    fn rotated(self, radians: f64) -> Self {
        let [base, top] = [self.base, self.top].map(|side| side.map(|corner| corner.rotated(radians)));
        Self { base, top, ..self }
    }
}

/// Six kites that meet at the centre, one about each corner of the hexagon.
pub fn sixths(Size(layers): Size) -> Built {
    let side = f64::from(layers);
    let (north, corner) = (Point::flat(0.0, side * RISE), Point::flat(side / 2.0, side * RISE));
    let north_east = corner.lerp(Point::flat(side, 0.0), 0.5);
    let first_kite = Grid { base: [Point::ORIGIN, north_east], top: [north, corner], size: layers };

    let cells = Patch::block(layers, layers)?;
    let mut draft = Draft::default();
    for sixth in 0..6 {
        let kite = first_kite.rotated(f64::from(sixth) * PI / 3.0);
        for &(column, row) in &cells.0 {
            let mut corner = |up, along| draft.vertex_at(kite.point((row + up, column + along)));
            let [inner, left, outer, right] = [corner(0, 0)?, corner(1, 0)?, corner(1, 1)?, corner(0, 1)?];
            // Edges run outwards, except that the whole rim runs clockwise.
            let last = if column + 1 == layers { [outer, right] } else { [right, outer] };
            for [from, to] in [[inner, left], [left, outer], last, [inner, right]] {
                draft.join(from, to)?;
            }
        }
    }
    finish(draft)
}

/// Three parts, each standing on a side of the hexagon, with a strip between each two and a triangle in the middle.
///
/// A part is two grids that mirror each other. Their rows count from the side, and their columns towards the axis
/// between them. The top row runs from a *shoulder* on the rim to the *apex* on the axis.
pub fn thirds(Size(layers): Size) -> Built {
    let side = f64::from(layers);
    let (corner, south) = (Point::flat(-side / 2.0, -side * RISE), Point::flat(0.0, -side * RISE));
    // A side that two parts share has as many edges for each as there are layers, and one for the strip.
    let share = side / (2.0 * side + 1.0);
    let (shoulder, apex) = (corner.lerp(Point::flat(-side, 0.0), share), south.lerp(Point::ORIGIN, 2.0 * share));
    let west_half = Grid { base: [corner, south], top: [shoulder, apex], size: layers };

    let cells = Patch::block(layers, layers)?;
    let mut draft = Draft::default();
    let mut tops = Vec::new();
    for third in 0..3 {
        let point = |half: Half, place| {
            let southern = half.mirror(west_half.point(place));
            (0..third).fold(southern, |point, _| point.rotated(TAU / 3.0))
        };
        for &(column, row) in &cells.0 {
            for half in [Half::West, Half::East] {
                let mut corner = |up, along| draft.vertex_at(point(half, (row + up, column + along)));
                let [near, above, beside, far] = [corner(0, 0)?, corner(1, 0)?, corner(0, 1)?, corner(1, 1)?];
                for [from, to] in [[near, above], [near, beside], [above, far], [beside, far]] {
                    draft.join(from, to)?;
                }
            }
        }
        let top = |half, column| point(half, (layers, column));
        tops.push([top(Half::West, 0), top(Half::West, layers), top(Half::East, 0)]);
    }
    for ([_, apex, east_shoulder], [next_west_shoulder, next_apex, _]) in around(&tops) {
        draft.line(east_shoulder, next_west_shoulder)?;
        draft.line(apex, next_apex)?;
    }
    finish(draft)
}

/// One of the two grids of a part, named as they lie in the south.
#[derive(Clone, Copy)]
enum Half {
    West,
    East,
}

impl Half {
    fn mirror(self, western: Point) -> Point {
        match self {
            Self::West => western,
            Self::East => Point::flat(-western.x, western.y),
        }
    }
}

fn finish(draft: Draft) -> Built {
    Ok(draft.with_faces(Crossings::Avoided)?.cut_from(Basis::Other).sorted())
}
