//! Writes a term as text that reads back as the same term.

use std::fmt::{self, Display, Formatter, Write};

use super::term::{Term, TermKind};

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// The term on one line.
impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write_start(out)?;
        let Some((children, closer)) = self.children() else { return Ok(()) };
        for (index, child) in children.iter().enumerate() {
            write!(out, "{}{child}", if index == 0 && closer == '}' { "" } else { " " })?;
        }
        out.write_char(closer)
    }
}

impl Term {
    /// The term over as many indented lines as it needs.
    pub fn pretty(&self) -> String {
        let mut out = String::new();
        self.write_pretty(0, &mut out).expect("writing to a string cannot fail");
        out
    }

    fn children(&self) -> Option<(&[Term], char)> {
        match &self.kind {
            TermKind::Call { args, .. } => Some((args, ')')),
            TermKind::List(items) => Some((items, '}')),
            _ => None,
        }
    }

    /// Everything before the first child.
    fn write_start(&self, out: &mut impl Write) -> fmt::Result {
        if let Some(label) = &self.label {
            write!(out, "{}:", label.text)?;
        }
        match &self.kind {
            TermKind::Call { head, .. } => write!(out, "({}", head.text),
            TermKind::List(_) => out.write_char('{'),
            TermKind::Text(text) => write!(out, "\"{}\"", text.replace('"', "\\\"")),
            TermKind::Word(word) => out.write_str(word),
            TermKind::Int(number) => write!(out, "{number}"),
            TermKind::Float(number) => write!(out, "{number:?}"),
            TermKind::Error => out.write_char('?'),
        }
    }

    fn write_pretty(&self, depth: usize, out: &mut String) -> fmt::Result {
        let fits = |term: &Term, out: &str| {
            let column = out.bytes().rev().take(WIDTH).take_while(|&byte| byte != b'\n').count();
            write!(Room(WIDTH - column), " {term}").is_ok()
        };
        let Some((children, closer)) = self.children().filter(|_| !fits(self, out)) else {
            return write!(out, "{self}");
        };
        self.write_start(out)?;
        // Leaves share a line: with the head at first, and with each other in a list.
        let mut shares_line = closer == ')';
        for child in children {
            let is_leaf = child.children().is_none();
            if shares_line && is_leaf && fits(child, out) {
                out.push(' ');
            } else {
                write!(out, "\n{}", INDENT.repeat(depth + 1))?;
                shares_line = is_leaf && closer == '}';
            }
            child.write_pretty(depth + 1, out)?;
        }
        write!(out, "\n{}{closer}", INDENT.repeat(depth))
    }
}

/// Fails as soon as more than this many bytes are written, so measuring a large term is cheap.
struct Room(usize);

impl Write for Room {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
        Ok(())
    }
}
