//! What each piece looks like. No two kinds look alike, even to a reader who cannot tell hues apart.

use tiny_sort::stable::sort_by_key;

use super::canvas::{Canvas, Pen, text_width};
use super::figure::{Figure, REACH, words};
use super::plan::Plan;
use crate::board::Point;
use crate::equipment::{Piece, PieceType, Player};
use crate::graphics::{BoardStyle, Feature, Image, Rgba};
use crate::state::{Contents, Field, PieceAttributes};
use crate::view::{Seen, Symbols};

/// Colours with less contrast than this do not tell pieces apart.
const LEAST_CONTRAST: f64 = 2.2;
const MOST_LAYERS: usize = 8;
pub const SEED: Rgba = Rgba::hex(0x7a4a25);

#[derive(Clone, PartialEq)]
pub struct Look<'g> {
    pub figure: Figure,
    /// Whether the figure is the one that the piece's name calls for.
    is_apt: bool,
    pub pen: Pen,
    pub ink: Rgba,
    pub scale: f64,
    pub degrees: f64,
    under: Vec<&'g Image>,
    over: Vec<&'g Image>,
    /// What is written on it to tell it from other kinds.
    pub tag: String,
    /// Its state and value, where nothing else shows them.
    pub marks: String,
}

pub struct Wardrobe<'p, 'g> {
    plan: &'p Plan<'g>,
    pub symbols: Symbols<'g>,
    /// By kind of piece: the part that stands for its name, and the part for its owner.
    tags: Vec<[String; 2]>,
}

impl<'p, 'g> Wardrobe<'p, 'g> {
    pub fn new(plan: &'p Plan<'g>) -> Self {
        let kinds = &plan.equipment.pieces;
        let mut wardrobe =
            Self { plan, symbols: Symbols::new(plan.equipment), tags: vec![Default::default(); kinds.len()] };
        let plain = |(piece, kind): (Piece, &PieceType)| {
            let seen =
                Seen { what: Some(piece), who: Some(kind.owner), count: 1, attributes: Contents::EMPTY.attributes() };
            (piece.index(), wardrobe.look(seen))
        };
        let looks: Vec<_> = plan.equipment.piece_types().filter(|(_, kind)| kind.faces.is_empty()).map(plain).collect();
        let rivals = |(own, look): &(usize, Look<'_>)| -> Vec<usize> {
            let is_rival = |(other, theirs): &&(usize, Look<'_>)| {
                other != own && look.is_like(theirs) && has_same_face(&kinds[*own], &kinds[*other])
            };
            looks.iter().filter(is_rival).map(|&(other, _)| other).collect()
        };
        let rivals: Vec<Vec<usize>> = looks.iter().map(rivals).collect();
        // Each round writes more on the kinds that still look alike.
        for round in 0..4 {
            let before = wardrobe.tags.clone();
            for (&(own, ref look), rivals) in looks.iter().zip(&rivals) {
                let (kind, [name, owner]) = (&kinds[own], &mut wardrobe.tags[own]);
                let mut alike = rivals.iter().filter(|&&other| before[other] == before[own]);
                match round {
                    0 | 1
                        if (round == 1 || !look.is_apt)
                            && alike.clone().any(|&other| kinds[other].unnumbered() != kind.unnumbered()) =>
                    {
                        *name = abbreviation(kind.unnumbered());
                    }
                    2 if alike.clone().any(|&other| kinds[other].owner != kind.owner) => {
                        let is_owned = plan.equipment.all_players().contains(kind.owner);
                        *owner = if is_owned { kind.owner.0.to_string() } else { String::new() };
                    }
                    3 if alike.clone().next().is_some() => {
                        *name += &(1 + alike.by_ref().filter(|&&other| other < own).count()).to_string()
                    }
                    _ => {}
                }
            }
        }
        wardrobe
    }

    /// The tag and name of a kind of piece, if it needs one.
    pub fn explain(&self, piece: Piece) -> Option<String> {
        let [tag, _] = self.tags.get(piece.index()).filter(|[tag, _]| !tag.is_empty())?;
        Some(format!("{tag}: {}", self.plan.equipment.piece(piece).unnumbered()))
    }

    pub fn look(&self, seen: Seen) -> Look<'g> {
        let (plan, side) = (self.plan, self.symbols.side(seen));
        let (kind, attributes) = (plan.equipment.piece(seen.what.unwrap_or_default()), seen.attributes);
        let applying =
            plan.graphics.pieces.iter().filter(|(filter, _)| seen.what.is_some() && filter.admits(kind, attributes));
        let mut features: Vec<_> = applying.collect();
        sort_by_key(&mut features, |(filter, _)| filter.conditions());
        let renamed = features
            .iter()
            .rev()
            .find_map(|(_, feature)| if let Feature::Name(name) = feature { Some(&**name) } else { None });
        let (is_shogi, is_first) = (plan.has_style(BoardStyle::Shogi), kind.owner == Player(1));
        let names = || renamed.into_iter().chain([&*kind.stem]);
        let apt = names().find_map(|name| Figure::named(name, is_shogi, is_first));
        let figure = apt
            .or(is_shogi.then_some(Figure::Wedge(None)))
            .or_else(|| names().find_map(Figure::suggested))
            .unwrap_or_else(Figure::disc);
        let is_wedge = matches!(figure, Figure::Wedge(_));
        let owner = side.or(seen.who).unwrap_or(Player::NOBODY);
        let fill = match words(&kind.stem).concat().as_str() {
            _ if plan.graphics.player_colours.contains_key(&owner) => plan.colour_of(owner),
            _ if is_wedge && plan.equipment.players == 2 => Rgba::hex(0xfaf0d4),
            "seed" | "bean" if side.is_none() => SEED,
            _ => plan.colour_of(owner),
        };
        let mut look = Look {
            figure,
            is_apt: apt.is_some(),
            pen: Pen::new(fill, Rgba::INK),
            ink: fill.ink(),
            scale: 1.0,
            degrees: if is_wedge && kind.owner == Player(2) { 180.0 } else { 0.0 },
            under: Vec::new(),
            over: Vec::new(),
            tag: seen.what.map_or("?".into(), |piece| {
                self.tags.get(piece.index()).map(|parts| parts.concat()).unwrap_or_default()
            }),
            marks: String::new(),
        };
        // A draft shows every attribute. An author who has given graphics has said which ones matter.
        let mut is_written = [!plan.graphics.are_given && !self.symbols.shows_side(seen), !plan.graphics.are_given];
        for (filter, feature) in features {
            let is_drawn = look.wear(feature);
            is_written[0] |= matches!(feature, Feature::Shows(Field::State)) || !is_drawn && filter.state.is_some();
            is_written[1] |= matches!(feature, Feature::Shows(Field::Value)) || !is_drawn && filter.value.is_some();
        }
        look.marks = marks(attributes, is_written);
        look
    }
}

/// The state and the value, each if it is wanted and is not 0.
pub fn marks(attributes: PieceAttributes, are_wanted: [bool; 2]) -> String {
    let both = [("s", attributes.state), ("v", attributes.value)].into_iter().zip(are_wanted);
    both.filter(|&((_, mark), is_wanted)| is_wanted && mark != 0)
        .map(|((name, mark), _)| format!("{name}{mark}"))
        .collect()
}

/// Tiles, dominoes and cards are told apart by what is on them.
fn has_same_face(one: &PieceType, other: &PieceType) -> bool {
    let paths = |kind: &PieceType| kind.tile.as_ref().map(|tile| tile.paths.clone());
    let card = |kind: &PieceType| kind.card.map(|card| (card.rank, card.suit));
    one.walks == other.walks && one.domino == other.domino && card(one) == card(other) && paths(one) == paths(other)
}

/// The initials of several words or the start of one, and any digits.
fn abbreviation(name: &str) -> String {
    let letters: String = match &words(name)[..] {
        [only] => only
            .chars()
            .take(2)
            .enumerate()
            .map(|(place, letter)| if place == 0 { letter.to_ascii_uppercase() } else { letter })
            .collect(),
        several => several.iter().filter_map(|word| word.chars().next()).take(3).flat_map(char::to_uppercase).collect(),
    };
    letters.chars().chain(name.chars().filter(char::is_ascii_digit).take(3)).collect()
}

fn image_figure(image: &Image) -> Option<Figure> {
    image.name.as_deref().and_then(|name| Figure::named(name, false, true).or_else(|| Figure::suggested(name)))
}

/// An image that is named for a letter or a number is that text.
fn image_text(image: &Image) -> Option<&str> {
    let name = image.name.as_deref().map(|name| name.trim_end_matches(".svg"));
    image.text.as_deref().or(name.filter(|name| (1..=2).contains(&name.chars().count())))
}

/// An image that we do not have is drawn as a diamond, which still marks its site.
pub fn print_image(canvas: &mut Canvas, at: Point, image: &Image, usual: Rgba) {
    let width = 1.6 / f64::from(image.scale[0].max(image.scale[1]).max(0.1));
    let [across, down] = image.offset.map(|share| f64::from(share) * 2.0 * REACH);
    let pen = Pen { width, ..Pen::new(image.fill.unwrap_or(usual.faded(0.55)), image.edge.unwrap_or(usual)) };
    canvas.placed(at + Point::flat(across, down), image.degrees.into(), image.scale.map(f64::from), |canvas| {
        match (image_text(image), image_figure(image).or_else(|| Figure::suggested("diamond"))) {
            (Some(text), _) => {
                let text: String = text.chars().take(24).collect();
                let colour = image.fill.filter(|fill| !fill.is_clear()).unwrap_or(pen.stroke);
                canvas.write(Point::ORIGIN, (2.2 * REACH / text_width(&text, 1.0)).min(1.7 * REACH), colour, &text);
            }
            (None, figure) => figure.into_iter().for_each(|figure| figure.print(canvas, pen)),
        }
    });
}

impl<'g> Look<'g> {
    /// Says whether the feature can be drawn.
    fn wear(&mut self, feature: &'g Feature) -> bool {
        match feature {
            Feature::Colours { fill, edge, secondary } => {
                self.pen.fill = fill.unwrap_or(self.pen.fill);
                self.pen.stroke = edge.filter(|edge| !edge.is_clear()).unwrap_or(self.pen.stroke);
                let chosen = secondary.or(edge.filter(|_| matches!(self.figure, Figure::Wedge(_))));
                self.ink =
                    chosen.filter(|ink| ink.contrast(self.pen.fill) > LEAST_CONTRAST).unwrap_or(self.pen.fill.ink());
            }
            Feature::Degrees(degrees) => self.degrees = f64::from(degrees.rem_euclid(360)),
            Feature::Scale(scale) => self.scale = f64::from(*scale),
            Feature::Name(name) => return Figure::named(name, false, true).is_some(),
            Feature::Under(image) | Feature::Over(image) => {
                let layers = if matches!(feature, Feature::Under(_)) { &mut self.under } else { &mut self.over };
                let is_drawn =
                    layers.len() < MOST_LAYERS && (image_text(image).is_some() || image_figure(image).is_some());
                layers.extend(is_drawn.then_some(image));
                return is_drawn;
            }
            Feature::Shows(_) => {}
        }
        true
    }

    fn is_like(&self, other: &Self) -> bool {
        let is_round = self.figure == Figure::disc();
        (self.figure, &self.under, &self.over) == (other.figure, &other.under, &other.over)
            && (is_round || self.degrees == other.degrees)
            && (self.scale - other.scale).abs() < 0.08
            && self.pen.fill.contrast(other.pen.fill) < LEAST_CONTRAST
    }

    /// Around the origin, turned by so many more degrees.
    pub fn draw(&self, canvas: &mut Canvas, turned: f64) {
        self.under.iter().for_each(|image| print_image(canvas, Point::ORIGIN, image, Rgba::INK));
        canvas.placed(Point::ORIGIN, self.degrees + turned, [self.scale; 2], |canvas| {
            self.figure.draw(canvas, self.pen, self.ink)
        });
        self.draw_face(canvas);
    }

    /// What lies on top of its figure.
    pub fn draw_face(&self, canvas: &mut Canvas) {
        self.over.iter().for_each(|image| print_image(canvas, Point::ORIGIN, image, self.ink));
        if self.figure.is_blank() && self.over.is_empty() && self.scale > 0.6 {
            let is_number = self.tag.bytes().all(|byte| byte.is_ascii_digit());
            let size = (1.4 * REACH / text_width(&self.tag, 1.0)).min(if is_number { 14.0 } else { 20.0 });
            canvas.write(Point::ORIGIN, size * self.scale, self.ink, &self.tag);
        } else {
            canvas.badge(Point::flat(0.7 * REACH, 0.8 * REACH), 10.0, &self.tag);
        }
    }
}
