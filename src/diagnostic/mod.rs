//! Errors and warnings as plain data.

mod codes;
mod controls;
mod message;
mod places;
mod render;
pub mod suggest;

pub use codes::Code;
pub use controls::{printable, printable_name, visible};
pub use message::{Annotation, Location, Message};
pub use places::{Place, consolidate};
pub use render::{Colour, render, render_places};

use crate::source::Origin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub origin: Origin,
    pub text: String,
}

/// An edit that would mend the fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub origin: Origin,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// One line that names the cause, with no path or line number.
    pub message: String,
    /// The first label is the place to blame.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        let mut message = message.into();
        // It may quote a string of the author's that runs over several lines.
        if message.contains(['\n', '\r']) {
            message = message.replace(['\n', '\r'], " ");
        }
        Self { severity: Severity::Error, code, message, labels: Vec::new(), help: None, fix: None }
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(mut self, origin: Origin, text: impl Into<String>) -> Self {
        self.labels.push(Label { origin, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, help: impl Into<String>, origin: Origin, replacement: impl Into<String>) -> Self {
        self.fix = Some(Box::new(Fix { origin, replacement: replacement.into() }));
        self.help(help)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
