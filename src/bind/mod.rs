//! Matches expanded terms to declared forms, and explains why when they do not match.

mod bound;
mod check;
mod describe;
mod explain;
mod form;
mod index;
mod next;
mod rehearse;
mod written;

pub use bound::{Bound, Call, TextDigest, Value};
pub use check::MAX_SLOTS;
pub use form::{Alternative, Effect, Form, Keywords, Kind, Place, Signature, Slot, Type};
pub use index::Index;
pub use next::Next;
pub use rehearse::rehearse;
pub use written::{Argument, Written};

use crate::diagnostic::Diagnostic;
use crate::expand::Term;

/// Checks a whole term. Without a result, an error was added here or had been reported for a part of the term.
pub fn bind(index: &Index, term: &Term, ty: Type, diagnostics: &mut Vec<Diagnostic>) -> Option<Bound> {
    let mut checker = check::Checker::new(index);
    let bound = checker.value(term, ty);
    let mut warnings = checker.warnings();
    let met_error = checker.met_error;
    if bound.is_none() {
        let errors = explain::explain(checker, term, ty);
        let place = |diagnostic: &Diagnostic| diagnostic.labels.first().map(|label| label.origin.span.start);
        warnings.retain(|warning| errors.iter().all(|error| place(error) != place(warning)));
        diagnostics.extend(errors);
    }
    diagnostics.extend(warnings);
    bound.filter(|_| !met_error)
}
