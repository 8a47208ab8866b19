//! Puts the edit of a bracket into words.

use super::{Edit, Mark, Role, bracket_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Origin, Span};
use crate::syntax::{Bracket, Tree};

pub(super) fn describe(tree: &Tree, marks: &[Mark], edit: Edit) -> Diagnostic {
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
