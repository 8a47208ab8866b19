//! Geometry as seen from above: heights are ignored.

use std::f64::consts::TAU;

use crate::board::Point;

/// Lengths and areas below this are rounding error.
pub const EPSILON: f64 = 1e-7;

/// The distance between two points.
pub fn distance(a: Point, b: Point) -> f64 {
    distance_squared(a, b).sqrt()
}

/// The square of [`distance`].
pub fn distance_squared(a: Point, b: Point) -> f64 {
    let (dx, dy) = (b.x - a.x, b.y - a.y);
    dx * dx + dy * dy
}

/// The angle of `to` as seen from `from`, anticlockwise from east, between -π and π.
pub fn angle(from: Point, to: Point) -> f64 {
    // The last bit orders steps that lie in line, and `libm` rounds as Java does on every platform.
    libm::atan2(to.y - from.y, to.x - from.x)
}

/// Which of `count` equal sectors holds an angle. Sector 0 is centred on east, and they run anticlockwise.
pub fn sector(angle: f64, count: usize) -> usize {
    let width = TAU / count as f64;
    ((if angle < 0.0 { angle + TAU } else { angle } + width / 2.0) / width) as usize % count
}

/// Twice the area of a triangle: positive if `c` lies to the left of the line from `a` to `b`.
pub fn cross(a: Point, b: Point, c: Point) -> f64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// How far a point is from the whole line through `a` and `b`.
pub fn distance_to_line(point: Point, a: Point, b: Point) -> f64 {
    if (b.x - a.x).abs() + (b.y - a.y).abs() < EPSILON {
        return distance(point, a);
    }
    let area = cross(a, b, point);
    (area * area / distance_squared(a, b)).sqrt()
}

/// The tangent of the angle by which a path turns at `b`: infinite from a right angle on.
pub fn bend(a: Point, b: Point, c: Point) -> f64 {
    let (before, after) = ((b.x - a.x, b.y - a.y), (c.x - b.x, c.y - b.y));
    let along = before.0 * after.0 + before.1 * after.1;
    if along > 0.0 { ((before.0 * after.1 - before.1 * after.0) / along).abs() } else { f64::INFINITY }
}

/// Whether two segments that are not parallel have a point in common.
pub fn segments_meet(first: [Point; 2], second: [Point; 2]) -> bool {
    segments_cross(first, second, -EPSILON)
}

/// Whether two segments meet at least `margin` of their length from each end.
pub fn segments_cross([a, b]: [Point; 2], [c, d]: [Point; 2], margin: f64) -> bool {
    let skew = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
    let within = |area: f64| (margin..=1.0 - margin).contains(&(area / skew));
    skew.abs() >= EPSILON && within(cross(c, d, a)) && within(-cross(a, b, c))
}

/// Whether a polygon holds a point, by the even-odd rule.
pub fn encloses(polygon: &[Point], point: Point) -> bool {
    let before = polygon.last().into_iter().chain(polygon);
    let passes_to_the_left = |(a, b): &(&Point, &Point)| {
        (a.y < point.y) != (b.y < point.y)
            && a.x.min(b.x) <= point.x
            && a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) < point.x
    };
    polygon.iter().zip(before).filter(passes_to_the_left).count() % 2 == 1
}

/// The first of the items with the least score.
pub fn least<T>(items: impl IntoIterator<Item = T>, mut score: impl FnMut(&T) -> f64) -> Option<(T, f64)> {
    let scored = items.into_iter().map(|item| {
        let score = score(&item);
        (item, score)
    });
    scored.reduce(|best, next| if next.1 < best.1 { next } else { best })
}

/// The smallest upright rectangle around some points.
#[derive(Clone, Copy)]
pub struct Extent {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

impl Extent {
    pub fn of(points: &[Point]) -> Extent {
        let nothing = Extent { left: f64::MAX, right: f64::MIN, bottom: f64::MAX, top: f64::MIN };
        points.iter().fold(nothing, |extent, point| Extent {
            left: extent.left.min(point.x),
            right: extent.right.max(point.x),
            bottom: extent.bottom.min(point.y),
            top: extent.top.max(point.y),
        })
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.top - self.bottom
    }

    pub fn holds(self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.bottom..=self.top).contains(&point.y)
    }
}
