//! Celtic knotwork: a grid of diamonds whose strands loop back at the rim.
//!
//! The diamonds are the *body*. The loops are the *fringe*: an arch over each notch of the rim, and a pointed ear at
//! each corner.

use std::f64::consts::SQRT_2;

use super::faces::Crossings;
use super::lattice::{Frame, Patch};
use super::{Basis, Built, Draft, Graph, Outline, Point, Size};

/// Half the diagonal of a diamond. It is one bit less than `FRAC_1_SQRT_2`, and that bit names some compass steps.
const HALF_DIAGONAL: f64 = 1.0 / SQRT_2;
/// How far the tip of an ear stands from the body.
const EAR_HEIGHT: f64 = 0.9;

const EAST: Point = Point::flat(1.0, 0.0);
const NORTH: Point = Point::flat(0.0, 1.0);

pub fn rectangle(Size(rows): Size, Size(columns): Size) -> Built {
    knot(&Patch::block(rows, columns)?)
}

/// Knotwork on the diamonds whose centres lie within an outline.
pub fn outlined(outline: &Outline) -> Built {
    let frame = lattice();
    let polygon = outline.on_squares(frame.place(0.0, 1.0), frame.place(1.0, 0.0))?;
    knot(&Patch::inside(&polygon, frame, 1)?)
}

/// The centres of diamonds that touch at their corners.
fn lattice() -> Frame {
    Frame::upright(2.0 * HALF_DIAGONAL)
}

fn knot(patch: &Patch) -> Built {
    let diamond = [EAST, NORTH, -EAST, -NORTH].map(|way| way * HALF_DIAGONAL);
    let body = patch.stamp(lattice(), &diamond)?.with_faces(Crossings::Avoided)?;
    let rim = rim(&body);
    let mut draft = Draft::from(body);
    let mut flats_since_peak = 0;
    for place in 0..rim.len() {
        let [before, here, next, beyond] = [rim.len() - 1, 0, 1, 2].map(|ahead| rim[(place + ahead) % rim.len()]);
        // Loose strands are tied in pairs, so a loop starts at each peak and at every other flat vertex.
        let starts_loop = match Bend::at(&draft, [before, here, next]) {
            Bend::Peak => {
                flats_since_peak = 0;
                true
            }
            Bend::Flat => {
                flats_since_peak += 1;
                flats_since_peak % 2 == 0
            }
            Bend::Notch => false,
        };
        if starts_loop {
            match Bend::at(&draft, [here, next, beyond]) {
                Bend::Notch => add_arch(&mut draft, [here, next, beyond])?,
                Bend::Peak | Bend::Flat => add_ear(&mut draft, [here, next])?,
            }
        }
    }
    Ok(draft.finish().cut_from(Basis::Other).sorted())
}

/// The outer boundary of the piece that reaches furthest west, anticlockwise from there, by the right-hand rule.
fn rim(body: &Graph) -> Vec<usize> {
    let westernmost = (0..body.vertices.len()).min_by(|&a, &b| body.position(a).x.total_cmp(&body.position(b).x));
    let Some(start) = westernmost else { return Vec::new() };
    let (mut rim, mut vertex, mut exit) = (Vec::new(), start, 0);
    loop {
        rim.push(vertex);
        let edge = body.vertices[vertex].edges[exit];
        vertex = body.edges[edge].other_end(vertex);
        if vertex == start {
            return rim;
        }
        let edges = &body.vertices[vertex].edges;
        exit = edges.iter().position(|&other| other == edge).map_or(0, |entry| (entry + 1) % edges.len());
    }
}

/// What the rim does at a vertex.
enum Bend {
    Peak,
    Flat,
    Notch,
}

impl Bend {
    fn at(body: &Graph, path: [usize; 3]) -> Self {
        let [before, here, after] = path.map(|vertex| body.position(vertex));
        // Edges are of unit length and meet at right angles, so this is all but 1, 0 or -1.
        match (here - before).cross(after - here) {
            sine if sine > 0.5 => Self::Peak,
            sine if sine < -0.5 => Self::Notch,
            _ => Self::Flat,
        }
    }
}

/// Spans a notch. Like an ear's, the cell is listed anticlockwise, as in Ludii, so it displaces the body's cell from
/// the edges that they share.
fn add_arch(draft: &mut Draft, [from, notch, to]: [usize; 3]) -> Built<()> {
    let out_of_notch = |vertex| draft.position(vertex) - draft.position(notch);
    let tangents = [out_of_notch(to), out_of_notch(from)];
    draft.add_edge([from, to], Some(tangents))?;
    draft.add_face(&[notch, from, to]).map(drop)
}

/// Stands an ear on an edge of the rim. Its sides leave the edge squarely, and meet at a right angle.
fn add_ear(draft: &mut Draft, [from, to]: [usize; 2]) -> Built<()> {
    let (start, end) = (draft.position(from), draft.position(to));
    let along = end - start; // of unit length
    let outwards = -along.perpendicular();
    let tip = draft.add_vertex((start + end) * 0.5 + outwards * EAR_HEIGHT)?;
    draft.add_edge([from, tip], Some([outwards, -along - outwards]))?;
    draft.add_edge([tip, to], Some([along - outwards, outwards]))?;
    draft.add_face(&[from, tip, to]).map(drop)
}
