//! Warns of defines that are never used, under any option.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::{Node, NodeKind, Tree};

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
        let called_by_standard =
            || standard_defines().iter().any(|define| define.name != name && define.source.contains(&quoted));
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
