//! Warns of defines and parts of options that have no effect, whatever is chosen.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::{Node, NodeKind, Tree};

use super::options::Category;
use super::standard::standard_defines;

pub(super) fn unused_defines(tree: &Tree, diagnostics: &mut Vec<Diagnostic>) {
    let name_of = |node| Node::parts(node).nth(1).filter(|_| tree.head(node) == Some("define"));
    let definitions: FxHashSet<Span> = tree.walk().filter_map(name_of).map(|name| name.span).collect();
    if definitions.is_empty() {
        return;
    }
    let mentions = tree.walk().filter(|node| !definitions.contains(&node.span));
    let strings: FxHashSet<&str> = mentions.filter_map(|node| tree.string(node)).collect();

    let mut first: FxHashMap<&str, Span> = FxHashMap::default();
    let mut unused = Vec::new();
    // Each option item may bring its own define of one name, so only those at the top level are compared.
    for node in tree.nodes.iter().filter_map(name_of) {
        let Some(name) = tree.string(node) else { continue };
        let earlier = *first.entry(name).or_insert(node.span);
        if earlier != node.span {
            let warning = Diagnostic::warning(Code::UnusedDefine, format!("\"{name}\" is defined twice"));
            diagnostics.push(warning.at(node.span.into(), "never used").at(earlier.into(), "the first one wins"));
        } else if !strings.contains(name) {
            unused.push((name, node.span));
        }
    }
    if unused.is_empty() {
        return;
    }
    let words: FxHashSet<&str> =
        tree.walk().filter(|node| node.kind == NodeKind::Word).map(|node| tree.text(node)).collect();
    let templates: Vec<(&str, &str)> = strings.iter().copied().filter_map(template).collect();
    let called = |node: &Node| {
        node.parts().next().and_then(|head| tree.string(head)).filter(|_| tree.text(node).starts_with('('))
    };
    let unknown: Vec<&str> =
        tree.walk().filter_map(called).filter(|name| !first.contains_key(name)).take(limits::DIAGNOSTICS).collect();
    for (name, span) in unused.into_iter().take(limits::DIAGNOSTICS) {
        let quoted = format!("\"{name}\"");
        let pasted = |&(start, end): &(&str, &str)| match start.is_empty() && end.is_empty() {
            true => words.contains(name),
            false => name.starts_with(start) && name.ends_with(end),
        };
        let called_by_standard = || {
            let mut standard = standard_defines().iter().chain(super::standard_helpers());
            super::standard::standard_helper(name).is_none()
                && standard.any(|define| define.name != name && define.source.contains(&quoted))
        };
        // A misspelt call is an error of its own, which suggests this name.
        let misspelt = |call: &&str| super::standard_define(call).is_none() && closest(call, [name]).is_some();
        if !templates.iter().any(pasted) && !called_by_standard() && !unknown.iter().any(misspelt) {
            let warning = Diagnostic::warning(Code::UnusedDefine, format!("the define {quoted} is never used"));
            diagnostics.push(warning.at(span.into(), ""));
        }
    }
}

/// The fixed start and end of a string that a parameter or an option is pasted into.
fn template(text: &str) -> Option<(&str, &str)> {
    let start = text.find(['#', '<'])?;
    let end = text.rfind('>').map(|at| at + 1).max(text.rfind('#').map(|at| at + 2))?;
    Some((&text[..start], text.get(end..)?))
}

pub(super) fn options(tree: &Tree, categories: &[Category], diagnostics: &mut Vec<Diagnostic>) {
    for option in categories.iter().take(limits::DIAGNOSTICS) {
        diagnostics.extend(unfilled_argument(tree, option).into_iter().chain(two_defaults(option)));
    }
    let references = categories.iter().flat_map(|option| {
        let arguments = option.arguments.iter().zip(&option.argument_spans);
        arguments.map(|(name, &span)| (format!("`<{}:{name}>`", option.tag), span))
    });
    let items = categories.iter().flat_map(|option| &option.items);
    let mut first = FxHashMap::default();
    for (name, span) in references.chain(items.map(|item| (format!("the item \"{}\"", item.path), item.span))) {
        let earlier = *first.entry(name.clone()).or_insert(span);
        if earlier != span {
            let warning = Diagnostic::warning(Code::Ignored, format!("{name} is declared twice"));
            diagnostics.push(warning.at(span.into(), "hidden by the first").at(earlier.into(), "the first one wins"));
        }
    }
}

/// An unfilled argument that is used is an error of its own.
fn unfilled_argument(tree: &Tree, option: &Category) -> Option<Diagnostic> {
    // A value that runs on into the next is reported as such.
    let counts = option.items.iter().map(|item| if item.fault.is_some() { usize::MAX } else { item.values.len() });
    let filled = counts.max()?;
    let name =
        option.arguments.get(filled).filter(|name| !tree.source.contains(&format!("<{}:{name}>", option.tag)))?;
    let message = format!("no item of \"{}\" gives a value for `<{name}>`", option.heading);
    let warning = Diagnostic::warning(Code::Ignored, message).at(option.argument_spans[filled].into(), "never filled");
    Some(warning.help("give each item one value in `< >` for each argument, or remove this one"))
}

fn two_defaults(option: &Category) -> Option<Diagnostic> {
    let (default, later) = option.items[option.default..].split_first()?;
    let rival = later.iter().find(|item| item.stars > 0 && item.stars == default.stars)?;
    let message = format!("two items of \"{}\" are marked as the default", option.heading);
    let warning = Diagnostic::warning(Code::Ignored, message).at(rival.span.into(), "its star is ignored");
    Some(warning.at(default.span.into(), "the first one wins").help("keep the `*` on one item only"))
}
