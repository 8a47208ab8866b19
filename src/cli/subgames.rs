//! Finds the games of a match among files.

use std::fs;
use std::path::{Path, PathBuf};

use super::input::{Input, files_in};

/// Where Ludii's library keeps the games that are only parts of matches.
const LUDII_FOLDER: &str = "subgame";

/// The first of some descriptions whose file has a name, in any letter case.
pub fn among(files: impl IntoIterator<Item = PathBuf>, name: &str) -> Option<(String, Vec<u8>)> {
    let wanted = format!("{name}.lud").to_lowercase();
    let is_named =
        |path: &PathBuf| path.file_name().is_some_and(|file| file.to_string_lossy().to_lowercase() == wanted);
    let Input { name, bytes } = files.into_iter().filter(is_named).find_map(|path| Input::regular_file(&path).ok())?;
    Some((name, bytes))
}

pub fn under(folders: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    folders.into_iter().flat_map(|folder| files_in(&folder, "lud").unwrap_or_default())
}

/// Beside the match, then in some folders, and then where Ludii's library would have it.
pub fn find(whole: &str, name: &str, folders: &[PathBuf]) -> Option<(String, Vec<u8>)> {
    let whole = Some(Path::new(whole)).filter(|whole| whole.is_file());
    let folder =
        whole.and_then(Path::parent).map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    let beside =
        folder.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten().map(|entry| entry.path());
    let above = folder.and_then(|folder| std::path::absolute(folder).ok()).unwrap_or_default();
    let library = above.ancestors().map(|folder| folder.join(LUDII_FOLDER)).filter(|folder| folder.is_absolute());
    among(beside.chain(under(folders.iter().cloned().chain(library))), name)
}
