//! Runs the grammar. This is the only user of pest.

use std::sync::Arc;

use pest::Parser;
use pest::iterators::Pair;

use super::tree::{Bracket, Node, NodeKind, Tree};
use crate::source::{FileId, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/lud.pest"]
struct Grammar;

/// The tree of any text, with no check that its brackets and quotes pair.
pub fn parse_tree(file: FileId, source: Arc<str>) -> Tree {
    Tree { file, nodes: parse_part(&source, Span::new(file, 0..source.len())), source }
}

/// The nodes of one part of a text.
pub(super) fn parse_part(source: &str, part: Span) -> Vec<Node> {
    match Grammar::parse(Rule::description, &source[part.range()]) {
        Ok(pairs) => pairs.flat_map(Pair::into_inner).filter_map(|pair| node(part, pair)).collect(),
        // The grammar is total, so pest gives up only when it runs short of stack.
        Err(_) => vec![Node { kind: NodeKind::TooDeep, span: part, children: Vec::new() }],
    }
}

/// The texts between the bars of a gap such as `[a | b]`. None for any other gap.
#[cfg(feature = "cli")]
pub fn alternatives(gap: &str) -> Vec<&str> {
    let parts = Grammar::parse(Rule::gap, gap).into_iter().flatten().flat_map(Pair::into_inner);
    parts.map(|part| part.as_str()).collect()
}

fn node(part: Span, pair: Pair<Rule>) -> Option<Node> {
    let offset = part.start as usize;
    let span = Span::new(part.file, offset + pair.as_span().start()..offset + pair.as_span().end());
    let group = |bracket, pair| Some(group(bracket, span, part, pair));
    let kind = match pair.as_rule() {
        Rule::call | Rule::item | Rule::value_call => return group(Bracket::Round, pair),
        Rule::list | Rule::value_list => return group(Bracket::Curly, pair),
        Rule::value => return group(Bracket::Angle, pair),
        Rule::word | Rule::value_word if pair.as_str().ends_with(':') => NodeKind::Label,
        Rule::word | Rule::value_word | Rule::greater => NodeKind::Word,
        Rule::text => NodeKind::Text { closed: pair.into_inner().any(|inner| inner.as_rule() == Rule::closing_quote) },
        Rule::gap => NodeKind::Gap,
        Rule::comment => NodeKind::Comment,
        Rule::stray => NodeKind::Stray(if pair.as_str() == ")" { Bracket::Round } else { Bracket::Curly }),
        Rule::curly | Rule::junk => NodeKind::Junk,
        Rule::too_deep => NodeKind::TooDeep,
        _ => return None,
    };
    Some(Node { kind, span, children: Vec::new() })
}

fn group(bracket: Bracket, span: Span, part: Span, pair: Pair<Rule>) -> Node {
    let (mut children, mut closed) = (Vec::new(), false);
    for inner in pair.into_inner() {
        closed = matches!(inner.as_rule(), Rule::closing_paren | Rule::closing_brace | Rule::closing_angle);
        children.extend(node(part, inner));
    }
    Node { kind: NodeKind::Group { bracket, closed }, span, children }
}
