//! A state as text: how it began, and each move by name. docs/library.md gives the format, which later releases must read.

use std::fmt::Write;

use super::{Luck, State};
use crate::diagnostic::printable;
use crate::game::{Error, Game};

const HEADING: &str = "nugara state 1";

fn game_line(game: &Game) -> String {
    let names = std::iter::once(game.name()).chain(game.loaded.options.iter().map(|option| &**option));
    let words: Vec<String> =
        names.map(|name| printable(name).split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("game {}", words.join("; ")).trim_end().into()
}

fn luck_line(luck: &Luck) -> String {
    match luck {
        Luck::Seed(seed) => format!("seed {seed}"),
        Luck::Loaded(dice, draw) => {
            let first = format!("loaded {}", draw.map_or("fair".into(), |draw| draw.to_string()));
            dice.iter().fold(first, |line, face| format!("{line} {face}"))
        }
    }
}

fn parse_luck(line: &str) -> Option<Luck> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["seed", seed] => seed.parse().ok().map(Luck::Seed),
        ["loaded", draw, ref dice @ ..] => {
            let draw = if draw == "fair" { None } else { Some(draw.parse().ok()?) };
            Some(Luck::Loaded(dice.iter().map(|face| face.parse().ok()).collect::<Option<_>>()?, draw))
        }
        _ => None,
    }
}

impl State {
    /// Text from which [`Game::restore`] makes this state again, with the same chance to come. It hides nothing.
    pub fn save(&self) -> Result<String, Error> {
        let (game, transcript) = (self.game(), &self.transcript);
        let mut lines = vec![HEADING.into(), game_line(game)];
        lines.extend(transcript.loading.iter().map(luck_line));
        lines.push(transcript.seed.map_or("start with chance nodes".into(), |seed| format!("start {seed}")));
        let mut state = Self::begin(game, transcript.seed, transcript.loading.clone())?;
        for (taken, &index) in transcript.steps.iter().enumerate() {
            lines.extend(transcript.changes_at(taken).map(luck_line));
            let text = state.move_texts().into_iter().nth(index as usize);
            lines.push(text.map_or(format!("chance {index}"), |text| format!("play {text}")));
            state.follow(transcript, taken + 1).map_err(|fault| game.fault(fault))?;
        }
        lines.extend(transcript.changes_at(transcript.steps.len()).map(luck_line));
        Ok(lines.iter().fold(String::new(), |mut text, line| {
            writeln!(text, "{line}").ok();
            text
        }))
    }
}

impl Game {
    /// The state that [`State::save`] wrote, for the same game and options.
    pub fn restore(&self, saved: &str) -> Result<State, Error> {
        self.restore_watched(saved, |_| ())
    }

    /// `watch` is shown the first state, and each that a step leads to.
    pub(crate) fn restore_watched(&self, saved: &str, mut watch: impl FnMut(&State)) -> Result<State, Error> {
        let invalid = |reason: String| Error::Invalid(format!("the saved state cannot be restored: {reason}"));
        let lines = (1..).zip(saved.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines = lines.filter(|(_, line): &(usize, &str)| !line.is_empty()).peekable();
        for wanted in [HEADING.to_owned(), game_line(self)] {
            if lines.next().is_none_or(|(_, line)| line != wanted) {
                return Err(invalid(format!("it must have the line `{wanted}`")));
            }
        }
        let loading = lines.next_if(|(_, line)| line.starts_with("loaded")).and_then(|(_, line)| parse_luck(line));
        let seed = match lines.next().and_then(|(_, line)| line.strip_prefix("start ")) {
            Some("with chance nodes") => None,
            seed => {
                Some(seed.and_then(|seed| seed.parse().ok()).ok_or_else(|| invalid("it has no `start` line".into()))?)
            }
        };
        let mut state = State::begin(self, seed, loading)?;
        watch(&state);
        for (number, line) in lines {
            let index = match (line.split_once(' '), parse_luck(line)) {
                (_, Some(luck)) if seed.is_some() => {
                    state.change_luck(luck);
                    continue;
                }
                (Some(("play", text)), _) => state.move_texts().iter().position(|legal| legal == text),
                (Some(("chance", outcome)), _) => outcome.parse().ok().filter(|&index| index < state.chances().len()),
                _ => None,
            };
            state.play(index.ok_or_else(|| invalid(format!("line {number}, `{line}`, does not fit the game")))?)?;
            watch(&state);
        }
        Ok(state)
    }
}
