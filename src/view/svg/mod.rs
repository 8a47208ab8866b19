//! Draws a position, a piece, or a number for each site, as an SVG picture.

mod board;
mod canvas;
mod faces;
mod figure;
mod heat;
mod look;
mod piles;
mod plan;
mod position;
mod puzzle;
mod regions;
#[cfg(all(test, feature = "studies"))]
mod tests;
mod tracks;
mod trays;

pub use heat::heat_map;
pub use position::spots_of;

use self::canvas::Canvas;
use self::piles::Painter;
use self::plan::{PITCH, Plan};
use self::position::Purpose;
use super::{Seen, Sight};
use crate::board::{Point, Site};
use crate::diagnostic::printable;
use crate::engine::Cx;
use crate::equipment::Player;
use crate::game::Game;

/// Text that is safe in XML and HTML, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// The board with its pieces, and under it the players, hands and dice. With no viewer, nothing is hidden.
pub fn position(game: &Game, cx: &Cx<'_>, viewer: Option<Player>) -> String {
    position::draw(game.at(cx), Sight { cx, viewer }, Purpose::Print)
}

/// The same for a page on which a person points at sites.
pub fn playable(game: &Game, cx: &Cx<'_>, viewer: Option<Player>) -> String {
    position::draw(game.at(cx), Sight { cx, viewer }, Purpose::Play)
}

/// A small picture of each piece.
pub fn pieces(game: &Game, pieces: &[Seen]) -> Vec<String> {
    let plan = Plan::new(game, std::iter::empty());
    let painter = Painter::new(&plan);
    let picture = |&seen: &Seen| {
        let mut canvas = Canvas::default();
        painter.piece(&mut canvas, seen, Site(0));
        canvas.cover(Point::ORIGIN, 0.4 * PITCH);
        canvas.finish(&painter.describe(&[seen]))
    };
    pieces.iter().map(picture).collect()
}
