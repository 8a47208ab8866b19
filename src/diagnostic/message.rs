//! Diagnostics for programs to read.

use std::fmt;

use super::{Colour, Diagnostic, Severity, render};
use crate::source::{Sources, Span};

/// An error or a warning, with the fields of a line of `nugara check --json`. It displays with its lines of source.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "studies", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Message {
    /// The place to blame. A message with none is put at the start of the first file.
    #[cfg_attr(feature = "studies", serde(flatten))]
    pub place: Location,
    /// `error` or `warning`.
    pub severity: &'static str,
    /// Such as `E0201`, which `nugara explain` takes.
    pub code: &'static str,
    /// The cause, on one line.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Every place that it points at.
    pub labels: Vec<Annotation>,
    /// Text to put in place of a span.
    #[cfg_attr(feature = "studies", serde(skip_serializing_if = "Option::is_none"))]
    pub fix: Option<Annotation>,
    #[cfg_attr(feature = "studies", serde(skip))]
    rendered: String,
}

/// A span of a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "studies", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Location {
    /// As it was named when it was loaded.
    pub file: String,
    /// Of the first character.
    pub line: usize,
    /// Of the first character.
    pub column: usize,
    /// Just past the last character.
    pub end_line: usize,
    /// Just past the last character.
    pub end_column: usize,
}

/// A span with some text.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "studies", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Annotation {
    /// Where it is.
    #[cfg_attr(feature = "studies", serde(flatten))]
    pub place: Location,
    /// It may be empty.
    pub text: String,
}

impl Location {
    pub(crate) fn new(span: Span, sources: &Sources) -> Self {
        let lines = sources.lines(span.file);
        let (start, end) = (lines.locate(span.start as usize), lines.locate(span.end as usize));
        let file = sources.get(span.file).map(|file| file.name.to_string()).unwrap_or_default();
        Self { file, line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

impl Message {
    pub(crate) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let label = |span, text| Annotation { place: Location::new(span, sources), text };
        let labels: Vec<Annotation> =
            diagnostic.places(sources).into_iter().map(|place| label(place.span, place.text)).collect();
        Self {
            place: labels.first().map_or_else(|| Location::new(Span::default(), sources), |first| first.place.clone()),
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            },
            code: diagnostic.code.id(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            labels,
            fix: diagnostic.authored_fix(sources).map(|fix| label(fix.origin.span, fix.replacement.clone())),
            rendered: render(diagnostic, sources, Colour::Off),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}
