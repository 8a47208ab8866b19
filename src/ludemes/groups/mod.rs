//! The ludemes about connected groups, paths and graphs.

pub mod connection;
pub mod flood;
pub mod steps;
