//! A random game to step through. Its pictures share most of their lines, so each line is sent once.

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::game::{Game, Play};
use crate::state::Chance;
use crate::view::{svg, text};

const MOST_MOVES: usize = 120;
const MOST_BYTES: usize = 400_000;
/// The first of so many games that ends in time is shown.
const GAMES_TRIED: u64 = 3;

fn random_game(game: &Game, seed: u64) -> Option<Play<'_>> {
    let (mut play, mut picks) = (game.start(seed).ok()?, Chance::seeded(!seed));
    while play.ranks().is_none() && play.moves_played() < MOST_MOVES {
        let listed = picks.fair(play.cx().list.all().len());
        play.apply_listed(listed, play.cx().chance.clone()).ok()?;
    }
    Some(play)
}

#[derive(Default)]
struct Film {
    lines: Vec<String>,
    numbers: FxHashMap<String, usize>,
    /// Each has its caption, and runs of lines as the first and how many.
    frames: Vec<(String, Vec<[usize; 2]>)>,
    bytes: usize,
}

impl Film {
    fn add(&mut self, caption: String, picture: &str) {
        let mut runs: Vec<[usize; 2]> = Vec::new();
        for line in picture.lines() {
            let number = self.numbers.get(line).copied().unwrap_or_else(|| {
                self.bytes += line.len();
                self.numbers.insert(line.into(), self.lines.len());
                self.lines.push(line.into());
                self.lines.len() - 1
            });
            match runs.last_mut() {
                Some([first, count]) if *first + *count == number => *count += 1,
                _ => runs.push([number, 1]),
            }
        }
        self.bytes += 8 * runs.len();
        self.frames.push((caption, runs));
    }
}

/// None if the rules fail on the way.
pub fn stepper(game: &Game) -> Option<Markup> {
    let ended = (0..GAMES_TRIED).filter_map(|seed| random_game(game, seed)).find(|play| play.ranks().is_some());
    let (played, mut film) = (ended.or_else(|| random_game(game, 0))?, Film::default());
    let (mut play, mut caption) = (played.after(0), "The start.".to_owned());
    for (listed, chance) in played.steps() {
        if film.bytes > MOST_BYTES {
            break;
        }
        film.add(caption, &svg::position(game, play.cx(), None));
        let text = &play.choices()[play.choice_of(*listed)].text;
        caption = format!("Move {}. Player {} plays {text}.", film.frames.len(), play.mover());
        play.apply_listed(*listed, chance.clone()).ok()?;
    }
    let ending = if play.ranks().is_some() { text::status(play.cx()) } else { "The game goes on.".into() };
    film.add(format!("{caption} {ending}"), &svg::position(game, play.cx(), None));
    // No text in it may end the script.
    let data = json!({"lines": film.lines, "frames": film.frames}).to_string().replace('<', "\\u003c");
    Some(html! {
        figure #sample {
            div {}
            figcaption aria-live="polite" { noscript { "Stepping through needs JavaScript." } }
            p .row {
                button data-step="-1" { "Back" }
                input type="range" min="0" max=(film.frames.len() - 1) value="0" aria-label="Move";
                button data-step="1" { "Next" }
            }
            script type="application/json" { (PreEscaped(data)) }
        }
    })
}
