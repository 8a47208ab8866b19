//! Outlines that cut a board out of a tiling.

use std::f64::consts::TAU;

use super::draft::in_range;
use super::point::EPSILON;
use super::{Built, GraphError, Point, around};
use crate::limits;

/// The steps of a six-way lattice as row and column, clockwise from east.
const SIX_WAYS: [(f64, f64); 6] = [(0.0, 1.0), (-1.0, 0.0), (-1.0, -1.0), (0.0, -1.0), (1.0, 0.0), (1.0, 1.0)];
/// The furthest that inflating a polygon moves a corner.
const INFLATION: f64 = 0.1;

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

    /// The path of a turtle that starts at the origin and makes a quarter turn before each side, so that it heads
    /// along `first`, `second`, `-first` and `-second` in turn. For a negative side it turns the other way and reverses.
    pub(super) fn from_square_sides(sides: &[i32], first: Point, second: Point) -> Built<Self> {
        let headings = [first, second, -first, -second];
        let (mut corners, mut here, mut heading) = (vec![Point::ORIGIN], Point::ORIGIN, 3);
        for &side in sides {
            heading = (heading + if side < 0 { 3 } else { 1 }) % headings.len();
            here = here + headings[heading] * f64::from(side);
            corners.push(here);
        }
        Self::new(corners, 0)
    }

    /// The path of a turtle on a six-way lattice, which turns a sixth to the right before each side. Sides are counted
    /// in sites, so one of less than 2 is only a turn. `place` gives the position of a row and column.
    pub(super) fn from_hexagonal_sides(sides: &[i32], place: impl Fn(f64, f64) -> Point) -> Built<Self> {
        let (mut row, mut column, mut heading) = (0.0, 0.0, 5);
        let mut corners = vec![place(row, column)];
        // Five sides make a hexagon, since the way back is the sixth.
        for &side in sides.iter().cycle().take(sides.len().max(5)) {
            let turns_left = side == 0 || side < -1;
            heading = (heading + if turns_left { 5 } else { 1 }) % SIX_WAYS.len();
            if side > 1 {
                let ((up, along), steps) = (SIX_WAYS[heading], f64::from(side - 1));
                (row, column) = (row + up * steps, column + along * steps);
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

    /// Each corner moved a little to the left along its bisector, the more the sharper it is. So a clockwise polygon
    /// takes in the sites on its sides, and an anticlockwise one leaves them out.
    pub(super) fn inflated(&self) -> Self {
        let count = self.corners.len();
        let moved = |corner: usize| {
            let [before, here, after] = [count - 1, 0, 1].map(|ahead| self.corners[(corner + ahead) % count]);
            let (arriving, leaving) = (here - before, after - here);
            let outwards = (arriving.unit() - leaving.unit()) * (INFLATION / 2.0);
            let turns_left = arriving.cross(leaving) >= EPSILON;
            if turns_left { here - outwards } else { here + outwards }
        };
        Self { corners: (0..count).map(moved).collect() }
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
