//! The shape of a board and the way round its tracks, found by measuring them.

use tiny_sort::stable::sort_by_key;

use super::Subject;
use crate::bind::{Argument, Written};
use crate::board::SiteType;
use crate::board::graph::Point;
use crate::engine::Rules;
use crate::equipment::Track;

/// Lengths that differ by less than this share count as equal, and a turn with a smaller sine as straight.
const TOLERANCE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Boardless,
    /// Rows of holes for sowing, not counting the stores.
    Holes {
        rows: usize,
        stores: bool,
    },
    Line,
    Triangle,
    Square,
    Rectangle,
    Diamond,
    Hexagon,
    Round,
    Irregular,
}

impl Shape {
    pub fn of(rules: &Rules, game: Written) -> Self {
        let (equipment, board) = (&rules.equipment, rules.equipment.board());
        if equipment.boardless {
            return Self::Boardless;
        }
        let points: Vec<Point> = board.sites().map(|site| board.position(site)).collect();
        let rows_of_holes = || board.rows().iter().filter(|row| row.len() > 2).count();
        if game.contains(&["mancalaBoard"]) {
            let stores = game.calls().any(|call| call.is(&["mancalaBoard"]) && call.keyword("store:") != Some("None"));
            return Self::Holes { rows: rows_of_holes().max(2), stores };
        }
        let corners = hull(points);
        let span = |a: usize, b: usize| corners[a % corners.len()].distance(corners[b % corners.len()]);
        let equal = |a: f64, b: f64| (a - b).abs() <= TOLERANCE * a.max(b);
        let equal_sides = (1..corners.len()).all(|corner| equal(span(corner, corner + 1), span(0, 1)));
        match corners.len() {
            0..=2 => Self::Line,
            3 => Self::Triangle,
            4 if equal(span(0, 1), span(2, 3)) && equal(span(1, 2), span(3, 0)) => {
                match (equal(span(0, 2), span(1, 3)), equal_sides) {
                    (true, true) => Self::Square,
                    (true, false) if game.contains(&["sow"]) => Self::Holes { rows: rows_of_holes(), stores: false },
                    (true, false) => Self::Rectangle,
                    (false, _) => Self::Diamond,
                }
            }
            6 if (0..6).all(|corner| equal(span(corner, corner + 1), span(corner + 2, corner + 3))) => Self::Hexagon,
            8.. if equal_sides => Self::Round,
            _ => Self::Irregular,
        }
    }
}

/// The corners of the convex hull, in order round it.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    // Rounding keeps the sites of one column together, whatever error their positions carry.
    sort_by_key(&mut points, |point| [point.x, point.y].map(|along| (along * 1e4).round() as i64));
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for point in points.map(|point| point.flattened()) {
            while let [.., a, b] = chain[..]
                && (b - a).cross(point - b) <= TOLERANCE * a.distance(b) * b.distance(point) + 1e-9
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

impl Subject<'_> {
    /// Whether the game is played on cells, and nearly all of them have this many sides.
    pub(super) fn has_cells_with(&self, sides: usize) -> bool {
        let faces = &self.rules.equipment.topology.graph().faces;
        let matching = faces.iter().filter(|face| face.edges.len() == sides).count();
        self.rules.equipment.default_type() == SiteType::Cell && matching * 10 > faces.len() * 9
    }

    /// Whether some sowing follows a track that goes round this way: 1 for anticlockwise and -1 for clockwise.
    pub(super) fn sows_round(&self, way: f64) -> bool {
        let tracks = &self.rules.equipment.tracks;
        self.game.calls().any(|call| {
            let follows = |&(number, track): &(usize, &Track)| match (
                call.arg("track").and_then(Argument::text),
                call.has("owner:"),
            ) {
                (None, _) => number == 0,
                (Some(name), true) => track.name.contains(name),
                (Some(name), false) => track.name == name,
            };
            call.is(&["sow"])
                && tracks.iter().enumerate().filter(follows).any(|(_, track)| self.area(track) * way > TOLERANCE)
        })
    }

    /// Twice the area that a track encloses, which is negative if it runs clockwise.
    fn area(&self, track: &Track) -> f64 {
        let board = self.rules.equipment.board();
        let points = track.sites.iter().filter(|&&site| board.contains(site)).map(|&site| board.position(site));
        points.clone().zip(points.cycle().skip(1)).map(|(a, b)| a.cross(b)).sum()
    }
}
