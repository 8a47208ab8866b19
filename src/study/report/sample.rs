//! A game to step through on a page. Radio buttons choose the position, so it needs no script.

use crate::debug::Debugger;
use crate::game::Play;
use crate::view::svg::{self, escape};

/// A longer game shows its first and last positions.
const MOST_BYTES: usize = 1_500_000;

pub fn stepper(played: &Play<'_>) -> String {
    let (game, moves, mut debugger) = (played.whole(), played.moves_played(), None);
    let last = svg::position(game, played.cx(), None);
    let each_end = (MOST_BYTES / last.len().max(1) / 2).max(1);
    let (mut frames, mut caption, mut number) = (Vec::new(), "The start".to_owned(), 0);
    let is_shown = |number: usize| number < each_end || number + each_end > moves;
    played.retell(|before, index| {
        frames.extend(is_shown(number).then(|| (std::mem::take(&mut caption), svg::position(game, before.cx(), None))));
        number += 1;
        debugger = Debugger::renewed(debugger.take(), before.game()).ok();
        let narration = debugger
            .as_ref()
            .filter(|_| is_shown(number))
            .and_then(|debugger| debugger.narrate(before, index, &before.cx().chance).ok());
        let deeds = narration.filter(|told| !told.deeds.is_empty()).map(|told| format!(": {}", told.deeds.join(", ")));
        caption = format!(
            "Move {number} of {moves}. Player {} plays {}{}",
            before.mover(),
            before.choices()[index].text,
            deeds.unwrap_or_default()
        );
    });
    frames.push((caption, last));
    let end = frames.len() - 1;
    let frame = |(place, (caption, picture)): (usize, (String, String))| {
        let links = [("First", 0), ("Back", place.saturating_sub(1)), ("Next", end.min(place + 1)), ("Last", end)];
        let links = links.map(|(word, to)| format!("<label for=\"move{to}\">{word}</label>")).concat();
        let (caption, checked) = (escape(&caption), if place == 0 { " checked" } else { "" });
        format!(
            "<input type=\"radio\" name=\"move\" id=\"move{place}\" aria-label=\"{caption}\"{checked}>\
             <figure><nav>{links}</nav>{picture}<figcaption>{caption}.</figcaption></figure>\n"
        )
    };
    format!("<div class=\"stepper\">\n{}</div>\n", frames.into_iter().enumerate().map(frame).collect::<String>())
}
