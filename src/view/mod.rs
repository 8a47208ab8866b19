//! Positions as a person sees them.

pub mod svg;
mod symbols;
pub mod text;

pub use crate::game::{Seen, Sight};
pub use symbols::Symbols;
