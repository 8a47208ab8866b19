//! Finding what is near what, without comparing everything with everything.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::point::EPSILON;
use super::{Built, GraphError, Point, sort_by_float};
use crate::limits;

/// Numbered points, hashed for searches that reach a fixed distance.
pub(super) struct PointIndex {
    reach: f64,
    buckets: FxHashMap<[i64; 3], SmallVec<[(usize, Point); 1]>>,
}

impl PointIndex {
    pub fn new(reach: f64, points: impl IntoIterator<Item = Point>) -> Self {
        let mut index = Self { reach, buckets: FxHashMap::default() };
        for (number, point) in points.into_iter().enumerate() {
            index.insert(number, point);
        }
        index
    }

    fn bucket(&self, point: Point) -> [i64; 3] {
        let width = (2.5 * self.reach).max(EPSILON);
        [point.x, point.y, point.z].map(|c| (c / width).round() as i64)
    }

    pub fn insert(&mut self, number: usize, point: Point) {
        self.buckets.entry(self.bucket(point)).or_default().push((number, point));
    }

    pub fn remove(&mut self, number: usize, point: Point) {
        self.buckets.entry(self.bucket(point)).or_default().retain(|entry| entry.0 != number);
    }

    fn buckets_near(&self, point: Point) -> impl Iterator<Item = &[(usize, Point)]> {
        let [low, high] = [-self.reach, self.reach].map(|shift| self.bucket(point.map(|c| c + shift)));
        let span = move |axis: usize| low[axis]..=high[axis];
        let keys = span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| [x, y, z])));
        keys.filter_map(|key| self.buckets.get(&key)).map(SmallVec::as_slice)
    }

    /// The lowest-numbered point whose coordinates differ from these by less than the reach in all.
    pub fn find(&self, point: Point) -> Option<usize> {
        let first = |bucket: &[(usize, Point)]| bucket.iter().find(|p| coincide(p.1, point, self.reach)).map(|p| p.0);
        self.buckets_near(point).filter_map(first).min()
    }

    /// The points nearer than the reach, in ascending order.
    pub fn within(&self, point: Point) -> SmallVec<[usize; 16]> {
        let near = self.buckets_near(point).flatten().filter(|p| p.1.distance(point) < self.reach);
        let mut numbers: SmallVec<[usize; 16]> = near.map(|p| p.0).collect();
        numbers.sort_unstable();
        numbers
    }
}

pub(super) fn coincide(a: Point, b: Point, tolerance: f64) -> bool {
    let gap = (a - b).map(f64::abs);
    gap.x + gap.y + gap.z < tolerance
}

/// Visits each pair of segments, lower number first, that may come within `margin` of each other, seen from above.
pub(super) fn nearby_pairs(
    segments: &[[Point; 2]],
    margin: f64,
    mut visit: impl FnMut(usize, usize) -> Built<()>,
) -> Built<()> {
    // Sweeping along the longer side keeps few boxes open at once.
    let [low, high] = Point::bounds(segments.iter().flatten().copied());
    let tall = high.y - low.y > high.x - low.x;
    let lay = |p: Point| if tall { Point::flat(p.y, p.x) } else { p };
    let mut boxes: Vec<_> = segments.iter().map(|segment| Point::bounds(segment.map(lay))).enumerate().collect();
    sort_by_float(&mut boxes, |(_, [low, _])| low.x);
    let mut steps = 0;
    for (rank, &(a, [low, high])) in boxes.iter().enumerate() {
        for &(b, [start, end]) in boxes[rank + 1..].iter().take_while(|(_, [start, _])| start.x <= high.x + margin) {
            steps += 1;
            if start.y <= high.y + margin && low.y <= end.y + margin {
                visit(a.min(b), a.max(b))?;
            }
        }
        if steps > limits::GRAPH_STEPS {
            return Err(GraphError::too_intricate());
        }
    }
    Ok(())
}

/// How far along each segment the lines through them meet, seen from above, unless they are parallel.
pub(super) fn meeting([a, a_end]: [Point; 2], [b, b_end]: [Point; 2]) -> Option<[f64; 2]> {
    let (along_a, along_b) = (a_end - a, b_end - b);
    let turn = along_b.cross(along_a);
    (turn.abs() >= EPSILON).then(|| [along_b, along_a].map(|along| along.cross(b - a) * (1.0 / turn)))
}
