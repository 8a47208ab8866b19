//! Every ludeme: how it is written, and what it lowers to.

pub mod builder;
pub mod declare;
pub mod graph;
pub mod table;
