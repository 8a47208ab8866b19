//! Spacing and punctuation that Ludii cannot read, since it works on the text where Nugara works on a tree.

use super::{is_authored, rejected};
use crate::diagnostic::Diagnostic;
use crate::expand::{Term, TermKind};
use crate::limits;
use crate::source::{FileId, Origin, Sources};
use crate::syntax::{self, Bracket, Node, Tree};

pub fn check(game: &Term, sources: &Sources) -> Vec<Diagnostic> {
    let (mut found, mut pending) = (Vec::new(), vec![game]);
    while let Some(term) = pending.pop() {
        if let TermKind::Call { args, .. } | TermKind::List(args) = &term.kind {
            pending.extend(args.iter().rev());
        }
        found.extend(match &term.kind {
            _ if !is_authored(term.origin, sources) => None,
            // Ludii reads `(coord:"A1")` as if the colon were a space.
            TermKind::Call { head, .. } if sources.text(head.origin.span).ends_with(':') => None,
            TermKind::Call { head, .. } => joined(head.origin, &['(', '{', '"'], sources),
            TermKind::Word(_) => joined(term.origin, &['"'], sources),
            TermKind::Text(text) if text.is_empty() => {
                Some(rejected("an empty string", term.origin, "write a name, or leave the argument out"))
            }
            TermKind::Text(text) if text.contains("..") => None,
            TermKind::Text(_) | TermKind::Int(_) => spaced_range(term.origin, sources),
            _ => None,
        });
    }
    found.dedup();
    found
}

/// A word that runs straight into one of these characters.
fn joined(word: Origin, openers: &[char], sources: &Sources) -> Option<Diagnostic> {
    let after = sources.get(word.span.file)?.text.get(word.span.range().end..)?;
    let (text, opener) = (sources.text(word.span), after.chars().next().filter(|next| openers.contains(next))?);
    let help = "put a space between them";
    Some(rejected(format!("`{text}` with no space before the `{opener}`"), word, help).fix(
        help,
        word,
        format!("{text} "),
    ))
}

fn spaced_range(range: Origin, sources: &Sources) -> Option<Diagnostic> {
    let dots = range.span.range().start + sources.text(range.span).find("..")?;
    let file = &sources.get(range.span.file)?.text;
    let is_spaced = file[..dots].ends_with(char::is_whitespace) || file[dots + 2..].starts_with(char::is_whitespace);
    is_spaced
        .then(|| rejected("a range with a space beside its `..`", range, "join the ends to the dots, as in `1..3`"))
}

/// What is wrong in a description whatever the options, and no longer shows once it is expanded.
pub fn check_text(file: FileId, sources: &Sources) -> Vec<Diagnostic> {
    let (tree, _) = syntax::parse(file, &sources.file(file).text);
    let calls = tree.walk().filter(|node| node.is_group(Bracket::Round));
    let defines = calls.filter_map(|call| call.parts().next().filter(|head| tree.string(head).is_some()));
    let joined = defines.filter_map(|name| joined(name.span.into(), &['('], sources));
    joined.take(limits::DIAGNOSTICS).chain(lone_bracket(&tree)).collect()
}

/// Ludii counts the brackets of all but the metadata, and takes no notice of quotes.
fn lone_bracket(tree: &Tree) -> Option<Diagnostic> {
    let metadata = tree.nodes.iter().find(|node| tree.head(node) == Some("metadata"));
    let rules_end = metadata.map_or(u32::MAX, |node| node.span.start);
    let strings: Vec<&Node> =
        tree.walk().filter(|node| node.span.end <= rules_end && tree.string(node).is_some()).collect();
    [('(', ')'), ('{', '}')].into_iter().find_map(|(opener, closer)| {
        let surplus = |node: &Node| {
            let count = |bracket| tree.text(node).matches(bracket).count() as isize;
            count(opener) - count(closer)
        };
        let total: isize = strings.iter().map(|node| surplus(node)).sum();
        let string = strings.iter().find(|node| surplus(node) * total > 0)?;
        let lone = if total > 0 { opener } else { closer };
        Some(rejected(format!("a string with a lone `{lone}`"), string.span.into(), "pair the bracket, or remove it"))
    })
}
