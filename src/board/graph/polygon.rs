//! Outlines that cut a board out of a tiling.

use std::f64::consts::TAU;

use super::draft::in_range;
use super::point::EPSILON;
use super::{Built, GraphError, Point, around};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub(super) corners: Vec<Point>,
}

impl Polygon {
    /// The corners, repeated `rotations` times at equal angles about the origin; clockwise if that is negative.
    pub fn new(mut corners: Vec<Point>, rotations: i32) -> Built<Self> {
        let (count, copies) = (corners.len(), rotations.unsigned_abs().max(1) as usize);
        Self::check_size(count.saturating_mul(copies))?;
        corners.iter().try_for_each(|&corner| in_range(corner).map(drop))?;
        if rotations < 0 {
            corners.reverse();
        }
        let mut angle = 0.0;
        for _ in 1..copies {
            angle += TAU / f64::from(rotations);
            for index in 0..count {
                corners.push(corners[index].rotated(angle));
            }
        }
        Ok(Self { corners })
    }

    /// A walk from the origin that sets out along `first` and turns a quarter before each further side: towards
    /// `second` at first, and the other way, going backwards, for a negative side.
    pub(super) fn from_square_sides(sides: &[i32], first: Point, second: Point) -> Built<Self> {
        let headings = [first, second, -first, -second];
        let (mut heading, mut at) = (3, Point::ORIGIN);
        let mut corners = vec![at];
        for &side in sides {
            heading = (heading + if side < 0 { 3 } else { 1 }) % 4;
            at = at + headings[heading] * f64::from(side);
            corners.push(at);
        }
        Self::new(corners, 0)
    }

    /// A walk over the rows and columns of a six-way lattice, with sides counted in sites. The list repeats until it
    /// has given five sides. A side below -1 only turns, the other way.
    pub(super) fn from_hexagonal_sides(sides: &[i32], place: impl Fn(f64, f64) -> Point) -> Built<Self> {
        const HEADINGS: [[f64; 2]; 6] = [[1., 0.], [1., 1.], [0., 1.], [-1., 0.], [-1., -1.], [0., -1.]];
        let (mut heading, mut row, mut column) = (1, 0.0, 0.0);
        let mut corners = vec![Point::ORIGIN];
        for &side in sides.iter().cycle().take(sides.len().max(5)) {
            let steps = f64::from(if side < 0 { side + 1 } else { side - 1 });
            heading = (heading + if steps < 0.0 { 5 } else { 1 }) % 6;
            if steps > 0.0 {
                (row, column) = (row + steps * HEADINGS[heading][0], column + steps * HEADINGS[heading][1]);
                corners.push(place(row, column));
            }
        }
        Self::new(corners, 0)
    }

    pub fn check_size(corners: usize) -> Built<()> {
        match corners {
            0 => Err(GraphError::Invalid("a polygon needs corners".into())),
            1..=limits::CORNERS => Ok(()),
            _ => Err(GraphError::TooLarge(format!("a shape may have at most {} corners", limits::CORNERS))),
        }
    }

    /// With each corner nudged, so that a clockwise outline takes in the sites that lie on it.
    pub(super) fn inflated(&self) -> Self {
        let count = self.corners.len();
        let nudged = |index: usize| {
            let [before, corner, after] = [count - 1, 0, 1].map(|offset| self.corners[(index + offset) % count]);
            let outward = ((corner - before).unit() * 0.1 + (corner - after).unit() * 0.1) * 0.5;
            if (corner - before).cross(after - before) < EPSILON { corner + outward } else { corner - outward }
        };
        Self { corners: (0..count).map(nudged).collect() }
    }

    /// By the even-odd rule, seen from above.
    pub(super) fn contains(&self, p: Point) -> bool {
        let passes_west = |&(b, a): &(Point, Point)| {
            (a.y < p.y) != (b.y < p.y) && a.x.min(b.x) <= p.x && a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) < p.x
        };
        around(&self.corners).filter(passes_west).count() % 2 == 1
    }

    /// Refuses to test so many points that it would take seconds.
    pub(super) fn afford(&self, tests: usize) -> Built<()> {
        if tests.saturating_mul(self.corners.len()) > limits::GRAPH_STEPS {
            return Err(GraphError::too_intricate());
        }
        Ok(())
    }
}
