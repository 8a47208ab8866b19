//! Keeps the record of a game on disk.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::destination::{Destination, is_standard_output};
use crate::cli::file_kind::FileKind;
use crate::cli::input::is_bare_name;
use crate::cli::{Failure, Outcome};
use crate::game::Play;
use crate::study::record::{Heading, Recorder};

pub struct Saving {
    path: PathBuf,
    pub recorder: Recorder,
}

/// A game's sources and seats, as the command line gives them.
pub struct Setting<'a> {
    pub game: &'a Path,
    pub defines: &'a [PathBuf],
    pub seed: u64,
    pub agents: String,
}

impl Saving {
    /// `play` is at its start. No file is replaced but the one that is being resumed.
    pub fn new(path: &Path, resumed: Option<&Path>, setting: Setting<'_>, play: &Play<'_>) -> Outcome<Self> {
        let is_resumed = resumed.is_some_and(|resumed| fs::canonicalize(resumed).ok() == fs::canonicalize(path).ok());
        if is_standard_output(path) {
            return Err(Failure::WrongCall("a game is saved to a file, not to standard output".into()));
        }
        if !is_resumed && fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
            let help = "go on with it by --resume, or choose another name";
            return Err(Failure::WrongCall(format!("{} already exists\n  help: {help}", path.display())));
        }
        let game = match setting.game.to_str() {
            Some(name) if is_bare_name(name) && !setting.game.is_file() => name.to_owned(),
            _ => seen_from(path, setting.game),
        };
        let defines = setting.defines.iter().map(|folder| seen_from(path, folder)).collect();
        let heading = Heading { game, defines, seed: setting.seed, agents: setting.agents };
        Ok(Self { path: path.into(), recorder: Recorder::new(&heading, play) })
    }

    pub fn write(&self, play: &Play<'_>) -> Outcome {
        Destination::open_as(&self.path, FileKind::Record)?.finish(&self.recorder.text(play))
    }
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
