//! The things that a piece or a symbol can be drawn as, found by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Pen};
use crate::board::Point;
use crate::graphics::Rgba;

/// A figure at its natural size reaches this far from its centre.
pub const REACH: f64 = 21.0;

const SHOGI: &str = "osho,king 王 fuhyo,pawn 歩 ginsho,silvergeneral 銀 kinsho,goldgeneral 金 hisha,rook 飛 \
    kakugyo,bishop 角 keima,knight 桂 kyosha,lance 香 ryuo,dragonking 龍 ryuma,dragonhorse 馬 tokin と narigin 全 \
    narikei 圭 narikyo 杏 lion 獅 queen 奔 coppergeneral 銅 irongeneral 鉄 phoenix 鳳 kirin 麒 sidemover 横 \
    verticalmover 竪 drunkenelephant 象 blindtiger 虎 ferociousleopard 豹 reversechariot 反 gobetween 仲 prince 太 \
    freeboar 猪 flyingox 牛 whale 鯨 whitehorse 駒 hornedfalcon 鷹 soaringeagle 鷲 flyingstag 鹿";
/// The pieces of xiangqi and janggi. Where there are two characters, the first is the first player's.
const XIANGQI: &str = "jiang 帥將 shi,sa 仕士 xiang 相象 ma 傌馬 ju 俥車 pao 炮砲 zu 兵卒 han 漢 cho 楚 sang 象 cha 車 \
    po 包 byeong 兵 jol 卒";
const WEDGE: &str = "M0 -23L15 -17L20 22H-20L-15 -17Z";
const DISC: &str = "disc";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Icon {
    pub name: &'static str,
    pub path: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Solid(&'static str),
    /// Lines with nothing inside them.
    Strokes(&'static str),
    /// An icon that stands by itself.
    Chessman(Icon),
    /// An icon that a piece bears on a disc.
    Emblem(Icon),
    /// A piece of shogi, with its character if we know it.
    Wedge(Option<char>),
    /// A disc with a character.
    Character(char),
}

static FIGURES: LazyLock<FxHashMap<&str, Figure>> = LazyLock::new(|| {
    let lines = include_str!("shapes.txt").lines().chain(include_str!("icons.txt").lines());
    let entries = lines.filter(|line| !line.starts_with('#')).filter_map(|line| {
        let (first, rest) = line.split_once(' ')?;
        let (names, path) = rest.split_once(' ')?;
        let figure = match first {
            "solid" => Figure::Solid(path),
            "line" => Figure::Strokes(path),
            name if name.starts_with("chess-") => Figure::Chessman(Icon { name, path }),
            name => Figure::Emblem(Icon { name, path }),
        };
        Some(names.split(',').map(move |name| (name, figure)))
    });
    entries.flatten().collect()
});

/// The words of a name such as `MountainLion` or `King_noCross.svg`, in lower case and without digits.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in name.trim_end_matches(".svg").replace("_noCross", "").chars() {
        let goes_on = previous.is_alphabetic() && (!letter.is_uppercase() || previous.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if goes_on => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

/// Reads a table in which each list of names is followed by its characters.
fn characters_by_name(table: &'static str) -> FxHashMap<&'static str, &'static str> {
    let entries = table.split_whitespace().step_by(2).zip(table.split_whitespace().skip(1).step_by(2));
    entries.flat_map(|(names, characters)| names.split(',').map(move |name| (name, characters))).collect()
}

static KANJI: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| characters_by_name(SHOGI));
static HANZI: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| characters_by_name(XIANGQI));

impl Figure {
    pub fn disc() -> Self {
        FIGURES[DISC]
    }

    /// The figure of exactly this name. Pieces of shogi with English names need to be told that they are such.
    pub fn named(name: &str, is_shogi: bool, is_first_players: bool) -> Option<Self> {
        let name = words(name).concat();
        let (known, kanji) = (FIGURES.get(&*name).copied(), KANJI.get(&*name));
        if kanji.is_some() && (is_shogi || known.is_none() && name != "lance") {
            return Some(Self::Wedge(kanji?.chars().next()));
        }
        let mut hanzi = HANZI.get(&*name).copied().unwrap_or_default().chars();
        let hanzi = if is_first_players { hanzi.next() } else { hanzi.last() };
        hanzi.map(Self::Character).or(known).filter(|_| !is_shogi)
    }

    /// The figure of one of a name's words, the last for preference.
    pub fn suggested(name: &str) -> Option<Self> {
        words(name).iter().rev().find_map(|word| FIGURES.get(&**word).copied())
    }

    /// Whether it has room in its middle for a word.
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Wedge(None)) || matches!(self, Self::Solid(path) if path.matches('M').count() == 1)
    }

    /// As a piece, around the origin.
    pub fn draw(self, canvas: &mut Canvas, pen: Pen, ink: Rgba) {
        match self {
            Self::Solid(path) => {
                // The first outline is the body, and any others are engraved on it.
                let engraving = path[1..].find('M').filter(|_| path.starts_with("M-21 0a"));
                let (body, engraving) = path.split_at(engraving.map_or(path.len(), |at| at + 1));
                canvas.path(body, pen);
                canvas.path(engraving, Pen::line(ink, 1.5));
            }
            Self::Strokes(path) => {
                canvas.path(path, Pen::line(pen.stroke, 6.0));
                canvas.path(path, Pen::line(pen.fill, 3.5));
            }
            Self::Chessman(icon) => {
                let outline = if pen.fill.contrast(pen.stroke) < 2.0 { ink.faded(0.7) } else { pen.stroke };
                canvas.icon(icon, 2.3 * REACH, Pen { stroke: outline, width: 3.0, ..pen });
            }
            Self::Emblem(icon) => {
                canvas.disc(Point::ORIGIN, 1.08 * REACH, pen);
                canvas.icon(icon, 1.55 * REACH, Pen::fill(ink));
            }
            Self::Wedge(character) => {
                canvas.path(WEDGE, pen);
                canvas.write(Point::flat(0.0, 1.5), 26.0, ink, &String::from_iter(character));
            }
            Self::Character(character) => {
                canvas.disc(Point::ORIGIN, 1.1 * REACH, pen);
                canvas.disc(Point::ORIGIN, 0.92 * REACH, Pen::line(ink, 1.0));
                canvas.write(Point::ORIGIN, 26.0, ink, &character.to_string());
            }
        }
    }

    /// As a mark on something else, around the origin.
    pub fn print(self, canvas: &mut Canvas, pen: Pen) {
        match self {
            Self::Solid(path) => canvas.path(path, pen),
            Self::Strokes(path) => canvas.path(path, Pen::line(pen.stroke, pen.width)),
            Self::Chessman(icon) | Self::Emblem(icon) => canvas.icon(icon, 2.0 * REACH, pen),
            Self::Wedge(None) => canvas.path(WEDGE, pen),
            Self::Wedge(Some(character)) | Self::Character(character) => {
                canvas.write(Point::ORIGIN, 1.6 * REACH, pen.stroke, &character.to_string());
            }
        }
    }
}
