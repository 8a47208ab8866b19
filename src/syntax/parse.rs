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
    let nodes = match Grammar::parse(Rule::description, &source) {
        Ok(pairs) => pairs.flat_map(Pair::into_inner).filter_map(|pair| node(file, pair)).collect(),
        // The grammar is total, so pest gives up only when it runs short of stack.
        Err(_) => vec![Node { kind: NodeKind::TooDeep, span: Span::new(file, 0..source.len()), children: Vec::new() }],
    };
    Tree { file, source, nodes }
}

fn node(file: FileId, pair: Pair<Rule>) -> Option<Node> {
    let span = Span::new(file, pair.as_span().start()..pair.as_span().end());
    let kind = match pair.as_rule() {
        Rule::call | Rule::item | Rule::value_call => return Some(group(Bracket::Round, span, pair)),
        Rule::list | Rule::value_list => return Some(group(Bracket::Curly, span, pair)),
        Rule::value => return Some(group(Bracket::Angle, span, pair)),
        Rule::word | Rule::value_word if pair.as_str().ends_with(':') => NodeKind::Label,
        Rule::word | Rule::value_word | Rule::greater => NodeKind::Word,
        Rule::text => NodeKind::Text { closed: pair.into_inner().any(|part| part.as_rule() == Rule::closing_quote) },
        Rule::comment => NodeKind::Comment,
        Rule::stray => NodeKind::Stray(if pair.as_str() == ")" { Bracket::Round } else { Bracket::Curly }),
        Rule::curly | Rule::junk => NodeKind::Junk,
        Rule::too_deep => NodeKind::TooDeep,
        _ => return None,
    };
    Some(Node { kind, span, children: Vec::new() })
}

fn group(bracket: Bracket, span: Span, pair: Pair<Rule>) -> Node {
    let (mut children, mut closed) = (Vec::new(), false);
    for part in pair.into_inner() {
        closed = matches!(part.as_rule(), Rule::closing_paren | Rule::closing_brace | Rule::closing_angle);
        children.extend(node(span.file, part));
    }
    Node { kind: NodeKind::Group { bracket, closed }, span, children }
}
