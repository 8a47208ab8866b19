//! Reads the `(option …)` forms of a description.

use std::sync::Arc;

use super::token::{Token, flatten, unescape};
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::{self, Bracket, Node, NodeKind, Tree};

const SYNOPSIS: &str = r#"it is written (option "Heading" <Tag> args:{<name>} {(item "Name" <value> "Description")})"#;

/// One `(option …)`: a choice among items.
#[derive(Clone, Debug)]
pub struct Category {
    pub heading: String,
    /// `Board` in `<Board:size>`.
    pub tag: String,
    /// `size` in `<Board:size>`.
    pub arguments: Vec<String>,
    /// Never empty.
    pub items: Vec<Item>,
    /// The index of the item that is used when none is chosen.
    pub default: usize,
    pub(super) argument_spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// "Heading/Item", which chooses it.
    pub path: Arc<str>,
    pub description: String,
    pub span: Span,
    pub(super) values: Vec<Vec<Token>>,
    /// An error only when the item is chosen.
    pub(super) fault: Option<Diagnostic>,
    pub(super) stars: usize,
}

/// Reads an `(option …)`, or reports why it cannot be read.
pub(super) fn read_category(tree: &Tree, node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Category> {
    category(tree, node, diagnostics).map_err(|error| diagnostics.push(error)).ok()
}

fn category(tree: &Tree, node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Result<Category, Diagnostic> {
    let mut parts = node.parts();
    let head = parts.next().unwrap_or(node);
    let lacks = |what: &str, found: Option<&Node>| {
        let place = found.filter(|found| found.children.is_empty()).unwrap_or(head).span;
        Diagnostic::error(Code::MalformedOption, format!("an option has no {what}")).at(place.into(), "").help(SYNOPSIS)
    };
    let next = parts.next();
    let heading = next.and_then(|part| tree.string(part)).ok_or_else(|| lacks("heading in quotes", next))?;
    let next = parts.next();
    let tag = next.and_then(|part| names(tree.text(part)).next()).ok_or_else(|| lacks("tag in `< >`", next))?;
    let next = parts.next();
    if next.is_none_or(|part| tree.text(part) != "args:") {
        let error = lacks("`args:`", next);
        return Err(match next.filter(|part| closest(tree.text(part), ["args:"]).is_some()) {
            Some(slip) => error.fix("did you mean `args:`?", slip.span.into(), "args:"),
            None => error,
        });
    }
    let next = parts.next();
    let list = next.filter(|part| part.is_group(Bracket::Curly)).ok_or_else(|| lacks("arguments in `{ }`", next))?;
    let arguments: Vec<String> = list.parts().flat_map(|part| names(tree.text(part))).map(String::from).collect();
    let is_names =
        |part: &&Node| names(tree.text(part)).map(|name| name.len() + 2).sum::<usize>() == tree.text(part).len();
    for part in list.parts().filter(|part| !is_names(part)) {
        let warning = Diagnostic::warning(Code::Ignored, "some text in `args:` is ignored").at(part.span.into(), "");
        diagnostics.push(warning.help("each name goes between one `<` and one `>`"));
    }
    let argument_spans = list.parts().flat_map(|part| names(tree.text(part)).map(|_| part.span)).collect();
    let list = parts.find(|part| part.is_group(Bracket::Curly)).ok_or_else(|| lacks("items in `{ }`", None))?;

    let mut items: Vec<Item> = Vec::new();
    for part in list.parts() {
        let text = tree.text(part);
        match items.last_mut() {
            _ if tree.head(part) == Some("item") => {
                items.push(item(tree, part, heading, arguments.len(), diagnostics)?)
            }
            Some(item) if text.starts_with('*') && item.span.end == part.span.start => {
                item.stars = text.bytes().take_while(|&byte| byte == b'*').count();
            }
            _ if text.starts_with('*') => {
                diagnostics.push(ignored(part, "a star marks the default only if it touches the `)` of its item"));
            }
            _ => diagnostics.push(ignored(part, "an option's list holds only `(item …)`")),
        }
    }
    let default = (0..items.len()).rev().max_by_key(|&index| items[index].stars).ok_or_else(|| lacks("items", None))?;
    Ok(Category { heading: heading.into(), tag: tag.into(), arguments, items, default, argument_spans })
}

fn item(
    tree: &Tree,
    node: &Node,
    heading: &str,
    arguments: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Item, Diagnostic> {
    let name = node.parts().nth(1).and_then(|part| tree.string(part)).ok_or_else(|| {
        Diagnostic::error(Code::MalformedOption, "an item has no name in quotes")
            .at(node.span.into(), "")
            .help(SYNOPSIS)
    })?;
    let (mut values, mut description) = (Vec::new(), "");
    for part in node.parts().skip(2) {
        match part.kind {
            NodeKind::Group { bracket: Bracket::Angle, .. } if values.len() < arguments => {
                values.push(flatten(tree, &part.children));
            }
            NodeKind::Group { bracket: Bracket::Angle, .. } => {
                diagnostics.push(ignored(part, "the option's `args:` has no name for this value"));
            }
            NodeKind::Text { .. } => description = tree.string(part).unwrap_or_default(),
            _ => diagnostics.push(ignored(part, "each value of an item goes in `< >`")),
        }
    }
    // `<1 <2>` reads as one value.
    let is_opener = |child: &&Node| {
        child.kind == NodeKind::Word && tree.text(child).starts_with('<') && !tree.text(child).contains('>')
    };
    let runs_on = |value: &&Node| {
        values.len() < arguments
            && value.is_group(Bracket::Angle)
            && value.parts().skip(1).any(|child| is_opener(&child))
    };
    let fault = node.parts().find(runs_on).map(syntax::unclosed_value);
    let path = format!("{heading}/{name}").into();
    Ok(Item { name: name.into(), path, description: unescape(description), span: node.span, values, fault, stars: 0 })
}

/// The names in `<a><b>`.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('>').filter_map(|part| part.strip_prefix('<')?.strip_suffix('>'))
}

pub(super) fn ignored(node: &Node, why: &str) -> Diagnostic {
    Diagnostic::warning(Code::Ignored, "this text is ignored").at(node.span.into(), "").help(why)
}
