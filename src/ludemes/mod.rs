//! Every ludeme: how it is written, and what it lowers to.

pub mod arrays;
pub mod bools;
pub mod clauses;
pub mod declare;
pub mod directions;
pub mod effects;
pub mod end;
pub mod equipment;
pub mod floats;
pub mod game;
pub mod graph;
pub mod groups;
mod ignored;
pub mod ints;
pub mod kinds;
pub mod lines;
pub mod moves;
pub mod names;
pub mod prelude;
pub mod regions;
pub mod roles;
pub mod rules;
pub mod start;
pub mod table;
