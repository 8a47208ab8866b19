//! Positions as a person sees them.

mod sight;
pub mod svg;
mod symbols;
pub mod text;

pub use sight::{Seen, Sight};
pub use symbols::Symbols;
