//! What lies under the board: each player with their hand and score, the pools, the dice, and lines of text.

use super::board::FAINT;
use super::canvas::{Canvas, Pen, text_width};
use super::faces;
use super::plan::{PITCH, Plan};
use crate::board::{Point, Site};
use crate::engine::Traits;
use crate::equipment::{Container, ContainerKind, Player};
use crate::graphics::Rgba;
use crate::view::Sight;

const HEADING_SIZE: f64 = 14.0;
const HEADING_HEIGHT: f64 = 24.0;
const GAP: f64 = 14.0;
const NARROWEST: f64 = 6.0 * PITCH;
/// A larger hand shows only the sites that are in use.
const SMALL_HAND: usize = 4;
const TRAY: Rgba = Rgba::hex(0xe9e2d3);

struct Tray {
    colour: Option<Rgba>,
    heading: String,
    sites: Vec<Site>,
}

fn trays(plan: &Plan<'_>, sight: Sight<'_, '_>, is_in_use: &dyn Fn(Site) -> bool) -> Vec<Tray> {
    let (cx, equipment) = (sight.cx, plan.equipment);
    let sites = |container: &Container| {
        let is_small = container.len <= SMALL_HAND;
        container.sites().filter(move |&site| is_small || is_in_use(site))
    };
    let hands = || equipment.containers_of_kind(ContainerKind::Hand);
    let player = |player: Player| {
        let (seat, name) = (cx.state.seat(player), plan.graphics.player_names.get(&player));
        let mut facts = vec![format!("Player {}", player.0)];
        facts.extend(name.map(|name| name.chars().take(30).collect()));
        facts.extend(cx.rules.has(Traits::TEAMS).then(|| format!("team {}", seat.team)));
        facts.extend(cx.rules.has(Traits::SCORES).then(|| format!("score {}", seat.score)));
        facts.extend((seat.amount != 0).then(|| format!("amount {}", seat.amount)));
        let sites = hands().filter(|hand| hand.owner == player).flat_map(sites).collect();
        Tray { colour: Some(plan.colour_of(player)), heading: facts.join(", "), sites }
    };
    let pools = hands().filter(|hand| !equipment.all_players().contains(hand.owner));
    let common = [
        ("Pool", pools.flat_map(sites).collect::<Vec<_>>()),
        ("Deck", equipment.containers_of_kind(ContainerKind::Deck).flat_map(sites).collect()),
        ("Dice", equipment.dice.iter().map(|die| die.site).collect()),
    ];
    let common = common.into_iter().filter(|(_, sites)| !sites.is_empty());
    let common = common.map(|(heading, sites)| Tray { colour: None, heading: heading.into(), sites });
    equipment.all_players().iter().map(player).chain(common).collect()
}

/// Draws the trays, flowing from left to right, with the dice in them. Gives the place of each of their sites.
pub fn draw(
    canvas: &mut Canvas,
    plan: &Plan<'_>,
    sight: Sight<'_, '_>,
    is_in_use: &dyn Fn(Site) -> bool,
) -> Vec<(Site, Point)> {
    let ([low, high], zoom) = (canvas.bounds(), plan.zoom());
    let [pitch, gap, size, height] = [PITCH, GAP, HEADING_SIZE, HEADING_HEIGHT].map(|length| length * zoom);
    let (left, width) = (low.x + 4.0, (high.x - low.x).max(NARROWEST * zoom));
    let (columns, mut corner, mut places) = ((width / pitch) as usize, Point::flat(left, high.y + gap), Vec::new());
    for Tray { colour, heading, sites } in trays(plan, sight, is_in_use) {
        let indent = if colour.is_some() { 1.6 * size } else { 0.0 };
        let extent = Point::flat(sites.len().min(columns) as f64, sites.len().div_ceil(columns) as f64) * pitch;
        let needed = extent.x.max(indent + text_width(&heading, size));
        if corner.x > left && corner.x + needed > left + width {
            corner = Point::flat(left, canvas.bounds()[1].y + gap / 2.0);
        }
        let middle = corner + Point::flat(0.0, 0.42 * height);
        colour.into_iter().for_each(|colour| {
            canvas.disc(middle + Point::flat(0.6 * size, 0.0), 0.55 * size, Pen::new(colour, Rgba::INK))
        });
        canvas.write_from(middle + Point::flat(indent, 0.0), size, Rgba::INK, &heading);
        if !sites.is_empty() {
            let first = corner + Point::flat(0.0, height);
            canvas.panel([first, first + extent], 10.0, Pen::fill(TRAY));
            canvas.cover(first + extent, 2.0);
            let place = |number: usize| {
                first + Point::flat((number % columns) as f64 + 0.5, (number / columns) as f64 + 0.5) * pitch
            };
            places.extend(sites.into_iter().enumerate().map(|(number, site)| (site, place(number))));
        }
        corner.x += needed + 1.5 * gap;
    }
    for (die, face) in plan.equipment.dice.iter().zip(sight.faces()) {
        let Some(&(_, at)) = places.iter().rfind(|(site, _)| *site == die.site) else { continue };
        canvas.placed(at, 0.0, [zoom; 2], |canvas| {
            faces::die(canvas, face.map_or(0, |face| face.pips), None);
            match face {
                None => canvas.write(Point::ORIGIN, 20.0, Rgba::INK, "?"),
                Some(face) if face.used => {
                    canvas.tile(Point::ORIGIN, [0.8 * PITCH; 2], 7.0, Pen::fill(TRAY.faded(0.7)));
                    canvas.path("M-20 20L20 -20", Pen::line(FAINT, 2.0));
                }
                Some(_) => {}
            }
        });
    }
    places
}

/// Lines under all else, as wide as the picture is.
pub fn caption(canvas: &mut Canvas, size: f64, colour: Rgba, items: impl IntoIterator<Item = String>) {
    let [low, high] = canvas.bounds();
    let (width, mut lines) = ((high.x - low.x).max(NARROWEST), Vec::<String>::new());
    for item in items {
        let item: String = item.chars().take(120).collect();
        match lines.last_mut() {
            Some(line) if text_width(line, size) + text_width(&item, size) + size < width => {
                *line += &format!(" · {item}")
            }
            _ => lines.push(item),
        }
    }
    for line in lines {
        let at = Point::flat(low.x + 4.0, canvas.bounds()[1].y + size);
        canvas.write_from(at, size, colour, &line);
    }
}
