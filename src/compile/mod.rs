//! Builds expressions, optimising each as it is made: constants fold, and what depends on little is tabulated.
//!
//! With the optimiser off, every constructor gives the plain closure, which is the reference for the rewrites.

mod bitwise;
mod boolean;
mod builder;
mod course;
mod flows;
mod int;
mod kernel;
mod legs;
mod memo;
mod moves;
mod offers;
mod pieces;
mod preparations;
mod ranks;
mod region;
mod routes;
mod searches;
mod sides;
mod sieve;
mod stack_windows;
mod stars;
mod threats;
mod walks;
mod watch;
mod windows;
mod words;

pub use builder::{Builder, Lowered, NamedMap, NamedRegion};
pub use course::{Shift, Strides};
pub use flows::{Flows, Runs};
pub use kernel::*;
pub use legs::{Outline, Start};
pub use offers::Goal;
pub use sides::{Mask, Sides};
pub use sieve::Sieve;
pub use stack_windows::StackWindows;
pub use watch::TAKEN_EFFECT;
pub use windows::{Length, Windows, halves};
pub use words::Word;
