//! A file that a command produces. It appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Failure, Outcome};

pub struct Destination {
    name: PathBuf,
    writer: BufWriter<Box<dyn Write + Send + Sync>>,
    /// The draft, and the file that it will replace.
    pending: Option<(TempPath, PathBuf)>,
}

impl Destination {
    /// `-` is standard output. Open it before any long work, so that a wrong path costs nothing.
    pub fn open(path: &Path) -> Outcome<Self> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lud")) {
            let slip = io::Error::other("that is the name of a description, so put the flag after the games");
            return Err(cannot_write(path, slip));
        }
        Self::prepare(path).map_err(|error| cannot_write(path, error))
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
        if path == Path::new("-") {
            return Ok(to(Box::new(io::stdout()), None));
        }
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(existing) if !existing.is_file() => {
                return Ok(to(Box::new(File::options().write(true).open(path)?), None));
            }
            Some(existing) if existing.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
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

    pub fn write(&mut self, text: &str) -> Outcome {
        self.writer.write_all(text.as_bytes()).map_err(|error| cannot_write(&self.name, error))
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

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    let cause = match error.kind() {
        io::ErrorKind::BrokenPipe => return Failure::Io(error),
        io::ErrorKind::NotFound => "there is no such folder".into(),
        kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::IsADirectory) => kind.to_string(),
        _ => error.to_string(),
    };
    Failure::WrongCall(format!("cannot write {}: {cause}", path.display()))
}
