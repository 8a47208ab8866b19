//! Replaces each call of a define with its body.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::standard::{StandardDefine, standard_define, standard_defines, standard_helper};
use super::token::{Context, Moment, Piece, Stopped, Token, extract, flatten, group_length, spell};
use crate::diagnostic::{Code, Diagnostic, suggest};
use crate::limits;
use crate::source::{Expansion, ExpansionId, ExpansionKind, Origin, SourceFile, Span};
use crate::syntax::{self, Bracket};

/// The argument that leaves a parameter empty.
pub(super) const SKIP: &str = "~";
/// A string after one of these words is a name, even if a define has it too.
const NAMING_WORDS: [&str; 4] = ["game", "match", "instance", "define"];

#[derive(Debug)]
pub(super) struct Define {
    pub name: Arc<str>,
    /// Where its name is written.
    pub origin: Origin,
    /// From its first bracket to its last.
    extent: Span,
    body: Vec<Token>,
    /// The highest parameter in the body.
    parameters: usize,
}

/// Splits off the defines, at any depth: what is left, and the defines in order.
pub(super) fn collect(tokens: Vec<Token>, cx: &mut Context) -> (Vec<Token>, Vec<Arc<Define>>) {
    let (rest, forms) = extract(tokens, "define");
    let mut defines = Vec::new();
    for mut form in forms {
        let extent = form[0].origin.through(form[form.len() - 1].origin).span;
        let Some((name, origin)) = form.get(2).and_then(|name| Some((name.string()?.into(), name.origin))) else {
            let place = form.get(2).unwrap_or(&form[1]).origin;
            let error = Diagnostic::error(Code::MalformedDefine, "a define has no name in straight double quotes");
            cx.report(error.at(place, "").help(r#"it is written (define "Name" body)"#));
            continue;
        };
        form.pop();
        let body = form.split_off(form.len().min(3));
        let parameters = count_parameters(&body);
        defines.push(Arc::new(Define { name, origin, extent, body, parameters }));
    }
    (rest, defines)
}

/// Each `#1` to `#9` in a text: its offset and number.
pub(super) fn parameters(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.match_indices('#').filter_map(move |(at, _)| {
        let digit = text.as_bytes().get(at + 1).filter(|digit| (b'1'..=b'9').contains(digit))?;
        Some((at, usize::from(digit - b'0')))
    })
}

/// In a string, a number counts only if it follows on from the others, so that "#644B32" stays a colour.
fn count_parameters(body: &[Token]) -> usize {
    let (mut used, mut highest) = ([false; 10], 0);
    for token in body {
        for (_, number) in parameters(token.text().unwrap_or_default()) {
            used[number] = true;
            highest = highest.max(if token.string().is_some() { 0 } else { number });
        }
    }
    highest + used[highest + 1..].iter().take_while(|&&used| used).count()
}

/// The defines that a description can call.
pub(super) struct Defines {
    /// The file's own, each with its position among them.
    own: FxHashMap<Arc<str>, (u32, Arc<Define>)>,
    /// The user's library, and the standard defines that have been called so far.
    library: FxHashMap<Arc<str>, Arc<Define>>,
    /// The helpers of standard defines that have been called so far.
    helpers: FxHashMap<Arc<str>, Arc<Define>>,
    /// Those that are not standard, in order.
    names: Vec<Arc<str>>,
    /// Metadata can call only the file's own defines.
    pub own_only: bool,
}

impl Defines {
    pub fn new(library: &[Arc<Define>]) -> Self {
        let names = library.iter().map(|define| define.name.clone()).collect();
        let library = library.iter().rev().map(|define| (define.name.clone(), define.clone())).collect();
        Self { own: FxHashMap::default(), library, helpers: FxHashMap::default(), names, own_only: false }
    }

    /// Takes the defines out of `tokens`, and says whether there were any. Of two with one name, the first wins.
    pub fn adopt(&mut self, tokens: &mut Vec<Token>, cx: &mut Context) -> bool {
        let (rest, defines) = collect(std::mem::take(tokens), cx);
        *tokens = rest;
        for define in &defines {
            let position = self.own.len() as u32;
            self.names.push(define.name.clone());
            self.own.entry(define.name.clone()).or_insert((position, define.clone()));
        }
        !defines.is_empty()
    }

    pub fn unknown(&self, name: &str, origin: Origin) -> Diagnostic {
        let error = Diagnostic::error(Code::UnknownDefine, format!("there is no define \"{name}\""));
        let error = error.at(origin, "not defined");
        let standard = standard_defines().iter().map(|define| define.name);
        let near = suggest::likeliest(name, self.names.iter().map(|name| &**name).chain(standard));
        let error = error.help(format!("write (define \"{name}\" …), or drop the brackets if this is a name"));
        error.did_you_mean(name, &near, origin, suggest::string)
    }

    /// A define in the body of another comes to light only once that is called, with its parameters already filled in.
    pub fn expand(&mut self, mut tokens: Vec<Token>, cx: &mut Context) -> Result<Vec<Token>, Stopped> {
        loop {
            tokens = self.expand_before(tokens, Moment { phase: u32::MAX, step: 0 }, 0, cx)?;
            if !self.adopt(&mut tokens, cx) {
                return Ok(tokens);
            }
            cx.spend_on(&tokens, tokens.first().map(|first| first.origin).unwrap_or_default())?;
        }
    }

    /// Expands the calls that Ludii reaches before `deadline`. The order shows when an argument is itself a call that
    /// gives several items or none: expanded first, they count as that many arguments.
    fn expand_before(
        &mut self,
        mut pending: Vec<Token>,
        deadline: Moment,
        depth: usize,
        cx: &mut Context,
    ) -> Result<Vec<Token>, Stopped> {
        let mut out: Vec<Token> = Vec::with_capacity(pending.len());
        pending.reverse();
        while let Some(token) = pending.pop() {
            let is_name = || out.last().and_then(Token::word).is_some_and(|word| NAMING_WORDS.contains(&word));
            let called = token.string().filter(|_| !is_name()).and_then(|name| self.resolve(name, &token, cx));
            let Some((due, define)) = called.filter(|&(due, _)| due < deadline) else {
                out.push(token);
                continue;
            };
            let (mut call, mut arguments) = (token.origin, Vec::new());
            if let Some(open) = out.pop_if(|last| last.piece == Piece::Open(Bracket::Round)) {
                let length = group_length(std::iter::once(&open).chain(pending.iter().rev())) - 1;
                arguments.extend(pending.drain(pending.len() - length..).rev());
                let whole = arguments.pop().map_or(call, |close| open.origin.through(close.origin));
                call = if whole.expansion == call.expansion && whole.span.contains(call.span) { whole } else { call };
            }
            if depth.max(cx.sources.trace(call).count()) >= limits::NESTING {
                let message = format!("defines call one another deeper than the limit of {}", limits::NESTING);
                return Err(cx.stop(Diagnostic::error(Code::Limit, message).at(call, "")));
            }
            if let Some(error) = recursion(&define, call, cx) {
                cx.report(error);
                out.push(token.with(Piece::Error));
                continue;
            }
            cx.spend_on(&arguments, call)?;
            if arguments.iter().any(|argument| argument.string().is_some()) {
                arguments = self.expand_before(arguments, due, depth + 1, cx)?;
            }
            let arguments = split_arguments(&arguments, cx);
            check_surplus(&define, &arguments, cx);
            pending.extend(instantiate(&define, &arguments, call, due, cx)?.into_iter().rev());
        }
        Ok(out)
    }

    /// The define that a string calls, and when. Inside a standard define, the standard one of that name comes first.
    fn resolve(&mut self, name: &str, token: &Token, cx: &mut Context) -> Option<(Moment, Arc<Define>)> {
        let born = token.born;
        let due = Moment { phase: born.phase | 1, step: 0 };
        if let Some(helper) = standard_helper(name).filter(|_| cx.sources.is_standard(token.origin.span.file)) {
            return Some((due, load(helper, &mut self.helpers, cx)?));
        }
        let in_library = born.phase % 2 == 1;
        let own = self.own.get(name).map(|(position, define)| {
            let count = self.own.len() as u32;
            let step = born.step + (position + count - born.step % count) % count;
            (Moment { phase: born.phase + u32::from(in_library), step }, define.clone())
        });
        if self.own_only || own.is_some() && !in_library {
            return own;
        }
        let shared = self.library.get(name).cloned().or_else(|| load(standard_define(name)?, &mut self.library, cx));
        shared.map(|define| (due, define)).or(own)
    }
}

/// Parses a standard define, unless it is among those `loaded` already.
fn load(
    standard: &StandardDefine,
    loaded: &mut FxHashMap<Arc<str>, Arc<Define>>,
    cx: &mut Context,
) -> Option<Arc<Define>> {
    if let Some(define) = loaded.get(standard.name) {
        return Some(define.clone());
    }
    let text: Arc<str> = standard.source.into();
    let name = format!("standard define \"{}\"", standard.name).into();
    let file = cx.sources.add_file(SourceFile { name, text: text.clone(), standard: true });
    let tree = syntax::parse_tree(file, text);
    let define = collect(flatten(&tree, &tree.nodes), cx).1.pop()?;
    loaded.insert(define.name.clone(), define.clone());
    Some(define)
}

/// Arguments keep their own origin, so a call is recursive only if a body of the same define brought it in.
fn recursion(define: &Define, call: Origin, cx: &Context) -> Option<Diagnostic> {
    let defines = || cx.sources.trace(call).filter(|expansion| expansion.kind == ExpansionKind::Define);
    let length = defines().position(|expansion| expansion.name == define.name)?;
    let inner = std::iter::once(call).chain(defines().map(|expansion| expansion.call)).nth(length)?;
    // A file's define may wrap the standard one that it shadows, by way of another standard define.
    if inner.span.file != define.extent.file {
        return None;
    }
    let mut through: Vec<String> = defines().take(length).map(|expansion| format!("\"{}\"", expansion.name)).collect();
    through.reverse();
    let through = if length == 0 { String::new() } else { format!(" through {}", through.join(" and ")) };
    let error =
        Diagnostic::error(Code::RecursiveDefine, format!("the define \"{}\" calls itself{through}", define.name));
    let help =
        "a define is replaced by its body before play, so this would never end; to repeat a move, use `(moveAgain)`";
    Some(error.at(call, "called again here").help(help))
}

/// An argument is a group or a leaf, with its label if it has one.
fn split_arguments<'a>(mut tokens: &'a [Token], cx: &mut Context) -> Vec<&'a [Token]> {
    let mut arguments = Vec::new();
    while let Some(first) = tokens.first() {
        let label = usize::from(matches!(first.piece, Piece::Label(_)));
        let (argument, rest) = tokens.split_at(label + group_length(&tokens[label..]));
        match &first.piece {
            Piece::Junk(text) if &**text == "," => cx.report(syntax::stray_text(text, first.origin)),
            _ => arguments.push(argument),
        }
        tokens = rest;
    }
    arguments
}

fn is_skip(argument: &[Token]) -> bool {
    matches!(argument, [only] if only.word() == Some(SKIP))
}

fn check_surplus(define: &Define, arguments: &[&[Token]], cx: &mut Context) {
    let Some(&surplus) = arguments.iter().skip(define.parameters).find(|argument| !is_skip(argument)) else { return };
    let takes = match define.parameters {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        count => format!("{count} arguments"),
    };
    let message = format!("\"{}\" takes {takes}, but is given {}", define.name, arguments.len());
    let place = surplus[0].origin.through(surplus[surplus.len() - 1].origin);
    cx.report(Diagnostic::warning(Code::UnusedArgument, message).at(place, "this has no effect"));
}

fn instantiate(
    define: &Define,
    arguments: &[&[Token]],
    call: Origin,
    now: Moment,
    cx: &mut Context,
) -> Result<Vec<Token>, Stopped> {
    cx.spend(1, call)?;
    cx.spend_on(&define.body, call)?;
    let id = cx.sources.add_expansion(Expansion { kind: ExpansionKind::Define, name: define.name.clone(), call });
    let mut moved = FxHashMap::default();
    let mut out = Vec::with_capacity(define.body.len());
    for token in &define.body {
        let expansion = Some(inside(id, token.origin.expansion, define, &mut moved, cx));
        let token = Token { piece: token.piece.clone(), origin: Origin { expansion, ..token.origin }, born: now };
        let text = token.text().unwrap_or_default();
        let (mut pasted, mut done) = (String::new(), 0);
        for (at, number) in parameters(text).filter(|&(_, number)| number <= define.parameters) {
            let argument = arguments.get(number - 1).copied().filter(|argument| !is_skip(argument)).unwrap_or_default();
            cx.spend_on(argument, call)?;
            if number > arguments.len() {
                cx.sources.add_omitted(token.origin);
            }
            if token.word().is_some() && text.len() == 2 {
                out.extend_from_slice(argument);
            } else {
                pasted.push_str(&text[done..at]);
                spell(argument, &mut pasted);
            }
            done = at + 2;
        }

        if done == 0 {
            out.push(token);
        } else {
            pasted.push_str(&text[done..]);
            out.extend(token.rescanned(&pasted, cx)?);
        }
    }
    Ok(out)
}

/// The expansion of a token of a define's body, once `call` has called it. Options were substituted before any call,
/// so the record of each one in the body is copied to lead back to this call.
fn inside(
    call: ExpansionId,
    option: Option<ExpansionId>,
    define: &Define,
    moved: &mut FxHashMap<ExpansionId, ExpansionId>,
    cx: &mut Context,
) -> ExpansionId {
    let Some(option) = option.filter(|&option| Some(option) != define.origin.expansion) else { return call };
    if let Some(&copy) = moved.get(&option) {
        return copy;
    }
    let mut record = cx.sources.expansion(option).clone();
    record.call.expansion = Some(inside(call, record.call.expansion, define, moved, cx));
    let copy = cx.sources.add_expansion(record);
    moved.insert(option, copy);
    copy
}
