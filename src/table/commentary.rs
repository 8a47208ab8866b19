//! Says what the moves of a game do, as they are played.

use crate::debug::{Narration, Note};
use crate::study::script::counted;
use crate::view::text::paragraphs;

/// How a move came to be played.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Typed,
    Chosen,
    Forced,
}

pub struct Told {
    pub mover: usize,
    pub text: String,
    /// The dice as they fell, as in "[3] [1]".
    pub roll: String,
    pub manner: Manner,
    /// It was one choice of a simultaneous round.
    pub is_sealed: bool,
    /// Empty for a move that was played before anyone sat down.
    pub narration: Narration,
}

impl Told {
    /// Whether it goes on with the sowing of the move before it, with no choice.
    pub fn is_lap_of(&self, earlier: &Self) -> bool {
        self.manner == Manner::Forced
            && self.mover == earlier.mover
            && self.narration.sowing.and(earlier.narration.sowing).is_some()
    }

    /// Its text, and all that it did.
    pub fn in_full(&self) -> String {
        [&self.text[..], &self.narration.deeds.join(", ")]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(": ")
    }
}

/// Whether a turn is news to the person at the prompt: one that they typed is only if it did more than its text says.
pub fn is_news(turn: &[Told], is_secret: bool) -> bool {
    let has_deeds = turn.iter().any(|told| !told.narration.deeds.is_empty());
    turn.first().is_some_and(|first| first.manner != Manner::Typed || first.is_sealed || has_deeds && !is_secret)
}

/// A move and the laps that followed it, as one sentence.
pub fn sentence(turn: &[Told], is_secret: bool) -> String {
    let Some((first, laps)) = turn.split_first() else { return String::new() };
    let (mover, text) = (first.mover, &first.text);
    if text == "next" {
        return "The game is scored.".into();
    }
    if is_secret {
        let verb = if text == "pass" { "passes" } else { "moves" };
        return format!("Player {mover} {}.", if first.is_sealed { "has chosen" } else { verb });
    }
    let mut deeds = first.narration.deeds.clone();
    for (number, lap) in laps.iter().enumerate() {
        let told = lap.narration.deeds.iter().enumerate();
        deeds.extend(told.filter_map(|(place, deed)| match Some(place) == lap.narration.sowing {
            true if number + 1 == laps.len() => {
                let end = deed.rsplit_once(" in ").map_or("", |(_, hole)| hole);
                Some(format!("goes on for {}, ends in {end}", counted(laps.len(), "more lap", "more laps")))
            }
            true => None,
            false => Some(deed.clone()),
        }));
    }
    let roll = if first.roll.is_empty() { String::new() } else { format!(", with {},", first.roll) };
    let verb = match first.manner {
        Manner::Typed | Manner::Chosen => "plays",
        Manner::Forced if text == "pass" => "has to",
        Manner::Forced => "has to go on with",
    };
    let deeds = if deeds.is_empty() { String::new() } else { format!(": {}", deeds.join(", ")) };
    paragraphs(&format!("Player {mover}{roll} {verb} {text}{deeds}."))
}

/// Each remark once. `readers` are the players who are at the screen.
pub fn notes(notes: &[Note], readers: &[i32], players: usize) -> Vec<String> {
    let runs = notes.chunk_by(|a, b| a.text == b.text && a.to < b.to);
    let shown = runs.filter(|run| run.iter().any(|note| readers.contains(&note.to)));
    let line = |run: &[Note]| {
        let whom: Vec<String> = run.iter().map(|note| format!("Player {}", note.to)).collect();
        let heading = if run.len() == players { "Note".into() } else { format!("Note for {}", whom.join(" and ")) };
        paragraphs(&format!("{heading}: {}", run[0].text))
    };
    shown.map(line).collect()
}
