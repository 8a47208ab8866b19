//! Boards of bricks, each two units long and one wide.

use super::lattice::Patch;
use super::{Basis, Built, Draft, Point, Size};

const LYING: &[(i32, i32)] = &[(0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (1, 0)];
const STANDING: &[(i32, i32)] = &[(0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0)];
const HALF: &[(i32, i32)] = &[(0, 0), (0, 1), (1, 1), (1, 0)];

/// With `trim`, the bricks that stick out at the sides are halved.
pub fn wall(Size(rows): Size, Size(columns): Size, trim: bool) -> Built {
    let width = 2 * columns + 1;
    courses(Patch::filter(0..rows, 0..width, |y, x| (x + y) % 2 == 0)?, width, trim)
}

pub fn diamond(Size(side): Size, trim: bool) -> Built {
    let inside = |y: i32, x: i32| (side - 1..3 * side - 1).contains(&(x + y)) && (-side..side).contains(&(x - y));
    courses(Patch::filter(0..2 * side, 0..2 * side, |y, x| (x + y) % 2 == 1 && inside(y, x))?, 2 * side, trim)
}

/// Square rings of bricks around a half brick.
pub fn spiral(Size(rings): Size) -> Built {
    let mut draft = Draft::default();
    let centre = rings - 1;
    lay(&mut draft, HALF, centre, centre)?;
    for ring in 1..rings {
        let (low, high) = (centre - ring, centre + ring);
        for along in (low..high).step_by(2) {
            lay(&mut draft, STANDING, low, along + 1)?;
            lay(&mut draft, LYING, along + 1, high)?;
            lay(&mut draft, STANDING, high, along)?;
            lay(&mut draft, LYING, along, low)?;
        }
    }
    Ok(draft.finish().cut_from(Basis::Other).sorted())
}

fn courses(patch: Patch, width: i32, trim: bool) -> Built {
    let mut draft = Draft::default();
    for (y, x) in patch.0 {
        let halved = trim && (x == 0 || x >= width - 1);
        lay(&mut draft, if halved { HALF } else { LYING }, if halved { x.max(1) } else { x }, y)?;
    }
    Ok(draft.finish().cut_from(Basis::Other).sorted())
}

fn lay(draft: &mut Draft, brick: &[(i32, i32)], x: i32, y: i32) -> Built<()> {
    let corners = draft.ring(brick.iter().map(|(dx, dy)| Point::flat((x + dx).into(), (y + dy).into())))?;
    draft.add_face(&corners).map(drop)
}
