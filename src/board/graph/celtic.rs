//! Celtic knotwork: a grid of diamonds whose strands loop back at the rim.

use std::f64::consts::{PI, SQRT_2};

use super::faces::Crossings;
use super::lattice::{Frame, Patch};
use super::{Basis, Built, Draft, Graph, Outline, Point, Size};

/// From the centre of a diamond to a corner.
const REACH: f64 = 1.0 / SQRT_2;
const EAST: Point = Point::flat(REACH, 0.0);
const NORTH: Point = Point::flat(0.0, REACH);

pub fn rectangle(Size(rows): Size, Size(columns): Size) -> Built {
    knot(&Patch::block(rows, columns)?)
}

pub fn outlined(outline: &Outline) -> Built {
    knot(&Patch::inside(&outline.on_squares(EAST * 2.0, NORTH * 2.0)?, Frame::upright(2.0 * REACH), 1)?)
}

fn knot(patch: &Patch) -> Built {
    let diamonds = patch.stamp(Frame::upright(2.0 * REACH), &[EAST, NORTH, -EAST, -NORTH])?;
    let graph = diamonds.with_faces(Crossings::Avoided)?;
    let rim = rim(&graph);
    let mut draft = Draft::from(graph);
    let mut straights = 0;
    for index in 0..rim.len() {
        let [before, from, next, after] = [rim.len() - 1, 0, 1, 2].map(|offset| rim[(index + offset) % rim.len()]);
        let [a, b, c, d] = [before, from, next, after].map(|vertex| draft.position(vertex));
        // A strand leaves the grid at each outer corner, and at every other vertex of a straight run.
        let (corner, straight) = (turn(a, b, c) > PI / 4.0, turn(a, b, c).abs() < PI / 10.0);
        straights = if corner { 0 } else { straights + i32::from(straight) };
        if !(corner || straight && straights % 2 == 0) {
            continue;
        }
        if turn(b, c, d) < -PI / 4.0 {
            draft.add_edge([from, after], Some([d - c, b - c].map(|tangent| tangent.unit() * 1.25)))?;
            draft.add_face(&[next, from, after])?;
        } else {
            let outward = if straight { -(c - b).perpendicular() } else { b - a };
            let middle = (b + c) * 0.5;
            let tip = draft.add_vertex(middle + outward * 0.9)?;
            let [leaving, back_to_b, back_to_c] =
                [outward.unit() * 1.333, (b - middle - outward * 0.5).unit(), (c - middle - outward * 0.5).unit()];
            draft.add_edge([from, tip], Some([leaving, back_to_b]))?;
            draft.add_edge([tip, next], Some([back_to_c, leaving]))?;
            draft.add_face(&[from, tip, next])?;
        }
    }
    Ok(draft.finish().cut_from(Basis::Other).sorted())
}

/// The angle turned at `b`, positive to the left.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).cross(c - b).atan2((b - a).dot(c - b))
}

/// The outer boundary, anticlockwise from the westernmost vertex.
fn rim(graph: &Graph) -> Vec<usize> {
    let westernmost = (0..graph.vertices.len()).min_by(|&a, &b| graph.position(a).x.total_cmp(&graph.position(b).x));
    let Some(start) = westernmost else { return Vec::new() };
    let (mut rim, mut at, mut slot) = (Vec::new(), start, 0);
    while rim.is_empty() || at != start {
        rim.push(at);
        let edges = &graph.vertices[at].edges;
        let Some(&edge) = edges.iter().cycle().nth(slot) else { break };
        at = graph.edges[edge].other_end(at);
        slot = graph.vertices[at].edges.iter().take_while(|&&other| other != edge).count() + 1;
    }
    rim
}
