//! The legal moves as numbers: by their place in a position, and by an id that is fixed for the whole game.

mod bound;
mod capacity;
mod geometry;
mod identity;
mod legal;
mod space;
mod values;

pub use identity::{identity, pips};
pub use legal::LegalMoves;
pub use space::ActionSpace;
