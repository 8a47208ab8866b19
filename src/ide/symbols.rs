//! The outline of a file.

use std::ops::Range;

use super::document::{Document, title};
use super::names::Named;
use crate::syntax::{Node, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Game,
    Section,
    Define,
    Equipment,
    Phase,
    Option,
    Choice,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// Never blank.
    pub name: String,
    pub head: String,
    pub whole: Range<usize>,
    /// The part of the whole that names it.
    pub title: Range<usize>,
    pub children: Vec<Symbol>,
}

pub fn symbols(document: &Document) -> Vec<Symbol> {
    among(&document.tree, &document.tree.nodes, "")
}

/// `within` is the head of the nearest symbol round the nodes.
fn among(tree: &Tree, nodes: &[Node], within: &str) -> Vec<Symbol> {
    let symbols = nodes.iter().flat_map(|node| {
        let head = tree.head(node).unwrap_or_default();
        let name = title(tree, node).filter(|name| !name.trim().is_empty());
        let kind = match (head, within) {
            ("game" | "match", _) => SymbolKind::Game,
            ("define", _) => SymbolKind::Define,
            ("option", _) => SymbolKind::Option,
            ("item", "option") | ("ruleset", "rulesets") => SymbolKind::Choice,
            ("phase", _) if name.is_some() => SymbolKind::Phase,
            ("equipment" | "rules", "game") | ("meta" | "start" | "play" | "end", "rules" | "phase") => {
                SymbolKind::Section
            }
            ("rulesets" | "metadata", _) => SymbolKind::Section,
            (_, "equipment") if name.is_some() && Named::declared_by(head).is_some() => SymbolKind::Equipment,
            _ => return among(tree, &node.children, within),
        };
        let title = node.parts().nth(usize::from(name.is_some())).unwrap_or(node).span.range();
        let (name, children) = (name.unwrap_or(head).to_owned(), among(tree, &node.children, head));
        vec![Symbol { kind, name, head: head.to_owned(), whole: node.span.range(), title, children }]
    });
    symbols.collect()
}
