//! The descriptions that tests go through: ours, or those in the folder that `NUGARA_LIBRARY` names.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tiny_sort::stable::sort;

fn descriptions_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { descriptions_under(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == "lud")).collect()
}

/// In order of name.
pub fn files() -> Vec<PathBuf> {
    let mut files = descriptions_under(env::var_os("NUGARA_LIBRARY").unwrap_or("games".into()).as_ref());
    sort(&mut files);
    files
}
