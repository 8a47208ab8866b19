//! Tells the forms of a file from the prose around them, which may hold anything.
//!
//! Prose must not hide a form, and the rest of a form that closes too early is not prose. Either would lose rules.

use std::collections::VecDeque;

use super::brackets;
use super::parse::parse_part;
use super::tree::{Bracket, Node, NodeKind, Tree};
use crate::diagnostic::suggest::closest;
use crate::limits;
use crate::source::Span;

pub const GAME_FORMS: [&str; 2] = ["game", "match"];
pub const FILE_FORMS: [&str; 6] = ["game", "match", "define", "option", "rulesets", "metadata"];

/// The most bytes that are parsed again because an open bracket or quote in prose ran on into a form.
const MOST_REPARSED: usize = 2 * limits::FILE_BYTES;

/// Makes one node of each run of text outside the forms. There is none if the game is too faulty to be told from it.
pub(super) fn set_aside(tree: Tree) -> Tree {
    let games = || tree.nodes.iter().filter(|node| tree.head(node).is_some_and(|head| GAME_FORMS.contains(&head)));
    let is_unrecognised = games().next().is_some() && !games().any(|game| is_form(&tree, game));
    if is_unrecognised || !tree.nodes.iter().any(|node| is_form(&tree, node)) {
        return tree;
    }
    let mut pending = VecDeque::from(tree.nodes);
    let tree = Tree { nodes: Vec::new(), ..tree };
    let (mut nodes, mut reparsed) = (Vec::<Node>::new(), 0);
    while let Some(first) = pending.pop_front() {
        if first.kind == NodeKind::Comment || is_code(&tree, &first) {
            let garbles_the_rest = !first.is_sound();
            nodes.push(first);
            if garbles_the_rest {
                break;
            }
            continue;
        }
        let length = pending.iter().position(|node| is_code(&tree, node)).unwrap_or(pending.len());
        let mut run: Vec<Node> = std::iter::once(first).chain(pending.drain(..length)).collect();
        while let Some(comment) = run.pop_if(|node| node.kind == NodeKind::Comment) {
            pending.push_front(comment);
        }
        let mut span = Span { end: run[run.len() - 1].span.end, ..run[0].span };
        if run.iter().all(|node| node.kind == NodeKind::Comment || expands(&tree, node)) {
            nodes.extend(run);
            continue;
        }
        let form = nodes.iter().rfind(|node| node.kind != NodeKind::Comment);
        let hidden = hidden_form(&tree, span);
        reparsed += hidden.map_or(0, |start| tree.source.len() - start);
        if lacks_opener(&tree, &run)
            || form.is_some_and(|form| continues(&tree, form, &run))
            || reparsed > MOST_REPARSED
        {
            nodes.extend(run);
            break;
        }
        if let Some(start) = hidden {
            pending = parse_part(&tree.source, Span::new(tree.file, start..tree.source.len())).into();
            span.end = start as u32;
        }
        span.end = span.start + tree.source[span.range()].trim_end().len() as u32;
        let paired = hidden.is_none() && run.iter().all(Node::is_sound);
        nodes.push(Node { kind: NodeKind::Prose { paired }, span, children: Vec::new() });
    }
    nodes.extend(pending);
    Tree { nodes, ..tree }
}

/// A form, or what may give one when it is expanded.
fn is_code(tree: &Tree, node: &Node) -> bool {
    let is_alone = || starts_line(tree, node) && ends_line(tree, node);
    is_form(tree, node) || expands(tree, node) && is_alone() || node.is_sound() && holds_form(tree, node)
}

/// The call of a define, or a reference to an option.
fn expands(tree: &Tree, node: &Node) -> bool {
    let leader = if node.is_group(Bracket::Round) { node.parts().next().unwrap_or(node) } else { node };
    let text = tree.text(leader);
    (tree.string(leader).is_some() || text.starts_with('<') && text.ends_with('>')) && is_clean(node)
}

/// It pairs, and holds no punctuation.
fn is_clean(node: &Node) -> bool {
    node.is_sound() && node.children.iter().all(|child| child.kind != NodeKind::Junk)
}

fn holds_form(tree: &Tree, node: &Node) -> bool {
    node.children.iter().any(|child| is_form(tree, child) || holds_form(tree, child))
}

/// Whether a group has the head of a form, or a slip for it, and its shape too: `(game over)` is prose.
fn is_form(tree: &Tree, node: &Node) -> bool {
    let (Some(head), Some(title)) = (tree.head(node), node.parts().nth(1)) else { return false };
    let Some(meant) = closest(head, FILE_FORMS) else { return false };
    let is_titled = expands(tree, title) || matches!(title.kind, NodeKind::Group { .. } | NodeKind::Text { .. });
    let holds = |bracket| node.parts().any(|part| part.is_group(bracket));
    let holds_group = holds(Bracket::Round) || holds(Bracket::Curly);
    if head != meant {
        is_clean(node) && (holds_group || meant == "define" && is_titled)
    } else if starts_line(tree, node) && (ends_line(tree, node) || holds_group) {
        is_titled || holds_group
    } else {
        is_titled && (is_clean(node) && (head != "option" || holds(Bracket::Curly)) || holds_group)
    }
}

/// Where the first line inside `span` starts that opens a form.
fn hidden_form(tree: &Tree, span: Span) -> Option<usize> {
    let opens_form = |line: &str| {
        let rest = line.strip_prefix('(').and_then(|line| FILE_FORMS.iter().find_map(|form| line.strip_prefix(form)));
        rest.is_some_and(|rest| rest.trim_start().starts_with(['"', '(', '{']))
    };
    let starts = tree.source[span.range()].match_indices(['\n', '\r']).map(|(at, _)| span.start as usize + at + 1);
    let starts = starts.map(|at| tree.source.len() - tree.source[at..].trim_start_matches([' ', '\t']).len());
    starts.take_while(|&at| at < span.end as usize).find(|&at| opens_form(&tree.source[at..]))
}

/// Whether the run holds a form that has lost its `(`.
fn lacks_opener(tree: &Tree, run: &[Node]) -> bool {
    let starts_form = |pair: &[Node]| match tree.text(&pair[0]) {
        "game" | "match" | "define" | "option" => tree.string(&pair[1]).is_some() && starts_line(tree, &pair[0]),
        "rulesets" => pair[1].is_group(Bracket::Curly),
        _ => false,
    };
    let closes = |start: usize| run[start..].iter().any(|node| is_stray(node) && ends_line(tree, node));
    run.windows(2).position(starts_form).is_some_and(closes)
}

/// Whether the run starts with the rest of a form that has one closer too many.
fn continues(tree: &Tree, form: &Node, run: &[Node]) -> bool {
    let closer = run.iter().position(is_stray).filter(|&at| run[at].kind == NodeKind::Stray(Bracket::Round));
    let Some(closer) = closer else { return false };
    // In code, only the head of a call starts with a small letter.
    let is_term = |node: &Node| match node.kind {
        NodeKind::Word => !tree.text(node).starts_with(char::is_lowercase),
        kind => kind != NodeKind::Junk,
    };
    let is_argument = |node: &Node| is_term(node) && node.parts().skip(1).all(is_term);
    let last_closer = run[closer..].iter().take_while(|node| is_stray(node)).last().unwrap_or(&run[closer]);
    let gap = &tree.source[form.span.end as usize..run[0].span.start as usize];
    let is_indented = gap.ends_with([' ', '\t']) || gap.is_empty();
    // In `1) wider`, a word follows the closer.
    let is_code = run[..closer].iter().all(is_argument) && ends_line(tree, last_closer);
    is_code && (is_indented || !brackets::is_tidy(tree, form))
}

fn is_stray(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Stray(_))
}

fn starts_line(tree: &Tree, node: &Node) -> bool {
    let before = tree.source[..node.span.start as usize].trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// Whether no word follows on its line.
fn ends_line(tree: &Tree, node: &Node) -> bool {
    let after = tree.source[node.span.end as usize..].trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with(['\n', '\r', '(']) || after.starts_with("//")
}
