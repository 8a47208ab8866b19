//! Moving a graph. Nothing is renumbered.

use super::draft::in_range;
use super::point::sin_cos;
use super::{Built, Graph, Point};

impl Graph {
    pub fn shifted(self, offset: Point) -> Built {
        self.mapped(|p| p + offset)
    }

    pub fn scaled(self, factors: Point) -> Built {
        self.mapped(|p| p.zip(factors, |c, factor| c * factor))
    }

    /// Turned anticlockwise about the centre of its bounding box.
    pub fn rotated(self, degrees: f64) -> Built {
        let [low, high] = Point::bounds(self.positions());
        let centre = low + (high - low) * 0.5;
        let (sin, cos) = sin_cos(degrees.to_radians());
        self.mapped(|p| {
            let Point { x, y, .. } = p - centre;
            Point::new(centre.x + x * cos - y * sin, centre.y + y * cos + x * sin, p.z)
        })
    }

    /// Leaning east by `slope` for each unit above its lowest vertex.
    pub fn skewed(self, slope: f64) -> Built {
        let [low, _] = Point::bounds(self.positions());
        self.mapped(|p| Point { x: p.x + (p.y - low.y) * slope, ..p })
    }

    fn mapped(mut self, map: impl Fn(Point) -> Point) -> Built {
        for vertex in &mut self.vertices {
            vertex.position = in_range(map(vertex.position))?;
            vertex.pivot = vertex.pivot.map(&map).map(in_range).transpose()?;
        }
        for tangent in self.edges.iter_mut().flat_map(|edge| edge.tangents.iter_mut().flatten()) {
            *tangent = (map(*tangent) - map(Point::ORIGIN)).unit() * tangent.length();
        }
        for face in &mut self.faces {
            face.position = Point::mean(face.vertices.iter().map(|&vertex| self.vertices[vertex].position));
        }
        Ok(self)
    }
}
