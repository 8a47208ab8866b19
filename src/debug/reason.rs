//! Answers that point into the description.

use std::sync::Arc;

use serde::Serialize;

use crate::diagnostic::{Annotation, Code, Colour, Diagnostic, Location, Place, render_places};
use crate::game::Game;
use crate::source::{Origin, Sources};
use crate::view::text::paragraphs;

/// A sentence, and the places that it is about, the main one first.
#[derive(Clone)]
pub struct Reason(Diagnostic);

impl Reason {
    pub fn new(text: impl Into<String>, origin: Origin, label: impl Into<String>) -> Self {
        Self(Diagnostic::warning(Code::Fault, text).at(origin, label))
    }

    pub fn also(self, origin: Origin, label: impl Into<String>) -> Self {
        Self(self.0.at(origin, label))
    }

    pub fn text(&self) -> &str {
        &self.0.message
    }

    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.message = reword(&self.0.message);
        self
    }

    pub fn origin(&self) -> Origin {
        self.0.labels[0].origin
    }

    /// After a blank line.
    pub fn render(&self, sources: &Sources, colour: Colour) -> String {
        format!("\n{}\n{}", paragraphs(self.text()), render_places(self.places(sources), sources, colour))
    }

    fn places(&self, sources: &Sources) -> Vec<Place> {
        self.0.places(sources)
    }
}

/// The answer to a `why`.
pub struct Explanation {
    /// Of a move; none if the question was about the end of the game.
    pub(super) is_legal: Option<bool>,
    pub(super) is_over: bool,
    pub(super) verdict: String,
    /// The most telling first.
    pub(super) reasons: Vec<Reason>,
    sources: Arc<Sources>,
}

impl Explanation {
    pub(super) fn new(game: &Game, verdict: String, reasons: Vec<Reason>) -> Self {
        Self { is_legal: None, is_over: false, verdict, reasons, sources: Arc::clone(&game.loaded.warnings.sources) }
    }

    /// It ends with a newline.
    pub fn render(&self, colour: Colour) -> String {
        format!("{}\n{}", paragraphs(&self.verdict), self.render_reasons(colour))
    }

    /// Each after a blank line.
    pub fn render_reasons(&self, colour: Colour) -> String {
        self.reasons.iter().map(|reason| reason.render(&self.sources, colour)).collect()
    }
}

impl Serialize for Explanation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Located<'a> {
            #[serde(flatten)]
            place: Location,
            text: &'a str,
            labels: Vec<Annotation>,
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            legal: Option<bool>,
            over: bool,
            text: &'a str,
            reasons: Vec<Located<'a>>,
        }
        let sources = &*self.sources;
        let label = |place: Place| Annotation { place: Location::new(place.span, sources), text: place.text };
        let reasons = self.reasons.iter().map(|reason| Located {
            place: Location::new(sources.authored(reason.origin()).span, sources),
            text: reason.text(),
            labels: reason.places(sources).into_iter().map(label).collect(),
        });
        Whole { legal: self.is_legal, over: self.is_over, text: &self.verdict, reasons: reasons.collect() }
            .serialize(serializer)
    }
}
