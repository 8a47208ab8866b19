//! The pieces on the board, and what lies beside it.

use std::collections::BTreeSet;

use super::sheet::{INK, PITCH, Sheet};
use crate::board::{Point, Site, SiteType};
use crate::engine::Traits;
use crate::equipment::{Container, ContainerKind, Piece, Player};
use crate::view::{Seen, Sight, Symbols};

type Occupied = [(SiteType, Site, Vec<Seen>)];

const RADIUS: f64 = 0.38 * PITCH;
const CAPTION_COLUMNS: usize = 70;

/// A fill, and an ink that can be read on it.
fn colours(player: Option<Player>) -> (&'static str, &'static str) {
    const LIGHT: [&str; 8] = ["#fdfdfb", "#e69f00", "#56b4e9", "#f0e442", "#f4a6c8", "#a6d854", "#b9a6f2", "#8de0d0"];
    const DARK: [&str; 8] = ["#2b2b30", "#b3261e", "#0a5ea8", "#00704f", "#7b3294", "#7a4a1d", "#566573", "#a3195b"];
    match player.map(|player| player.index().wrapping_sub(1)) {
        Some(index) if index % 2 == 0 => (LIGHT[index / 2 % 8], INK),
        Some(index) => (DARK[index / 2 % 8], "#fff"),
        None => ("#b4b0a8", INK),
    }
}

fn size(levels: &[Seen]) -> i64 {
    levels.iter().map(|level| i64::from(level.count)).sum()
}

/// Whether a pile is plain seeds, which need no more than their number.
fn is_seeds(sheet: &Sheet<'_>, symbols: &Symbols<'_>, levels: &[Seen]) -> bool {
    let last_unowned = sheet.equipment.piece_types().filter(|(_, kind)| kind.faces.is_empty());
    let seed = last_unowned.filter(|(_, kind)| !sheet.equipment.all_players().contains(kind.owner)).last();
    let is_seed = |seen: &Seen| seen.what == Some(Piece::NONE) || seen.what == seed.map(|(piece, _)| piece);
    sheet.sowing && levels.iter().all(|seen| seen.what.is_some() && symbols.side(*seen).is_none() && is_seed(seen))
}

/// Between two players with one kind of piece each, black and white say all.
fn lettering(sheet: &Sheet<'_>, symbols: &Symbols<'_>, top: Seen) -> String {
    let symbol = symbols.piece(top);
    match symbols.side(top) {
        Some(side) if sheet.equipment.players <= 2 && symbols.hint(side).as_ref() == Some(&symbol) => String::new(),
        _ => symbol.to_uppercase(),
    }
}

pub fn draw(sheet: &mut Sheet<'_>, sight: Sight<'_, '_>, occupied: &Occupied) {
    let (equipment, symbols) = (sheet.equipment, Symbols::new(sight.cx.equipment()));
    let on_board = || occupied.iter().filter(|(kind, site, _)| equipment.topology.layer(*kind).contains(*site));
    let mut covered = BTreeSet::new();
    for &(_, site, ref levels) in on_board().filter(|(kind, ..)| *kind == SiteType::Cell) {
        let Some((top, what)) = levels.last().and_then(|&top| Some((top, top.what?))) else { continue };
        for &cell in equipment.footprint(what, site, top.attributes.state).iter() {
            sheet.fill_cell(cell, colours(symbols.side(top)).0);
            covered.extend((cell != site).then_some(cell));
        }
    }
    // Edges lie under the pieces at their ends.
    let (edges, others): (Vec<_>, Vec<_>) = on_board().partition(|(kind, ..)| *kind == SiteType::Edge);
    for &(kind, site, ref levels) in edges.into_iter().chain(others) {
        let (Some(&top), at) = (levels.last(), sheet.centre(kind, site)) else { continue };
        if kind == SiteType::Edge {
            sheet.stroke_edge(site, INK, 9.0);
            sheet.stroke_edge(site, colours(symbols.side(top)).0, 6.5);
        } else if is_seeds(sheet, &symbols, levels) {
            sheet.write(at, 20.0, INK, &size(levels).to_string());
        } else if kind != SiteType::Cell || !covered.contains(&site) {
            draw_pile(sheet, &symbols, at, levels, top);
        }
    }
}

/// The top piece, over a glimpse of those under it. Its size is at the upper right, and its marks at the upper left.
fn draw_pile(sheet: &mut Sheet<'_>, symbols: &Symbols<'_>, at: Point, levels: &[Seen], top: Seen) {
    const MOST_GLIMPSED: usize = 4;
    let glimpsed = &levels[levels.len().saturating_sub(MOST_GLIMPSED)..];
    let lift = |level: usize| Point::flat(at.x, at.y + 2.0 * (glimpsed.len() - 1) as f64 - 4.0 * level as f64);
    for (level, &seen) in glimpsed.iter().enumerate() {
        sheet.disc(lift(level), RADIUS, colours(symbols.side(seen)).0, INK);
    }
    let letters = lettering(sheet, symbols, top);
    if !letters.is_empty() {
        let font = (52.0 / letters.chars().count() as f64).min(22.0);
        sheet.write(lift(glimpsed.len() - 1), font, colours(symbols.side(top)).1, &letters);
    }
    let state = if symbols.shows_side(top) { 0 } else { top.attributes.state };
    let attributes = [("s", state), ("v", top.attributes.value), ("r", top.attributes.rotation)].into_iter();
    let attributes: String =
        attributes.filter(|&(_, mark)| mark != 0).map(|(name, mark)| format!("{name}{mark}")).collect();
    let count = if size(levels) > 1 { size(levels).to_string() } else { String::new() };
    for (text, side, font) in
        [(attributes, -1.0, 9.0), (count, 1.0, 12.0)].into_iter().filter(|(text, ..)| !text.is_empty())
    {
        let (corner, width) =
            (Point::flat(at.x + side * 0.7 * RADIUS, at.y - 0.8 * RADIUS), font * (0.6 * text.len() as f64 + 0.6));
        sheet.add(format_args!(
            r##"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{:.1}" rx="6" fill="#fff" stroke="{INK}" stroke-width="0.6"/>"##,
            corner.x - width / 2.0,
            corner.y - 0.6 * font,
            1.2 * font
        ));
        sheet.write(corner, font, INK, &text);
    }
}

/// Items that do not fit on one line go on to the next.
fn caption(sheet: &mut Sheet<'_>, mut colour: Option<&str>, text: &str) {
    let mut line = String::new();
    for word in text.split(' ') {
        if line.len() + word.len() > CAPTION_COLUMNS && !line.is_empty() {
            sheet.caption(colour.take(), std::mem::take(&mut line).trim_end());
        }
        line += &format!("{word} ");
    }
    sheet.caption(colour, line.trim_end());
}

fn contents(sheet: &Sheet<'_>, sight: Sight<'_, '_>, symbols: &Symbols<'_>, container: &Container) -> String {
    let piles = container.sites().filter_map(|site| {
        let levels = sight.at(sheet.equipment.default_type(), site);
        let letters = lettering(sheet, symbols, *levels.last()?);
        let is_own = symbols.side(*levels.last()?) == Some(container.owner);
        let is_plain = is_seeds(sheet, symbols, &levels) || letters.is_empty() && is_own;
        if is_plain { Some(size(&levels).to_string()) } else { symbols.pile(&levels) }
    });
    let piles: Vec<String> = piles.collect();
    if piles.is_empty() { "empty".into() } else { piles.join(" ") }
}

pub fn draw_aside(sheet: &mut Sheet<'_>, sight: Sight<'_, '_>, occupied: &Occupied) {
    let (cx, equipment) = (sight.cx, sheet.equipment);
    let (symbols, everyone) = (Symbols::new(equipment), equipment.all_players());
    let hands = || equipment.containers_of_kind(ContainerKind::Hand);
    for player in everyone.iter() {
        let seat = cx.state.seat(player);
        let mut facts = vec![format!("Player {}", player.0)];
        facts.extend(cx.rules.has(Traits::TEAMS).then(|| format!("team {}", seat.team)));
        facts.extend(cx.rules.has(Traits::SCORES).then(|| format!("score {}", seat.score)));
        facts.extend((seat.amount != 0).then(|| format!("amount {}", seat.amount)));
        let own = hands().filter(|hand| hand.owner == player);
        facts.extend(own.map(|hand| format!("hand: {}", contents(sheet, sight, &symbols, hand))));
        let colour = symbols.hint(player).is_some() || everyone.len() > 2;
        if colour || facts.len() > 1 {
            caption(sheet, colour.then(|| colours(Some(player)).0), &facts.join(", "));
        }
    }
    let pools = hands().filter(|hand| !everyone.contains(hand.owner)).map(|pool| ("Pool", pool));
    for (title, container) in pools.chain(equipment.containers_of_kind(ContainerKind::Deck).map(|deck| ("Deck", deck)))
    {
        caption(sheet, None, &format!("{title}: {}", contents(sheet, sight, &symbols, container)));
    }
    let dice = sight.dice().into_iter().map(|die| format!("{}{}", die.pips, if die.used { " (used)" } else { "" }));
    let piles = occupied.iter().filter(|(_, _, levels)| !is_seeds(sheet, &symbols, levels));
    let lettered = piles.flat_map(|(_, _, levels)| levels).filter(|seen| !symbols.shows_side(**seen));
    let key: BTreeSet<_> = lettered.filter_map(|seen| symbols.explain(seen.what?)).collect();
    let key = key.into_iter().map(|(symbol, name)| format!("{symbol}\u{a0}{name}"));
    for (title, items) in [("Dice", dice.collect::<Vec<_>>()), ("Pieces", key.collect())] {
        if !items.is_empty() {
            caption(sheet, None, &format!("{title}: {}", items.join(", ")));
        }
    }
}
