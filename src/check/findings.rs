//! Gathers the diagnostics of every variant, keeps each fault once, and decides which doubts are errors.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tiny_sort::stable::sort_by_key;

use super::variants::Variant;
use crate::diagnostic::{Code, Diagnostic, Label, Severity};
use crate::expand::Selection;
use crate::game::Report;
use crate::limits;
use crate::source::{Origin, Sources, Span};

/// The most places that one finding lists for a missing thing.
const USES_SHOWN: usize = 4;

/// A diagnostic, with the text that it points at and what it takes to see it.
#[derive(Clone)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub sources: Arc<Sources>,
    /// Empty if the defaults show it.
    pub selection: Selection,
    pub replay: Option<Replay>,
}

/// A game that ends in a fault.
#[derive(Clone)]
pub struct Replay {
    pub seed: u64,
    pub moves: Vec<String>,
}

impl Finding {
    pub(super) fn new(diagnostic: Diagnostic, sources: Arc<Sources>) -> Self {
        Self { diagnostic, sources, selection: Selection::default(), replay: None }
    }

    #[cfg(feature = "cli")]
    pub fn all_of(Report { diagnostics, sources }: Report) -> impl Iterator<Item = Self> {
        diagnostics.into_iter().map(move |diagnostic| Self::new(diagnostic, Arc::clone(&sources)))
    }

    fn place(&self) -> Option<Span> {
        self.diagnostic.labels.first().map(|label| self.sources.authored(label.origin).span)
    }

    /// Whether it says that something is not there, in a game that loads all the same.
    fn is_doubt(&self) -> bool {
        use Code::{MissingEquipment, NoEnd, NoSuchPlayer, NoSuchSite, UnknownName};
        !self.diagnostic.is_error()
            && matches!(self.diagnostic.code, UnknownName | NoSuchSite | NoSuchPlayer | MissingEquipment | NoEnd)
    }
}

type Kind = (Code, Severity, Option<Span>);

#[derive(Default)]
pub(super) struct Findings {
    found: Vec<Finding>,
    /// How many variants show each kind of fault.
    shown: FxHashMap<Kind, usize>,
    /// How many of the variants that load include each piece of text.
    used: FxHashMap<Span, usize>,
    /// The most players of any variant, and the faults that a variant with so many shows.
    fullest: (usize, FxHashSet<Kind>),
}

fn kind(finding: &Finding) -> Kind {
    (finding.diagnostic.code, finding.diagnostic.severity, finding.place())
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        self.found.push(finding);
    }

    /// Adds what loading a variant found. `written` is every term of it, if it loaded; if not, it has no players.
    pub fn add_report(&mut self, report: &Report, variant: &Variant, written: &[Origin], players: usize) {
        let mut kinds = FxHashSet::default();
        let found = report.diagnostics.iter().take(limits::DIAGNOSTICS);
        let mut found: Vec<Finding> = found.map(|found| Finding::new(found.clone(), report.sources.clone())).collect();
        // What is incomplete is not broken, and the gaps may be the cause of all else.
        if report.is_incomplete() {
            found.iter_mut().for_each(|finding| finding.diagnostic.severity = Severity::Warning);
        }
        // Lowering goes on past an unknown name, and reports the first one last.
        sort_by_key(&mut found, |finding| finding.place().filter(|_| finding.diagnostic.code == Code::UnknownName));
        for finding in found {
            kinds.insert(kind(&finding));
            if !self.shown.contains_key(&kind(&finding)) {
                self.add(under(finding, variant));
            }
        }
        if players > self.fullest.0 {
            self.fullest = (players, FxHashSet::default());
        }
        self.fullest.1.extend(kinds.iter().filter(|_| players == self.fullest.0));
        kinds.into_iter().for_each(|kind| *self.shown.entry(kind).or_default() += 1);
        let spans: FxHashSet<Span> = written.iter().map(|&origin| report.sources.authored(origin).span).collect();
        spans.into_iter().for_each(|span| *self.used.entry(span).or_default() += 1);
    }

    /// Adds what playing a variant found, unless an earlier one showed it.
    pub fn add_under(&mut self, finding: Finding, variant: &Variant) {
        if self.shown.insert(kind(&finding), 1).is_none() {
            self.add(under(finding, variant));
        }
    }

    /// Errors first. A doubt is an error if no option clears it, which is known only if all were `complete`.
    pub fn settle(mut self, complete: bool) -> Vec<Finding> {
        let is_partial = |finding: &Finding| {
            let used = finding.place().and_then(|span| self.used.get(&span));
            let seats_more = finding.diagnostic.code == Code::NoSuchPlayer && !self.fullest.1.contains(&kind(finding));
            !complete || seats_more || self.shown.get(&kind(finding)) < used
        };
        self.found.retain_mut(|finding| {
            if !finding.is_doubt() {
                return finding.diagnostic.code != Code::NeverSet || !is_partial(finding);
            }
            if is_partial(finding) {
                // One text commonly serves several sizes of board and numbers of players.
                return !matches!(finding.diagnostic.code, Code::NoSuchPlayer | Code::NoSuchSite);
            }
            finding.diagnostic.severity = Severity::Error;
            true
        });
        if self.found.iter().any(|finding| finding.diagnostic.is_error()) {
            // These are what a broken game is expected to do.
            let symptoms = [Code::NoFirstMove, Code::NeverEnds, Code::PhaseNotEntered, Code::EndNotReached];
            self.found.retain(|finding| !symptoms.contains(&finding.diagnostic.code));
        }
        self.found = merged(self.found);
        // A fault in play, or a name that is not found, is more often the effect of another error than its cause.
        sort_by_key(&mut self.found, |finding| {
            (finding.diagnostic.severity, finding.replay.is_some(), finding.diagnostic.code == Code::UnknownName)
        });
        self.found.truncate(limits::DIAGNOSTICS);
        self.found
    }
}

/// Makes one finding of all the uses of one missing thing, since one edit may mend them all.
fn merged(found: Vec<Finding>) -> Vec<Finding> {
    let (mut kept, mut first) = (Vec::<Finding>::new(), FxHashMap::default());
    for finding in found {
        let Diagnostic { code, severity, message, .. } = &finding.diagnostic;
        let cause = match code {
            // The pieces of all players share one declaration.
            Code::UnknownName if message.contains("piece named") => {
                (None, message.trim_end_matches(|c: char| c == '"' || c.is_ascii_digit()))
            }
            Code::UnknownName | Code::NoSuchPlayer | Code::NeverSet => (None, message.as_str()),
            Code::MissingEquipment => {
                (None, ["hand", "dice", "track"].into_iter().find(|noun| message.contains(noun)).unwrap_or(message))
            }
            _ => (finding.place(), message.as_str()),
        };
        let index = *first.entry((*code, *severity, cause.0, cause.1.to_owned())).or_insert(kept.len());
        match (kept.get_mut(index), finding.place()) {
            (None, _) => kept.push(finding),
            (Some(earlier), Some(span)) if earlier.diagnostic.labels.len() < USES_SHOWN => {
                earlier.diagnostic.labels.push(Label { origin: span.into(), text: "and here".into() });
            }
            _ => {}
        }
    }
    kept
}

/// Names the variant that shows a finding.
fn under(mut finding: Finding, variant: &Variant) -> Finding {
    let Some(span) = variant.span else { return finding };
    finding.selection = variant.selection.clone();
    let places = finding.diagnostic.places(&finding.sources);
    if !places.iter().any(|place| span.contains(place.span)) {
        finding.diagnostic = finding.diagnostic.at(span.into(), format!("with {}", variant.name()));
    }
    finding
}
