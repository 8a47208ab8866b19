//! What each leaf of a file is, for colouring.

use std::ops::Range;

use super::document::{Document, references};
use super::manual::FILE_FORMS;
use crate::ludemes::table::index;
use crate::syntax::{Node, NodeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Comment,
    Text,
    Number,
    /// `game`, `define`, `option` and the like.
    Structure,
    /// A head, and the keywords that choose its form.
    Ludeme,
    Operator,
    Keyword,
    Label,
    Define,
    Parameter,
    Option,
}

/// In the order of the text. A string may run over several lines.
pub fn colours(document: &Document) -> Vec<(Range<usize>, Hue)> {
    let mut found = Vec::new();
    colour_all(document, &document.tree.nodes, None, &mut found);
    found
}

fn colour_all(document: &Document, nodes: &[Node], head: Option<&str>, found: &mut Vec<(Range<usize>, Hue)>) {
    let (tree, mut position) = (&document.tree, 0);
    for node in nodes {
        let hue = match node.kind {
            NodeKind::Comment => Some(Hue::Comment),
            NodeKind::Label => Some(Hue::Label),
            NodeKind::Word => word(tree.text(node), head, position),
            NodeKind::Text { .. } => {
                let define = tree.string(node).filter(|_| head != Some("game")).and_then(|name| document.define(name));
                Some(if define.is_some() { Hue::Define } else { Hue::Text })
            }
            _ => None,
        };
        found.extend(hue.map(|hue| (node.span.range(), hue)));
        colour_all(document, &node.children, tree.head(node), found);
        position += usize::from(node.kind != NodeKind::Comment);
    }
}

fn word(text: &str, head: Option<&str>, position: usize) -> Option<Hue> {
    let leads = |head| index().with_head(head).iter().any(|signature| signature.keywords().next() == Some(text));
    Some(match (head, position) {
        _ if references(text).next().is_some() => Hue::Option,
        _ if text.contains('#') || text == "~" => Hue::Parameter,
        (Some(head), 0) if head == "game" || FILE_FORMS.iter().any(|form| form.head == head) => Hue::Structure,
        _ if !text.contains(char::is_alphanumeric) => Hue::Operator,
        (Some(_), 0) => Hue::Ludeme,
        (Some(head), 1) if leads(head) => Hue::Ludeme,
        _ if text.starts_with(char::is_alphabetic) => Hue::Keyword,
        _ => return text.contains(char::is_numeric).then_some(Hue::Number),
    })
}
