//! The ludemes that are true or false.

pub mod geometry;
pub mod logic;
pub mod players;
pub mod progress;
pub mod sites;
#[cfg(test)]
pub(super) mod tests;
pub mod tiles;
