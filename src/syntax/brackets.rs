//! Blames unpaired brackets on the line where the author lost one.
//!
//! A parser notices a lost bracket only at the end of the file. The indentation notices at once, but may be careless
//! elsewhere. So each place where the two disagree proposes an edit, and the edit that leaves least disagreement wins.

use super::tree::{Bracket, Node, NodeKind, Tree};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Lines, Origin, Span};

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
    let tries = (MARKS_READ / EDITS_MADE / marks.len().max(1)).min(EDITS_TRIED);
    let mut errors = Vec::new();
    while errors.len() < EDITS_MADE {
        let reading = read(&marks);
        let Some(fallback) = reading.fallback else { break };
        let hopeless = reading.unpaired > UNPAIRED_MENDED;
        let outcome = |edit: &Edit| {
            let after = read(&edited(&marks, *edit));
            after.unpaired * UNPAIRED_COST + after.misplaced
        };
        let edits = reading.proposals.into_iter().take(tries).chain([fallback]);
        let edit = edits.min_by_key(outcome).unwrap_or(fallback);
        errors.push(describe(tree, &marks, edit));
        if hopeless {
            break;
        }
        marks = edited(&marks, edit);
    }
    errors.sort_by_key(|error| error.labels[0].origin);
    errors.dedup_by_key(|error| error.labels[0].origin);
    errors
}

fn marks(tree: &Tree, nodes: &[Node]) -> Vec<Mark> {
    fn flatten(tree: &Tree, nodes: &[Node], out: &mut Vec<(Role, Span)>) {
        for node in nodes {
            match node.kind {
                NodeKind::Comment => {}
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
    let lines = Lines::new(&tree.source);
    let (mut previous_line, mut indent) = (None, 0);
    let mark = |(role, span): (Role, Span)| {
        let line = lines.index_of(span.start as usize);
        let starts_line = previous_line != Some(line);
        if starts_line {
            let margin = tree.source[lines.range(line)].chars().take_while(|c| c.is_whitespace());
            indent = margin.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
        }
        previous_line = Some(lines.index_of(span.end as usize));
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

fn describe(tree: &Tree, marks: &[Mark], edit: Edit) -> Diagnostic {
    let origin = |at: usize| Origin::from(marks[at].span);
    // An opening bracket with the word after it, such as `(move`.
    let opening = |at: usize| {
        let word = marks
            .get(at + 1)
            .filter(|next| matches!(next.role, Role::Head | Role::Leaf) && next.span.start == marks[at].span.end);
        let word = word.filter(|word| marks[at].role == Role::Open(Bracket::Round) && word.span.range().len() < 40);
        let place = word.map_or(origin(at), |word| origin(at).through(word.span.into()));
        (place, &tree.source[place.span.range()])
    };
    match edit {
        Edit::Close { at, opener } => {
            let ((place, name), closer) = (opening(opener), bracket_of(marks[opener]).closer());
            let last = marks[at - 1].span;
            let gap = Origin::from(Span { start: last.end, ..last });
            let error =
                Diagnostic::error(Code::Unclosed, format!("a `{closer}` is missing, so `{name}` is never closed"));
            error.at(gap, format!("`{closer}` is missing by here")).at(place, "opened here").fix(
                format!("add the `{closer}`"),
                gap,
                closer,
            )
        }
        Edit::Replace { at, opener } => {
            let ((place, name), closer) = (opening(opener), bracket_of(marks[opener]).closer());
            let written = bracket_of(marks[at]).closer();
            let error = Diagnostic::error(Code::Unclosed, format!("`{name}` is closed by `{written}`"));
            error.at(origin(at), "wrong kind of bracket").at(place, "opened here").fix(
                format!("write `{closer}`"),
                origin(at),
                closer,
            )
        }
        Edit::Open(at) => {
            let gap = Origin::from(Span { end: marks[at].span.start, ..marks[at].span });
            let message = format!("a `(` is missing before `{}`", &tree.source[marks[at].span.range()]);
            Diagnostic::error(Code::Unopened, message).at(origin(at), "a ludeme goes in brackets").fix(
                "add the `(`",
                gap,
                "(",
            )
        }
        Edit::Remove(at) => {
            let (mark, bracket) = (marks[at], bracket_of(marks[at]));
            let (opener, closer) = (bracket.opener(), bracket.closer());
            let start = if bracket == Bracket::Curly { unopened_list(marks, at) } else { unopened_line(marks, at) };
            if let Some(start) = start {
                let error = Diagnostic::error(
                    Code::Unopened,
                    format!("a `{opener}` is missing, so a `{closer}` closes nothing"),
                );
                let error = error.at(origin(start), format!("`{opener}` is missing about here"));
                return error.at(mark.span.into(), "nothing is open for this to close");
            }
            let error = Diagnostic::error(Code::Unopened, format!("a `{closer}` closes nothing"));
            let help = format!("remove a `{closer}`, or add the `{opener}` that it should close");
            error.at(origin(at), "one too many").fix(help, origin(at), "")
        }
    }
}

/// The mark before the run of like items that a `}` ends, unless the `}` merely repeats another.
fn unopened_list(marks: &[Mark], closer: usize) -> Option<usize> {
    let item = marks[..closer].last()?.role;
    let mut depth = 0;
    let mut items = 0;
    for (at, mark) in marks[..closer].iter().enumerate().rev() {
        match mark.role {
            role if depth == 0 && role != item => {
                return (item != Role::Close(Bracket::Curly) || items > 1).then_some(at);
            }
            Role::Close(_) => {
                items += usize::from(depth == 0);
                depth += 1;
            }
            Role::Open(_) => depth -= 1,
            Role::Head | Role::Label | Role::Leaf => {}
        }
    }
    None
}

/// The first mark of the line that a closer is aligned with, if that line opens too few brackets of its kind.
fn unopened_line(marks: &[Mark], closer: usize) -> Option<usize> {
    let (bracket, line) = (bracket_of(marks[closer]), marks[closer].line);
    let first = marks[..=closer].iter().rposition(|mark| mark.starts_line)?;
    let closers = &marks[first..=closer];
    let start = marks[..first].iter().rposition(|mark| mark.starts_line && mark.indent <= marks[closer].indent)?;
    let aligned = marks[start].indent == marks[closer].indent && !matches!(marks[start].role, Role::Close(_));
    let has_body = marks[start + 1..first].iter().any(|mark| mark.starts_line);
    let between = marks[start..].iter().take_while(|mark| mark.line <= line);
    let balance: isize = between
        .map(|mark| isize::from(mark.role == Role::Open(bracket)) - isize::from(mark.role == Role::Close(bracket)))
        .sum();
    let only_closers = closers.iter().all(|mark| matches!(mark.role, Role::Close(_)));
    let doubled = closers.windows(2).any(|pair| pair[0].role == pair[1].role);
    (aligned && has_body && only_closers && !doubled && balance < 0).then_some(start)
}
