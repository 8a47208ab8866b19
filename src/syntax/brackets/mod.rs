//! Blames unpaired brackets on the line where the author lost one.
//!
//! A parser notices a lost bracket only at the end of the file. The indentation notices at once, but may be careless
//! elsewhere. So each place where the two disagree proposes an edit, and the edit that leaves least disagreement wins.

mod message;
mod rivals;

pub use rivals::rival_repairs;

use tiny_sort::stable::sort_by_key;

use super::tree::{Bracket, Node, NodeKind, Tree};
use crate::diagnostic::Diagnostic;
use crate::source::{Lines, Span};
use message::describe;

/// These bound the work to a constant number of passes over the file.
const EDITS_TRIED: usize = 120;
const EDITS_MADE: usize = 8;
const MARKS_READ: usize = 50_000_000;
/// With more unpaired brackets than this, only the first is reported.
const UNPAIRED_MENDED: usize = 100;

/// An unpaired bracket outweighs careless indentation.
const UNPAIRED_COST: usize = 1000;
const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Open(Bracket),
    Close(Bracket),
    /// A word that looks like the name of a ludeme.
    Head,
    Label,
    Leaf,
}

/// A bracket or leaf, with its place on the page.
#[derive(Clone, Copy)]
struct Mark {
    role: Role,
    span: Span,
    line: usize,
    /// The indentation of its line.
    indent: usize,
    starts_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edit {
    /// Before the mark at this index, close the bracket that the mark at `opener` opened.
    Close { at: usize, opener: usize },
    /// Open a call before the mark at this index.
    Open(usize),
    /// Remove the closer at this index.
    Remove(usize),
    /// The closer at `at` is of the wrong kind for the mark at `opener`.
    Replace { at: usize, opener: usize },
}

/// How well the brackets agree with each other and with the indentation.
#[derive(Default)]
struct Reading {
    unpaired: usize,
    misplaced: usize,
    proposals: Vec<Edit>,
    /// The plain answer to the first unpaired bracket, for when the indentation says nothing.
    fallback: Option<Edit>,
}

pub(super) fn blame(tree: &Tree, nodes: &[Node]) -> Vec<Diagnostic> {
    let mut marks = marks(tree, nodes);
    let tries = tries(&marks);
    let mut errors = Vec::new();
    while errors.len() < EDITS_MADE {
        let reading = read(&marks);
        let Some(fallback) = reading.fallback else { break };
        let hopeless = reading.unpaired > UNPAIRED_MENDED;
        let outcome = |edit: &Edit| read(&edited(&marks, *edit)).cost(*edit);
        let edits = reading.proposals.iter().copied().take(tries).chain([fallback]);
        let edit = edits.min_by_key(outcome).unwrap_or(fallback);
        errors.push(describe(tree, &marks, edit));
        if hopeless {
            break;
        }
        marks = edited(&marks, edit);
    }
    sort_by_key(&mut errors, |error| error.labels[0].origin);
    errors.dedup_by_key(|error| error.labels[0].origin);
    errors
}

/// Whether the brackets of a node agree with its indentation.
pub(super) fn is_tidy(tree: &Tree, node: &Node) -> bool {
    read(&marks(tree, std::slice::from_ref(node))).misplaced == 0
}

fn tries(marks: &[Mark]) -> usize {
    (MARKS_READ / EDITS_MADE / marks.len().max(1)).min(EDITS_TRIED)
}

fn marks(tree: &Tree, nodes: &[Node]) -> Vec<Mark> {
    fn flatten(tree: &Tree, nodes: &[Node], out: &mut Vec<(Role, Span)>) {
        for node in nodes {
            match node.kind {
                NodeKind::Comment | NodeKind::Prose { .. } => {}
                NodeKind::Group { bracket, closed } if bracket != Bracket::Angle => {
                    out.push((Role::Open(bracket), node.first_byte()));
                    flatten(tree, &node.children, out);
                    out.extend(closed.then(|| (Role::Close(bracket), node.last_byte())));
                }
                NodeKind::Stray(bracket) => out.push((Role::Close(bracket), node.span)),
                NodeKind::Label => out.push((Role::Label, node.span)),
                NodeKind::Word if is_head(tree.text(node)) => out.push((Role::Head, node.span)),
                _ => out.push((Role::Leaf, node.span)),
            }
        }
    }
    let mut flat = Vec::new();
    flatten(tree, nodes, &mut flat);
    // Only the lines of these nodes are indexed, since a file may ask about each of its forms.
    let (start, end) = flat.first().zip(flat.last()).map_or((0, 0), |(first, last)| (first.1.start, last.1.end));
    let before = tree.source[..start as usize].trim_end_matches([' ', '\t']);
    let text = &tree.source[before.len()..end as usize];
    let lines = Lines::new(text);
    let line_of = |offset: u32| lines.index_of(offset as usize - before.len());
    let (mut previous_line, mut indent) = (None, 0);
    let mark = |(role, span): (Role, Span)| {
        let line = line_of(span.start);
        let starts_line = previous_line != Some(line);
        if starts_line {
            let margin = text[lines.range(line)].chars().take_while(|c| c.is_whitespace());
            indent = margin.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
        }
        previous_line = Some(line_of(span.end));
        Mark { role, span, line, indent, starts_line }
    };
    flat.into_iter().map(mark).collect()
}

/// Keywords start with a capital, so a word that does not is the name of a ludeme.
fn is_head(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        || word.bytes().all(|byte| b"=!<>+-*/%^".contains(&byte)) && !word.starts_with('*')
}

fn read(marks: &[Mark]) -> Reading {
    let mut reading = Reading::default();
    let mut open: Vec<usize> = Vec::new();
    // The latest closer that ended a bracket from an earlier line, and the indentation of that bracket.
    let mut ended: Option<(usize, usize)> = None;
    for (at, mark) in marks.iter().enumerate() {
        let innermost = open.last().copied();
        if mark.starts_line {
            let closes = matches!(mark.role, Role::Close(_));
            // The items of a list may line up with its `{`, and a list that starts beside its `{` usually ends there.
            let is_list = |opener: usize| marks[opener].role == Role::Open(Bracket::Curly);
            let may_align = |opener: usize| closes || is_list(opener) && marks[opener].starts_line;
            let runs_on =
                |opener: usize| is_list(opener) && opener + 1 < at && marks[opener].line == marks[at - 1].line;
            let outdented = |&opener: &usize| {
                mark.indent + usize::from(may_align(opener)) <= marks[opener].indent || runs_on(opener)
            };
            let indented = |indent: usize| mark.indent > indent;
            if let Some(opener) = innermost.filter(outdented) {
                reading.misplace(Edit::Close { at, opener });
            } else if let Some((closer, _)) =
                ended.filter(|&(_, indent)| indented(indent) || closes && mark.indent == indent)
            {
                reading.misplace(Edit::Remove(closer));
            } else if closes && innermost.is_some_and(|opener| indented(marks[opener].indent)) {
                reading.misplace(Edit::Remove(at));
            }
            ended = None;
        }
        match (mark.role, innermost) {
            (Role::Head, _) if at == 0 || marks[at - 1].role != Role::Open(Bracket::Round) => {
                reading.misplace(Edit::Open(at))
            }
            (Role::Head | Role::Label | Role::Leaf, _) => {}
            (Role::Open(_), _) => open.push(at),
            (Role::Close(_), None) => reading.unpair(&[Edit::Remove(at)]),
            (Role::Close(bracket), Some(opener)) => {
                if marks[opener].role != Role::Open(bracket) {
                    let mut edits = vec![Edit::Close { at, opener }, Edit::Replace { at, opener }, Edit::Remove(at)];
                    edits.extend(matches!(marks[at - 1].role, Role::Close(_)).then(|| Edit::Remove(at - 1)));
                    reading.unpair(&edits);
                }
                open.pop();
                if marks[opener].line != mark.line {
                    ended = Some((at, marks[opener].indent));
                }
            }
        }
    }
    for opener in open.into_iter().rev() {
        reading.unpair(&[Edit::Close { at: marks.len(), opener }]);
    }
    reading
}

impl Reading {
    /// The disagreement that is left after `edit`. A last closer that is still too few for its place breaks a tie.
    fn cost(&self, edit: Edit) -> (usize, bool) {
        let is_too_few = |next: &Edit| match (edit, *next) {
            (Edit::Close { at, .. }, Edit::Close { at: next, .. }) => next == at + 1,
            _ => false,
        };
        (self.unpaired * UNPAIRED_COST + self.misplaced, self.unpaired == 0 && self.proposals.iter().any(is_too_few))
    }

    fn misplace(&mut self, edit: Edit) {
        self.misplaced += 1;
        self.propose(&[edit]);
    }

    fn unpair(&mut self, edits: &[Edit]) {
        self.unpaired += 1;
        self.fallback = self.fallback.or(edits.first().copied());
        self.propose(edits);
    }

    fn propose(&mut self, edits: &[Edit]) {
        if self.proposals.len() < EDITS_TRIED {
            self.proposals.extend(edits);
        }
    }
}

fn bracket_of(mark: Mark) -> Bracket {
    match mark.role {
        Role::Open(bracket) | Role::Close(bracket) => bracket,
        Role::Head | Role::Label | Role::Leaf => Bracket::Round,
    }
}

fn edited(marks: &[Mark], edit: Edit) -> Vec<Mark> {
    let mut marks = marks.to_vec();
    match edit {
        Edit::Close { at, opener } => {
            let role = Role::Close(bracket_of(marks[opener]));
            marks.insert(at, Mark { role, starts_line: false, ..marks[at - 1] });
        }
        Edit::Open(at) => {
            marks.insert(at, Mark { role: Role::Open(Bracket::Round), ..marks[at] });
            marks[at + 1].starts_line = false;
        }
        Edit::Remove(at) => {
            let removed = marks.remove(at);
            marks.get_mut(at).into_iter().for_each(|next| next.starts_line |= removed.starts_line);
        }
        Edit::Replace { at, opener } => marks[at].role = Role::Close(bracket_of(marks[opener])),
    }
    marks
}
