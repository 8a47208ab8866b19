//! A sheet of characters to draw lines and write words on. It has no edges, and y grows downwards.

use std::collections::BTreeMap;

use crate::diagnostic::Colour;
use crate::equipment::Player;

/// Indexed by the arms that meet: 1 north, 2 east, 4 south, 8 west.
const JUNCTIONS: [char; 16] = [' ', '│', '─', '└', '│', '│', '┌', '├', '─', '┘', '─', '┴', '┐', '┤', '┬', '┼'];
const BRAILLE: u32 = 0x2800;
/// The bit of each dot of a Braille character, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// Bold yellow, cyan, red, green, magenta and blue, which show on both dark and light backgrounds.
const PLAYER_COLOURS: [&str; 6] = ["1;33", "1;36", "1;31", "1;32", "1;35", "1;34"];
const GAP_BETWEEN_SHEETS: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub y: i32,
    pub x: i32,
}

impl Spot {
    pub fn moved(self, by: Spot, times: i32) -> Self {
        Self { x: self.x + by.x * times, y: self.y + by.y * times }
    }

    pub fn minus(self, other: Spot) -> Self {
        self.moved(other, -1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Plain,
    Faint,
    Marked,
    Of(Player),
}

impl Ink {
    pub fn paint(self, text: &str, colour: Colour) -> String {
        let code = match self {
            Self::Faint if colour == Colour::On => "2",
            Self::Marked if colour == Colour::On => "1;7",
            Self::Of(player) if colour == Colour::On => {
                PLAYER_COLOURS[player.index().wrapping_sub(1) % PLAYER_COLOURS.len()]
            }
            _ => return text.into(),
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }
}

/// From the weakest to the strongest: one does not overwrite a stronger.
#[derive(Clone, Copy)]
enum Stroke {
    Dots(u8),
    Slash(char),
    Arms(usize),
    Letter(char, Ink),
}

#[derive(Default)]
pub struct Canvas {
    strokes: BTreeMap<Spot, Stroke>,
}

impl Canvas {
    fn put(&mut self, at: Spot, new: Stroke) {
        use Stroke::{Arms, Dots, Letter, Slash};
        let old = self.strokes.entry(at).or_insert(new);
        *old = match (*old, new) {
            (Dots(a), Dots(b)) => Dots(a | b),
            (Arms(a), Arms(b)) => Arms(a | b),
            (Slash(a), Slash(b)) if a != b => Slash('╳'),
            (_, Letter(..)) | (Dots(_), _) | (Slash(_), Arms(_)) => new,
            _ => *old,
        };
    }

    /// The spots that a word takes if it is centred here.
    fn span(centre: Spot, length: usize) -> impl Iterator<Item = Spot> {
        let left = centre.x - length as i32 / 2;
        (left..left + length as i32).map(move |x| Spot { x, ..centre })
    }

    /// Rubs out any dots that would touch the word.
    pub fn write(&mut self, centre: Spot, word: &str, ink: Ink) {
        for at in Self::span(centre, word.chars().count() + 2) {
            if matches!(self.strokes.get(&at), Some(Stroke::Dots(_))) {
                self.strokes.remove(&at);
            }
        }
        for (at, letter) in Self::span(centre, word.chars().count()).zip(word.chars()) {
            self.put(at, Stroke::Letter(letter, ink));
        }
    }

    /// Whether a word would have a blank on each side of it.
    pub fn has_room(&self, centre: Spot, word: &str) -> bool {
        Self::span(centre, word.chars().count() + 2).all(|at| !self.strokes.contains_key(&at))
    }

    /// Uses box-drawing characters where they can follow the line, and dots otherwise.
    pub fn line(&mut self, from: Spot, to: Spot) {
        let Spot { x: across, y: down } = to.minus(from);
        if across == 0 || down == 0 {
            let step = Spot { x: across.signum(), y: down.signum() };
            let (ahead, back) = match (step.x, step.y) {
                (1, _) => (2, 8),
                (-1, _) => (8, 2),
                (_, 1) => (4, 1),
                _ => (1, 4),
            };
            for taken in 0..across.abs().max(down.abs()) {
                self.put(from.moved(step, taken), Stroke::Arms(ahead));
                self.put(from.moved(step, taken + 1), Stroke::Arms(back));
            }
        } else if down.abs() > 1 && across % down == 0 && (across / down).abs() <= 3 {
            let step = Spot { x: across / down.abs(), y: down.signum() };
            let slash = if (across > 0) == (down > 0) { '╲' } else { '╱' };
            (1..down.abs()).for_each(|taken| self.put(from.moved(step, taken), Stroke::Slash(slash)));
        } else {
            let along = |start: i32, length: i32, t: f64| f64::from(start) + f64::from(length) * t;
            self.curve(across.abs().max(2 * down.abs()), |t| (along(from.x, across, t), along(from.y, down, t)));
        }
    }

    /// Dots the path that `point` traces from 0 to 1, which is about `length` characters long.
    pub fn curve(&mut self, length: i32, point: impl Fn(f64) -> (f64, f64)) {
        let dots = 2 * length.max(1);
        for dot in 0..=dots {
            let (x, y) = point(f64::from(dot) / f64::from(dots));
            let (x, y) = ((2.0 * x + 1.0).floor() as i32, (4.0 * y + 2.0).floor() as i32);
            let bit = DOTS[y.rem_euclid(4) as usize][x.rem_euclid(2) as usize];
            self.put(Spot { x: x.div_euclid(2), y: y.div_euclid(4) }, Stroke::Dots(bit));
        }
    }

    /// The top left and bottom right corners.
    pub fn bounds(&self) -> [Spot; 2] {
        let ends = |of: fn(&Spot) -> i32| {
            let values = || self.strokes.keys().map(of);
            (values().min().unwrap_or(0), values().max().unwrap_or(0))
        };
        let ((left, right), (top, bottom)) = (ends(|at| at.x), ends(|at| at.y));
        [Spot { x: left, y: top }, Spot { x: right, y: bottom }]
    }

    /// Adds another sheet to the right if both then fit in `width`, and otherwise below.
    pub fn attach(&mut self, other: Canvas, width: i32) {
        let ([start, end], [other_start, other_end]) = (self.bounds(), other.bounds());
        let beside = end.x - start.x + GAP_BETWEEN_SHEETS + other_end.x - other_start.x < width;
        let corner = match beside {
            _ if self.strokes.is_empty() => other_start,
            true => Spot { x: end.x + GAP_BETWEEN_SHEETS, y: start.y },
            false => Spot { x: start.x, y: end.y + 2 },
        };
        let shift = corner.minus(other_start);
        self.strokes.extend(other.strokes.into_iter().map(|(at, stroke)| (at.moved(shift, 1), stroke)));
    }

    pub fn render(&self, colour: Colour) -> String {
        let [start, end] = self.bounds();
        let mut text = String::new();
        for y in start.y..=end.y {
            let mut row = Vec::new();
            for (at, &stroke) in self.strokes.range(Spot { y, x: start.x }..=Spot { y, x: end.x }) {
                row.resize((at.x - start.x + 1) as usize, (' ', Ink::Plain));
                row.push(match stroke {
                    Stroke::Dots(dots) => (char::from_u32(BRAILLE + u32::from(dots)).unwrap_or('.'), Ink::Faint),
                    Stroke::Slash(slash) => (slash, Ink::Faint),
                    Stroke::Arms(arms) => (JUNCTIONS[arms], Ink::Faint),
                    Stroke::Letter(letter, ink) => (letter, ink),
                });
            }
            for run in row.chunk_by(|a, b| a.1 == b.1) {
                text += &run[0].1.paint(&run.iter().map(|&(letter, _)| letter).collect::<String>(), colour);
            }
            text.push('\n');
        }
        text
    }
}
