//! What the declaration of a ludeme builds its IR with. Constants are folded here; every other rewrite is in `opt`.

mod builder;
mod calls;
mod moves;
mod values;
mod watch;

pub use builder::{Builder, FamilyOfParts, Lowered, NamedMap, NamedRegion, Replacement};
pub use watch::TAKEN_EFFECT;
