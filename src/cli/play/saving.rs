//! Keeps a game on disk, as a record or as a trial.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::destination::{Destination, is_standard_output};
use crate::cli::file_kind::FileKind;
use crate::cli::input::is_bare_name;
use crate::cli::{Failure, Outcome};
use crate::game::Play;
use crate::study::record::{Heading, Recorder};
use crate::study::script::Step;
use crate::study::trial::Writer;

pub struct Saving {
    path: PathBuf,
    format: Format,
}

enum Format {
    Record(Recorder),
    Trial(Writer),
}

/// A game's sources and seats, as the command line gives them.
#[derive(Clone)]
pub struct Setting<'a> {
    pub game: &'a Path,
    pub defines: &'a [PathBuf],
    pub seed: u64,
    pub agents: String,
}

pub fn names_trial(path: &Path) -> bool {
    FileKind::named(path) == Some(FileKind::Trial)
}

impl Saving {
    /// `play` is at its start. No file is replaced but the one that is being resumed, which keeps its format.
    pub fn new(path: &Path, resumed: Option<&Path>, setting: Setting<'_>, play: &Play<'_>) -> Outcome<Self> {
        let is_resumed = resumed.is_some_and(|resumed| fs::canonicalize(resumed).ok() == fs::canonicalize(path).ok());
        if is_standard_output(path) {
            return Err(Failure::WrongCall("a game is saved to a file, not to standard output".into()));
        }
        if !is_resumed && fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
            let help = "go on with it by `play --resume`, or choose another name";
            return Err(Failure::WrongCall(format!("{} already exists\n  help: {help}", path.display())));
        }
        let resumes_trial = resumed.and_then(FileKind::held_in) == Some(FileKind::Trial);
        let format = if if is_resumed { resumes_trial } else { names_trial(path) } {
            // Ludii reads the path from its own folder.
            let game = match embedded_name(setting.game) {
                Some(name) => format!("{name}.lud"),
                None => fs::canonicalize(setting.game).unwrap_or(setting.game.into()).display().to_string(),
            };
            Format::Trial(Writer::new(&game, setting.seed, play).map_err(unfaithful)?)
        } else if resumes_trial {
            let help = "name a file that ends in `.trl`";
            return Err(Failure::WrongCall(format!(
                "a trial has no seed, so it cannot become a record\n  help: {help}"
            )));
        } else {
            let game = game_from(path, setting.game);
            let defines = setting.defines.iter().map(|folder| seen_from(path, folder)).collect();
            Format::Record(Recorder::new(&Heading { game, defines, seed: setting.seed, agents: setting.agents }, play))
        };
        Ok(Self { path: path.into(), format })
    }

    /// Adds the move that has just been played.
    pub fn push(&mut self, step: &Step, play: &Play<'_>) {
        match &mut self.format {
            Format::Record(recorder) => recorder.push(step, play),
            Format::Trial(writer) => writer.push(step, play),
        }
    }

    /// Forgets all but the first moves.
    pub fn truncate(&mut self, moves: usize) {
        match &mut self.format {
            Format::Record(recorder) => recorder.truncate(moves),
            Format::Trial(writer) => writer.truncate(moves),
        }
    }

    pub fn write(&self, play: &Play<'_>) -> Outcome {
        let (kind, text) = match &self.format {
            Format::Record(recorder) => (FileKind::Record, recorder.text(play)),
            Format::Trial(writer) => (FileKind::Trial, writer.text(play).map_err(unfaithful)?),
        };
        Destination::open_as(&self.path, kind)?.finish(&text)
    }
}

fn unfaithful(reason: String) -> Failure {
    Failure::WrongCall(format!("the game cannot be saved as a trial: {reason}\n  help: a record can hold any game"))
}

fn embedded_name(game: &Path) -> Option<&str> {
    game.to_str().filter(|name| is_bare_name(name) && !game.is_file())
}

/// How a file names its game.
pub fn game_from(file: &Path, game: &Path) -> String {
    embedded_name(game).map_or_else(|| seen_from(file, game), str::to_owned)
}

/// A path from the record's folder, so that the two can be moved together.
fn seen_from(record: &Path, target: &Path) -> String {
    let folder = std::path::absolute(record).ok().and_then(|record| fs::canonicalize(record.parent()?).ok());
    let (Some(folder), Ok(target)) = (folder, fs::canonicalize(target)) else { return target.display().to_string() };
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return target.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = target.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let path = up.chain(down).collect::<Vec<_>>().join("/");
    if is_bare_name(&path) { format!("./{path}") } else { path }
}
