//! What an author probably meant by a term of the wrong type.

use std::slice;

use super::fault::{head, word};
use super::quote::{brief, verbatim};
use super::search::Explainer;
use crate::bind::describe::{distinct, one_of, with_article};
use crate::bind::{Signature, Type};
use crate::expand::{Term, TermKind};

/// Ludemes that only turn their argument into another type.
const CONVERTERS: [&str; 7] = ["coord", "id", "player", "sites", "array", "toInt", "toFloat"];

/// Advice, with the text that would take the term's place if that is certain.
pub struct Hint {
    pub help: String,
    pub replacement: Option<String>,
}

impl Hint {
    fn write(replacement: String) -> Self {
        Self { help: format!("write `{replacement}`"), replacement: Some(replacement) }
    }

    fn around(before: &str, term: &Term, after: &str) -> Self {
        let replacement = verbatim(slice::from_ref(term)).map(|(text, _)| format!("{before}{text}{after}"));
        Self { help: format!("write `{before}{}{after}`", brief(term)), replacement }
    }

    /// The advice would compile even if something else was meant, so it carries no fix.
    fn only_if(self, condition: &str) -> Self {
        Self { help: format!("{} if {condition}", self.help), replacement: None }
    }

    fn advice(help: &str) -> Self {
        Self { help: help.into(), replacement: None }
    }
}

impl<'a> Explainer<'a> {
    /// What the term is, as a part of a sentence.
    pub fn found(&mut self, term: &'a Term) -> Option<String> {
        let index = self.checker.index;
        Some(match &term.kind {
            TermKind::Call { head, .. } => {
                let kinds = distinct(index.with_head(&head.text).iter().map(|signature| signature.returns));
                let kind = self.kind_of(term).or_else(|| {
                    let costs = kinds.into_iter().filter_map(|kind| Some((self.call(term, kind)?.cost, kind)));
                    costs.min_by_key(|(cost, _)| *cost).map(|(_, kind)| kind)
                });
                with_article(kind?.noun)
            }
            TermKind::Word(word) => {
                let types =
                    index.signatures().iter().flat_map(|each| each.form.slots).flat_map(|slot| slot.ty.leaves());
                let nouns = types.filter_map(|ty| match ty {
                    Type::Keywords(keywords) if keywords.words.contains(&&**word) => Some(keywords.noun),
                    Type::Boolean if matches!(&**word, "True" | "False") => Some("boolean"),
                    _ => None,
                });
                // The type that most forms take is the one that the author knows the word from.
                let nouns: Vec<&str> = nouns.collect();
                let uses = |noun: &&str| nouns.iter().filter(|other| *other == noun).count();
                with_article(distinct(nouns.iter().copied()).into_iter().max_by_key(uses).unwrap_or("keyword"))
            }
            TermKind::List(_) => "a list".into(),
            TermKind::Text(_) => "a string".into(),
            TermKind::Int(_) => "an integer".into(),
            TermKind::Float(_) => "a decimal".into(),
            TermKind::Error => return None,
        })
    }

    /// How to make the term into one of the `expected` types.
    pub fn hint(&mut self, term: &'a Term, expected: &[Type]) -> Option<Hint> {
        let index = self.checker.index;
        let forms: Vec<Signature> = expected.iter().flat_map(|ty| index.of_type(*ty)).copied().collect();
        self.same_name(term, expected, &forms).or_else(|| self.wrapped(term, &forms)).or_else(|| {
            let takes = |noun| forms.iter().any(|form| form.returns.noun == noun);
            if let Some((rows, columns)) = word(term).and_then(two_sizes) {
                return Some(Hint::advice(&format!("a board of that size is `(rectangle {rows} {columns})`")));
            }
            let takes_text = expected.iter().flat_map(|ty| ty.leaves()).any(|leaf| matches!(leaf, Type::Text));
            match (&term.kind, self.kind_of(term).map(|kind| kind.noun)) {
                (TermKind::Word(word), _) if takes_text && !self.keywords.contains(word) => Some(Hint {
                    help: format!("a name goes in quotes: `\"{}\"`", brief(term)),
                    ..Hint::around("\"", term, "\"")
                }),
                (TermKind::Text(_), _) if !takes_text && !forms.is_empty() => {
                    Some(Hint::advice("if this is meant to call a define, there is none of that name"))
                }
                (_, Some("sites")) if takes("int") => Some(Hint::advice(
                    "`(count Sites in:…)` is the size of a region, and `(regionSite … index:0)` is its first site",
                )),
                (_, Some("int")) if takes("boolean") => {
                    Some(Hint::advice("compare it with something, as in `(> … 0)`"))
                }
                (_, Some("moves")) if takes("boolean") => {
                    Some(Hint::advice("`(can Move …)` asks whether there are any"))
                }
                _ => None,
            }
        })
    }

    /// The right name written as the wrong sort of term.
    fn same_name(&mut self, term: &'a Term, expected: &[Type], forms: &[Signature]) -> Option<Hint> {
        let name = match &term.kind {
            TermKind::Word(name) | TermKind::Text(name) => name,
            TermKind::Call { head, args } if args.is_empty() => &head.text,
            _ => return None,
        };
        if let Some(keyword) = expected.iter().flat_map(|ty| ty.words()).find(|word| word.eq_ignore_ascii_case(name)) {
            return Some(Hint::write(keyword.into()));
        }
        if let Ok(number) = name.parse::<i32>()
            && expected.iter().flat_map(|ty| ty.leaves()).any(|leaf| matches!(leaf, Type::Integer))
        {
            return Some(Hint::write(number.to_string()));
        }
        let mut namesakes = forms.iter().filter(|form| word(term).is_some() && form.head.eq_ignore_ascii_case(name));
        let form = namesakes.find(|form| self.checker.arguments(form, &[], term.origin).is_some())?;
        Some(Hint::write(format!("({})", form.head)))
    }

    /// The term inside the ludeme that converts it, or inside the one clause that is wanted.
    fn wrapped(&mut self, term: &'a Term, forms: &[Signature]) -> Option<Hint> {
        let is_only =
            |form: &&Signature| forms.iter().all(|other| other.returns != form.returns || other.head == form.head);
        let is_coordinate = matches!(&term.kind, TermKind::Text(text) if is_coordinate(text));
        let converters = CONVERTERS.iter().flat_map(|name| forms.iter().filter(move |form| form.spelling == *name));
        let clauses = forms.iter().filter(|form| form.spelling == form.head).filter(is_only);
        let mut converters = converters.filter(|form| form.head != "coord" || is_coordinate);
        if let Some((form, hint)) = converters.find_map(|form| Some((form, self.inside(term, form)?))) {
            return Some(match (form.head, &term.kind) {
                ("id", TermKind::Word(_)) => hint.only_if("the player's number is meant"),
                ("id", _) => hint.only_if("the number of a piece or a container is meant"),
                ("toInt", _) => hint.only_if("it is meant to count as a whole number"),
                ("sites", TermKind::Word(_)) => hint.only_if(
                    "a region from the equipment is meant; `(sites Occupied by:…)` is where a player's pieces are",
                ),
                ("sites", TermKind::Text(_)) if !is_coordinate => hint.only_if("a region from the equipment is meant"),
                _ => hint,
            });
        }
        let mut hints: Vec<Hint> = clauses.filter_map(|form| self.inside(term, form)).collect();
        let choices = distinct(hints.iter().map(|hint| hint.help.trim_start_matches("write ").to_owned()));
        if choices.len() > 1 { Some(Hint::advice(&format!("write {}", one_of(choices)))) } else { hints.pop() }
    }

    /// The term as the one argument of a form.
    fn inside(&mut self, term: &'a Term, form: &Signature) -> Option<Hint> {
        let required = form.form.slots.iter().filter(|slot| !slot.is_optional()).count();
        let slots = form.form.slots.iter().filter(|slot| required == usize::from(!slot.is_optional()));
        let unlabelled = slots.flat_map(|slot| slot.alternatives()).filter(|each| each.label.is_none());
        unlabelled.map(|each| each.ty).find_map(|ty| {
            if self.fits(term, ty) && head(term).is_none_or(|head| &*head.text != form.head) {
                return Some(Hint::around(&format!("({} ", form.head), term, ")"));
            }
            let is_item = ty.items().any(|item| self.fits(term, item));
            is_item.then(|| Hint::around(&format!("({} {{", form.head), term, "})"))
        })
    }
}

/// The sizes in `6x3`.
fn two_sizes(word: &str) -> Option<(u32, u32)> {
    let (rows, columns) = word.split_once(['x', 'X', '*'])?;
    rows.parse().ok().zip(columns.parse().ok())
}

fn is_coordinate(text: &str) -> bool {
    let row = text.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    row.len() < text.len() && row.parse::<u32>().is_ok()
}
