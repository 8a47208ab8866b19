//! The games that ship inside the program.

use include_dir::{Dir, include_dir};
use tiny_sort::stable::sort_by_key;

static GAMES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/games");

#[derive(Clone, Copy, Debug)]
pub struct Embedded {
    /// The name of its file, without `.lud`.
    pub name: &'static str,
    pub contents: &'static [u8],
}

/// Every embedded game, in order of name.
pub fn all() -> Vec<Embedded> {
    let genres = GAMES.get_dir("genres").into_iter().flat_map(Dir::files);
    let games = GAMES.files().chain(genres).filter_map(|file| {
        Some(Embedded { name: file.path().file_name()?.to_str()?.strip_suffix(".lud")?, contents: file.contents() })
    });
    let mut games: Vec<Embedded> = games.collect();
    sort_by_key(&mut games, |game| game.name);
    games
}

/// A file that is kept beside the games.
pub fn file(name: &str) -> Option<&'static [u8]> {
    GAMES.get_file(name).or_else(|| GAMES.get_file(format!("genres/{name}"))).map(|file| file.contents())
}

/// Letter case is ignored, and so are `_`, `-`, spaces and apostrophes.
pub fn find(name: &str) -> Option<Embedded> {
    let letters = |name: &str| name.replace(['_', '-', ' ', '\''], "").to_lowercase();
    let wanted = letters(name);
    all().into_iter().find(|game| letters(game.name) == wanted)
}

/// The description of a game that is built in, by a name such as `hex` or `Tap Urdy`.
pub fn built_in(name: &str) -> Option<&'static [u8]> {
    find(name).map(|game| game.contents)
}

/// The names of the games that are built in.
pub fn built_in_names() -> Vec<&'static str> {
    all().into_iter().map(|game| game.name).collect()
}
