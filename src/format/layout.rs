//! Decides where lines break. A group stays on one line if it fits; otherwise each of its calls gets a line.

use super::unit::{Unit, joined, units};
use crate::syntax::{Bracket, Node, NodeKind, Tree};

const WIDTH: usize = 100;
const INDENT: &str = "    ";
/// Deeper lines are not indented further, which bounds the size of the output.
const DEEPEST_INDENT: usize = 32;
/// The outline of a file is spread over lines even where it would fit on one.
const OUTLINE: [&str; 8] = ["game", "match", "equipment", "rules", "option", "rulesets", "metadata", "info"];
/// These keep their first argument beside them. Ludii finds the last five only if a space follows the word.
const LEADING: [&str; 6] = ["if", "useFor", "define", "option", "item", "ruleset"];

struct Page<'a> {
    tree: &'a Tree,
    text: String,
    column: usize,
}

pub(super) fn file(tree: &Tree) -> String {
    let mut page = Page { tree, text: String::new(), column: 0 };
    let is_form = |unit: Unit| unit.nodes.iter().any(|node| matches!(node.kind, NodeKind::Group { .. }));
    let mut after_tall_form = false;
    let mut previous: Option<Unit> = None;
    for unit in units(tree, &tree.nodes, 0) {
        let is_tall = is_form(unit) && page.width(unit.nodes, WIDTH).is_none();
        match previous {
            None => {}
            Some(previous)
                if unit.breaks_before == 0 && (unit.is_comment() || !is_form(previous) && !is_form(unit)) =>
            {
                page.write(" ");
            }
            Some(previous) => {
                page.new_line(0, unit.breaks_before > 1 || after_tall_form || is_tall && is_form(previous));
                after_tall_form = false;
            }
        }
        page.unit(unit, 0);
        after_tall_form |= is_tall;
        previous = Some(unit);
    }
    page.text.extend(previous.map(|_| '\n'));
    page.text
}

/// A list of several items, where a call holds another call.
fn is_list_of_rules(node: &Node) -> bool {
    let is_call = |node: &Node| node.is_group(Bracket::Round);
    let is_compound = |item: &Node| is_call(item) && item.children.iter().any(is_call);
    node.is_group(Bracket::Curly) && node.children.len() > 1 && node.children.iter().any(is_compound)
}

impl Page<'_> {
    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rfind(['\n', '\r']) {
            Some(end) => text[end + 1..].chars().count(),
            None => self.column + text.chars().count(),
        };
    }

    fn new_line(&mut self, depth: usize, after_blank: bool) {
        self.write(if after_blank { "\n\n" } else { "\n" });
        (0..depth.min(DEEPEST_INDENT)).for_each(|_| self.write(INDENT));
    }

    /// The columns that nodes take on one line, if they may share one and it is at most `room`.
    fn width(&self, nodes: &[Node], room: usize) -> Option<usize> {
        if nodes.len() > room {
            return None;
        }
        let spaces = nodes.windows(2).filter(|pair| !joined(self.tree, &pair[0], &pair[1])).count();
        let add = |used: usize, node: &Node| Some(used + self.node_width(node, room.checked_sub(used)?)?);
        nodes.iter().try_fold(spaces, add).filter(|&used| used <= room)
    }

    fn node_width(&self, node: &Node, room: usize) -> Option<usize> {
        match node.kind {
            NodeKind::Comment => None,
            NodeKind::Group { .. } if self.is_outline(node) || is_list_of_rules(node) => None,
            NodeKind::Group { .. } if !self.is_verbatim(node) => {
                Some(2 + self.width(&node.children, room.checked_sub(2)?)?)
            }
            _ => {
                let mut characters = self.tree.text(node).chars().take(room + 1);
                characters.try_fold(0, |count, c| (c != '\n' && c != '\r').then_some(count + 1))
            }
        }
    }

    fn fits(&self, unit: Unit, gap: usize) -> bool {
        self.width(unit.nodes, WIDTH.saturating_sub(self.column + gap)).is_some()
    }

    fn is_outline(&self, node: &Node) -> bool {
        let holds_group = || node.children.iter().any(|child| !child.children.is_empty());
        self.tree.head(node).is_some_and(|head| OUTLINE.contains(&head)) && holds_group()
    }

    /// A value that holds half a call is pasted as text, so its spaces matter.
    fn is_verbatim(&self, node: &Node) -> bool {
        fn is_half(node: &Node) -> bool {
            matches!(node.kind, NodeKind::Stray(_) | NodeKind::Group { closed: false, .. })
                || node.children.iter().any(is_half)
        }
        node.is_group(Bracket::Angle) && is_half(node)
    }

    fn unit(&mut self, unit: Unit, depth: usize) {
        let flat = self.fits(unit, 0);
        unit.nodes.iter().for_each(|node| self.node(node, depth, flat));
    }

    fn node(&mut self, node: &Node, depth: usize, flat: bool) {
        let NodeKind::Group { bracket, .. } = node.kind else { return self.write(self.tree.text(node).trim_end()) };
        if self.is_verbatim(node) {
            return self.write(self.tree.text(node));
        }
        let units = units(self.tree, &node.children, node.span.start as usize);
        self.write(bracket.opener());
        if flat {
            for (index, unit) in units.iter().enumerate() {
                self.write(if index == 0 { "" } else { " " });
                unit.nodes.iter().for_each(|node| self.node(node, depth, true));
            }
        } else {
            let rest = match bracket {
                Bracket::Round => self.first_line(node, &units, depth),
                Bracket::Angle if units.len() == 1 && !units[0].is_comment() => {
                    self.unit(units[0], depth);
                    &[]
                }
                Bracket::Curly | Bracket::Angle => &units,
            };
            self.lines(rest, bracket, depth);
        }
        self.write(bracket.closer());
    }

    /// Writes what shares the line of a call's head, and returns the rest.
    fn first_line<'u>(&mut self, call: &Node, units: &'u [Unit<'u>], depth: usize) -> &'u [Unit<'u>] {
        let head = self.tree.head(call);
        let leading = head.is_some_and(|head| LEADING.contains(&head));
        for (index, &unit) in units.iter().enumerate() {
            let is_last = index + 1 == units.len();
            let is_text = matches!(unit.last().kind, NodeKind::Text { .. });
            let is_list = unit.last().is_group(Bracket::Curly);
            let ends_in_list = || {
                units[index..].iter().rev().skip(1).all(|unit| unit.is_plain())
                    && units[units.len() - 1].last().is_group(Bracket::Curly)
            };
            let stays = match index {
                _ if unit.is_comment() => false,
                0 => true,
                // Here a string is the call of a define.
                1.. if is_text && head == Some("rules") => false,
                2.. if head == Some("if") && !is_list => false,
                1 if leading => unit.is_plain() || self.fits(unit, 1) || is_list,
                // A closing string may run past the margin, and a closing list opens on this line.
                _ if is_last && (is_text || is_list) && !unit.is_labelled() => true,
                _ => unit.is_plain() && self.fits(unit, 1) && (!unit.is_labelled() || ends_in_list()),
            };
            if !stays {
                return &units[index..];
            }
            self.write(if index == 0 { "" } else { " " });
            match is_list && is_last && self.is_outline(call) {
                true => unit.nodes.iter().for_each(|node| self.node(node, depth, false)),
                false => self.unit(unit, depth),
            }
            if !unit.is_plain() {
                return &units[index + 1..];
            }
        }
        &[]
    }

    /// Writes a unit a line, then moves to where the closing bracket goes. In a list, plain units fill their lines.
    fn lines(&mut self, units: &[Unit], bracket: Bracket, depth: usize) {
        let mut fills = false;
        for (index, &unit) in units.iter().enumerate() {
            let blank = unit.breaks_before > 1 && index > 0;
            let trails = unit.is_comment() && unit.breaks_before == 0;
            if trails || fills && !blank && unit.is_plain() && self.fits(unit, 1) {
                self.write(" ");
            } else {
                self.new_line(depth + 1, blank);
            }
            fills = bracket != Bracket::Round && unit.is_plain() && self.fits(unit, 0);
            self.unit(unit, depth + 1);
        }
        if !units.is_empty() {
            self.new_line(depth, false);
        }
    }
}
