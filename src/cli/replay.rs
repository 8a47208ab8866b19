//! `nugara replay`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::input::{Input, files_in};
use super::play::prompt::Prompt;
use super::saved::{Search, reported, warn};
use super::{Failure, Outcome, output};
use crate::diagnostic::printable;
use crate::game::{Game, Play};
use crate::study::record::Record;
use crate::study::script::{Saved, Script, Step, counted};
use crate::study::trial::Trial;
use crate::view::text::{self, Style};

const KEYS: &str = "Press Enter for the next move, or type `back`, `end`, `quit` or the number of a move.";

/// Step through a saved game or one of Ludii's trials, or verify it
#[derive(Args)]
pub struct Replay {
    /// A record or a trial. Several, or a folder of .record and .trl files, are verified
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Only check each move and the result, and print one line
    #[arg(long)]
    verify: bool,
    /// Only draw the position after this many moves
    #[arg(long, value_name = "MOVES", conflicts_with = "verify")]
    at: Option<usize>,
    /// Use this game, and not the one that the file names
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Look for the games of trials in this folder [default: folders around the trial]
    #[arg(long, value_name = "DIR", conflicts_with = "game")]
    games: Option<PathBuf>,
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR")]
    defines: Vec<PathBuf>,
    /// Accept a changed description or an edited record, as long as each move is legal
    #[arg(long)]
    force: bool,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = match path.is_dir() {
                true => [files_in(path, "record")?, files_in(path, "trl")?].concat(),
                false => vec![path.clone()],
            };
            if found.is_empty() {
                return Err(Failure::WrongCall(format!("{} has no .record or .trl files", path.display())));
            }
            files.extend(found);
        }
        if files == self.paths && files.len() == 1 {
            return self.replay(&files[0], self.verify);
        }
        if self.at.is_some() {
            return Err(Failure::WrongCall("--at takes one file".into()));
        }
        let (mut failed, mut worst) = (0, Ok(()));
        for path in &files {
            match self.replay(path, true) {
                Ok(()) => continue,
                Err(failure @ Failure::Io(_)) => return Err(failure),
                Err(failure @ (Failure::WrongCall(_) | Failure::Unreadable { .. })) => {
                    failure.report();
                    worst = Err(Failure::WrongCall("not every file could be tried".into()));
                }
                Err(failure) => {
                    failure.report();
                    worst = worst.and(Err(Failure::Reported));
                }
            }
            failed += 1;
        }
        output::line(format!("{} replayed, {failed} failed.", counted(files.len() - failed, "game", "games")))?;
        worst
    }

    fn replay(&self, path: &Path, verify: bool) -> Outcome {
        let script = &Input::script(path)?;
        let search = Search { path, script, game: self.game.as_deref(), defines: &self.defines };
        let (game, saved): (Game, Box<dyn Saved>) = if Trial::is_one(script) {
            let trial = reported(script, Trial::parse(script))?;
            (search.for_trial(&trial, self.games.as_deref())?, Box::new(trial))
        } else {
            let record = reported(script, Record::parse(script, self.force))?;
            (search.for_record(&record, self.force)?, Box::new(record))
        };
        let mut cursor = Cursor::new(script, &*saved, &game)?;
        let moves = counted(saved.moves(), "move", "moves");
        match self.at {
            Some(at) if at > saved.moves() => return Err(Failure::WrongCall(format!("the game has only {moves}"))),
            Some(at) => return cursor.go_to(at).and_then(|()| cursor.draw()),
            None if verify => cursor.go_to(saved.moves())?,
            None if io::stdin().is_terminal() && io::stdout().is_terminal() => return cursor.browse(),
            None => (0..=saved.moves()).try_for_each(|at| cursor.go_to(at).and_then(|()| cursor.draw()))?,
        }
        let verdict =
            format!("{}: {moves} of {} replayed. {}", script.name(), game.name(), text::status(cursor.play.cx()));
        output::line(printable(&verdict))
    }
}

/// A place in a saved game.
struct Cursor<'a> {
    script: &'a Script,
    saved: &'a dyn Saved,
    play: Play<'a>,
    played: usize,
    last: Option<Step>,
    has_warned: bool,
}

impl<'a> Cursor<'a> {
    fn new(script: &'a Script, saved: &'a dyn Saved, game: &'a Game) -> Outcome<Self> {
        Ok(Self { script, saved, play: reported(script, saved.begin(game))?, played: 0, last: None, has_warned: false })
    }

    fn go_to(&mut self, moves: usize) -> Outcome {
        if moves < self.played {
            *self = Self { has_warned: self.has_warned, ..Self::new(self.script, self.saved, self.play.game())? };
        }
        while self.played < moves {
            let step = reported(self.script, self.saved.step(self.played, &mut self.play))?;
            if let Some(doubt) = step.doubt.as_ref().filter(|_| !self.has_warned) {
                warn(&format!("{}: {doubt}", self.script.name()));
                self.has_warned = true;
            }
            (self.played, self.last) = (self.played + 1, Some(step));
        }
        if moves == self.saved.moves() { reported(self.script, self.saved.finish(&self.play)) } else { Ok(()) }
    }

    fn draw(&self) -> Outcome {
        let caption = match &self.last {
            None => format!("{}: the start.", self.play.game().name()),
            Some(Step { mover, text, dice, .. }) => {
                let dice: String = dice.iter().map(|pips| format!(" [{pips}]")).collect();
                let roll = if dice.is_empty() { dice } else { format!(", with{dice},") };
                format!("Move {} of {}: Player {mover}{roll} plays {text}.", self.played, self.saved.moves())
            }
        };
        let style = Style { colour: output::colour(&io::stdout()), ..Style::PLAIN };
        let board = text::position(self.play.game(), self.play.cx(), style);
        output::text(&format!("{}\n\n{board}\n", printable(&caption)))
    }

    fn browse(mut self) -> Outcome {
        let (mut prompt, last) = (Prompt::open(false), self.saved.moves());
        output::line(KEYS)?;
        let mut wanted = Some(0);
        loop {
            if let Some(moves) = wanted {
                self.go_to(moves)?;
                self.draw()?;
            }
            if wanted == Some(last) {
                output::line(text::status(self.play.cx()))?;
            }
            let words = ["back", "end", "quit"].map(str::to_owned).to_vec();
            let Some(line) = prompt.ask(&format!("{}/{last}> ", self.played), words)? else { return Ok(()) };
            wanted = match line.trim().to_lowercase().as_str() {
                "" if self.played == last => return Ok(()),
                "" => Some(self.played + 1),
                "b" | "back" => Some(self.played.saturating_sub(1)),
                "e" | "end" => Some(last),
                "q" | "quit" | "exit" => return Ok(()),
                number => number.parse().ok().filter(|&moves| moves <= last),
            };
            if wanted.is_none() {
                output::line(KEYS)?;
            }
        }
    }
}
