//! Draws a position for a terminal.

mod aside;
mod axes;
mod board;
mod canvas;
mod figure;
mod guide;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tiny_sort::stable::sort_by_key;

use super::{Seen, Sight, Symbols};
use crate::board::{Site, SiteType};
use crate::diagnostic::{Colour, printable};
use crate::engine::{Cx, Traits};
use crate::equipment::{Equipment, Piece, Player};
use crate::game::{Game, Play, SiteNames};
use crate::puzzle::Puzzle;
use crate::state::{Rank, SiteSet};
use canvas::Ink;
pub use guide::{job, sowing_guide, task};

const WIDEST: usize = 100;
const NARROWEST: usize = 40;
static WIDTH: AtomicUsize = AtomicUsize::new(WIDEST);
/// As many legal moves as are worth listing after a mistake.
pub const FEW_MOVES: usize = 60;

/// Lists are wrapped, and boards are put side by side, within this many columns.
pub fn width() -> usize {
    WIDTH.load(Relaxed)
}

/// For the program, which has one terminal.
pub fn fit_to(columns: usize) {
    WIDTH.store(columns.clamp(NARROWEST, WIDEST), Relaxed);
}

/// Some sites to point out.
pub struct Marks {
    pub site_type: SiteType,
    pub sites: SiteSet,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// With none, nothing is hidden.
    pub viewer: Option<Player>,
    pub colour: Colour,
    /// Shows too the numbers by which the rules know the sites.
    pub numbers: bool,
}

impl Style {
    pub const PLAIN: Self = Self { viewer: None, colour: Colour::Off, numbers: false };
}

struct Scene<'a, 'r> {
    sight: Sight<'a, 'r>,
    names: &'a SiteNames,
    symbols: Symbols<'r>,
    occupied: Vec<(SiteType, Site, Vec<Seen>)>,
    sowing: bool,
    /// The piece that pits show as a bare number.
    seed: Option<Piece>,
    colour: Colour,
    marks: Option<&'a Marks>,
    puzzle: Option<&'a Puzzle>,
}

impl<'r> Scene<'_, 'r> {
    fn equipment(&self) -> &'r Equipment {
        self.sight.cx.equipment()
    }

    fn ink(&self, seen: Seen) -> Ink {
        self.symbols.side(seen).map_or(Ink::Plain, Ink::Of)
    }
}

/// Whether the board is drawn as pits.
pub fn is_sowing(game: &Game) -> bool {
    game.loaded.compiled.forms_used.contains("sow")
}

/// The board and all that is beside it. Every line ends with a newline.
pub fn position(game: &Game, cx: &Cx<'_>, style: Style) -> String {
    draw(game, cx, None, style)
}

/// The board alone, with a `*` on each marked site.
pub fn marked(game: &Game, cx: &Cx<'_>, marks: &Marks, style: Style) -> String {
    draw(game, cx, Some(marks), style)
}

fn draw(game: &Game, cx: &Cx<'_>, marks: Option<&Marks>, style: Style) -> String {
    let (game, sight, equipment) = (game.at(cx), Sight { cx, viewer: style.viewer }, cx.equipment());
    let unowned = equipment.piece_types().filter(|(_, kind)| kind.faces.is_empty());
    let seed = unowned.filter(|(_, kind)| !equipment.all_players().contains(kind.owner)).last();
    let scene = Scene {
        sight,
        names: game.site_names(),
        symbols: Symbols::new(equipment),
        occupied: sight.occupied(),
        sowing: is_sowing(game),
        seed: seed.map(|(piece, _)| piece),
        colour: style.colour,
        marks,
        puzzle: game.puzzle(),
    };
    let mut text =
        board::draw(&scene, style.numbers).map_or_else(|| scene.inventory(), |sheet| sheet.render(style.colour));
    let aside = scene.aside(style.numbers);
    if !aside.is_empty() && marks.is_none() {
        text += &format!("\n{}\n", aside.join("\n"));
    }
    text
}

/// Who is to move, or how the game ended. In a match, the points follow.
pub fn status(cx: &Cx<'_>) -> String {
    let (is_over, moves) = (cx.state.is_over(), cx.moves_played());
    let status = match () {
        () if cx.rules.has(Traits::NO_PLAYERS) && is_over => format!("The simulation has ended, at step {moves}."),
        () if cx.rules.has(Traits::NO_PLAYERS) => format!("Step {moves}."),
        () if is_over || cx.is_between_games() => result(cx),
        () if cx.rules.has(Traits::SIMULTANEOUS) => format!("Player {} to choose, in secret.", cx.mover().0),
        () => format!("Player {} to move.", cx.mover().0),
    };
    let Some(standing) = cx.standing() else { return status };
    let points: Vec<String> =
        cx.equipment().all_players().iter().map(|player| standing.score(player).to_string()).collect();
    match (is_over, points.join(" to ")) {
        (true, points) => format!("{status} The match has ended {points}."),
        (false, points) => {
            format!("{status} Game {} of the match is {}, at {points}.", standing.games + 1, printable(&cx.rules.name))
        }
    }
}

fn result(cx: &Cx<'_>) -> String {
    let mut ranks: Vec<(Rank, Player)> =
        cx.equipment().all_players().iter().map(|player| (cx.state.seat(player).rank, player)).collect();
    sort_by_key(&mut ranks, |&(rank, player)| (rank.0, player));
    let tiers: Vec<&[(Rank, Player)]> = ranks.chunk_by(|a, b| a.0 == b.0).collect();
    let named = |tier: &[(Rank, Player)]| {
        let numbers: Vec<String> = tier.iter().map(|(_, player)| player.0.to_string()).collect();
        format!("Player{} {}", if tier.len() == 1 { "" } else { "s" }, numbers.join(" and "))
    };
    let result = match tiers.as_slice() {
        [[(rank, _)]] => if *rank == Rank::place(1) { "Player 1 wins" } else { "Player 1 loses" }.into(),
        [all] if all[0].0 == Rank::place(1) => "Everyone wins".into(),
        [all] if all[0].0 == Rank::place(all.len() as i32) => "Everyone loses".into(),
        [] | [_] if cx.has_reached_limit() && cx.standing().is_none() || cx.was_stopped_by_limit() => {
            "The game is drawn by the move limit".into()
        }
        [] | [_] => "The game is drawn".into(),
        [first, others @ ..] => {
            let winners = format!("{} win{}", named(first), if first.len() == 1 { "s" } else { "" });
            let others = others.iter().filter(|_| ranks.len() > 2).map(|tier| named(tier));
            std::iter::once(winners).chain(others).collect::<Vec<_>>().join(", then ")
        }
    };
    result + "."
}

/// The legal moves in the order of their texts, or only the first `most`.
pub fn moves(play: &Play<'_>, most: usize) -> String {
    let mut texts: Vec<&str> = play.moves().collect();
    texts.sort_by_cached_key(|text| natural_order(text));
    let more = (texts.len() > most).then(|| format!("and {} more", texts.len() - most));
    wrap("Legal moves:", texts.into_iter().take(most).map(str::to_owned).chain(more), " ")
}

/// Puts `a9` before `a10`.
fn natural_order(text: &str) -> Vec<(usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run)).collect()
}

/// An author's text in lines that fit the terminal, with no control characters.
pub fn paragraphs(text: &str) -> String {
    let lines = text.lines().map(|line| fill(String::new(), line.split_whitespace().map(str::to_owned), " ", ""));
    lines.collect::<Vec<_>>().join("\n")
}

/// A heading and its items, with lines after the first indented.
fn wrap(heading: &str, items: impl IntoIterator<Item = String>, separator: &str) -> String {
    fill(format!("{heading} "), items, separator, "  ")
}

fn fill(mut text: String, items: impl IntoIterator<Item = String>, separator: &str, indent: &str) -> String {
    let mut column = text.chars().count();
    for (index, item) in items.into_iter().enumerate() {
        let item = printable(&item);
        let length = item.chars().count();
        if index > 0 && column + separator.len() + length >= width() {
            text += &format!("{}\n{indent}", separator.trim_end());
            column = indent.len();
        } else if index > 0 {
            text += separator;
            column += separator.len();
        }
        text += &item;
        column += length;
    }
    text.trim_end().into()
}
