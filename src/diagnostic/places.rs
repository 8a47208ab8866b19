//! Works out the places that a diagnostic shows: its labels, and the calls that led to the first.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::{Diagnostic, Fix};
use crate::source::{ExpansionKind, Origin, Sources, Span};

/// A longer chain of calls is shown by its two ends.
const CALLS_SHOWN: usize = 4;

/// A labelled span in a file of the author's.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    /// The place to blame, the other labels, then the calls of the defines and options that the fault is in.
    /// A place in a standard define is replaced by the author's call of it.
    pub fn places(&self, sources: &Sources) -> Vec<Place> {
        let mut places: Vec<Place> = Vec::new();
        let mut add = |span: Span, text: String| {
            if sources.get(span.file).is_some() && places.iter().all(|place| place.span != span) {
                places.push(Place { span, text });
            }
        };
        for label in &self.labels {
            let authored = sources.authored(label.origin);
            let mut text = label.text.clone();
            if let Some(standard) = sources.trace(label.origin).find(|expansion| expansion.call == authored) {
                let separator = if text.is_empty() { "" } else { ", " };
                let _ = write!(text, "{separator}inside the standard define \"{}\"", standard.name);
                text.push_str(
                    &omission(in_body_called_at(authored, label.origin, sources), sources).unwrap_or_default(),
                );
            }
            add(authored.span, text);
        }
        let Some(first) = self.labels.first() else { return places };
        let mut calls = Vec::new();
        let mut inner = sources.authored(first.origin);
        for expansion in sources.trace(inner) {
            let text = match expansion.kind {
                ExpansionKind::Define => {
                    let omission = omission(inner, sources).filter(|_| calls.is_empty());
                    format!("in this call of \"{}\"{}", expansion.name, omission.unwrap_or_default())
                }
                ExpansionKind::OptionItem => format!("the option \"{}\" is used here", expansion.name),
            };
            inner = expansion.call;
            calls.extend((!sources.is_standard(inner.span.file)).then_some((inner.span, text)));
        }
        if calls.len() > CALLS_SHOWN {
            calls.drain(CALLS_SHOWN - 1..calls.len() - 1);
        }
        calls.into_iter().for_each(|(span, text)| add(span, text));
        places
    }

    /// The fix, unless it would edit a standard define.
    pub fn authored_fix(&self, sources: &Sources) -> Option<&Fix> {
        self.fix.as_deref().filter(|fix| sources.get(fix.origin.span.file).is_some_and(|file| !file.standard))
    }
}

/// Where `fault` is in the body of the define that `call` calls. The defines that it calls in turn number their
/// parameters in their own way.
fn in_body_called_at(call: Origin, fault: Origin, sources: &Sources) -> Origin {
    sources.trace(fault).map(|expansion| expansion.call).take_while(|&inner| inner != call).last().unwrap_or(fault)
}

/// Names a parameter that the call left out, if the faulty term holds it or is on its line.
fn omission(fault: Origin, sources: &Sources) -> Option<String> {
    let text = &sources.get(fault.span.file)?.text;
    let beside = |span: &Span| {
        let gap = text.get(fault.span.end as usize..span.start as usize);
        span.file == fault.span.file && gap.is_some_and(|gap| !gap.contains(['\n', '\r']))
    };
    let parameter = sources.omitted(fault.expansion?).find(|span| fault.span.contains(*span) || beside(span))?;
    Some(format!(", which is given no argument for `{}`", sources.text(parameter)))
}

/// Puts errors before warnings, and keeps one diagnostic for a fault that several calls or options reach.
pub fn consolidate(diagnostics: &mut Vec<Diagnostic>, sources: &Sources) {
    sort_by_key(diagnostics, |diagnostic| diagnostic.severity);
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| {
        let place = diagnostic.labels.first().map(|label| sources.authored(label.origin).span);
        seen.insert((diagnostic.code, place, diagnostic.message.clone()))
    });
}
