//! A file that a command produces. It appears whole or not at all, unless it is a stream, which is added to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::file_kind::FileKind;
use super::{Failure, Outcome};
use crate::diagnostic::visible;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Destination {
    name: PathBuf,
    writer: BufWriter<Box<dyn Write + Send + Sync>>,
    /// The draft, and the file that it will replace.
    pending: Option<(TempPath, PathBuf)>,
}

impl Destination {
    /// `-` is standard output. Open it before any long work, so that a wrong path costs nothing.
    ///
    /// No [kind of file that Nugara reads](FileKind) is accepted.
    pub fn open(path: &Path) -> Outcome<Self> {
        Self::guarded(path, None)
    }

    /// The same, for output that is itself of one of those kinds.
    pub fn open_as(path: &Path, kind: FileKind) -> Outcome<Self> {
        Self::guarded(path, Some(kind))
    }

    fn guarded(path: &Path, written: Option<FileKind>) -> Outcome<Self> {
        let is_other = |kind: &FileKind| Some(*kind) != written;
        let named = || links(path).filter_map(|name| FileKind::named(&name)).find(is_other);
        let slip = if is_standard_output(path) {
            None
        } else if let Some(kind) = named() {
            Some(format!("that is the name of {kind}"))
        } else {
            FileKind::held_in(path).filter(is_other).map(|kind| format!("it is {kind}"))
        };
        let opened = match slip {
            Some(slip) => {
                Err(io::Error::other(slip + "\n  help: choose another name, or put the flag after the games"))
            }
            None => Self::prepare(path),
        };
        opened.map_err(|error| cannot_write(path, error))
    }

    /// Gives any file these contents. It keeps its permissions, and a link to it stays a link.
    pub fn replace(path: &Path, contents: &[u8]) -> Outcome {
        let written = Self::prepare(path).and_then(|mut file| file.writer.write_all(contents).map(|()| file));
        written.map_err(|error| cannot_write(path, error))?.finish("")
    }

    fn prepare(path: &Path) -> io::Result<Self> {
        let to = |writer: Box<dyn Write + Send + Sync>, pending| Self {
            name: path.into(),
            writer: BufWriter::new(writer),
            pending,
        };
        if is_standard_output(path) {
            return Ok(to(Box::new(io::stdout()), None));
        }
        let (descriptor, existing) = (descriptor(path), fs::metadata(path).ok());
        if descriptor == Some(2) {
            return Ok(to(Box::new(io::stderr()), None));
        }
        if descriptor.is_some() || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(to(Box::new(File::options().append(true).open(path)?), None));
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create = |path: &Path| File::create_new(path);
        let (file, draft) = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?.into_parts();
        #[cfg(unix)]
        if let Some(existing) = &existing {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only the superuser may give a file away, but anyone may choose among their own groups.
            fchown(&file, Some(existing.uid()), None).ok();
            fchown(&file, None, Some(existing.gid())).ok();
        }
        existing.map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))?;
        Ok(to(Box::new(file), Some((draft, target))))
    }

    /// Control characters are spelt out, as they are on standard output.
    pub fn write(&mut self, text: &str) -> Outcome {
        self.writer.write_all(visible(text).as_bytes()).map_err(|error| cannot_write(&self.name, error))
    }

    /// Writes the last of it, and puts it in place.
    pub fn finish(mut self, text: &str) -> Outcome {
        self.write(text)?;
        let finished = self.writer.flush().and_then(|()| {
            let Some((draft, target)) = self.pending else { return Ok(()) };
            File::options().write(true).open(&draft)?.sync_all()?;
            Ok(draft.persist(target)?)
        });
        finished.map_err(|error| cannot_write(&self.name, error))
    }
}

/// Whether a path is `-`, `/dev/stdout` or another name for it.
pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || descriptor(path) == Some(1)
}

/// The open file descriptor that a path leads to. Whoever opened it owns the file behind it, which is never replaced.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = fs::canonicalize("/dev/fd").ok()?;
    let is_descriptor =
        |name: &PathBuf| name.parent().and_then(|folder| fs::canonicalize(folder).ok()).as_ref() == Some(&descriptors);
    links(path).find(is_descriptor)?.file_name()?.to_str()?.parse().ok()
}

/// A path, and then each that it leads to as a symbolic link.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    let cause = match error.kind() {
        io::ErrorKind::BrokenPipe => return Failure::Io(error),
        io::ErrorKind::NotFound => "there is no such folder".into(),
        kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::IsADirectory) => kind.to_string(),
        _ => error.to_string(),
    };
    Failure::WrongCall(format!("cannot write {}: {cause}", path.display()))
}
