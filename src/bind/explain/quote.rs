//! Terms as text, for quoting the author and for fixes.

use super::fault::{children, word};
use crate::expand::{Term, TermKind};
use crate::source::{Origin, Span};

/// The most characters of a name or a string that a message repeats.
const LONGEST_QUOTE: usize = 40;

pub fn clipped(text: &str) -> String {
    match text.char_indices().enumerate().find(|(count, (_, letter))| *count == LONGEST_QUOTE || letter.is_control()) {
        Some((_, (end, _))) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Enough of a term to know it by, without its label: `(sites Occupied …)`.
pub fn brief(term: &Term) -> String {
    match &term.kind {
        TermKind::Call { head, args } => {
            let words = args.iter().take(2).map_while(|arg| word(arg).filter(|_| arg.label.is_none()));
            let mut parts: Vec<String> = [&*head.text].into_iter().chain(words).map(clipped).collect();
            if parts.len() <= args.len() {
                parts.push("…".into());
            }
            format!("({})", parts.join(" "))
        }
        TermKind::List(items) if items.is_empty() => "{}".into(),
        TermKind::List(_) => "{…}".into(),
        TermKind::Text(text) => format!("\"{}\"", clipped(text)),
        TermKind::Word(word) => clipped(word),
        TermKind::Int(number) => number.to_string(),
        TermKind::Float(number) => format!("{number:?}"),
        TermKind::Error => "…".into(),
    }
}

/// An argument by its label, or else by its value.
pub fn argument(term: &Term) -> String {
    term.label.as_ref().map_or_else(|| brief(term), |label| format!("{}:", clipped(&label.text)))
}

/// From the start of the first term's value to the end of the last, if they were written together.
pub fn extent(terms: &[Term]) -> Option<Origin> {
    let (first, last) = (terms.first()?.origin, terms.last()?.origin);
    let together = first.expansion == last.expansion && first.span.file == last.span.file;
    (together && first.span.start <= last.span.start)
        .then_some(Origin { span: Span { end: last.span.end, ..first.span }, ..first })
}

/// The terms' text and place, leaving out the first one's label.
///
/// There is none unless printing them gives back what the author wrote, so a fix never drops a comment or a define.
pub fn verbatim(terms: &[Term]) -> Option<(String, Origin)> {
    let origin = extent(terms)?;
    let mut text = String::new();
    for (position, term) in terms.iter().enumerate() {
        print(term, position > 0, position > 0, origin, &mut text)?;
    }
    (text.len() == (origin.span.end - origin.span.start) as usize).then_some((text, origin))
}

/// Appends a term, provided that it lands at the offset where it was written.
fn print(term: &Term, spaced: bool, labelled: bool, whole: Origin, text: &mut String) -> Option<()> {
    if spaced {
        text.push(' ');
    }
    if let Some(label) = term.label.as_ref().filter(|_| labelled) {
        text.extend([&*label.text, ":"]);
    }
    let is_at = |origin: Origin, offset: usize| {
        origin.expansion == whole.expansion && origin.span.start as usize == whole.span.start as usize + offset
    };
    is_at(term.origin, text.len()).then_some(())?;
    let (open, close) = match &term.kind {
        TermKind::Call { head, .. } => is_at(head.origin, text.len() + 1).then(|| (format!("({}", head.text), ")"))?,
        TermKind::List(_) => ("{".into(), "}"),
        TermKind::Text(string) => (format!("\"{string}"), "\""),
        TermKind::Word(word) => (word.to_string(), ""),
        TermKind::Int(_) | TermKind::Float(_) => (brief(term), ""),
        TermKind::Error => return None,
    };
    text.push_str(&open);
    for (position, child) in children(term).iter().enumerate() {
        print(child, position > 0 || close == ")", true, whole, text)?;
    }
    text.push_str(close);
    Some(())
}
