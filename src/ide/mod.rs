//! What an editor asks about a description, answered in byte offsets. The text need not parse.

mod colour;
mod complete;
mod document;
mod hover;
pub mod manual;
mod names;
mod symbols;
mod wanted;

pub use colour::{Hue, colours};
pub use complete::{Completion, CompletionKind, complete};
pub use document::Document;
pub use hover::{Definition, definition, hover};
pub use names::Names;
pub use symbols::{Symbol, SymbolKind, symbols};

#[cfg(test)]
mod tests;
