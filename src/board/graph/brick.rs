//! Boards of bricks, each two units long and one wide.

use super::lattice::Patch;
use super::{Basis, Built, Draft, Point, Size};

/// An upright rectangle with its corners at whole points.
#[derive(Clone, Copy)]
struct Brick {
    west: i32,
    south: i32,
    east: i32,
    north: i32,
}

impl Brick {
    fn lying(west: i32, south: i32) -> Self {
        Self { west, south, east: west + 2, north: south + 1 }
    }

    fn standing(west: i32, south: i32) -> Self {
        Self { west, south, east: west + 1, north: south + 2 }
    }

    /// The whole points of its outline, clockwise from the south-west corner.
    fn outline(self) -> impl Iterator<Item = Point> {
        let Self { west, south, east, north } = self;
        let up = (south..north).map(move |y| (west, y));
        let across = (west..east).map(move |x| (x, north));
        let down = (south + 1..=north).rev().map(move |y| (east, y));
        let back = (west + 1..=east).rev().map(move |x| (x, south));
        up.chain(across).chain(down).chain(back).map(|(x, y)| Point::flat(x.into(), y.into()))
    }
}

/// A wall in running bond: each course is set half a brick along from the one below.
pub fn wall(Size(rows): Size, Size(columns): Size, trim: bool) -> Built {
    let places = Patch::filter(0..rows, 0..2 * columns + 1, |y, x| (x + y) % 2 == 0)?;
    courses(&places, trim.then_some(2 * columns + 1))
}

/// Running bond in courses that lengthen from one brick to `side` bricks, and shorten again.
pub fn diamond(Size(side): Size, trim: bool) -> Built {
    let inside = |y: i32, x: i32| (side - 1..3 * side - 1).contains(&(x + y)) && (-side..side).contains(&(x - y));
    let places = Patch::filter(0..2 * side, 0..2 * side, |y, x| (x + y) % 2 == 1 && inside(y, x))?;
    courses(&places, trim.then_some(2 * side))
}

/// A half brick inside square bands. Each band is a pinwheel of four runs of bricks.
pub fn spiral(Size(rings): Size) -> Built {
    let middle = rings - 1;
    let core = Brick { east: middle + 1, ..Brick::lying(middle, middle) };
    let band = |run: i32| {
        let (low, high) = (middle - run, middle + run);
        (0..run).map(move |laid| low + 2 * laid).flat_map(move |along| {
            let (west, east) = (Brick::standing(low, along + 1), Brick::standing(high, along));
            let (north, south) = (Brick::lying(along + 1, high), Brick::lying(along, low));
            [west, north, east, south]
        })
    };
    lay(std::iter::once(core).chain((1..rings).flat_map(band)))
}

/// Bricks that lie with their south-west corners at the places. If `trim_at` is given, they are cut off there in the
/// east, and at 1 in the west.
fn courses(places: &Patch, trim_at: Option<i32>) -> Built {
    let trimmed = |brick: Brick| match trim_at {
        Some(east) => Brick { west: brick.west.max(1), east: brick.east.min(east), ..brick },
        None => brick,
    };
    lay(places.0.iter().map(|&(y, x)| trimmed(Brick::lying(x, y))))
}

/// Makes a cell of each brick. An edge runs clockwise about the first brick that it borders.
fn lay(bricks: impl Iterator<Item = Brick>) -> Built {
    let mut draft = Draft::default();
    for brick in bricks {
        let corners = draft.ring(brick.outline())?;
        draft.add_face(&corners)?;
    }
    Ok(draft.finish().cut_from(Basis::Other).sorted())
}
