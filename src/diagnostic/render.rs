//! Diagnostics for people to read. This is the only user of miette.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::{Diagnostic, Place, Severity, printable, printable_name, visible};
use crate::source::Sources;

/// These keep a message short whatever the file holds. All count characters.
const LINE_SHOWN: usize = 160;
const SHOWN_BEFORE_LABEL: usize = 60;
const PLACES_SHOWN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    On,
    Off,
}

/// The message with the source lines that it is about. It ends with a newline.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, colour: Colour) -> String {
    let theme = theme(colour);
    let (style, word) = match diagnostic.severity {
        Severity::Error => (theme.styles.error, "error"),
        Severity::Warning => (theme.styles.warning, "warning"),
    };
    let (heading, help) = (format!("{word}[{}]", diagnostic.code.id()), theme.styles.help.style("help:"));
    let mut out = format!("{}: {}\n", style.style(heading), printable(&diagnostic.message));
    out += &render_places(diagnostic.places(sources), sources, colour);
    if let Some(text) = &diagnostic.help {
        out.push_str(&format!("  {help} {}\n", printable(text).replace('\n', "\n        ")));
    }
    out
}

fn theme(colour: Colour) -> GraphicalTheme {
    if colour == Colour::On { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() }
}

/// The source lines alone, with their labels.
pub fn render_places(mut places: Vec<Place>, sources: &Sources, colour: Colour) -> String {
    let (mut out, handler) =
        (String::new(), GraphicalReportHandler::new_themed(theme(colour)).without_primary_span_start());
    places.truncate(PLACES_SHOWN);
    while !places.is_empty() {
        let excerpt = Excerpt::take(&mut places, sources);
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, &excerpt).is_ok() {
            // miette starts with a line for the message, which is written above in the form that editors know.
            let lines = drawn.lines().skip_while(|line| !line.contains('╭')).filter(|line| !line.is_empty());
            out.extend(lines.flat_map(|line| [line.trim_end(), "\n"]));
        }
    }
    out
}

/// Some neighbouring lines of a file, cleaned and clipped, with the labels on them.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    /// The line that `text` starts with, from 0.
    first_line: usize,
    labels: Vec<LabeledSpan>,
}

impl Excerpt {
    /// Takes the first place, and those that are near enough to share its frame. A span is cut at its first line's end.
    fn take(places: &mut Vec<Place>, sources: &Sources) -> Self {
        let main = places[0].span;
        let file = sources.file(main.file);
        let lines = sources.lines(main.file);
        let main_line = lines.index_of(main.start as usize);
        let window = |line: usize| clip(&file.text, lines.range(line), main.start as usize);
        let near = |place: &mut Place| {
            let (start, line) = (place.span.start as usize, lines.index_of(place.span.start as usize));
            let shown = || (window(line).start..=window(line).end).contains(&start);
            place.span == main || place.span.file == main.file && line.abs_diff(main_line) <= 2 && shown()
        };
        let taken: Vec<Place> = places.extract_if(.., near).collect();
        let line_of = |place: &Place| lines.index_of(place.span.start as usize);
        let first_line = taken.iter().map(line_of).min().unwrap_or(main_line);

        let (mut text, mut labels) = (String::new(), Vec::new());
        for line in first_line..=taken.iter().map(line_of).max().unwrap_or(main_line) {
            let (whole, shown) = (lines.range(line), window(line));
            text.extend((shown.start > whole.start).then_some('…'));
            let clean = |end: usize| -> String {
                let part = file.text.get(shown.start..end.clamp(shown.start, shown.end)).unwrap_or_default();
                visible(part).into_owned()
            };
            for place in taken.iter().filter(|place| line_of(place) == line) {
                let (start, end) = (clean(place.span.start as usize).len(), clean(place.span.end as usize).len());
                let label = Some(printable(&place.text)).filter(|label| !label.is_empty());
                labels.push(LabeledSpan::new(label, text.len() + start, end.saturating_sub(start).max(1)));
            }
            text.push_str(&clean(shown.end));
            // The space gives a label at the end of the line something to point at.
            text.push_str(if shown.end < whole.end { "…\n" } else { " \n" });
        }
        let location = lines.locate(main.start as usize);
        let name = format!("{}:{}:{}", printable_name(&file.name), location.line, location.column);
        Self { name, text, first_line, labels }
    }
}

/// The part of a line to show: around `focus` if that is on it, and its start otherwise.
fn clip(text: &str, line: Range<usize>, focus: usize) -> Range<usize> {
    let is_short = text[line.clone()].chars().nth(LINE_SHOWN).is_none();
    let before = text.get(line.start..focus).filter(|_| !is_short && focus <= line.end).unwrap_or_default();
    let start = line.start + before.char_indices().nth_back(SHOWN_BEFORE_LABEL).map_or(0, |(at, _)| at);
    start..text[start..line.end].char_indices().nth(LINE_SHOWN).map_or(line.end, |(at, _)| start + at)
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (whole, lines) = ((0..self.text.len()).into(), self.text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            whole,
            self.first_line,
            0,
            lines,
        )))
    }
}

impl Display for Excerpt {
    fn fmt(&self, _: &mut Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
