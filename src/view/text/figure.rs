//! Fits words and lines that lie anywhere in the plane onto the smallest sheet that keeps them apart.

use tiny_sort::stable::sort;

use super::canvas::{Canvas, Ink, Spot};
use crate::board::Point;

/// The largest sheet, in characters.
const WIDEST: f64 = 400.0;
const TALLEST: f64 = 200.0;
/// Dotted lines get extra room on a sheet up to this wide.
const ROOMY: f64 = 96.0;
/// A character is this many times as tall as it is wide.
const ASPECT: f64 = 2.0;
/// Coordinates that differ by less than this share of the whole figure are the same.
const SAME: f64 = 1e-3;
const MOST_LATTICE_STEPS: f64 = 130.0;

pub struct Word {
    pub at: Point,
    pub text: String,
    pub ink: Ink,
}

pub struct Segment {
    pub ends: [Point; 2],
    /// For a curve, the direction in which it leaves each end.
    pub tangents: Option<[Point; 2]>,
    pub drawn: bool,
}

#[derive(Default)]
pub struct Figure {
    pub words: Vec<Word>,
    pub segments: Vec<Segment>,
    /// Each word with a point on a wall of its cell, which must not be hidden under it.
    pub walls: Vec<(usize, Point)>,
}

/// Characters for each unit of length, across and down.
#[derive(Clone, Copy)]
pub struct Scale {
    corner: Point,
    across: f64,
    down: f64,
    /// Every point falls exactly on a character.
    pub exact: bool,
}

impl Scale {
    fn exactly(self, point: Point) -> (f64, f64) {
        ((point.x - self.corner.x) * self.across, (self.corner.y - point.y) * self.down)
    }

    pub fn spot(self, point: Point) -> Spot {
        let (x, y) = self.exactly(point);
        // The nudge sends every half the same way, whatever the last bits of a coordinate are.
        Spot { x: (x + 0.01).round() as i32, y: (y + 0.01).round() as i32 }
    }
}

impl Figure {
    /// None if the words are too many, or too close together, for the largest sheet.
    pub fn scale(&self) -> Option<Scale> {
        let ends = self.segments.iter().flat_map(|segment| segment.ends);
        let points: Vec<Point> = self.words.iter().map(|word| word.at).chain(ends).collect();
        let [low, high] = Point::bounds(points.iter().copied());
        let (width, height) = (high.x - low.x, high.y - low.y);
        let extent = width.max(height).max(SAME);
        let scale = |across, down| Scale { corner: Point::flat(low.x, high.y), across, down, exact: false };
        let is_small = |scale: &Scale| width * scale.across <= WIDEST && height * scale.down <= TALLEST;
        let longest = self.words.iter().map(|word| word.text.chars().count()).max()? as i32;

        let step = |of: fn(&Point) -> f64| lattice_step(points.iter().map(of).collect(), extent);
        let on_lattice = step(|point| point.x).zip(step(|point| point.y)).and_then(|(step_x, step_y)| {
            let scales = (1..=4).flat_map(|rows| {
                let square = (ASPECT * f64::from(rows) * step_x / step_y).round().clamp(1.0, 8.0) as i32;
                let most = square.max(longest + 3).min(2 * square + longest);
                (square..=most).map(move |columns| scale(f64::from(columns) / step_x, f64::from(rows) / step_y))
            });
            scales
                .filter(is_small)
                .find(|&scale| self.fits(scale, longest, 0))
                .map(|scale| Scale { exact: true, ..scale })
        });
        on_lattice.or_else(|| {
            let stretch = ASPECT + f64::from(longest - 1) / 4.0;
            let rows = std::iter::successors(Some(4.0), |rows: &f64| Some((rows * 1.05 / 2.0).floor() * 2.0 + 2.0));
            let scales = rows.map(|rows| scale(stretch * rows / extent, rows / extent));
            let scales: Vec<Scale> = scales.take_while(is_small).collect();
            let roomy = scales.iter().find(|&&scale| width * scale.across <= ROOMY && self.fits(scale, longest, 1));
            roomy.or_else(|| scales.iter().find(|&&scale| self.fits(scale, longest, 0))).copied()
        })
    }

    /// `slack` is how many blanks are wanted between a word and the walls of its cell.
    fn fits(&self, scale: Scale, longest: i32, slack: i32) -> bool {
        let gap = |a: Point, b: Point| scale.spot(a).minus(scale.spot(b));
        let shows = |&Segment { ends: [a, b], .. }: &Segment| match gap(a, b) {
            Spot { x, y: 0 } => a == b || x.abs() >= longest + 2,
            Spot { x, y } => y.abs() >= 2 || x.abs() >= longest + 6,
        };
        let clear = |&(word, wall): &(usize, Point)| {
            let Spot { x, y } = gap(self.words[word].at, wall);
            x.abs() > longest / 2 + 2 * slack || y.abs() > slack
        };
        if !(self.walls.iter().all(clear) && (!self.walls.is_empty() || self.segments.iter().all(shows))) {
            return false;
        }
        let mut spots: Vec<Spot> = self.words.iter().map(|word| scale.spot(word.at)).collect();
        sort(&mut spots);
        let gap = if self.segments.is_empty() && longest == 1 { 2 } else { 1 };
        spots.windows(2).all(|pair| pair[0].y != pair[1].y || pair[1].x - pair[0].x >= longest + gap)
    }

    pub fn draw(&self, scale: Scale) -> Canvas {
        let mut canvas = Canvas::default();
        for &Segment { ends: [a, b], tangents, .. } in self.segments.iter().filter(|segment| segment.drawn) {
            let Some([leaving_a, leaving_b]) = tangents else {
                canvas.line(scale.spot(a), scale.spot(b));
                continue;
            };
            let reach = a.distance(b) / 3.0;
            let handle = |end: Point, way: Point| end.zip(way.unit(), |end, way| end + way * reach);
            let (near_a, near_b) = (handle(a, leaving_a), handle(b, leaving_b));
            canvas.curve((4.0 * reach * scale.across) as i32, |t| {
                let middle = near_a.lerp(near_b, t);
                scale.exactly(a.lerp(near_a, t).lerp(middle, t).lerp(middle.lerp(near_b.lerp(b, t), t), t))
            });
        }
        self.words.iter().for_each(|word| canvas.write(scale.spot(word.at), &word.text, word.ink));
        canvas
    }
}

/// The spacing of the lattice that all the values lie on, if there is one that is not too fine.
fn lattice_step(mut values: Vec<f64>, extent: f64) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.dedup_by(|a, b| *a - *b < SAME * extent);
    let Some(least) = values.windows(2).map(|pair| pair[1] - pair[0]).min_by(f64::total_cmp) else {
        return Some(extent);
    };
    let holds = |step: &f64| {
        let steps = values.iter().map(|value| (value - values[0]) / step);
        steps.into_iter().all(|steps| steps <= MOST_LATTICE_STEPS && (steps - steps.round()).abs() < 0.03)
    };
    [least, least / 2.0].into_iter().find(holds)
}
