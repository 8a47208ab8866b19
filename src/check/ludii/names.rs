//! Strings that Ludii takes for misspellings: it wants each to be like one that it has seen in certain ludemes.

use rustc_hash::FxHashSet;

use super::{is_authored, rejected};
use crate::diagnostic::Diagnostic;
use crate::expand::{Term, TermKind};
use crate::limits;
use crate::source::{Origin, Sources};

const ALWAYS_KNOWN: [&str; 6] = ["Player", "Board", "Hand", "Ball", "Bag", "Domino"];
/// Only the first string of these is known.
const NAMED: [&str; 2] = ["game", "phase"];
/// Every string inside these is known.
const DECLARING: [&str; 8] = ["players", "equipment", "vote", "note", "trigger", "trackSite", "var", "remember"];
/// So is every string inside these, but only if Ludii lays the call out on one line.
const DECLARING_IF_SHORT: [(&str, &str); 7] = [
    ("set", "Var"),
    ("set", "RememberValue"),
    ("move", "Vote"),
    ("is", "Proposed"),
    ("is", "Decided"),
    ("is", "Triggered"),
    ("values", "Remembered"),
];
const LINE_WIDTH: usize = 78;
const INDENT: usize = 4;
/// A string is like another that holds it, or that it holds, with at most this many characters more.
const SLACK: usize = 2;

struct Mention<'a> {
    name: &'a str,
    origin: Origin,
    /// The head and first keyword of the call that it is an argument of.
    form: (&'a str, &'a str),
}

struct Strings<'a> {
    sources: &'a Sources,
    known: FxHashSet<&'a str>,
    /// What is left of each known string without up to [`SLACK`] characters at its ends.
    known_parts: FxHashSet<&'a str>,
    mentions: Vec<Mention<'a>>,
}

pub fn check(game: &Term, sources: &Sources) -> Vec<Diagnostic> {
    let mut strings = Strings { sources, known: Default::default(), known_parts: Default::default(), mentions: vec![] };
    ALWAYS_KNOWN.into_iter().for_each(|name| strings.declare(name));
    strings.collect(game, ("", ""), 0, false);
    let mut reported = FxHashSet::default();
    let unknown =
        strings.mentions.iter().filter(|mention| !strings.knows(mention.name) && reported.insert(mention.name));
    unknown.take(limits::DIAGNOSTICS).map(warning).collect()
}

fn warning(&Mention { name, origin, form }: &Mention<'_>) -> Diagnostic {
    let help = match form {
        ("set", "Var") => format!("read it somewhere with `(var \"{name}\")`, or remove the rule"),
        ("propose", _) | ("move", "Propose" | "Vote") => {
            format!("ask for it somewhere with `(is Proposed \"{name}\")`")
        }
        ("set", "RememberValue") | ("forget", _) => {
            format!("read it somewhere with `(values Remembered \"{name}\")`, or remove the rule")
        }
        _ if DECLARING_IF_SHORT.contains(&form) => "shorten the name, or nest the rule less deeply".to_owned(),
        _ if name == "AllTracks" => "give the move to a piece in the equipment, where any name passes".to_owned(),
        _ => format!("write \"{name}\" in the equipment too, as the name of what it stands for"),
    };
    rejected(format!("the name \"{name}\", which it finds declared nowhere"), origin, help)
}

/// The string without each choice of up to [`SLACK`] characters at its ends.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let cuts = (0..=SLACK).flat_map(|front| (0..=SLACK - front).map(move |back| (front, back)));
    cuts.filter_map(move |(front, back)| name.get(front..name.len().checked_sub(back)?))
}

fn is_coordinate(name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    letters.len() < name.len() && letters.len() <= 2
}

impl<'a> Strings<'a> {
    fn declare(&mut self, name: &'a str) {
        self.known.insert(name);
        self.known_parts.extend(parts(name));
    }

    fn knows(&self, name: &str) -> bool {
        is_coordinate(name) || self.known_parts.contains(name) || parts(name).any(|part| self.known.contains(part))
    }

    /// `depth` counts the calls around the term.
    fn collect(&mut self, term: &'a Term, form: (&'a str, &'a str), depth: usize, declares: bool) {
        match &term.kind {
            TermKind::Text(name) if declares || NAMED.contains(&form.0) => self.declare(name),
            TermKind::Text(name) if is_authored(term.origin, self.sources) => {
                self.mentions.push(Mention { name, origin: term.origin, form });
            }
            TermKind::List(items) => items.iter().for_each(|item| self.collect(item, form, depth, declares)),
            TermKind::Call { head, args } => {
                let form = match args.first().map(|first| &first.kind) {
                    Some(TermKind::Word(keyword)) => (&*head.text, &**keyword),
                    _ => (&*head.text, ""),
                };
                let declares = declares
                    || DECLARING.contains(&form.0)
                    || DECLARING_IF_SHORT.contains(&form) && depth * INDENT + self.width(term) <= LINE_WIDTH;
                args.iter().for_each(|arg| self.collect(arg, form, depth + 1, declares));
            }
            _ => {}
        }
    }

    /// The least that a term takes on one line. Ludii's own standard defines may be shorter than ours.
    fn width(&self, term: &Term) -> usize {
        let row = |terms: &[Term]| terms.iter().map(|term| 1 + self.width(term)).sum::<usize>();
        let value = match &term.kind {
            _ if !is_authored(term.origin, self.sources) => 0,
            TermKind::Call { head, args } => head.text.len() + row(args) + 2,
            TermKind::List(items) => row(items) + 1,
            TermKind::Text(text) => text.chars().count() + 2,
            TermKind::Word(word) => word.len(),
            TermKind::Int(number) => number.to_string().len(),
            TermKind::Float(_) | TermKind::Error => 1,
        };
        value + term.label.as_ref().map_or(0, |label| label.text.len() + 1)
    }
}
