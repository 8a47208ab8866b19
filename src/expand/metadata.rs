//! Keeps the parts of the metadata that apply to the chosen options.

use rustc_hash::FxHashSet;

use super::term::{Term, TermKind};

/// Replaces each `(useFor choices …)` with its contents if all of its choices are `active`, and drops it otherwise.
pub(super) fn select(terms: Vec<Term>, active: &FxHashSet<&str>) -> Vec<Term> {
    let mut kept = Vec::with_capacity(terms.len());
    for mut term in terms {
        if let TermKind::Call { args: children, .. } | TermKind::List(children) = &mut term.kind {
            *children = select(std::mem::take(children), active);
        }
        match term.kind {
            TermKind::Call { head, args } if &*head.text == "useFor" => {
                if args.first().is_some_and(|choices| holds(choices, active)) {
                    kept.extend(args.into_iter().skip(1));
                }
            }
            _ => kept.push(term),
        }
    }
    kept
}

fn holds(choices: &Term, active: &FxHashSet<&str>) -> bool {
    match &choices.kind {
        TermKind::Text(choice) => active.contains(&**choice),
        TermKind::List(choices) => choices.iter().all(|choice| holds(choice, active)),
        _ => false,
    }
}
