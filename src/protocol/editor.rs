//! Requests about a text that is being edited. Places in it are counted in UTF-16 code units, as a browser counts them.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::Answered;
use crate::check;
use crate::diagnostic::Message;
use crate::game::{Game, Loader, Report};
use crate::ide::{self, Document, Names};
use crate::source::{FileId, SourceFile, Sources};

const NAME: &str = "game.lud";

/// The byte at which each code unit of a text starts, and the text's length.
struct Units(Vec<usize>);

impl Units {
    fn of(text: &str) -> Self {
        let starts = text.char_indices().flat_map(|(start, letter)| std::iter::repeat_n(start, letter.len_utf16()));
        Self(starts.chain([text.len()]).collect())
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn span(&self, bytes: Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|byte| self.0.partition_point(|&start| start < byte).min(self.0.len() - 1))
    }
}

fn document(text: &str) -> (Document, Units) {
    (Document::new(NAME, text.into(), Arc::default()), Units::of(text))
}

/// Each as `check --json` gives it. `span` is its first place in this text, and `replaces` is that of its fix.
pub fn check(loader: &Loader, text: &str) -> Value {
    let units = Units::of(text);
    let findings =
        check::diagnostics(loader, NAME, text).into_iter().map(|check::Finding { diagnostic, sources, .. }| {
            let place = diagnostic.places(&sources).into_iter().find(|place| place.span.file == FileId::default());
            let fix = diagnostic.authored_fix(&sources).filter(|fix| fix.origin.span.file == FileId::default());
            let mut message = json!(Message::new(&diagnostic, &sources));
            message["span"] = json!(units.span(place.map_or(0..0, |place| place.span.range())));
            message["replaces"] = json!(fix.map(|fix| units.span(fix.origin.span.range())));
            message
        });
    json!({ "diagnostics": findings.collect::<Value>() })
}

/// `game` is the last that compiled, whose names are offered too.
pub fn complete(text: &str, offset: usize, game: Option<&Game>) -> Value {
    let ((document, units), names) = (document(text), game.map(|game| Names::of(game.rules())).unwrap_or_default());
    let (replaced, completions) = ide::complete(&document, units.byte(offset), &names);
    let completions = completions.into_iter().map(|ide::Completion { kind, label, text, detail, documentation }| {
        let kind = format!("{kind:?}").to_lowercase();
        json!({"kind": kind, "label": label, "text": text, "detail": detail, "documentation": documentation})
    });
    json!({"span": units.span(replaced), "completions": completions.collect::<Value>()})
}

pub fn hover(text: &str, offset: usize) -> Value {
    let (document, units) = document(text);
    let (span, markdown) = ide::hover(&document, units.byte(offset)).unzip();
    json!({"span": span.map(|span| units.span(span)), "text": markdown})
}

pub fn colours(text: &str) -> Value {
    let (document, units) = document(text);
    let colour =
        |(span, hue): (_, ide::Hue)| json!({"span": units.span(span), "kind": format!("{hue:?}").to_lowercase()});
    json!({ "colours": ide::colours(&document).into_iter().map(colour).collect::<Value>() })
}

pub fn format(text: &str) -> Answered {
    let mut sources = Sources::default();
    let file = sources.add_file(SourceFile::new(NAME, text));
    let formatted = crate::format::format(file, &text.into()).map_err(|errors| Report::new(errors, sources))?;
    Ok(json!({ "text": formatted }))
}

#[cfg(test)]
mod tests {
    use super::Units;

    #[test]
    fn places_are_counted_as_a_browser_counts_them() {
        let units = Units::of("é🂡x");
        assert_eq!([units.span(0..2), units.span(2..6), units.span(6..99)], [[0, 1], [1, 3], [3, 4]]);
        assert_eq!([0, 1, 2, 3, 4, 9].map(|unit| units.byte(unit)), [0, 2, 2, 6, 7, 7]);
    }
}
