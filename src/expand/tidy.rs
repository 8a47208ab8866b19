//! Nests the expanded tokens into terms, and reports those that make no term.

use std::sync::Arc;

use super::defines::{Defines, SKIP, parameters};
use super::substitute::{Substitution, references};
use super::term::{Name, Term, TermKind};
use super::token::{Context, Piece, Stopped, Token, unescape};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Origin, Span};
use crate::syntax::{self, Bracket};

const OPERATORS: [&str; 15] = ["=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "^", "==", "&&", "||"];

/// An open bracket, and what it holds so far.
#[derive(Default)]
struct Frame {
    open: Option<(Bracket, Origin)>,
    terms: Vec<Term>,
    /// Waiting for its value.
    label: Option<Name>,
    /// It holds a stray character, so its terms are not what the author meant.
    garbled: bool,
}

pub(super) struct Tidier<'a, 'b> {
    pub options: &'a Substitution<'a>,
    pub defines: &'a Defines,
    pub cx: &'a mut Context<'b>,
}

impl Tidier<'_, '_> {
    /// The terms at the top level.
    pub fn terms(&mut self, tokens: Vec<Token>) -> Result<Vec<Term>, Stopped> {
        let (mut frame, mut outer) = (Frame::default(), Vec::new());
        for Token { piece, origin, .. } in tokens {
            let kind = match piece {
                Piece::Open(_) if outer.len() >= limits::NESTING => {
                    let message = format!("brackets are nested deeper than the limit of {}", limits::NESTING);
                    return Err(self.cx.stop(Diagnostic::error(Code::Limit, message).at(origin, "after expansion")));
                }
                Piece::Open(bracket) => {
                    outer.push(std::mem::replace(
                        &mut frame,
                        Frame { open: Some((bracket, origin)), ..Frame::default() },
                    ));
                    continue;
                }
                Piece::Close(bracket) => {
                    let open = frame.open.filter(|&(kind, _)| kind == bracket);
                    let Some(((_, open), parent)) = open.zip(outer.pop()) else {
                        return Err(self.unbalanced(Code::Unopened, bracket.closer(), "closes nothing", origin));
                    };
                    let inner = std::mem::replace(&mut frame, parent);
                    self.close(inner, bracket, open.through(origin), &mut frame);
                    continue;
                }
                Piece::Label(text) => {
                    self.label(Name { text, origin }, &mut frame);
                    continue;
                }
                Piece::Junk(text) => {
                    if !std::mem::replace(&mut frame.garbled, true) {
                        self.stray_text(&text, origin, &frame);
                    }
                    continue;
                }
                Piece::Gap(text) if self.cx.keeps_gaps => TermKind::Word(text),
                Piece::Gap(text) => {
                    self.cx.report(incomplete(&text, origin));
                    // It may stand for any number of arguments, so the others say nothing.
                    frame.garbled |= text.contains(['#', '?']) && matches!(frame.open, Some((Bracket::Round, _)));
                    TermKind::Error
                }
                Piece::Word(text) => self.word(text, origin),
                Piece::Text(text) if text.contains(['\\', '\r']) => TermKind::Text(unescape(&text).into()),
                Piece::Text(text) => TermKind::Text(text),
                Piece::Error => TermKind::Error,
            };
            frame.push(kind, origin);
        }
        match frame.open {
            Some((bracket, origin)) => {
                Err(self.unbalanced(Code::Unclosed, bracket.opener(), "is never closed", origin))
            }
            None => Ok(frame.terms),
        }
    }

    fn stray_text(&mut self, text: &str, origin: Origin, frame: &Frame) {
        let mut error = syntax::stray_text(text, origin);
        let around = Span { start: origin.span.start.saturating_sub(1), end: origin.span.end + 1, ..origin.span };
        let around = self.cx.sources.text(around).as_bytes();
        let in_number = matches!(around, [b'0'..=b'9', b',', b'0'..=b'9']);
        if in_number && matches!(frame.open, Some((Bracket::Round, _))) {
            error.fix = None;
            error = error.help("only spaces separate arguments, and numbers are written `1.5` and `1000`");
        }
        self.cx.report(error);
    }

    /// The file's own brackets pair, so an option's value is at fault.
    fn unbalanced(&mut self, code: Code, bracket: &str, fault: &str, origin: Origin) -> Stopped {
        let error = Diagnostic::error(code, format!("a `{bracket}` {fault} once the options are substituted"));
        self.cx.stop(error.at(origin, "").help("check the brackets in the values of the chosen items"))
    }

    fn label(&mut self, label: Name, frame: &mut Frame) {
        let starts_call = matches!(frame.open, Some((Bracket::Round, _))) && frame.terms.is_empty();
        if starts_call {
            let warning = Diagnostic::warning(Code::Ignored, format!("the colon after `({}` is ignored", label.text));
            let help = "the name of a ludeme takes no colon; a label goes before the bracket";
            self.cx.report(warning.at(label.origin, "").fix(help, label.origin, format!("{} ", label.text)));
            frame.push(TermKind::Word(label.text), label.origin);
        } else if let Some(first) = frame.label.replace(label) {
            let error = Diagnostic::error(Code::DanglingLabel, format!("`{}:` has no value", first.text));
            self.cx.report(error.at(first.origin, "another label follows this one"));
            frame.garbled = true;
        }
    }

    fn word(&mut self, text: Arc<str>, origin: Origin) -> TermKind {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
        if digits.strip_prefix('.').unwrap_or(digits).starts_with(|c: char| c.is_ascii_digit()) {
            let whole = digits.bytes().all(|byte| byte.is_ascii_digit());
            // As in Java, a decimal may end with a letter for its type.
            let decimal = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(&text);
            match (text.parse(), decimal.parse::<f32>()) {
                (Ok(number), _) => return TermKind::Int(number),
                (_, Ok(number)) if !whole && number.is_finite() => return TermKind::Float(number),
                (_, Ok(_)) => {
                    let error = Diagnostic::error(Code::Limit, "a number is too large").at(origin, "");
                    self.cx.report(error.help(format!("whole numbers run from {} to {}", i32::MIN, i32::MAX)));
                    return TermKind::Error;
                }
                _ => {}
            }
        }
        if let Some(range) = references(&text).next() {
            self.cx.report_with(origin, || self.options.explain(&text[range.start + 1..range.end - 1], origin));
        } else if parameters(&text).next().is_some() {
            let error =
                Diagnostic::error(Code::MalformedDefine, format!("the parameter `{text}` is outside any define"));
            self.cx.report(error.at(origin, "nothing gives it a value"));
        } else {
            return TermKind::Word(text);
        }
        TermKind::Error
    }

    fn close(&mut self, inner: Frame, bracket: Bracket, origin: Origin, parent: &mut Frame) {
        let Frame { mut terms, label, garbled, .. } = inner;
        if let Some(label) = label.filter(|label| label.origin.expansion.is_none()) {
            let warning =
                Diagnostic::warning(Code::Ignored, format!("`{}:` has no value, so it is ignored", label.text));
            self.cx.report(warning.at(label.origin, ""));
        }
        if garbled || self.is_infix(&terms, bracket, origin) {
            return parent.push(TermKind::Error, origin);
        }
        let kind = match terms.first().map(|first| &first.kind) {
            Some(TermKind::Text(name)) if bracket == Bracket::Round => {
                self.cx.report_with(terms[0].origin, || self.defines.unknown(name, terms[0].origin));
                TermKind::Error
            }
            Some(TermKind::Error) if bracket == Bracket::Round => TermKind::Error,
            _ if self.has_skip(&terms) => TermKind::Error,
            _ if bracket != Bracket::Round => TermKind::List(terms),
            None => return,
            Some(TermKind::Word(text)) => {
                let head = Name { text: text.clone(), origin: terms[0].origin };
                terms.remove(0);
                TermKind::Call { head, args: terms }
            }
            // Doubled brackets, as in `((a))` or `((a) (b))`, are dropped.
            Some(TermKind::Call { .. }) if terms.last().is_some_and(Term::is_call_or_error) => {
                terms[0].label = parent.label.take();
                return parent.terms.extend(terms);
            }
            Some(_) => {
                let error =
                    Diagnostic::error(Code::MissingHead, "these brackets do not start with the name of a ludeme");
                let help = if terms.len() == 1 { "a plain value takes no brackets" } else { "a list goes in `{ }`" };
                self.cx.report(error.at(origin, "").help(help));
                TermKind::Error
            }
        };
        parent.push(kind, origin);
    }

    fn has_skip(&mut self, terms: &[Term]) -> bool {
        let Some(skip) = terms.iter().find(|term| term.word() == Some(SKIP)) else { return false };
        let error = Diagnostic::error(Code::MalformedDefine, "`~` skips an argument only in the call of a define");
        self.cx.report(error.at(skip.origin, "").fix("leave an optional argument out instead", skip.origin, ""));
        true
    }

    /// Reports an operator that is not the head of its call.
    fn is_infix(&mut self, terms: &[Term], bracket: Bracket, whole: Origin) -> bool {
        let is_operator = |term: &Term| term.word().is_some_and(|word| OPERATORS.contains(&word));
        let first = usize::from(bracket == Bracket::Round);
        let Some(at) = (first..terms.len()).find(|&at| is_operator(&terms[at])) else { return false };
        let operator = match terms[at].word().unwrap_or_default() {
            "==" => "=",
            "&&" => "and",
            "||" => "or",
            other => other,
        };
        let error = Diagnostic::error(Code::InfixOperator, format!("`{operator}` goes before its operands"));
        let error = error.at(terms[at].origin, "this operator is not at the start of its brackets");
        let written = |term: &Term| {
            let Span { start, end, .. } = term.origin.span;
            let short =
                term.origin.expansion == whole.expansion && whole.span.contains(term.origin.span) && end - start < 80;
            short.then(|| self.cx.sources.text(term.origin.span))
        };
        // With more terms than `(a + b)` has, the operands are a guess.
        let operands = match terms {
            [left, _, right] if at == 1 && bracket == Bracket::Round => written(left).zip(written(right)),
            _ => None,
        };
        let error = match operands {
            Some((left, right)) => {
                let prefix = format!("({operator} {left} {right})");
                error.fix(format!("write `{prefix}`"), whole, prefix)
            }
            None if operator == "-" && bracket == Bracket::Curly => {
                error.help("a range is written `2..5`, a negative number `-2`, and a subtraction `(- a b)`")
            }
            None => error.help(format!("it is written `({operator} a b)`")),
        };
        self.cx.report(error);
        true
    }
}

fn incomplete(gap: &str, origin: Origin) -> Diagnostic {
    let label = match () {
        () if gap.contains('|') => "it is not known which of these is right",
        () if gap.contains('#') => "a part is missing here",
        () if gap.contains('?') => "a part may be missing here",
        () => "it is not known which number is right",
    };
    let error = Diagnostic::error(Code::Incomplete, "the description is incomplete").at(origin, label);
    error.help("write the rule, or let `nugara reconstruct` suggest one")
}

impl Frame {
    fn push(&mut self, kind: TermKind, origin: Origin) {
        self.terms.push(Term { label: self.label.take(), kind, origin });
    }
}

impl Term {
    fn word(&self) -> Option<&str> {
        if let TermKind::Word(word) = &self.kind { Some(word) } else { None }
    }

    fn is_call_or_error(&self) -> bool {
        matches!(self.kind, TermKind::Call { .. } | TermKind::Error)
    }
}
