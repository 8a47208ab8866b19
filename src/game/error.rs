//! What can go wrong in loading a game or playing it.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Colour, Diagnostic, Message, consolidate, printable, render};
use crate::source::Sources;

/// Why a game could not be loaded, or a move could not be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A fault in the description, found in loading it or in running its rules.
    Rules(Report),
    /// The move is not one of the legal ones, for this reason.
    IllegalMove(String),
    /// Another argument is wrong, for this reason: an agent's name, a seat or a saved state.
    Invalid(String),
}

/// Messages about a description. It displays them with the lines that they are about.
#[derive(Clone)]
pub struct Report {
    /// Errors first.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) sources: Arc<Sources>,
}

impl Report {
    pub(crate) fn new(mut diagnostics: Vec<Diagnostic>, sources: Sources) -> Self {
        consolidate(&mut diagnostics, &sources);
        Self { diagnostics, sources: Arc::new(sources) }
    }

    /// The first cause, on one line and without its place.
    pub fn message(&self) -> &str {
        self.diagnostics.first().map_or("the description has no game", |first| &first.message)
    }

    /// Each error and warning as data, errors first.
    pub fn messages(&self) -> Vec<Message> {
        self.diagnostics.iter().map(|diagnostic| Message::new(diagnostic, &self.sources)).collect()
    }

    /// Whether the description has a gap.
    #[cfg(feature = "studies")]
    pub(crate) fn is_incomplete(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == crate::diagnostic::Code::Incomplete)
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub(crate) fn render_errors(&self, colour: Colour) -> String {
        self.errors().map(|error| render(error, &self.sources, colour)).collect::<Vec<_>>().join("\n")
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Rules(report)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render_errors(Colour::Off).trim_end())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(report) => report.fmt(f),
            Self::IllegalMove(reason) | Self::Invalid(reason) => f.write_str(&printable(reason)),
        }
    }
}

impl std::error::Error for Error {}
