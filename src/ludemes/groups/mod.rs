//! The ludemes about connected groups, paths and graphs.

pub mod connection;
pub mod enclose;
pub mod flood;
mod greedy;
pub mod loops;
pub mod members;
pub mod partition;
pub mod paths;
pub mod patterns;
pub mod pyramids;
pub mod single;
pub mod steps;
mod subgraph;
#[cfg(test)]
mod tests;
pub mod tiles;
pub mod trees;
mod vicinity;
