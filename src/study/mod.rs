//! A designer's questions about a game: whether it is fair, and how it differs from another.

pub mod analyze;
pub mod compare;
#[cfg(feature = "cli")]
pub mod diff;
pub mod effects;
mod endings;
#[cfg(feature = "cli")]
pub mod grade;
mod lead;
mod openings;
pub mod record;
pub mod report;
pub mod scenario;
pub mod script;
pub mod series;
mod stats;
pub mod tournament;
pub mod trial;
