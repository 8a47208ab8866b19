//! Algorithms on sets of sites as machine words. They know boards and planes, and no rule.

mod bits;
#[allow(unsafe_code, reason = "it uses special instructions")]
mod fills;
mod masks;
mod occupancy;
mod partition;
mod quad;
mod ray_masks;
mod rays;
mod reach;
pub mod sparse;
mod stack_windows;
#[cfg(test)]
mod tests;
mod unpack;
mod windows;
mod words;

pub use bits::{MOST_SITES, sites_in};
pub use fills::{Fill, Fills, Runs, first_behind};
pub use masks::Masks;
pub use occupancy::{Mask, Occupancy, OccupancyMask};
pub use partition::Partitions;
pub use quad::Quad;
pub use ray_masks::{RayMasks, word_of};
pub use rays::{Rays, Sight};
pub use reach::Reach;
pub use stack_windows::StackWindows;
pub use unpack::{unpack, unpack_at};
pub use windows::{Length, Windows, halves, spans};
pub use words::Word;
