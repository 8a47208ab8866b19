//! Matches expanded terms to declared forms, and explains why when they do not match.

mod bound;
mod check;
mod form;
mod index;

pub use bound::{Bound, Call, Value};
pub use check::MAX_SLOTS;
pub use form::{Alternative, Form, Keywords, Kind, KindRef, Signature, Slot, Type};
pub use index::Index;

use crate::diagnostic::{Code, Diagnostic};
use crate::expand::Term;

/// Checks a whole term. Without a result, an error was added here or had been reported for a part of the term.
pub fn bind(index: &Index, term: &Term, ty: Type, diagnostics: &mut Vec<Diagnostic>) -> Option<Bound> {
    let mut checker = check::Checker::new(index);
    let bound = checker.value(term, ty);
    if bound.is_none() {
        let blamed = checker.deepest_failure().unwrap_or(term);
        diagnostics.push(Diagnostic::error(Code::WrongType, "no ludeme is written like this").at(blamed.origin, ""));
    }
    let bound = bound.filter(|_| !checker.met_error);
    diagnostics.extend(checker.warnings());
    bound
}
