//! Checks a file, and words what is found for an editor.

use std::sync::Arc;
use std::time::Duration;

use lsp_types::{DiagnosticSeverity, NumberOrString, TextEdit};

use super::positions::{Positions, file_uri};
use super::protocol::{self, Location, Related};
use crate::check::{self, Settings};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::game::Loader;
use crate::source::{FileId, SourceFile, Sources};
use crate::syntax;

/// The file that is checked is the first of its sources.
const OPEN_FILE: FileId = FileId(0);
const QUICK: Settings = Settings {
    playouts: 0,
    seed: 0,
    playing_time: Duration::ZERO,
    loading_time: Duration::from_millis(30),
    coverage: false,
};

pub struct Finding {
    pub diagnostic: protocol::Diagnostic,
    /// With its title.
    pub fix: Option<(String, TextEdit)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Options other than the default are checked only while that goes unnoticed.
    Quick,
    Thorough,
}

/// What is wrong with a file, and whether more effort could find more.
pub fn check(loader: &Loader, uri: &str, text: &Arc<str>, effort: Effort) -> (Vec<Finding>, bool) {
    let positions = Positions::new(text);
    // A file of defines has no game, so only its syntax can be checked.
    if names_defines(uri) {
        let mut sources = Sources::default();
        let file = sources.add_file(SourceFile::new(uri, text.clone()));
        let faults = syntax::parse(file, text).1;
        return (faults.iter().map(|fault| finding(fault, &sources, None, uri, &positions)).collect(), false);
    }
    // Decoding drops one byte-order mark, which must not be the editor's.
    let text = format!("{}{text}", if text.starts_with('\u{feff}') { "\u{feff}" } else { "" });
    let mut found = match effort {
        Effort::Quick => check::check(loader, uri, text.as_bytes(), &QUICK).findings,
        Effort::Thorough => check::diagnostics(loader, uri, &text),
    };
    let count = found.len();
    found.retain(|each| each.diagnostic.is_error() || each.diagnostic.code != Code::Limit);
    let convert = |check::Finding { diagnostic, sources, selection, .. }: &check::Finding| {
        let choices: Vec<&str> = selection.ruleset.iter().chain(&selection.options).map(String::as_str).collect();
        let under = (!choices.is_empty()).then(|| format!("note: with \"{}\"", choices.join("\", \"")));
        finding(diagnostic, sources, under, uri, &positions)
    };
    (found.iter().map(convert).collect(), found.len() < count)
}

/// A query or a fragment may follow the extension, and an editor may leave a `?` or `#` in a name unescaped.
fn names_defines(uri: &str) -> bool {
    let uri = uri.to_ascii_lowercase();
    let path = uri.split(['?', '#']).find(|part| part.ends_with(".def") || part.ends_with(".lud"));
    path.is_some_and(|path| path.ends_with(".def"))
}

/// Stands in for the diagnostics of a file whose text the server no longer knows.
pub fn out_of_step() -> protocol::Diagnostic {
    let main = lsp_types::Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        source: Some("nugara".into()),
        message: "the server could not read what the editor sent of this file\nhelp: close it and open it again".into(),
        ..Default::default()
    };
    protocol::Diagnostic { main, related_information: Vec::new() }
}

fn finding(found: &Diagnostic, sources: &Sources, note: Option<String>, uri: &str, positions: &Positions) -> Finding {
    let mut places = found.places(sources);
    // A fault in another file is shown on the call that led there.
    let blamed = places.iter().position(|place| place.span.file == OPEN_FILE).map(|index| places.remove(index));
    let related = |Place { span, text }: Place| {
        let location = match sources.get(span.file)? {
            _ if span.file == OPEN_FILE => Location { uri: uri.into(), range: positions.range(span.range()) },
            other => Location { uri: file_uri(&other.name), range: Positions::new(&other.text).range(span.range()) },
        };
        Some(Related { location, message: if text.is_empty() { "here".into() } else { text } })
    };
    let label = blamed.as_ref().map(|place| place.text.clone()).filter(|text| text.contains(' '));
    let lines = [Some(found.message.clone()), label, note, found.help.as_ref().map(|help| format!("help: {help}"))];
    let main = lsp_types::Diagnostic {
        range: positions.range(blamed.map_or(0..0, |place| place.span.range())),
        severity: Some(if found.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(found.code.id().into())),
        source: Some("nugara".into()),
        message: lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        ..Default::default()
    };
    let diagnostic =
        protocol::Diagnostic { main, related_information: places.into_iter().filter_map(related).collect() };
    let fix = found.authored_fix(sources).filter(|fix| fix.origin.span.file == OPEN_FILE).map(|fix| {
        let (old, new) = (sources.text(fix.origin.span).trim(), fix.replacement.trim());
        let title = match (old, new) {
            _ if old.len().max(new.len()) > 60 || old.contains('\n') => found.help.clone().unwrap_or_default(),
            ("", _) => format!("Insert `{new}`"),
            (_, "") => format!("Remove `{old}`"),
            _ => format!("Replace `{old}` with `{new}`"),
        };
        (title, TextEdit::new(positions.range(fix.origin.span.range()), fix.replacement.clone()))
    });
    Finding { diagnostic, fix }
}
