//! A game as `play --save` writes it. docs/records.md gives the format, which every later release must read.

mod read;
mod seal;

pub use read::Record;
pub use seal::description_digest;

use super::script::{Step, spaced};
use crate::diagnostic::printable;
use crate::game::Play;

const VERSION: u32 = 1;

/// Where a record's game comes from, and who plays it.
pub struct Heading {
    /// The name of an embedded game, or a path from the record's folder.
    pub game: String,
    pub defines: Vec<String>,
    pub seed: u64,
    pub agents: String,
}

/// The record of a game in progress.
pub struct Recorder {
    text: String,
    /// The length of the text, and the last seal, at the start and after each move.
    marks: Vec<(usize, String)>,
}

impl Recorder {
    /// `play` is at its start.
    pub fn new(heading: &Heading, play: &Play<'_>) -> Self {
        let game = play.whole();
        let mut sealed = vec![("description", seal::description_digest(game.sources()))];
        sealed.extend(game.loaded.ruleset.iter().map(|name| ("ruleset", name.clone())));
        sealed.extend(game.loaded.options.iter().map(|option| ("option", option.to_string())));
        sealed.push(("seed", heading.seed.to_string()));
        let mut free = vec![("game", &heading.game)];
        free.extend(heading.defines.iter().map(|folder| ("defines", folder)));
        free.push(("agents", &heading.agents));

        let line = |key: &str, value: &str| format!("{key} {}\n", printable(value).replace('\n', " "));
        let free: String = free.iter().map(|(key, value)| line(key, value)).collect();
        let sealed: String = sealed.iter().map(|(key, value)| line(key, value)).collect();
        let seal = seal::of(&sealed, "start", play);
        let text = format!("nugara record {VERSION}\n{free}{sealed}\n{}", sealed_line("start", &seal));
        Self { marks: vec![(text.len(), seal)], text }
    }

    /// Adds the move that has just been played.
    pub fn push(&mut self, step: &Step, play: &Play<'_>) {
        let dice = if step.dice.is_empty() { String::new() } else { format!(" dice {}", spaced(&step.dice)) };
        let line = format!("{:4}. P{} {:10}{dice}", self.marks.len(), step.mover, step.text);
        let seal = seal::of(self.last_seal(), &line, play);
        self.text += &sealed_line(&line, &seal);
        self.marks.push((self.text.len(), seal));
    }

    /// Forgets all but the first moves.
    pub fn truncate(&mut self, moves: usize) {
        self.marks.truncate(moves + 1);
        self.text.truncate(self.marks[self.marks.len() - 1].0);
    }

    /// The whole file.
    pub fn text(&self, play: &Play<'_>) -> String {
        let line = format!("end {}", ending(play));
        format!("{}{}", self.text, sealed_line(&line, &seal::of(self.last_seal(), &line, play)))
    }

    fn last_seal(&self) -> &str {
        &self.marks[self.marks.len() - 1].1
    }
}

fn sealed_line(line: &str, seal: &str) -> String {
    format!("{line:35} {seal}\n")
}

/// A record does not keep a study's own limit on moves, so a game that it stopped is not over.
fn ending(play: &Play<'_>) -> String {
    let is_cut_short = play.cx().was_stopped_by_limit() && !play.cx().rules.limit.is_standard();
    play.ranks().filter(|_| !is_cut_short).map_or("unfinished".into(), |ranks| format!("ranks {}", spaced(ranks)))
}
