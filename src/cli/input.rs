//! Finds and reads the files that a command is given.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tiny_sort::stable::sort;

use super::{Failure, Outcome};
use crate::diagnostic::suggest::closest;
use crate::game::embedded;
use crate::study::script::Script;
use crate::{limits, protocol};

/// A file's name as messages give it, and its bytes. Of a file over the limit, only enough to show that it is.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// A path, `-` for standard input, or the name of an embedded game.
    pub fn game(path: &Path) -> Outcome<Self> {
        if path == Path::new("-") {
            return Self::read("<stdin>".into(), io::stdin().lock());
        }
        let bare_name = path.to_str().filter(|name| is_bare_name(name));
        let Some(name) = bare_name.filter(|_| path.is_dir() || !path.exists()) else { return Self::file(path) };
        if let Some(game) = embedded::find(name) {
            return Ok(Self { name: format!("{}.lud", game.name), bytes: game.contents.to_vec() });
        }
        if path.is_dir() {
            return Self::file(path);
        }
        let hint = match closest(name, embedded::all().iter().map(|game| game.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`nugara list` names the games".into(),
        };
        Err(Failure::Unreadable { path: name.into(), cause: format!("there is no such file or game\n  help: {hint}") })
    }

    pub fn file(path: &Path) -> Outcome<Self> {
        Self::read(path.display().to_string(), File::open(path).map_err(|error| Failure::unreadable(path, &error))?)
    }

    /// A file that the user did not name. A FIFO or a device might never answer, so it is refused.
    pub fn regular_file(path: &Path) -> Outcome<Self> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => {
                Err(Failure::unreadable(path, &io::Error::other("it is not a regular file")))
            }
            _ => Self::file(path),
        }
    }

    /// A game that another file names: by a path from that file's folder, or as an embedded game.
    pub fn beside(file: &Path, name: &str) -> Outcome<Self> {
        let path = file.with_file_name(name);
        if is_bare_name(name) && name != "-" && !path.is_file() {
            Self::game(Path::new(name))
        } else {
            Self::regular_file(&path)
        }
    }

    /// A record, a trial or a file of scenarios.
    pub fn script(path: &Path) -> Outcome<Script> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        let read = File::open(path).and_then(|file| file.take(limits::SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Failure::unreadable(path, &error))? > limits::SCRIPT_BYTES {
            let cause = format!("it is larger than the limit of {} MiB", limits::SCRIPT_BYTES >> 20);
            return Err(Failure::Unreadable { path: name, cause });
        }
        Ok(Script::new(&name, &bytes))
    }

    fn read(name: String, source: impl Read) -> Outcome<Self> {
        let mut bytes = Vec::with_capacity(16 << 10);
        match source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes) {
            Ok(_) => Ok(Self { name, bytes }),
            Err(error) => Err(Failure::unreadable(name, &error)),
        }
    }
}

impl From<Input> for protocol::File {
    fn from(Input { name, bytes }: Input) -> Self {
        Self { name, bytes }
    }
}

/// Whether a path is meant as a folder of games. The name of an embedded game comes first.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() && path.to_str().filter(|name| is_bare_name(name)).and_then(embedded::find).is_none()
}

/// Whether this could be the name of an embedded game.
pub fn is_bare_name(name: &str) -> bool {
    !name.contains(['/', '\\', '.'])
}

/// The regular files with an extension in a folder and those inside it, sorted. A link counts if it leads to one.
pub fn files_in(folder: &Path, extension: &str) -> Outcome<Vec<PathBuf>> {
    let unreadable = |error| Failure::unreadable(folder, &error);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (path, file_type) = (entry.path(), entry.file_type().map_err(unreadable)?);
        let is_regular = || file_type.is_file() || file_type.is_symlink() && path.is_file();
        if file_type.is_dir() {
            files.extend(files_in(&path, extension)?);
        } else if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) && is_regular() {
            files.push(path);
        }
    }
    sort(&mut files);
    Ok(files)
}
