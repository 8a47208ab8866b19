//! What programs use to search, learn and study. It adds no rule to the engine's.

#[cfg(feature = "studies")]
mod agent;
mod board;
mod chance_nodes;
#[cfg(feature = "studies")]
mod check;
mod playouts;
mod saved;
mod state;
#[cfg(feature = "studies")]
mod study;
mod transcript;

#[cfg(feature = "studies")]
pub use agent::Agent;
pub use board::{PieceOnSite, SiteInfo};
pub use playouts::{Playout, Playouts};
pub use state::State;
#[cfg(feature = "studies")]
pub use study::{Study, Summary};
pub use transcript::Luck;
