//! `nugara replay`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::file_kind::FileKind;
use super::input::{Input, files_in};
use super::play::prompt::Prompt;
use super::play::saving::{Saving, Setting, names_trial};
use super::saved::{Search, reported, warn};
use super::{Failure, Outcome, output};
use crate::diagnostic::{Code, printable};
use crate::engine::Cx;
use crate::game::{Game, Play, embedded};
use crate::study::record::Record;
use crate::study::script::{Saved, Script, Step, Turn, counted};
use crate::study::trial::{Route, Trial};
use crate::view::text::{self, Style};

const KEYS: &str = "Press Enter for the next move, or type `back`, `end`, `quit` or the number of a move.";

/// Step through a saved game or one of Ludii's trials, or verify it
#[derive(Args)]
pub struct Replay {
    /// A record or a trial, after its game if you like. Several, or a folder of them, are verified
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Only check each move and the result, and print one line
    #[arg(long)]
    verify: bool,
    /// Only draw the position after this many moves
    #[arg(long, value_name = "MOVES", conflicts_with = "verify")]
    at: Option<usize>,
    /// Verify the game, and write it to a new .trl file, as a trial that Ludii opens
    #[arg(long, value_name = "FILE", conflicts_with = "at")]
    save: Option<PathBuf>,
    /// Use this game, and not the one that the file names
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Look for the games of trials in this folder [default: folders around the trial]
    #[arg(long, value_name = "DIR", conflicts_with = "game")]
    games: Option<PathBuf>,
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR")]
    defines: Vec<PathBuf>,
    /// Look for the games of a match in this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    subgames: Vec<PathBuf>,
    /// Accept a changed description or an edited record, as long as each move is legal
    #[arg(long)]
    force: bool,
}

impl Replay {
    pub fn run(mut self) -> Outcome {
        self.take_game()?;
        if self.save.as_deref().is_some_and(|path| !names_trial(path)) {
            return Err(Failure::WrongCall("--save writes a trial, so name a file that ends in `.trl`".into()));
        }
        let files = self.paths.iter().map(|path| saved_games(path)).collect::<Outcome<Vec<_>>>()?.concat();
        if files == self.paths && files.len() == 1 {
            return self.replay(&files[0], self.verify);
        }
        if self.at.is_some() || self.save.is_some() {
            return Err(Failure::WrongCall("--at and --save take one file".into()));
        }
        self.verify_all(&files)
    }

    /// Takes a game that comes before the files for `--game`.
    fn take_game(&mut self) -> Outcome {
        let first = &self.paths[0];
        let is_embedded = || !first.exists() && first.to_str().and_then(embedded::find).is_some();
        if FileKind::named(first) != Some(FileKind::Description) && !is_embedded() {
            return Ok(());
        }
        if self.paths.len() == 1 || self.game.is_some() || self.games.is_some() {
            let help = "write `nugara replay GAME FILE`, or `nugara replay FILE --game GAME`";
            return Err(Failure::WrongCall(format!("{} is a game, not a saved one\n  help: {help}", first.display())));
        }
        self.game = Some(self.paths.remove(0));
        Ok(())
    }

    fn verify_all(&self, files: &[PathBuf]) -> Outcome {
        let (mut unsupported, mut failed, mut worst) = (0, 0, Ok(()));
        for path in files {
            match self.replay(path, true) {
                Ok(()) => continue,
                Err(failure @ Failure::Io(_)) => return Err(failure),
                Err(Failure::Fault(report)) if report.errors().all(|error| error.code == Code::Unsupported) => {
                    output::line(format!("{}: {}.", path.display(), report.message()))?;
                    unsupported += 1;
                }
                Err(failure) => {
                    if matches!(failure, Failure::WrongCall(_) | Failure::Unreadable { .. }) {
                        worst = Err(Failure::WrongCall("not every file could be tried".into()));
                    }
                    failure.report();
                    output::line(format!("{}: failed.", path.display()))?;
                    failed += 1;
                }
            }
            worst = worst.and(Err(Failure::Reported));
        }
        let replayed = counted(files.len() - unsupported - failed, "game", "games");
        let unsupported = if unsupported > 0 { format!(" {unsupported} unsupported,") } else { String::new() };
        output::line(format!("{replayed} replayed,{unsupported} {failed} failed."))?;
        worst
    }

    fn replay(&self, path: &Path, verify: bool) -> Outcome {
        let script = &Input::script(path)?;
        let search =
            Search { path, script, game: self.game.as_deref(), defines: &self.defines, subgames: &self.subgames };
        if !Trial::is_one(script) {
            let record = reported(script, Record::parse(script, self.force))?;
            let game = search.for_record(&record, self.force)?;
            return self.go_through(
                Cursor::new(script, &record, &game)?,
                &search.game_path(&record),
                record.seed,
                verify,
            );
        }
        let trial = reported(script, Trial::parse(script))?;
        let (game, source) = search.for_trial(&trial, self.games.as_deref())?;
        let route = reported(script, Route::find(&trial, &game))?;
        route.doubt().inspect(|doubt| warn(&format!("{}: {doubt}", script.name())));
        match route.arrival(&game) {
            Some(end) if verify && self.save.is_none() => verdict(script, &route, &end),
            _ => self.go_through(Cursor::new(script, &route, &game)?, &source, trial.generator, verify),
        }
    }

    /// `game` and `seed` are for a trial that is written.
    fn go_through(&self, mut cursor: Cursor<'_>, game: &Path, seed: u64, verify: bool) -> Outcome {
        let last = cursor.saved.moves();
        match (self.at, &self.save) {
            (Some(at), _) if at > last => {
                return Err(Failure::WrongCall(format!("the game has only {}", counted(last, "move", "moves"))));
            }
            (Some(at), _) => return cursor.go_to(at).and_then(|()| cursor.draw()),
            (None, Some(path)) => {
                let setting = Setting { game, defines: &[], seed, agents: String::new() };
                cursor.copy_to(Saving::new(path, None, setting, &cursor.play)?)?;
            }
            (None, None) if verify => cursor.go_to(last)?,
            (None, None) if io::stdin().is_terminal() && io::stdout().is_terminal() => return cursor.browse(),
            (None, None) => (0..=last).try_for_each(|at| cursor.go_to(at).and_then(|()| cursor.draw()))?,
        }
        verdict(cursor.script, cursor.saved, cursor.play.cx())
    }
}

/// A file, or the records and trials in a folder. Ludii's own tests keep their trials in `.txt` files.
fn saved_games(path: &Path) -> Outcome<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut texts = files_in(path, "txt")?;
    texts.retain(|text| FileKind::held_in(text) == Some(FileKind::Trial));
    let found = [files_in(path, "record")?, files_in(path, "trl")?, texts].concat();
    if found.is_empty() {
        return Err(Failure::WrongCall(format!("{} has no .record or .trl files", path.display())));
    }
    Ok(found)
}

fn verdict(script: &Script, saved: &dyn Saved, end: &Cx<'_>) -> Outcome {
    let moves = counted(saved.moves(), "move", "moves");
    output::line(printable(&format!(
        "{}: {moves} of {} replayed. {}",
        script.name(),
        end.whole.name,
        text::status(end)
    )))
}

/// A place in a saved game.
struct Cursor<'a> {
    script: &'a Script,
    saved: &'a dyn Saved,
    play: Play<'a>,
    played: usize,
    last: Option<Step>,
}

impl<'a> Cursor<'a> {
    fn new(script: &'a Script, saved: &'a dyn Saved, game: &'a Game) -> Outcome<Self> {
        Ok(Self { script, saved, play: reported(script, saved.begin(game))?, played: 0, last: None })
    }

    fn go_to(&mut self, moves: usize) -> Outcome {
        if moves < self.played {
            *self = Self::new(self.script, self.saved, self.play.whole())?;
        }
        while self.played < moves {
            let step = reported(self.script, self.saved.step(self.played, &mut self.play))?;
            (self.played, self.last) = (self.played + 1, Some(step));
        }
        if moves == self.saved.moves() { reported(self.script, self.saved.finish(&self.play)) } else { Ok(()) }
    }

    /// From the start. Nothing is written unless the whole game replays.
    fn copy_to(&mut self, mut saving: Saving) -> Outcome {
        for moves in 0..=self.saved.moves() {
            self.go_to(moves)?;
            self.last.as_ref().inspect(|step| saving.push(step, &self.play));
        }
        saving.write(&self.play)
    }

    fn draw(&self) -> Outcome {
        let caption = match &self.last {
            None => format!("{}: the start.", self.play.whole().name()),
            Some(Step { turn: Turn::Forfeits(player), .. }) => {
                format!("Move {} of {}: Player {} forfeits.", self.played, self.saved.moves(), player.0)
            }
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
            let Some(line) = prompt.ask(&format!("{}/{last}> ", self.played), words, false)? else { return Ok(()) };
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
