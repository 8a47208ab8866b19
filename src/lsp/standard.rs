//! Gives a standard define a file of its own, so that an editor can jump to it.

use std::{fs, io};

use lsp_types::{Position, Range};
use tempfile::TempDir;

use super::positions::file_uri;
use super::protocol::Location;
use crate::expand::standard_define;

/// A folder that is made on first use, and removed when the server ends.
#[derive(Default)]
pub struct StandardFiles(Option<TempDir>);

impl StandardFiles {
    pub fn locate(&mut self, name: &str) -> io::Result<Option<Location>> {
        let Some(define) = standard_define(name) else { return Ok(None) };
        let folder = match &mut self.0 {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("nugara-defines-")?),
        };
        let path = folder.path().join(format!("{name}.def"));
        if !path.exists() {
            fs::write(&path, format!("// {}\n{}\n", define.doc(), define.source.trim_end()))?;
            let mut permissions = fs::metadata(&path)?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions)?;
        }
        let start = Position::new(1, 0);
        Ok(path.to_str().map(|path| Location { uri: file_uri(path), range: Range::new(start, start) }))
    }
}
