//! Every ludeme: how it is written, and what it lowers to.

pub mod arrays;
pub mod bools;
pub mod clauses;
pub mod declare;
pub mod effects;
pub mod equipment;
pub mod game;
pub mod graph;
pub mod directions;
pub mod groups;
pub mod floats;
pub mod ints;
pub mod end;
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
