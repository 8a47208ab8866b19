//! Algorithms on sets of sites as machine words. They know boards and planes, and no rule.

mod fills;
mod occupancy;
mod ray_masks;
mod stack_windows;
mod windows;
mod words;

pub use fills::{Fills, Runs};
pub use occupancy::{Mask, Occupancy, OccupancyMask};
pub use ray_masks::{RayMasks, word_of};
pub use stack_windows::StackWindows;
pub use windows::{Length, Windows, halves};
pub use words::Word;
