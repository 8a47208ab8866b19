//! Finding the rows, columns and levels of sites that need not lie on a grid.
//!
//! Sites are clustered in one dimension, by their distance from a baseline outside the board. Baselines are tried at
//! several slants, and the one that gives the fewest and tightest clusters wins.

use std::f64::consts::PI;

use super::plane::{self, Extent};
use crate::board::Point;

/// The slants that rows may have, in degrees.
const ROW_SLANTS: [f64; 5] = [0.0, 15.0, 30.0, 45.0, 60.0];
/// The angles that columns may make with the rows, in degrees.
const COLUMN_SLANTS: [f64; 3] = [90.0, 105.0, 120.0];
/// How far a site may be from the mean of its cluster, as a share of the usual distance between sites.
const TOLERANCE: f64 = 0.6;
/// What each cluster adds to the cost of a slant, however tight it is.
const CLUSTER_COST: f64 = 0.01;
/// A slant that costs this much is never chosen.
const PROHIBITIVE_COST: f64 = 1000.0;

/// The row, the column and the level of each point. The slants are those that suit `guide`.
pub fn coordinates(points: &[Point], guide: &[Point]) -> [Vec<i32>; 3] {
    let (cloud, guide) = (Cloud::new(points), Cloud::new(guide));
    let radians = |degrees: f64| degrees / 180.0 * PI;
    let row_slant = guide.best_slant(guide.south(), ROW_SLANTS.map(radians));
    let column_slant = guide.best_slant(guide.west(), COLUMN_SLANTS.map(|angle| row_slant + radians(angle)));
    [cloud.distances(cloud.south(), row_slant), cloud.distances(cloud.west(), column_slant), heights(points)]
        .map(|values| cluster_numbers(&values, cloud.tolerance()))
}

/// The rank of each point's height among the distinct heights.
pub fn exact_levels(points: &[Point]) -> Vec<i32> {
    let mut levels = heights(points);
    levels.sort_unstable_by(f64::total_cmp);
    levels.dedup();
    points.iter().map(|point| levels.partition_point(|&level| level < point.z) as i32).collect()
}

fn heights(points: &[Point]) -> Vec<f64> {
    points.iter().map(|point| point.z).collect()
}

/// Points with their bounding box.
struct Cloud<'a> {
    points: &'a [Point],
    extent: Extent,
}

impl<'a> Cloud<'a> {
    fn new(points: &'a [Point]) -> Self {
        Self { points, extent: Extent::of(points) }
    }

    /// Where the baseline of the rows is pinned.
    fn south(&self) -> Point {
        Point::flat((self.extent.left + self.extent.right) / 2.0, self.extent.bottom - self.extent.height())
    }

    /// Where the baseline of the columns is pinned.
    fn west(&self) -> Point {
        Point::flat(self.extent.left - self.extent.width(), (self.extent.bottom + self.extent.top) / 2.0)
    }

    fn tolerance(&self) -> f64 {
        let side = (self.extent.width() + self.extent.height()) / 2.0;
        TOLERANCE * (side / (self.points.len() as f64).sqrt())
    }

    /// How far each point is from the line through `pin` at a slant, or from `pin` itself if the cloud has no width.
    fn distances(&self, pin: Point, slant: f64) -> Vec<f64> {
        let along = pin + Point::polar(self.extent.width(), slant);
        self.points.iter().map(|&point| plane::distance_to_line(point, pin, along)).collect()
    }

    /// The first of the slants whose clusters cost least, or 0 if none will do.
    fn best_slant(&self, pin: Point, slants: impl IntoIterator<Item = f64>) -> f64 {
        let cost = |&slant: &f64| {
            let clusters = clusters(self.distances(pin, slant), self.tolerance());
            clusters.iter().map(Cluster::looseness).sum::<f64>() + CLUSTER_COST * clusters.len() as f64
        };
        plane::least(slants, cost).filter(|&(_, cost)| cost < PROHIBITIVE_COST).map_or(0.0, |(slant, _)| slant)
    }
}

/// A run of values that lie close together.
struct Cluster {
    sum: f64,
    size: f64,
    greatest: f64,
}

impl Cluster {
    fn mean(&self) -> f64 {
        self.sum / self.size
    }

    fn looseness(&self) -> f64 {
        let overhang = self.greatest - self.mean();
        overhang * overhang / self.size
    }
}

/// Sequential clustering: in ascending order, each value joins the last cluster if it is near its running mean.
fn clusters(mut values: Vec<f64>, tolerance: f64) -> Vec<Cluster> {
    values.sort_unstable_by(f64::total_cmp);
    let mut clusters: Vec<Cluster> = Vec::new();
    for value in values {
        match clusters.last_mut() {
            Some(last) if value == last.greatest || (value - last.mean()).abs() <= tolerance => {
                *last = Cluster { sum: last.sum + value, size: last.size + 1.0, greatest: value };
            }
            _ => clusters.push(Cluster { sum: value, size: 1.0, greatest: value }),
        }
    }
    clusters
}

/// The number of each value's cluster, from the least.
fn cluster_numbers(values: &[f64], tolerance: f64) -> Vec<i32> {
    let clusters = clusters(values.to_vec(), tolerance);
    values.iter().map(|&value| clusters.partition_point(|cluster| cluster.greatest < value) as i32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_at_exactly_the_tolerance_joins_the_cluster() {
        assert_eq!(cluster_numbers(&[2.0, 0.0, 1.0, 3.5], 1.0), [1, 0, 0, 2]);
    }

    #[test]
    fn each_distinct_height_is_a_level() {
        let points = [0.5, 0.0, 0.5001, -0.0].map(|z| Point::new(0.0, 0.0, z));
        assert_eq!(exact_levels(&points), [1, 0, 2, 0]);
    }
}
