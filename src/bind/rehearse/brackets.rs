//! Chooses where a bracket was lost. Indentation tells the line at best, and the ludemes tell the place.

use std::slice;

use super::{DESCRIPTION, Rehearsal, best};
use crate::diagnostic::{Diagnostic, Label};
use crate::syntax;

/// The most places that one error offers.
const MOST_PLACES: usize = 4;

impl Rehearsal<'_> {
    pub(super) fn place_bracket(&mut self, error: &mut Diagnostic) {
        if error.fix.as_ref().is_none_or(|fix| fix.origin.span.file != DESCRIPTION) {
            return;
        }
        let (tree, _) = syntax::parse(DESCRIPTION, &self.sources.file(DESCRIPTION).text);
        for rivals in syntax::rival_repairs(&tree) {
            let tried = rivals.into_iter().filter_map(|rival| {
                let outcome = self.outcome(slice::from_ref(rival.fix.as_deref()?))?;
                Some((rival, outcome))
            });
            let mut mending = best(tried.collect()).into_iter();
            let Some(first) = mending.next() else { continue };
            *error = first;
            let others: Vec<Diagnostic> = mending.take(MOST_PLACES - 1).collect();
            if !others.is_empty() {
                error.labels.extend(others.iter().map(|other| Label { text: "or here".into(), ..other.labels[0] }));
                error.help = Some("each of these places gives a different game, so choose the one you mean".into());
                error.fix = None;
            }
            return;
        }
    }
}
