//! Places as the protocol gives them: files by URI, and columns in UTF-16 code units.

use std::ops::Range;

use lsp_types::Position;

use crate::source::Lines;

pub struct Positions<'a> {
    text: &'a str,
    lines: Lines<'a>,
    /// After each character outside ASCII: its end, and how many more bytes than code units the text has up to there.
    surplus: Vec<(usize, usize)>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        let surplus = text.char_indices().filter(|(_, c)| !c.is_ascii()).scan(0, |total, (start, c)| {
            *total += c.len_utf8() - c.len_utf16();
            Some((start + c.len_utf8(), *total))
        });
        Self { text, lines: Lines::new(text), surplus: surplus.collect() }
    }

    fn units_before(&self, offset: usize) -> usize {
        let wide = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - wide.last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let line = self.lines.index_of(offset);
        let column = self.units_before(offset) - self.units_before(self.lines.range(line).start);
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The part of `bytes` on each line that it touches.
    pub fn by_line(&self, bytes: Range<usize>) -> impl Iterator<Item = lsp_types::Range> {
        let lines =
            (self.lines.index_of(bytes.start)..=self.lines.index_of(bytes.end)).map(|line| self.lines.range(line));
        let parts = lines.map(move |line| line.start.max(bytes.start)..line.end.min(bytes.end));
        parts.filter(|part| !part.is_empty()).map(|part| self.range(part))
    }

    /// A position past the end of its line, or of the text, means that end. The result never splits a character.
    pub fn offset(&self, position: Position) -> usize {
        if position.line as usize >= self.lines.count() {
            return self.text.len();
        }
        let (line, mut units) = (self.lines.range(position.line as usize), 0);
        let past = self.text[line.clone()].char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(start, _)| line.start + start)
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }
}

/// The URI of an absolute path.
pub fn file_uri(path: &str) -> String {
    let path = if cfg!(windows) { format!("/{}", path.replace('\\', "/")) } else { path.to_owned() };
    let mut uri = String::from("file://");
    for byte in path.bytes() {
        match byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            true => uri.push(byte.into()),
            false => uri += &format!("%{byte:02X}"),
        }
    }
    uri
}
