//! Substitutes options, defines and ranges, keeping the origin of every term.
//!
//! A value or a body may be any fragment of a description, so substitution works on flat tokens, which are nested
//! into terms last.

mod defines;
mod description;
mod lint;
mod metadata;
mod options;
mod outside;
mod print;
mod ranges;
mod rulesets;
mod standard;
mod substitute;
mod term;
mod tidy;
mod token;

pub use description::{Description, Expanded};
pub use metadata::GRAPHICS_ITEMS;
pub use options::{Category, Item};
pub use rulesets::Selection;
pub(crate) use standard::standard_helpers;
pub use standard::{StandardDefine, standard_define, standard_defines};
pub use term::{Name, Term, TermKind};

#[cfg(test)]
mod mistakes;
#[cfg(test)]
pub(crate) mod tests;
