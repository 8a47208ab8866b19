//! Finds and loads the game of a record or a trial.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::args::LoadArgs;
use super::input::{Input, files_in, is_bare_name};
use super::{Failure, Outcome, output};
use crate::diagnostic::printable;
use crate::game::{Game, embedded};
use crate::study::record::Record;
use crate::study::script::{Checked, Script};
use crate::study::trial::Trial;

/// Where a clone of Ludii keeps its games.
const LUDII_GAMES: &str = "Common/res/lud";

/// Prints a fault in a script on standard error.
pub fn reported<T>(script: &Script, checked: Checked<T>) -> Outcome<T> {
    checked.map_err(|trouble| {
        io::stderr().write_all(trouble.render(script, output::colour(&io::stderr())).as_bytes()).ok();
        Failure::Reported
    })
}

pub fn warn(message: &str) {
    writeln!(io::stderr(), "warning: {}", printable(message)).ok();
}

/// How to find a saved game's description.
pub struct Search<'a> {
    /// The record or the trial.
    pub path: &'a Path,
    pub script: &'a Script,
    /// These two replace what the file says.
    pub game: Option<&'a Path>,
    pub defines: &'a [PathBuf],
    pub subgames: &'a [PathBuf],
}

impl Search<'_> {
    /// The record's game, as a command line would name it.
    pub fn game_path(&self, record: &Record<'_>) -> PathBuf {
        match self.game {
            Some(game) => game.into(),
            None if is_bare_name(record.game.text) => record.game.text.into(),
            None => self.path.with_file_name(record.game.text),
        }
    }

    pub fn define_folders(&self, record: &Record<'_>) -> Vec<PathBuf> {
        match self.defines {
            [] => {
                record.defines.iter().map(|folder| self.path.parent().unwrap_or(self.path).join(folder.text)).collect()
            }
            given => given.to_vec(),
        }
    }

    pub fn for_record(&self, record: &Record<'_>, forced: bool) -> Outcome<Game> {
        let path = self.game_path(record);
        if self.game.is_none() && record.game.text == "-" {
            return Err(Failure::WrongCall("the game was read from standard input, so it must be named again".into()));
        }
        let is_written_path = self.game.is_none() && !is_bare_name(record.game.text);
        let read = if is_written_path { Input::regular_file } else { Input::game };
        let input = read(&path).map_err(|failure| match failure {
            Failure::Unreadable { path, cause } if self.game.is_none() => {
                Failure::Unreadable { path, cause: format!("{cause}\n  help: the record's `game` line names it") }
            }
            other => other,
        })?;
        let reading = LoadArgs::with_folders(self.define_folders(record), self.subgames)
            .loader()?
            .read(&input.name, &input.bytes);
        let unchanged = record.check_description(&reading.sources, &input.name);
        // A new release may reword an embedded game, and the seals still hold each move to what it did.
        let is_embedded = self.game.is_none() && !path.exists();
        match unchanged {
            Err(_) if forced || is_embedded => warn(&format!("{} has changed since the game was saved", input.name)),
            unchanged => reported(self.script, unchanged)?,
        }
        Ok(reported(self.script, record.variant.compile(&reading))??)
    }

    /// With its description, as a command line would name it.
    pub fn for_trial(&self, trial: &Trial<'_>, library: Option<&Path>) -> Outcome<(Game, PathBuf)> {
        let path = match self.game {
            Some(game) => game.into(),
            None => self.find(trial.game.map_or("", |written| written.text), library)?,
        };
        let input = Input::game(&path)?;
        let reading =
            LoadArgs::with_folders(self.defines.to_vec(), self.subgames).loader()?.read(&input.name, &input.bytes);
        Ok((reported(self.script, trial.variant.compile(&reading))??, path))
    }

    /// Tries ever shorter endings of the path that was written, of the trial's own, and of its folder's.
    fn find(&self, written: &str, library: Option<&Path>) -> Outcome<PathBuf> {
        let mut written = written.replace('\\', "/");
        if !written.ends_with(".lud") {
            written += ".lud";
        }
        let own = std::path::absolute(self.path)?.with_extension("lud");
        // Ludii keeps a game's trials in a folder of its name, which follows the game when it moves.
        let mut folder = own.parent().unwrap_or(&own).as_os_str().to_owned();
        folder.push(".lud");
        let endings: Vec<PathBuf> =
            [Path::new(&written), &own, Path::new(&folder)].into_iter().flat_map(endings).collect();
        let exact = Some(PathBuf::from(&written)).filter(|path| path.is_absolute() && library.is_none());
        let around =
            own.ancestors().skip(1).flat_map(|folder| ["", "games", "lud", LUDII_GAMES].map(|name| folder.join(name)));
        let roots: Vec<PathBuf> = library.map_or_else(|| around.collect(), |library| vec![library.into()]);
        let paths = endings.iter().flat_map(|ending| roots.iter().map(move |root| root.join(ending)));
        if let Some(found) = exact.into_iter().chain(paths).find(|path| path.is_file()) {
            return Ok(found);
        }
        let named_alike = |path: &PathBuf| endings.iter().any(|ending| path.ends_with(ending));
        let ludiis = || roots.iter().map(PathBuf::as_path).find(|root| root.ends_with(LUDII_GAMES) && root.is_dir());
        let anywhere = library.or_else(ludiis).map(|library| files_in(library, "lud")).transpose()?;
        let embedded = || written.strip_suffix(".lud").filter(|name| embedded::find(name).is_some()).map(PathBuf::from);
        anywhere.into_iter().flatten().find(named_alike).or_else(embedded).ok_or_else(|| {
            let help = "name it with --game, or the folder of Ludii's games with --games";
            Failure::WrongCall(format!("cannot find the game of {}\n  help: {help}", self.script.name()))
        })
    }
}

/// The longest first.
fn endings(path: &Path) -> Vec<PathBuf> {
    const MOST_FOLDERS: usize = 12;
    let names = path.components().rev().take_while(|part| matches!(part, Component::Normal(_)));
    let names: Vec<Component<'_>> = names.take(MOST_FOLDERS).collect();
    (1..=names.len()).rev().map(|length| names[..length].iter().rev().collect()).collect()
}
