//! Gives a description one layout, keeping its comments and its meaning.

mod layout;
mod unit;

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Span};
use crate::syntax::{self, Node, NodeKind, Tree};

/// The formatted text of `file`, or its syntax errors. A file whose first line ends with CRLF keeps that ending.
pub fn format(file: FileId, text: &Arc<str>) -> Result<String, Vec<Diagnostic>> {
    let (tree, mut errors) = syntax::parse(file, text);
    if errors.is_empty() {
        let junk = tree.walk().flat_map(|node| node.children.iter().find(|child| child.kind == NodeKind::Junk));
        let report = |node: &Node| syntax::stray_text(tree.text(node), node.span.into());
        errors.extend(junk.take(limits::DIAGNOSTICS).map(report));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let formatted = unix_lines(&layout::file(&tree));
    if let Some(span) = first_change(&tree, &syntax::parse(file, &formatted.as_str().into()).0) {
        let error = Diagnostic::error(Code::Unsupported, "this cannot be formatted without changing its meaning");
        return Err(vec![error.at(span.into(), "")]);
    }
    let uses_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
    Ok(if uses_crlf { formatted.replace('\n', "\r\n") } else { formatted })
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Where two trees first differ in more than white space. Spacing decides some readings, such as that of `< a>`.
fn first_change(before: &Tree, after: &Tree) -> Option<Span> {
    let same = |old: &Node, new: &Node| {
        let same_text = || unix_lines(before.text(old)).trim_end() == after.text(new).trim_end();
        let is_group = matches!(old.kind, NodeKind::Group { .. });
        old.kind == new.kind && old.children.len() == new.children.len() && (is_group || same_text())
    };
    let mut new_nodes = after.walk();
    before.walk().find(|old| !new_nodes.next().is_some_and(|new| same(old, new))).map(|old| old.span)
}

#[cfg(test)]
mod tests;
