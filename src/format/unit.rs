//! Runs of nodes that no line break or space may separate.

use crate::syntax::{Bracket, Node, NodeKind, Tree};

/// One argument as the eye sees it: `if:(…)`, `"A1".."B2"`, `(item …)*`, a plain leaf or group, or a comment.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    /// Never empty.
    pub nodes: &'a [Node],
    /// How many line endings the author put before it.
    pub breaks_before: usize,
}

impl<'a> Unit<'a> {
    pub fn is_comment(self) -> bool {
        self.nodes[0].kind == NodeKind::Comment
    }

    pub fn is_labelled(self) -> bool {
        self.nodes[0].kind == NodeKind::Label
    }

    pub fn last(self) -> &'a Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// It holds no call and no comment: a leaf, or a list or value of leaves.
    pub fn is_plain(self) -> bool {
        let is_leaf = |node: &Node| !matches!(node.kind, NodeKind::Group { .. } | NodeKind::Comment);
        let is_plain = |node: &Node| !node.is_group(Bracket::Round) && node.children.iter().all(is_leaf);
        !self.is_comment() && self.nodes.iter().all(is_plain)
    }
}

/// The units of the nodes in a file or a group that starts at byte `start`.
pub(super) fn units<'a>(tree: &Tree, nodes: &'a [Node], start: usize) -> Vec<Unit<'a>> {
    let mut previous_end = start;
    let unit = |nodes: &'a [Node]| {
        let gap = &tree.source[previous_end..nodes[0].span.start as usize];
        previous_end = nodes[nodes.len() - 1].span.end as usize;
        Unit { nodes, breaks_before: gap.matches('\n').count().max(gap.matches('\r').count()) }
    };
    nodes.chunk_by(|left, right| joined(tree, left, right)).map(unit).collect()
}

pub(super) fn joined(tree: &Tree, left: &Node, right: &Node) -> bool {
    let touching = left.span.end == right.span.start;
    match (left.kind, right.kind) {
        (NodeKind::Comment | NodeKind::Prose { .. }, _) | (_, NodeKind::Comment | NodeKind::Prose { .. }) => false,
        (NodeKind::Label, _) => true,
        (NodeKind::Group { .. }, _) => touching && tree.text(right).starts_with('*'),
        (_, NodeKind::Group { .. }) | (NodeKind::Text { .. }, NodeKind::Text { .. }) => false,
        _ => touching,
    }
}
