//! The ludemes that are true or false.

pub mod geometry;
pub mod logic;
pub mod players;
pub mod progress;
pub mod puzzles;
pub mod sites;
#[cfg(test)]
mod tests;
pub mod tiles;
