//! The syntax tree. It loses nothing: whatever lies between its leaves and brackets is white space.

use std::sync::Arc;

use crate::source::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// `( )`, around a call.
    Round,
    /// `{ }`, around a list.
    Curly,
    /// `< >`, around a value in an option's item.
    Angle,
}

impl Bracket {
    pub fn opener(self) -> &'static str {
        ["(", "{", "<"][self as usize]
    }

    pub fn closer(self) -> &'static str {
        [")", "}", ">"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Group {
        bracket: Bracket,
        closed: bool,
    },
    /// A string, with its quotes.
    Text {
        closed: bool,
    },
    /// A name, number, operator, range, parameter or option reference, or several of them joined.
    Word,
    /// A word and its colon. Its value is the next node.
    Label,
    Comment,
    /// A rule that is lost, with its square brackets.
    Gap,
    /// A closing bracket that closes nothing. Only an option's value may hold one.
    Stray(Bracket),
    /// A character that the language does not use, or a string in the wrong quotes.
    Junk,
    /// Text outside the forms of a file, which is never read. Its brackets and quotes need not be `paired`.
    Prose {
        paired: bool,
    },
    /// The rest of the file, from a bracket that is nested past the limit.
    TooDeep,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    pub children: Vec<Node>,
}

impl Node {
    pub fn is_group(&self, kind: Bracket) -> bool {
        matches!(self.kind, NodeKind::Group { bracket, .. } if bracket == kind)
    }

    /// The children, without the comments.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.children.iter().filter(|child| child.kind != NodeKind::Comment)
    }

    /// Whether its brackets and quotes pair. An option's value may hold half a call.
    pub fn is_sound(&self) -> bool {
        match self.kind {
            NodeKind::Group { bracket: Bracket::Angle, closed } => closed,
            NodeKind::Group { closed, .. } | NodeKind::Text { closed } => {
                closed && self.children.iter().all(Node::is_sound)
            }
            NodeKind::Stray(_) | NodeKind::TooDeep => false,
            NodeKind::Word | NodeKind::Label | NodeKind::Comment | NodeKind::Gap => true,
            NodeKind::Junk | NodeKind::Prose { .. } => true,
        }
    }

    pub fn first_byte(&self) -> Span {
        Span { end: self.span.start + 1, ..self.span }
    }

    pub fn last_byte(&self) -> Span {
        Span { start: self.span.end - 1, ..self.span }
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub file: FileId,
    pub source: Arc<str>,
    /// The nodes at the top level.
    pub nodes: Vec<Node>,
}

impl Tree {
    /// A node as it was written.
    pub fn text(&self, node: &Node) -> &str {
        &self.source[node.span.range()]
    }

    /// What is between the quotes, if the node is a string.
    pub fn string(&self, node: &Node) -> Option<&str> {
        let text = self.text(node);
        let NodeKind::Text { closed } = node.kind else { return None };
        Some(&text[1..text.len() - usize::from(closed)])
    }

    /// The word that a call starts with.
    pub fn head(&self, node: &Node) -> Option<&str> {
        let first = node.parts().next().filter(|first| node.is_group(Bracket::Round) && first.kind == NodeKind::Word);
        first.map(|first| self.text(first))
    }

    /// Every node, in the order of the text, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        let mut pending: Vec<&Node> = self.nodes.iter().rev().collect();
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }
}
