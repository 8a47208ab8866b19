//! Positions as a person sees them.

mod sight;
mod symbols;
pub mod text;

pub use sight::{Seen, Sight};
pub use symbols::Symbols;
