//! Explains a term that does not bind, by finding the cheapest set of mistakes that would account for it.
//!
//! Every reading of a term pays for the mistakes inside it, even one that throws the term away. So a part with many
//! mistakes is never hidden behind one vague complaint about the whole.

mod align;
mod brackets;
mod correction;
mod doubts;
mod fault;
mod hints;
mod message;
mod path;
mod quote;
mod search;
mod spelling;

use rustc_hash::FxHashSet;

use super::Type;
use super::check::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Term, TermKind};
use message::with_bracket;
use search::Explainer;

/// The errors in a term that failed its check. There are none only if a part of it was reported earlier.
pub(super) fn explain<'a>(checker: Checker<'a>, term: &'a Term, ty: Type) -> Vec<Diagnostic> {
    let mut explainer = Explainer::new(checker, term);
    let faults = explainer.value(term, ty).faults;
    let faults = explainer.blame_brackets(&faults).into_iter();
    let mut errors: Vec<Diagnostic> =
        faults.map(|(fault, bracket)| with_bracket(explainer.message(fault), bracket)).collect();
    // A faulty define is one mistake, however often it is called.
    let mut blamed = FxHashSet::default();
    errors.retain(|error| blamed.insert(error.labels.first().map(|label| label.origin.span)));
    if errors.is_empty() && !has_error(term) {
        let message = "the description has a mistake that takes too much work to find";
        errors.push(Diagnostic::error(Code::Limit, message).at(fault::smallest(term), "somewhere in here"));
    }
    errors
}

fn has_error(term: &Term) -> bool {
    matches!(term.kind, TermKind::Error) || fault::children(term).iter().any(has_error)
}
