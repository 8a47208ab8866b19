//! Finds the root cause when a file's quotes or brackets do not pair.

use super::brackets;
use super::tree::{Bracket, Node, NodeKind, Tree};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Origin, Span};

const OTHER_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '«', '»', '\''];

/// A lost quote or `>` garbles all that follows it, so it is reported alone.
pub(super) fn find(tree: &Tree) -> Vec<Diagnostic> {
    let inside_out = tree.walk().any(|node| is_inside_out(tree, node));
    if !inside_out && tree.nodes.iter().all(Node::is_sound) {
        return Vec::new();
    }
    let open_value =
        || tree.walk().find(|node| node.kind == NodeKind::Group { bracket: Bracket::Angle, closed: false });
    match too_deep(tree)
        .or_else(|| lost_quote(tree).filter(|_| inside_out))
        .or_else(|| open_value().map(unclosed_value))
    {
        Some(error) => vec![error],
        None => brackets::blame(tree, &tree.nodes),
    }
}

/// The brackets that do not pair within an option's value. That is a fault unless another value makes up for it.
pub fn value_faults(tree: &Tree, value: &Node) -> Vec<Diagnostic> {
    brackets::blame(tree, &value.children)
}

/// A string that never ends, or that runs over lines of code and ends where the next string begins.
fn is_inside_out(tree: &Tree, node: &Node) -> bool {
    let NodeKind::Text { closed } = node.kind else { return false };
    let is_code = |line: &str| line.trim_end().ends_with([')', '}']) || line.trim_start().starts_with('(');
    let text = tree.text(node);
    !closed || precedes_word(tree, node) && text.contains(['\n', '\r']) && text.split(['\n', '\r']).any(is_code)
}

fn precedes_word(tree: &Tree, node: &Node) -> bool {
    tree.source[node.span.end as usize..].starts_with(char::is_alphanumeric)
}

fn too_deep(tree: &Tree) -> Option<Diagnostic> {
    let node = tree.walk().find(|node| node.kind == NodeKind::TooDeep)?;
    let message = format!("brackets are nested deeper than the limit of {}", limits::NESTING);
    Some(Diagnostic::error(Code::Limit, message).at(node.first_byte().into(), "this one is too deep"))
}

/// After a lost quote, strings and code change places. The first string that touches a word, or that runs over the
/// end of a line of code, shows where.
fn lost_quote(tree: &Tree) -> Option<Diagnostic> {
    let strings = || tree.walk().filter(|node| matches!(node.kind, NodeKind::Text { .. }));
    let before = |node: &Node| tree.source[..node.span.start as usize].chars().next_back();
    let follows_word = |node: &Node| before(node).is_some_and(|c| !c.is_whitespace() && !"({<:\"".contains(c));
    let follows_word = |node: &Node| follows_word(node) && !tree.source[..node.span.start as usize].ends_with("..");

    let unterminated = strings().find(|node| node.kind == NodeKind::Text { closed: false });
    let holds_code = |node: &Node| {
        let first_line = tree.text(node).split_once(['\n', '\r']).map(|(line, _)| line.trim_end());
        first_line
            .is_some_and(|line| line.ends_with([')', '}']) && line.matches(')').count() > line.matches('(').count())
    };
    let suspect = |node: &&Node| follows_word(node) || precedes_word(tree, node) || holds_code(node);
    let node = strings().find(suspect).or(unterminated)?;

    let (start, text) = (node.span.start as usize, tree.text(node));
    let at = |range| Origin::from(Span::new(tree.file, range));
    if follows_word(node) || text[1..].starts_with([')', '}']) {
        let error = Diagnostic::error(Code::LostQuote, "a string has no opening quote");
        return Some(error.at(node.first_byte().into(), "this quote ends a string that never began"));
    }
    let line = text.split(['\n', '\r']).next().unwrap_or(text);
    if let Some((offset, quote)) = line.match_indices(['“', '”']).next() {
        let place = at(start + offset..start + offset + quote.len());
        let error = Diagnostic::error(Code::WrongQuotes, "a string ends with a curly quote").at(place, "curly quote");
        return Some(error.fix("strings take straight double quotes: `\"`", place, "\""));
    }
    let error = Diagnostic::error(Code::LostQuote, "a string has no closing quote");
    Some(error.at(at(start..start + line.len()), "the string starts here").help("add a `\"` where it should end"))
}

pub fn unclosed_value(node: &Node) -> Diagnostic {
    let error = Diagnostic::error(Code::Unclosed, "an option's value has no closing `>`");
    error.at(node.first_byte().into(), "the value starts here")
}

/// The error for the text of a [`NodeKind::Junk`].
pub fn stray_text(text: &str, origin: Origin) -> Diagnostic {
    if text.starts_with(OTHER_QUOTES) {
        let kind = if text.starts_with('\'') { "single" } else { "curly" };
        let error = Diagnostic::error(Code::WrongQuotes, format!("a string is in {kind} quotes")).at(origin, "");
        return match text.trim_matches(OTHER_QUOTES).trim_end_matches('"') {
            "" => error.fix("strings take straight double quotes", origin, "\""),
            name => {
                error.fix(format!("strings take straight double quotes: `\"{name}\"`"), origin, format!("\"{name}\""))
            }
        };
    }
    let error = |name: &str| Diagnostic::error(Code::StrayCharacter, format!("unexpected {name}")).at(origin, "");
    match text {
        "," => error("comma").fix("only spaces separate arguments: remove the commas", origin, " "),
        ";" => error("semicolon").help("a comment starts with `//`, and nothing ends a statement"),
        ":" => error("colon").help("a label touches its colon, as in `if:`"),
        "[" => error("`[`").fix("a list goes in `{ }`", origin, "{"),
        "]" => error("`]`").fix("a list goes in `{ }`", origin, "}"),
        "–" | "—" | "−" => error("dash").fix("a minus sign is a plain `-`", origin, "-"),
        "…" => error("ellipsis").fix("a range has two full stops, as in `2..5`", origin, ".."),
        _ => error(&format!("character `{}`", text.escape_debug())),
    }
}
