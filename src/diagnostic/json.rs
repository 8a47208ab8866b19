//! Diagnostics for programs to read.

use serde::Serialize;

use super::{Diagnostic, Severity};
use crate::source::{Sources, Span};

/// One line of `check --json`. A diagnostic with no place is put at the start of the first file.
#[derive(Clone, Debug, Serialize)]
pub struct JsonDiagnostic {
    #[serde(flatten)]
    pub place: JsonPlace,
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    pub labels: Vec<JsonLabel>,
    /// Text to put in place of a span.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<JsonLabel>,
}

/// Lines and columns count from 1, and the end is just past the last character.
#[derive(Clone, Debug, Serialize)]
pub struct JsonPlace {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct JsonLabel {
    #[serde(flatten)]
    pub place: JsonPlace,
    pub text: String,
}

impl JsonPlace {
    fn new(span: Span, sources: &Sources) -> Self {
        let lines = sources.lines(span.file);
        let (start, end) = (lines.locate(span.start as usize), lines.locate(span.end as usize));
        let file = sources.get(span.file).map(|file| file.name.to_string()).unwrap_or_default();
        Self { file, line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

pub fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> JsonDiagnostic {
    let label = |span, text| JsonLabel { place: JsonPlace::new(span, sources), text };
    let labels: Vec<JsonLabel> =
        diagnostic.places(sources).into_iter().map(|place| label(place.span, place.text)).collect();
    JsonDiagnostic {
        place: labels.first().map_or_else(|| JsonPlace::new(Span::default(), sources), |first| first.place.clone()),
        severity: match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        },
        code: diagnostic.code.id(),
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        labels,
        fix: diagnostic.authored_fix(sources).map(|fix| label(fix.origin.span, fix.replacement.clone())),
    }
}
