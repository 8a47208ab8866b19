//! Source files, and the places in them that terms and diagnostics point at.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The text of a file in UTF-8, in UTF-16 with a byte-order mark, or in Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let unmarked = if Encoding::utf8_valid_up_to(bytes) == bytes.len() { UTF_8 } else { WINDOWS_1252 };
    unmarked.decode(bytes).0.into_owned()
}

/// A file in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

/// An entry in the table of expansions in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpansionId(pub u32);

/// Where a term was written, and the define or option that brought it to where it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    pub span: Span,
    pub expansion: Option<ExpansionId>,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { span, expansion: None }
    }
}

impl Origin {
    /// From the start of this to the end of `last`, if the two were written together. Otherwise this alone.
    pub fn through(self, last: Origin) -> Origin {
        let together =
            self.expansion == last.expansion && self.span.file == last.span.file && self.span.end <= last.span.end;
        if together { Origin { span: Span { end: last.span.end, ..self.span }, ..self } } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpansionKind {
    Define,
    OptionItem,
}

/// One use of a define or of an option item.
#[derive(Clone, Debug)]
pub struct Expansion {
    pub kind: ExpansionKind,
    pub name: Arc<str>,
    pub call: Origin,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// Ships with Nugara, so a fault in it is blamed on the author's call.
    pub standard: bool,
}

impl SourceFile {
    /// A file of the author's.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), text: text.into(), standard: false }
    }
}

/// A place as an editor shows it. Both count from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

type LineStarts = Arc<[usize]>;

/// Where each line of a text starts. A line ends with LF, CRLF or CR.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    text: &'a str,
    starts: LineStarts,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        Self { text, starts: std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect() }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The line, counted from 0, that holds a byte.
    pub fn index_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, counted from 0, without its ending.
    pub fn range(&self, index: usize) -> Range<usize> {
        let (start, end) = (self.starts[index], self.starts.get(index + 1).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub fn locate(&self, offset: usize) -> LineColumn {
        let index = self.index_of(offset);
        let end = (offset..self.text.len()).find(|&at| self.text.is_char_boundary(at)).unwrap_or(self.text.len());
        LineColumn { line: index + 1, column: self.text[self.starts[index]..end].chars().count() + 1 }
    }
}

/// Every file and expansion behind one game.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// For each file, found when first wanted and shared with every clone, so that many diagnostics take one pass.
    line_starts: Vec<Arc<OnceLock<LineStarts>>>,
    expansions: Vec<Expansion>,
    omitted: Vec<Origin>,
    /// How many files there were before those of a match's games.
    before_subgames: Option<usize>,
}

impl Sources {
    pub fn add_file(&mut self, file: SourceFile) -> FileId {
        self.files.push(file);
        self.line_starts.push(Arc::default());
        FileId(self.files.len() as u32 - 1)
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.expansions.push(expansion);
        ExpansionId(self.expansions.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The lines of a file. One that is not here is taken to be empty.
    pub fn lines(&self, id: FileId) -> Lines<'_> {
        let Some(SourceFile { text, .. }) = self.get(id) else { return Lines::new("") };
        Lines { text, starts: self.line_starts[id.0 as usize].get_or_init(|| Lines::new(text).starts).clone() }
    }

    pub fn expansion(&self, id: ExpansionId) -> &Expansion {
        &self.expansions[id.0 as usize]
    }

    /// Records a parameter, such as `#2`, that a call gave no argument for.
    pub fn add_omitted(&mut self, parameter: Origin) {
        self.omitted.push(parameter);
    }

    /// The parameters that one call of a define gave no argument for.
    pub fn omitted(&self, call: ExpansionId) -> impl Iterator<Item = Span> {
        self.omitted.iter().filter(move |origin| origin.expansion == Some(call)).map(|origin| origin.span)
    }

    /// The expansions that brought a term to where it is used, innermost first.
    pub fn trace(&self, origin: Origin) -> impl Iterator<Item = &Expansion> {
        let outer = |origin: Origin| origin.expansion.map(|id| self.expansion(id));
        std::iter::successors(outer(origin), move |expansion| outer(expansion.call))
    }

    /// The nearest place that the author wrote: `origin` itself, or the call of the standard define that it is in.
    pub fn authored(&self, origin: Origin) -> Origin {
        let mut places = std::iter::once(origin).chain(self.trace(origin).map(|expansion| expansion.call));
        places.find(|place| !self.is_standard(place.span.file)).unwrap_or(origin)
    }

    pub fn begin_subgames(&mut self) {
        self.before_subgames.get_or_insert(self.files.len());
    }

    /// The texts of the author's own files, but for those of a match's games.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .take(self.before_subgames.unwrap_or(usize::MAX))
            .filter(|file| !file.standard)
            .map(|file| &*file.text)
    }

    pub fn is_standard(&self, id: FileId) -> bool {
        self.get(id).is_some_and(|file| file.standard)
    }

    pub fn get(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize)
    }

    /// The text in a span.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).and_then(|file| file.text.get(span.range())).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16: Vec<u8> = "\u{feff}Nû".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["Nû".as_bytes(), "\u{feff}Nû".as_bytes(), b"N\xfb", &utf16] {
            assert_eq!(decode(bytes), "Nû");
        }
    }

    #[test]
    fn the_lines_of_a_file_are_found_once() {
        let mut sources = Sources::default();
        let file = sources.add_file(SourceFile::new("a", "one\ntwo"));
        let clone = sources.clone();
        assert!(Arc::ptr_eq(&sources.lines(file).starts, &clone.lines(file).starts));
        assert_eq!(clone.lines(file).range(1), 4..7);
    }

    #[test]
    fn every_line_ending_counts_once_and_columns_count_characters() {
        let text = "a\nb\r\nc\rûx";
        assert_eq!(Lines::new(text).locate(text.len() - 1), LineColumn { line: 4, column: 2 });
    }
}
