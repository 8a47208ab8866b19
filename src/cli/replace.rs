//! Rewrites a file that already exists.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Failure, Outcome};

/// Replaces the contents of a file all at once or not at all. It keeps its permissions, and a link to it stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> Outcome {
    write_beside(path, contents)
        .map_err(|error| Failure::WrongCall(format!("cannot write {}: {error}", path.display())))
}

fn write_beside(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    draft.write_all(contents)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the superuser may give a file away, but anyone may choose among their own groups.
        fchown(draft.as_file(), Some(metadata.uid()), None).ok();
        fchown(draft.as_file(), None, Some(metadata.gid())).ok();
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
