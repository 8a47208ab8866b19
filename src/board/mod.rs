//! The board: its graph, and all that is measured on it.

pub mod graph;

mod direction;
mod site;
mod topology;

pub use direction::{Direction, Relation, Relative, Stride};
pub use graph::{Graph, Point};
pub use site::{Site, SiteType};
pub use topology::{Area, Derived, Layer, Line, Topology};
