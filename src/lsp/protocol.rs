//! The parts of the protocol that hold a URI.
//!
//! Editors send URIs that `lsp_types` refuses, such as those with a raw space, and know a file only by their own
//! spelling of it. So a URI is a string here, and goes back as it came.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Named {
    pub uri: String,
}

#[derive(Deserialize)]
pub struct Versioned {
    pub version: i32,
}

#[derive(Deserialize)]
pub struct Whole {
    pub version: i32,
    pub text: String,
}

/// The parameters of a message about a whole file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About<File = Named> {
    pub text_document: File,
}

/// The parameters of a question about one place.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct At {
    pub text_document: Named,
    pub position: Position,
}

/// The parameters of a question about part of a file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Within {
    pub text_document: Named,
    pub range: Range,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub text_document: Versioned,
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Location {
    pub uri: String,
    pub range: Range,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    #[serde(flatten)]
    pub main: lsp_types::Diagnostic,
    pub related_information: Vec<Related>,
}

#[derive(Serialize)]
pub struct Published<'a> {
    pub uri: &'a str,
    pub diagnostics: &'a [Diagnostic],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<i32>,
}
