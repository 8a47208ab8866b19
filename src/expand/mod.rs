//! Substitutes options, defines and ranges, keeping the origin of every term.

mod term;

pub use term::{Name, Term, TermKind};
