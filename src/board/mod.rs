//! The board: its graph, and all that is measured on it.

pub mod graph;
