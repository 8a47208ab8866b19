//! Boards of hexagons, of triangles and of the semi-regular tilings.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::faces::Crossings;
use super::lattice::{Frame, Patch};
use super::{Basis, Built, Draft, Outline, Point, Size};
use crate::board::SiteType;

const ROOT_3: f64 = 1.732_050_807_568_877_2;
/// The height of a triangle with sides of one unit.
const RISE: f64 = ROOT_3 / 2.0;

/// The shape of a board of hexagons or triangles.
#[derive(Clone, Debug)]
pub enum Shape {
    Triangle(Size),
    Hexagon(Size),
    Diamond(Size),
    Prism(Size, Size),
    Rectangle(Size, Size),
    Star(Size),
    Outline(Outline),
}

/// A hexagon that stands on a corner, clockwise from the top.
const HEXAGON: [Point; 6] = [
    Point::flat(0.0, 1.0),
    Point::flat(RISE, 0.5),
    Point::flat(RISE, -0.5),
    Point::flat(0.0, -1.0),
    Point::flat(-RISE, -0.5),
    Point::flat(-RISE, 0.5),
];

fn transposed(point: Point) -> Point {
    Point::flat(point.y, point.x)
}

pub fn hexagons(shape: &Shape) -> Built {
    let level = (Frame::sheared(-0.5, ROOT_3, 1.5), HEXAGON);
    let on_corner = (Frame::on_corner(1.5, ROOT_3), HEXAGON.map(transposed));
    let (patch, (frame, motif)) = match *shape {
        Shape::Hexagon(Size(side)) => return hexagon_of_hexagons(side, level.0),
        Shape::Triangle(Size(side)) => (Patch::triangle(side), level),
        Shape::Diamond(Size(side)) => (Patch::block(side, side), on_corner),
        Shape::Prism(Size(side), Size(length)) => (Patch::prism(side, length), on_corner),
        Shape::Rectangle(Size(rows), Size(columns)) => (Patch::staggered(rows, columns), level),
        Shape::Star(Size(point)) => (Patch::star(point), level),
        Shape::Outline(ref outline) => (outline.on_hexagons(level.0, 3), level),
    };
    Ok(patch?.tile(frame, &motif, Basis::Hexagonal)?.sorted())
}

/// Unlike the other shapes it is drawn in zigzag lines from the bottom up, in double precision, and has no basis.
fn hexagon_of_hexagons(side: i32, frame: Frame) -> Built {
    let patch = Patch::hexagon(side)?;
    let mut draft = Draft::default();
    for (rows, [west, tip, east]) in [(0..side, [4, 3, 2]), (side - 1..2 * side, [5, 0, 1])] {
        for cells in patch.0.chunk_by(|a, b| a.0 == b.0).filter(|cells| rows.contains(&cells[0].0)) {
            let corners = cells.iter().flat_map(|cell| [(cell, west), (cell, tip)]);
            for (&(row, column), corner) in corners.chain(cells.last().map(|cell| (cell, east))) {
                draft.add_vertex(frame.place(row.into(), column.into()) + HEXAGON[corner])?;
            }
        }
    }
    draft.join_neighbours()?;
    Ok(draft.with_faces(Crossings::Allowed)?.sorted())
}

/// Except for stars and outlines, sizes count cells if the game is played on cells, and vertices otherwise.
pub fn triangles(shape: &Shape, used: SiteType) -> Built {
    let (level, on_corner) = (Frame::sheared(-0.5, 1.0, RISE), Frame::on_corner(RISE, 1.0));
    let count = |size: Size| size.in_vertices(used);
    let (patch, frame) = match *shape {
        Shape::Hexagon(side) => return hexagon_of_triangles(count(side), level),
        Shape::Triangle(side) => (Patch::triangle(count(side)), level),
        Shape::Diamond(side) => (Patch::block(count(side), count(side)), on_corner),
        Shape::Prism(side, length) => (Patch::prism(count(side), count(length)), on_corner),
        Shape::Rectangle(rows, columns) => (Patch::staggered(count(rows), count(columns)), level),
        Shape::Star(Size(point)) => (Patch::star(point), level),
        Shape::Outline(ref outline) => {
            let margin = match outline {
                Outline::Sides(sides) if sides.len() == 2 && sides[0].checked_add(1) == Some(sides[1]) => sides[0],
                _ => 2,
            };
            (outline.on_hexagons(level, margin.clamp(0, 1000)), level)
        }
    };
    Ok(patch?.tile(frame, &[Point::ORIGIN], Basis::Triangular)?.sorted())
}

/// Unlike the other shapes it is in double precision and has no basis, and its slanting edges all point inwards.
fn hexagon_of_triangles(side: i32, frame: Frame) -> Built {
    let patch = Patch::hexagon(side)?;
    let mut draft = patch.stamp(frame, &[Point::ORIGIN])?;
    draft.reverse_edges(|[a, b]| patch.0[a].0 < patch.0[b].0 && patch.0[b].0 >= side);
    Ok(draft.with_faces(Crossings::Allowed)?.sorted())
}

/// A tiling, named by the polygons that meet at each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum Tiling {
    T31212,
    T3464,
    T488,
    T33434,
    T33336,
    T33344,
    T3636,
    T4612,
    T333333_33434,
}

impl Tiling {
    /// Whether a second size changes the board.
    pub fn takes_two_sizes(self) -> bool {
        matches!(self, Self::T3464 | Self::T488 | Self::T33344 | Self::T3636)
    }

    pub fn sized(self, Size(first): Size, second: Option<Size>) -> Built {
        let second = second.filter(|_| self.takes_two_sizes()).map(|Size(second)| second);
        let patch = match (self, second) {
            (Self::T488 | Self::T33344 | Self::T33434, None) => Patch::block(first, first),
            (_, None) => Patch::hexagon(first),
            (Self::T3636, Some(second)) => Patch::block(2 * first - 1, 2 * second - 1),
            (_, Some(second)) => Patch::block(first, second),
        };
        let (frame, motif) = self.unit_cell();
        let graph = patch?.tile(frame, &motif, Basis::Other)?;
        Ok(if self == Self::T488 { graph } else { graph.sorted() })
    }

    /// A tiling that cannot follow the outline has a fixed size.
    pub fn outlined(self, outline: &Outline) -> Built {
        let (mut frame, mut motif) = self.unit_cell();
        let patch = match (self, outline) {
            (Self::T3636 | Self::T33344, _) => outline.on_hexagons(frame, 2),
            (Self::T3464, _) => {
                frame = Frame::sheared(-0.5, frame.scale.y, frame.scale.x);
                motif = motif.into_iter().map(transposed).collect();
                outline.on_hexagons(frame, 2)
            }
            (Self::T488, _) => {
                Patch::inside(&outline.on_squares(Point::flat(1.0, 0.0), Point::flat(0.0, 1.0))?, frame, 2)
            }
            (Self::T33434, Outline::Polygon(polygon)) => return self.sized(Size(5), None)?.keep(polygon),
            (Self::T333333_33434, _) => return self.sized(Size(2), None),
            _ => return self.sized(Size(3), None),
        };
        let basis = if self == Self::T3636 { Basis::Hexagonal } else { Basis::Other };
        Ok(patch?.tile(frame, &motif, basis)?.sorted())
    }

    fn unit_cell(self) -> (Frame, Vec<Point>) {
        let on_triangles = |xs: &[i8], ys: &[i8]| -> Vec<Point> {
            xs.iter().zip(ys).map(|(&x, &y)| Point::flat(f64::from(x) / 2.0, f64::from(y) * RISE)).collect()
        };
        let hexagon = on_triangles(&[-1, 1, 2, 1, -1, -2], &[1, 1, 0, -1, -1, 0]);
        let rosette = || {
            let radius = (1.0 + RISE) / 15_f64.to_radians().cos();
            let rim = (0..12).map(|n| Point::polar(radius, f64::from(15 + 30 * n).to_radians()));
            hexagon.iter().copied().chain(rim).collect()
        };
        let dodecagons = |spacing: f64| {
            let corner = |n: i32| Point::polar(1.0 / (2.0 - ROOT_3).sqrt(), PI / 12.0 + f64::from(n) / 12.0 * TAU);
            (Frame::sheared(-0.5, spacing, spacing * RISE), (0..12).map(corner).collect())
        };
        let points = |pairs: &[(f64, f64)]| pairs.iter().map(|&(x, y)| Point::flat(x, y)).collect();
        match self {
            Self::T31212 => dodecagons(3.732_050_8),
            Self::T4612 => dodecagons(4.732_050_8),
            Self::T3464 => (Frame::on_corner((3.0 + ROOT_3) / 2.0, 1.0 + ROOT_3), rosette()),
            Self::T333333_33434 => (Frame::on_corner(1.5 + ROOT_3, 2.0 + ROOT_3), rosette()),
            Self::T3636 => (Frame::sheared(-0.5, 2.0, ROOT_3), HEXAGON.map(transposed).to_vec()),
            Self::T33344 => (Frame::sheared(0.5, 1.0, 1.0 + RISE), points(&[(0., 0.), (1., 0.), (1., 1.), (0., 1.)])),
            Self::T488 => {
                let (near, far) = (0.5, (1.0 + 2.0 / SQRT_2) / 2.0);
                let half = [(near, far), (far, near), (far, -near), (near, -far)];
                (Frame::upright(2.0 * far), points(&[half, half.map(|(x, y)| (-x, -y))].concat()))
            }
            Self::T33336 => {
                let xs = [-2, 0, 2, 3, 4, 3, 2, 0, -2, -3, -4, -3];
                let rim = on_triangles(&xs, &[2, 2, 2, 1, 0, -1, -2, -2, -2, -1, 0, 1]);
                let (row, column) = (Point::flat(-2.0, 2.0), Point::flat(2.5, 1.0));
                (Frame { row, column, scale: Point::flat(1.0, RISE) }, [hexagon, rim].concat())
            }
            Self::T33434 => {
                let far = 0.5 + RISE;
                let mut motif: Vec<Point> =
                    points(&[(0.5, far), (far, RISE), (0.0, 0.5), (RISE, 0.0), (1.0 + RISE, 0.0)]);
                motif.extend(motif.clone().into_iter().map(|p| Point::flat(-p.x, p.y)));
                motif.extend(motif.clone().into_iter().map(|p| Point::flat(p.x, -p.y)));
                super::sort_by_float(&mut motif, |p| p.y * 100.0 + p.x);
                (Frame::on_corner(far, 2.0 * far), motif)
            }
        }
    }
}
