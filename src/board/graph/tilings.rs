//! Boards of hexagons, of triangles and of the semi-regular tilings.

use std::cmp::Reverse;
use std::f64::consts::SQRT_2;

use tiny_sort::stable::sort_by_key;

use super::faces::Crossings;
use super::lattice::{Frame, Patch};
use super::{Basis, Built, Draft, Outline, Point, Size, around, sort_by_float};
use crate::board::SiteType;

const ROOT_3: f64 = 1.732_050_807_568_877_2;
/// The height of a triangle with sides of one unit.
pub(super) const RISE: f64 = ROOT_3 / 2.0;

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

/// The hexagon that stands on a corner, clockwise from the top.
fn hexagon_corners() -> [Point; 6] {
    let [top, north_east, south_east] = [Point::flat(0.0, 1.0), Point::flat(RISE, 0.5), Point::flat(RISE, -0.5)];
    [top, north_east, south_east, -top, -north_east, -south_east]
}

fn transposed(point: Point) -> Point {
    Point::flat(point.y, point.x)
}

pub fn hexagons(shape: &Shape) -> Built {
    let level = (Frame::sheared(-0.5, ROOT_3, 1.5), hexagon_corners());
    let on_corner = (Frame::on_corner(1.5, ROOT_3), hexagon_corners().map(transposed));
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

/// Unlike the other shapes it is in double precision and has no basis, and its edges all run east or north.
fn hexagon_of_hexagons(side: i32, frame: Frame) -> Built {
    let places = Patch::hexagon(side)?.0;
    // Hexagons round a shared corner differently. Ludii's value is that of the easternmost nearest the middle row.
    let mut by_precedence: Vec<_> = places.iter().enumerate().collect();
    sort_by_key(&mut by_precedence, |&(_, &(row, column))| (row.abs_diff(side - 1), Reverse(column)));
    let mut draft = Draft::default();
    let mut cells = vec![[0; 6]; places.len()];
    for (cell, &(row, column)) in by_precedence {
        for (vertex, offset) in cells[cell].iter_mut().zip(hexagon_corners()) {
            *vertex = draft.vertex_at(frame.place(row.into(), column.into()) + offset)?;
        }
    }
    for [top, north_east, south_east, bottom, south_west, north_west] in cells {
        for path in [[south_west, north_west, top, north_east], [south_west, bottom, south_east, north_east]] {
            path.windows(2).try_for_each(|pair| draft.join(pair[0], pair[1]))?;
        }
        draft.add_face(&[south_west, north_west, top, north_east, south_east, bottom])?;
    }
    Ok(draft.finish().sorted())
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

    /// The lattice on which the tiling repeats, and the vertices about each of its places. Their order decides which
    /// way edges run and where cells start. Single precision keeps any error in a zero, so zeros are written exactly.
    fn unit_cell(self) -> (Frame, Vec<Point>) {
        let at = Point::flat;
        let dodecagon_corner = |degrees: i32| Point::polar((1.0 + ROOT_3) / SQRT_2, f64::from(degrees).to_radians());
        let hexagon = half_turns(&[at(-0.5, RISE), at(0.5, RISE), at(1.0, 0.0)]);
        let dodecagon = Vec::from_iter((15..360).step_by(30).map(dodecagon_corner));
        let level = |spacing: f64| Frame::sheared(-0.5, spacing, spacing * RISE);
        let on_corner = |spacing: f64| Frame::on_corner(spacing * RISE, spacing);
        match self {
            // Dodecagons that share sides, or stand a square apart: 2 + √3 and 3 + √3, to Ludii's seven decimals.
            Self::T31212 => (level(3.732_050_8), dodecagon),
            Self::T4612 => (level(4.732_050_8), dodecagon),
            // Hexagons ringed by squares and triangles. The rings overlap, or share sides.
            Self::T3464 => (on_corner(1.0 + ROOT_3), [hexagon, dodecagon].concat()),
            Self::T333333_33434 => (on_corner(2.0 + ROOT_3), [hexagon, dodecagon].concat()),
            // Hexagons that touch at their corners.
            Self::T3636 => (level(2.0), half_turns(&[at(1.0, 0.0), at(0.5, RISE), at(-0.5, RISE)])),
            // Rows of squares, a row of triangles apart.
            Self::T33344 => {
                (Frame::sheared(0.5, 1.0, 1.0 + RISE), vec![at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)])
            }
            // Octagons that share sides, each listed clockwise.
            Self::T488 => {
                let width = 1.0 + SQRT_2;
                let half = width / 2.0;
                (Frame::upright(width), half_turns(&[at(0.5, half), at(half, 0.5), at(half, -0.5), at(0.5, -half)]))
            }
            // The snub hexagonal tiling: hexagons ringed by triangles.
            Self::T33336 => {
                let ring: Vec<_> = around(&hexagon).flat_map(|(corner, next)| [corner * 2.0, corner + next]).collect();
                (Frame { row: at(-2.0, 2.0), column: at(2.5, 1.0), scale: at(1.0, RISE) }, [hexagon, ring].concat())
            }
            // The snub square tiling: two triangles back to back, the four squares on them, and the gaps between those.
            Self::T33434 => {
                let (reach, tip) = (0.5 + RISE, 1.0 + RISE);
                let mut motif = half_turns(&[at(0.5, reach), at(-0.5, reach), at(reach, RISE), at(-reach, RISE)]);
                motif.extend(half_turns(&[at(0.0, 0.5), at(RISE, 0.0), at(tip, 0.0)]));
                sort_by_float(&mut motif, |point| point.x);
                sort_by_float(&mut motif, |point| point.y);
                (Frame { row: at(-1.0, 1.0), column: at(1.0, 1.0), scale: at(reach, reach) }, motif)
            }
        }
    }
}

/// The points, and then the same turned halfway round the origin.
fn half_turns(points: &[Point]) -> Vec<Point> {
    points.iter().copied().chain(points.iter().map(|&point| -point)).collect()
}
