//! Positions and displacements.

use std::ops::{Add, Mul, Neg, Sub};

/// A position or a displacement. `y` grows northwards and `z` upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Point {
    pub const ORIGIN: Self = Self::flat(0.0, 0.0);

    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    pub const fn flat(x: f64, y: f64) -> Self {
        Self { x, y, z: 0.0 }
    }

    pub fn polar(radius: f64, angle: f64) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::flat(radius * cos, radius * sin)
    }

    /// The mean of the points, or the origin if there are none.
    pub fn mean(points: impl IntoIterator<Item = Self>) -> Self {
        let (sum, count) = points.into_iter().fold((Self::ORIGIN, 0.0), |(sum, count), p| (sum + p, count + 1.0));
        if count == 0.0 { sum } else { sum.map(|c| c / count) }
    }

    /// The least and the greatest of each coordinate, or the origin twice if there are no points.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> [Self; 2] {
        let widen = |[low, high]: [Self; 2], [p, _]: [Self; 2]| [low.zip(p, f64::min), high.zip(p, f64::max)];
        points.into_iter().map(|p| [p, p]).reduce(widen).unwrap_or_default()
    }

    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    pub fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    /// The point as seen from above.
    pub fn flattened(self) -> Self {
        Self::flat(self.x, self.y)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Positive if `other` lies anticlockwise of `self`, seen from above.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// Radians anticlockwise from east, from -π to π.
    pub fn angle(self) -> f64 {
        // `libm` rounds as Java does on every platform, which settles the order of edges that lie along each other.
        libm::atan2(self.y, self.x)
    }

    /// The same direction at length 1. A displacement too short to have a direction stays as it is.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length < EPSILON { self } else { self.map(|c| c / length) }
    }

    pub fn lerp(self, to: Self, fraction: f64) -> Self {
        self + (to - self) * fraction
    }

    /// Turned anticlockwise about the origin.
    pub fn rotated(self, radians: f64) -> Self {
        let (sin, cos) = sin_cos(radians);
        Self::new(self.x * cos - self.y * sin, self.y * cos + self.x * sin, self.z)
    }

    /// Turned a quarter anticlockwise.
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x, self.z)
    }
}

/// The sine and the cosine, correctly rounded, so that every platform builds the same boards. `libm` is a bit out at
/// angles such as 240°, which is enough to settle some ties otherwise than Ludii does.
pub(super) fn sin_cos(radians: f64) -> (f64, f64) {
    pxfm::f_sincos(radians)
}

/// Below this, a length or an area counts as nothing.
pub(super) const EPSILON: f64 = 1e-7;

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self.map(|c| c * factor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(f64::neg)
    }
}
