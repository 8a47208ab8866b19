//! Reads text into a tree of brackets and words, and reports the brackets and quotes that do not pair.

mod brackets;
mod faults;
mod parse;
mod prose;
mod tree;

pub use brackets::rival_repairs;
pub use faults::{stray_text, unclosed_value, value_faults};
#[cfg(feature = "cli")]
pub use parse::alternatives;
pub use parse::parse_tree;
pub use prose::{FILE_FORMS, GAME_FORMS};
pub use tree::{Bracket, Node, NodeKind, Tree};

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Span};

/// Reads a file. There is always a tree, but its nesting is the author's only if there are no errors.
pub fn parse(file: FileId, text: &Arc<str>) -> (Tree, Vec<Diagnostic>) {
    let start = Span::new(file, 0..0).into();
    let refusal = if text.len() > limits::FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        Diagnostic::error(Code::Limit, message).at(start, "")
    } else if text.contains('\0') {
        Diagnostic::error(Code::StrayCharacter, "the file is not text")
            .at(start, "")
            .help("save the description as plain text in UTF-8")
    } else {
        let tree = prose::set_aside(parse_tree(file, text.clone()));
        let faults = faults::find(&tree);
        return (tree, faults);
    };
    (parse_tree(file, "".into()), vec![refusal])
}
