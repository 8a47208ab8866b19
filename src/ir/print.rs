//! A program as text, for `expand --ir`: a node a line, with its children beneath it unless they fit beside it.

use rustc_hash::FxHashMap;

use super::{AnyExpr, Identity, Outline, Program, Reads, in_post_order, with_expr};
use crate::source::Origin;

/// The most characters of a node that is written on one line with all its children.
const INLINE_WIDTH: usize = 64;
/// Where the notes on a line begin, if there is room.
const NOTE_COLUMN: usize = 72;

/// A program as it stands after a pass.
pub struct Stage {
    pub name: &'static str,
    lines: Vec<Line>,
}

#[derive(PartialEq)]
struct Line {
    text: String,
    /// Where the node was written, and what it reads and writes.
    notes: Option<(Origin, Reads, Reads)>,
}

impl Stage {
    pub fn is_like(&self, other: &Self) -> bool {
        self.lines == other.lines
    }

    pub fn render(&self, locate: impl Fn(Origin) -> String) -> String {
        let line = |Line { text, notes }: &Line| {
            let &Some((origin, reads, writes)) = notes else { return format!("{text}\n") };
            let notes = [Some(locate(origin)), parts("reads", reads), parts("writes", writes)];
            format!("{text:NOTE_COLUMN$} // {}\n", notes.into_iter().flatten().collect::<Vec<_>>().join("; "))
        };
        self.lines.iter().map(line).collect()
    }
}

struct Printer {
    lines: Vec<Line>,
    uses: FxHashMap<Identity, usize>,
    /// A node that is used several times is written once, and is then known by its number.
    numbers: FxHashMap<Identity, usize>,
}

impl Program {
    pub fn print(&self, name: &'static str) -> Stage {
        let (roots, mut uses) = (self.roots(), FxHashMap::default());
        let parents: Vec<_> = in_post_order(roots.clone());
        for child in parents.iter().flat_map(AnyExpr::children).chain(&roots) {
            *uses.entry(child.identity()).or_default() += 1;
        }
        let mut printer = Printer { lines: Vec::new(), uses, numbers: FxHashMap::default() };
        for section in self.sections(Outline::for_printing) {
            printer.line(0, &section.text.unwrap_or_default(), None);
            section.children.iter().for_each(|(label, child)| printer.node(1, label, child));
        }
        Stage { name, lines: printer.lines }
    }
}

fn outline(node: &AnyExpr) -> (String, Vec<(&'static str, AnyExpr)>) {
    let mut out = Outline::for_printing();
    with_expr!(node, |expr| super::Op::outline(expr.op(), &mut out));
    (out.text.unwrap_or_default(), out.children)
}

fn labelled(label: &str, text: &str) -> String {
    if label.is_empty() { text.to_owned() } else { format!("{label}:{text}") }
}

/// None if it takes more than `room`.
fn inline(node: &AnyExpr, room: usize) -> Option<String> {
    let (mut text, children) = outline(node);
    for (label, child) in &children {
        let child = inline(child, room.checked_sub(text.len() + label.len() + 3)?)?;
        text = format!("{text} {}", labelled(label, &child));
    }
    Some(if text.contains(' ') { format!("({text})") } else { text }).filter(|text| text.len() <= room)
}

fn parts(verb: &str, parts: Reads) -> Option<String> {
    let names: Vec<String> = parts.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    (!names.is_empty()).then(|| format!("{verb} {}", names.join(" ")))
}

impl Printer {
    fn node(&mut self, depth: usize, label: &str, node: &AnyExpr) {
        let node = node.current();
        if let Some(text) = inline(&node, INLINE_WIDTH) {
            return self.line(depth, &labelled(label, &text), text.contains(' ').then_some(&node));
        }
        if let Some(number) = self.numbers.get(&node.identity()) {
            return self.line(depth, &labelled(label, &format!("#{number}")), None);
        }
        let (mut text, children) = outline(&node);
        if self.uses.get(&node.identity()).is_some_and(|&uses| uses > 1) {
            self.numbers.insert(node.identity(), self.numbers.len() + 1);
            text = format!("#{}={text}", self.numbers.len());
        }
        self.line(depth, &labelled(label, &text), Some(&node));
        children.iter().for_each(|(label, child)| self.node(depth + 1, label, child));
    }

    fn line(&mut self, depth: usize, text: &str, noted: Option<&AnyExpr>) {
        let notes = noted.map(|node| (node.origin(), node.reads(), node.writes()));
        self.lines.push(Line { text: format!("{}{text}", "  ".repeat(depth)), notes });
    }
}
