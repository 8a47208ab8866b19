//! Runs the passes that warn of rules which compile, and do not do what they appear to here or in Ludii.

use super::{literals, ludii, registers};
use crate::bind::Written;
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::Term;
use crate::limits;
use crate::ludemes::game::Compiled;
use crate::source::{Sources, Span};

pub fn check(term: &Term, compiled: &Compiled, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) {
    let Some(game) = Written::of(&compiled.written) else { return };
    let found = [ludii::check(term, game, &compiled.rules, sources), registers::check(game), literals::check(game)];

    // What is missing is reported once, as missing.
    let is_missing =
        |old: &&Diagnostic| matches!(old.code, Code::UnknownName | Code::NoSuchSite | Code::MissingEquipment);
    let place = |diagnostic: &Diagnostic| diagnostic.labels.first().map(|label| label.origin.span);
    let missing: Vec<Span> =
        diagnostics.iter().filter(is_missing).filter_map(place).take(limits::DIAGNOSTICS).collect();
    let is_new = |new: &Diagnostic| !place(new).is_some_and(|new| missing.iter().any(|old| old.contains(new)));
    diagnostics.extend(found.into_iter().flatten().filter(is_new).take(limits::DIAGNOSTICS));
}
