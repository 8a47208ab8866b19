//! Draws a position, or a number for each site, as an SVG picture.

mod pieces;
mod sheet;

use super::{Sight, text};
use crate::board::{Site, SiteType};
use crate::diagnostic::printable;
use crate::engine::Cx;
use crate::equipment::Player;
use crate::game::Game;
use sheet::{Ground, Sheet};

/// Text that is safe in XML and HTML, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

/// The board with its pieces, and under it the players, hands and dice. With no viewer, nothing is hidden.
pub fn position(game: &Game, cx: &Cx<'_>, viewer: Option<Player>) -> String {
    let sight = Sight { cx, viewer };
    let occupied = sight.occupied();
    let in_play = occupied.iter().map(|&(_, site, _)| site).chain(cx.list.all().iter().map(|head| head.to));
    let mut sheet = Sheet::new(game, in_play);
    sheet.draw_board(&|_, _| None);
    pieces::draw(&mut sheet, sight, &occupied);
    sheet.draw_names();
    pieces::draw_aside(&mut sheet, sight, &occupied);
    sheet.caption(None, &text::status(cx));
    sheet.finish(game.name())
}

/// The board with each site of one type shaded by its value, which is 0 or more. The scale starts at 0, so that
/// small differences look small.
pub fn heat_map(game: &Game, kind: SiteType, values: &[f64], meaning: &str) -> String {
    let most = values.iter().copied().fold(0.0, f64::max);
    let digits = usize::from(most < 100.0) + usize::from(most < 1.0);
    let sites = game.rules().equipment.topology.layer(kind).sites();
    let mut sheet = Sheet::new(game, sites.zip(values).filter(|(_, value)| **value > 0.0).map(|(site, _)| site));
    let ground = |of: SiteType, site: Site| {
        let value = *values.get(site.index()).filter(|_| of == kind)?;
        let heat = if most > 0.0 { value / most } else { 0.0 };
        let note = format!("{}: {value:.2}", game.site_names().get(kind, site));
        Some(Ground { colour: shade(heat), dark: heat > 0.6, label: format!("{value:.digits$}"), note })
    };
    sheet.draw_board(&ground);
    sheet.draw_names();
    let marks = if most > 0.0 { &[0.0, 0.25, 0.5, 0.75, 1.0][..] } else { &[0.0] };
    sheet.legend(marks.iter().map(|&heat| (shade(heat), format!("{:.*}", digits + 1, heat * most))));
    sheet.caption(None, meaning);
    sheet.finish(&format!("{}: {meaning}", game.name()))
}

/// From cream through orange to dark red, always getting darker.
fn shade(heat: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[255.0, 250.0, 235.0], [246.0, 166.0, 86.0], [150.0, 32.0, 28.0]];
    let (from, to, along) = if heat < 0.5 { (0, 1, 2.0 * heat) } else { (1, 2, 2.0 * heat - 1.0) };
    let [r, g, b] = [0, 1, 2].map(|part| (STOPS[from][part] + (STOPS[to][part] - STOPS[from][part]) * along) as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}
