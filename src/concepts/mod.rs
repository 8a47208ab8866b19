//! What kind of game a description is, told from its compiled rules alone and never from its name or metadata.

mod board;
mod catalogue;
mod similarity;

pub use catalogue::GROUPS;
pub use similarity::Weights;

use crate::bind::Written;
use crate::engine::Rules;
use crate::game::Game;
use board::Shape;

/// A fact that holds of some games.
pub struct Concept {
    pub name: &'static str,
    pub meaning: &'static str,
    holds: fn(&Subject) -> bool,
}

pub struct Group {
    pub name: &'static str,
    pub concepts: &'static [Concept],
}

/// The game that is being asked about.
struct Subject<'a> {
    rules: &'a Rules,
    /// Its `(game …)`.
    game: Written<'a>,
    shape: Shape,
}

pub fn all() -> impl Iterator<Item = &'static Concept> {
    GROUPS.iter().flat_map(|group| group.concepts)
}

/// The names of a game's concepts, in the order of the catalogue.
pub fn of(game: &Game) -> Vec<&'static str> {
    let Some(root) = Written::of(&game.loaded.compiled.written) else { return Vec::new() };
    let subject = Subject { rules: game.rules(), game: root, shape: Shape::of(game.rules(), root) };
    all().filter(|concept| (concept.holds)(&subject)).map(|concept| concept.name).collect()
}
