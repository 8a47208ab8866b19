//! Builds expressions, optimising each as it is made: constants fold, and what depends on little is tabulated.
//!
//! With the optimiser off, every constructor gives the plain closure, which is the reference for the rewrites.

mod boolean;
mod builder;
mod int;
mod memo;
mod moves;
mod offers;
mod region;
mod sieve;
mod walks;
mod watch;
mod words;

pub use builder::{Builder, Lowered, NamedMap, NamedRegion};
pub use offers::Goal;
pub use sieve::Sieve;
pub use watch::TAKEN_EFFECT;
