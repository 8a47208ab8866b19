//! The flat tokens that substitution works on, and what every stage of it shares.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Origin, Sources};
use crate::syntax::{self, Bracket, Node, NodeKind, Tree};

/// Copying a token costs one unit of the budget, and one more for this much text.
const BYTES_PER_UNIT: usize = 16;
/// Parsing pasted text costs this many units, and one for each byte.
const RESCAN_UNITS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Piece {
    Open(Bracket),
    Close(Bracket),
    Word(Arc<str>),
    /// Without its colon.
    Label(Arc<str>),
    /// Without its quotes.
    Text(Arc<str>),
    Junk(Arc<str>),
    Gap(Arc<str>),
    /// Already reported.
    Error,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub piece: Piece,
    pub origin: Origin,
    /// When the body of a define brought it in.
    pub born: Moment,
}

/// A point in Ludii's order of expansion: it goes round the file's defines until none is called (an even phase),
/// then round the standard ones (an odd phase), and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub phase: u32,
    pub step: u32,
}

impl Token {
    pub fn new(piece: Piece, origin: Origin) -> Self {
        Self { piece, origin, born: Moment::default() }
    }

    pub fn with(&self, piece: Piece) -> Self {
        Self { piece, origin: self.origin, born: self.born }
    }

    /// The text of a word, label or string.
    pub fn text(&self) -> Option<&str> {
        match &self.piece {
            Piece::Word(text) | Piece::Label(text) | Piece::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        self.text().filter(|_| matches!(self.piece, Piece::Word(_)))
    }

    pub fn string(&self) -> Option<&str> {
        self.text().filter(|_| matches!(self.piece, Piece::Text(_)))
    }

    /// This token with `pasted` for its text. A word may fall into several tokens, or none.
    pub fn rescanned(&self, pasted: &str, cx: &mut Context) -> Result<Vec<Token>, Stopped> {
        cx.spend(pasted.len() + if pasted.is_empty() { 0 } else { RESCAN_UNITS }, self.origin)?;
        let source = match self.piece {
            Piece::Text(_) if !pasted.contains('"') => return Ok(vec![self.with(Piece::Text(pasted.into()))]),
            _ if pasted.is_empty() => return Ok(Vec::new()),
            Piece::Text(_) => format!("\"{pasted}\""),
            Piece::Label(_) => format!("{pasted}:"),
            _ => pasted.to_owned(),
        };
        let tree = syntax::parse_tree(FileId::default(), source.into());
        Ok(flatten(&tree, &tree.nodes).into_iter().map(|token| self.with(token.piece)).collect())
    }
}

/// The tokens of some nodes, without comments, options and rulesets.
pub(super) fn flatten(tree: &Tree, nodes: &[Node]) -> Vec<Token> {
    let mut tokens = Vec::new();
    flatten_into(tree, nodes, &mut tokens);
    tokens
}

fn flatten_into(tree: &Tree, nodes: &[Node], tokens: &mut Vec<Token>) {
    for node in nodes {
        let text = tree.text(node);
        let piece = match node.kind {
            NodeKind::Comment | NodeKind::Prose { .. } => continue,
            NodeKind::Group { .. } if matches!(tree.head(node), Some("option" | "rulesets")) => continue,
            NodeKind::Group { bracket, closed } => {
                tokens.push(Token::new(Piece::Open(bracket), node.first_byte().into()));
                flatten_into(tree, &node.children, tokens);
                tokens.extend(closed.then(|| Token::new(Piece::Close(bracket), node.last_byte().into())));
                continue;
            }
            NodeKind::Stray(bracket) => Piece::Close(bracket),
            NodeKind::Text { .. } => Piece::Text(tree.string(node).unwrap_or_default().into()),
            NodeKind::Word => Piece::Word(text.into()),
            NodeKind::Label => Piece::Label(text[..text.len() - 1].into()),
            NodeKind::Gap => Piece::Gap(text.into()),
            NodeKind::Junk => Piece::Junk(text.into()),
            NodeKind::TooDeep => Piece::Junk(Bracket::Round.opener().into()),
        };
        tokens.push(Token::new(piece, node.span.into()));
    }
}

/// What a string stands for: `\"` is a quote, and every line ends with LF.
pub(super) fn unescape(text: &str) -> String {
    text.replace("\\\"", "\"").replace("\r\n", "\n").replace('\r', "\n")
}

/// Appends tokens as text, for pasting into a word or a string.
pub(super) fn spell(tokens: &[Token], out: &mut String) {
    let mut spaced = false;
    for token in tokens {
        if spaced && !matches!(token.piece, Piece::Close(_)) {
            out.push(' ');
        }
        match &token.piece {
            Piece::Open(bracket) => out.push_str(bracket.opener()),
            Piece::Close(bracket) => out.push_str(bracket.closer()),
            Piece::Word(text) | Piece::Junk(text) | Piece::Gap(text) => out.push_str(text),
            Piece::Label(text) => out.extend([text, ":"]),
            Piece::Text(text) => out.extend(["\"", text, "\""]),
            Piece::Error => {}
        }
        spaced = !matches!(token.piece, Piece::Open(_) | Piece::Label(_));
    }
}

/// The number of tokens in the leaf or bracketed group that `tokens` starts with.
pub(super) fn group_length<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> usize {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        length += 1;
        match token.piece {
            Piece::Open(_) => depth += 1,
            Piece::Close(_) => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            break;
        }
    }
    length
}

pub(super) fn is_balanced(tokens: &[Token]) -> bool {
    let mut open = Vec::new();
    for token in tokens {
        match token.piece {
            Piece::Open(bracket) => open.push(bracket),
            Piece::Close(bracket) if open.pop() != Some(bracket) => return false,
            _ => {}
        }
    }
    open.is_empty()
}

/// Splits off every `(head …)`, at any depth: what is left, and the forms with their brackets.
pub(super) fn extract(tokens: Vec<Token>, head: &str) -> (Vec<Token>, Vec<Vec<Token>>) {
    let (mut rest, mut forms) = (Vec::with_capacity(tokens.len()), Vec::new());
    let mut tokens = tokens.into_iter();
    loop {
        match tokens.as_slice() {
            [] => return (rest, forms),
            form @ [open, word, ..] if open.piece == Piece::Open(Bracket::Round) && word.word() == Some(head) => {
                let length = group_length(form);
                forms.push(tokens.by_ref().take(length).collect());
            }
            _ => rest.extend(tokens.next()),
        }
    }
}

/// Expansion has stopped, and the reason has been reported.
pub(super) struct Stopped;

/// The state of one expansion.
pub(super) struct Context<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// A gap then becomes a word, and is no error.
    pub keeps_gaps: bool,
    spent: usize,
}

impl<'a> Context<'a> {
    pub fn new(sources: &'a mut Sources) -> Self {
        Self { sources, diagnostics: Vec::new(), keeps_gaps: false, spent: 0 }
    }

    /// A fault in a define is reported once, however often the define is called. Errors and warnings have a limit each.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let place = |of: &Diagnostic| of.labels.first().map(|label| self.sources.authored(label.origin).span);
        let repeats = |old: &Diagnostic| {
            // A habit that is merely ignored is worth one mention.
            let same_habit = old.code == Code::Ignored && old.message == diagnostic.message;
            same_habit || old.code == diagnostic.code && place(old) == place(&diagnostic)
        };
        if !self.is_full(diagnostic.is_error()) && !self.diagnostics.iter().any(repeats) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error whose suggestion is costly to find, unless it would be dropped.
    pub fn report_with(&mut self, origin: Origin, error: impl FnOnce() -> Diagnostic) {
        let known =
            |old: &Diagnostic| old.is_error() && old.labels.first().is_some_and(|at| at.origin.span == origin.span);
        if !self.is_full(true) && !self.diagnostics.iter().any(known) {
            self.report(error());
        }
    }

    pub fn is_full(&self, errors: bool) -> bool {
        self.diagnostics.iter().filter(|old| old.is_error() == errors).count() >= limits::DIAGNOSTICS
    }

    pub fn stop(&mut self, error: Diagnostic) -> Stopped {
        self.diagnostics.push(error);
        Stopped
    }

    /// Accounts for a copy of `tokens` that is made for the text at `cause`.
    pub fn spend_on(&mut self, tokens: &[Token], cause: Origin) -> Result<(), Stopped> {
        let bytes: usize = tokens.iter().filter_map(Token::text).map(str::len).sum();
        self.spend(tokens.len() + bytes / BYTES_PER_UNIT, cause)
    }

    pub fn spend(&mut self, units: usize, cause: Origin) -> Result<(), Stopped> {
        self.spent += units;
        if self.spent <= limits::EXPANDED_TERMS {
            return Ok(());
        }
        let outermost = self.sources.trace(cause).last().map_or(cause, |expansion| expansion.call);
        let message = format!("the description expands to more than the limit of {} terms", limits::EXPANDED_TERMS);
        Err(self.stop(Diagnostic::error(Code::Limit, message).at(outermost, "while expanding this")))
    }
}
