//! What a person can type at the prompt, besides a move.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use super::saving::{game_from, names_trial};
use super::terminal::Terminal;
use crate::cli::destination::Destination;
use crate::cli::file_kind::FileKind;
use crate::cli::input::Input;
use crate::cli::{Failure, Outcome, output};
use crate::debug::{self, Debugger, Memory};
use crate::diagnostic::printable;
use crate::game::{Error, Game};
use crate::study::scenario::{self, Scenarios};
use crate::table::commentary::{Manner, Told};
use crate::view::text;

pub const WORDS: [(&str, &str); 16] = [
    ("moves", "list the legal moves"),
    ("hint", "suggest a move"),
    ("board", "draw the board again"),
    ("history", "list the moves so far"),
    ("laps", "list the laps of the latest relays"),
    ("undo", "take back your last move, and those after it"),
    ("rules", "read the rules"),
    ("why [MOVE]", "say which rule offers or forbids a move, or why the game goes on"),
    ("eval EXPRESSION", "work out a number, a condition, a region or moves"),
    ("trace [MOVE]", "list what a move would do, or what the last one did"),
    ("state", "print the variables, lists and phases"),
    ("save FILE", "keep the game as a record, from now on"),
    ("scenario [FILE]", "print the position as a scenario, or add it to a file"),
    ("resign", "give the game up"),
    ("help", "show this"),
    ("quit", "leave the game"),
];

impl Terminal<'_> {
    /// None if the person is to be asked again.
    pub(super) fn obey(&mut self, line: &str) -> Outcome<Option<ControlFlow<()>>> {
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let reply = match (word.to_lowercase().as_str(), rest) {
            ("", _) => return Ok(None),
            ("quit" | "exit", "") => return Ok(Some(Break(()))),
            ("resign", "") => return output::line(self.resignation()).map(|()| Some(Break(()))),
            ("board", "") => return Ok(Some(Continue(()))),
            ("undo", "") if self.undo() => return self.save().map(|()| Some(Continue(()))),
            ("undo", "") => "There is no move of yours to take back.".into(),
            ("moves", "") => text::moves(&self.table.play, usize::MAX),
            ("hint", "") => self.hint()?,
            ("history", "") => self.history(),
            ("laps", "") => self.laps(),
            ("rules", "") => self.rules(),
            ("help" | "?", "") => self.help(),
            (word @ ("why" | "eval" | "trace" | "state" | "save" | "scenario"), _) => {
                // A slip in one of these must not end the game.
                let answer = self
                    .inquire(word, rest)
                    .unwrap_or_else(|failure| failure.describe(output::colour(&io::stdout())).0);
                return output::text(&answer).map(|()| None);
            }
            _ => match self.table.play.find(line) {
                Ok(index) => return self.apply(index, Manner::Typed).map(|()| Some(Continue(()))),
                Err(reason) => {
                    format!("{reason}\n{}{}", text::moves(&self.table.play, text::FEW_MOVES), self.pointer_to_why(line))
                }
            },
        };
        output::line(reply).map(|()| None)
    }

    fn pointer_to_why(&self, typed: &str) -> String {
        let could_be_move = debug::could_be_move(self.table.play.game(), typed)
            && self.table.play.fitting(&typed.to_lowercase()).is_empty();
        if could_be_move && !self.table.play.game().has_hidden_information() {
            format!("\n`why {typed}` names the rule.")
        } else {
            String::new()
        }
    }

    /// The answer ends with a newline.
    fn inquire(&mut self, word: &str, rest: &str) -> Outcome<String> {
        let colour = output::colour(&io::stdout());
        if word == "save" {
            return self.save_as(rest);
        }
        let play = &self.table.play;
        if self.table.has_sealed_choices() && ["trace", "scenario"].contains(&word) {
            return Ok("That could give a choice away, so it has to wait for the end of the round.\n".into());
        }
        Ok(match word {
            "why" => Debugger::new(play.game())?.answer(play, Some(rest))?.render(colour),
            "trace" => Debugger::new(play.game())?.trace_typed(play, Some(rest))?.render(colour),
            "eval" => debug::evaluate(play, rest)?.render(play, colour),
            "scenario" => self.write_scenario(rest)?,
            _ => Memory::of(play).render() + "\n",
        })
    }

    fn save_as(&mut self, name: &str) -> Outcome<String> {
        if name.is_empty() {
            return Err(Failure::WrongCall("name a file, as in `save first.record`".into()));
        }
        if names_trial(Path::new(name)) {
            return Err(Failure::WrongCall(
                "a trial is saved from the start, by `play --save`\n  help: a record can be begun at any time".into(),
            ));
        }
        self.save_to(Path::new(name))?;
        self.save()?;
        Ok(printable(&format!("Saved to {name}, as each later move will be.\n")))
    }

    fn write_scenario(&self, name: &str) -> Outcome<String> {
        let (title, seed) =
            (format!("After move {}", self.table.told.len()), self.files.setting.as_ref().map(|setting| setting.seed));
        let unfit = || {
            Failure::WrongCall("the lines of a scenario cannot hold all that the rules read in this position".into())
        };
        let (written, path) = (scenario::written(&self.table.play, &title, seed).ok_or_else(unfit)?, Path::new(name));
        if name.is_empty() {
            return Ok(written);
        }
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            let heading = format!("nugara scenarios 1\ngame {}\n\n", game_from(path, self.files.source));
            Destination::open_as(path, FileKind::Scenarios)?.finish(&(heading + &written))?;
        } else if let Ok(script) = Input::script(path)
            && Scenarios::parse(&script).is_ok()
        {
            Destination::replace(path, format!("{}\n\n{written}", script.text().trim_end()).as_bytes())?;
        } else {
            return Err(Failure::WrongCall(format!("{name} is not a file of scenarios")));
        }
        Ok(printable(&format!("Added \"{title}\" to {name}. Edit what it expects, and run it by `nugara test`.\n")))
    }

    fn resignation(&self) -> String {
        let cx = self.table.play.cx();
        let others: Vec<_> = cx.active().without(cx.mover()).iter().collect();
        let winner = if let [last] = others[..] { format!(" Player {} wins.", last.0) } else { String::new() };
        format!("Player {} resigns.{winner}", cx.mover().0)
    }

    fn history(&self) -> String {
        let line = |(number, told): (usize, &Told)| {
            let (what, roll) = (
                if self.table.is_secret(told) { "(hidden)".into() } else { told.in_full() },
                format!("{} ", told.roll),
            );
            format!("{number:4}. Player {}  {}{what}", told.mover, roll.trim_start())
        };
        let lines: Vec<String> = (1..).zip(&self.table.told).map(line).collect();
        if lines.is_empty() { "No move has been played.".into() } else { lines.join("\n") }
    }

    /// Those since the last move that a person typed, and that move's own.
    fn laps(&self) -> String {
        let since = self.table.told.iter().rposition(|told| told.manner == Manner::Typed).unwrap_or(0);
        let relays = self.table.turns(since).filter(|turn| turn.len() > 1 && !self.table.is_secret(&turn[0]));
        let lap = |(number, told): (usize, &Told)| format!("Player {}, lap {number}, {}", told.mover, told.in_full());
        let lines: Vec<String> = relays.flat_map(|turn| (1..).zip(turn).map(lap)).collect();
        if lines.is_empty() { "There has been no relay since your last move.".into() } else { lines.join("\n") }
    }

    fn hint(&self) -> Outcome<String> {
        match self.table.hint() {
            Err(Error::Invalid(reason)) => Ok(format!("There is no hint: {reason}.")),
            hint => Ok(text::paragraphs(&hint?.advice)),
        }
    }

    fn rules(&self) -> String {
        let (whole, game) = (self.table.play.whole(), self.table.play.game());
        if whole.is(game) { Self::rules_of(game) } else { [whole, game].map(Self::rules_of).join("\n\n") }
    }

    fn rules_of(game: &Game) -> String {
        let metadata = game.metadata();
        let rules = metadata.rules.as_deref().or(metadata.description.as_deref());
        let mut text = text::paragraphs(rules.unwrap_or("The description does not give the rules in words."));
        let items = game.loaded.description.categories().iter().flat_map(|category| &category.items);
        for item in items.filter(|item| game.loaded.options.contains(&item.path)) {
            text += &format!("\n{}", text::paragraphs(&format!("{}: {}", item.path, item.description)));
        }
        text
    }

    fn help(&self) -> String {
        let example = self.table.play.moves().next().unwrap_or_default();
        let words = WORDS.map(|(usage, meaning)| format!("  {usage:17}{meaning}"));
        format!("Type a move, such as {example}, in any letter case; or one of these:\n{}", words.join("\n"))
    }
}
