//! Chooses among the names that a misspelt one may stand for, by trying each in its place.

use super::fault::{head, smallest, word};
use super::path::{counterpart, path_to, size};
use super::search::Explainer;
use super::spelling::is_synonym;
use crate::bind::check::{Checker, label};
use crate::bind::describe::{commonest_first, distinct};
use crate::bind::{Signature, Type};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::suggest::{self, likeliest};
use crate::expand::{Term, TermKind};
use crate::source::Origin;

/// The part of a term that is misspelt.
#[derive(Clone, Copy)]
enum Part {
    Head,
    Word,
    Label,
}

impl<'a> Explainer<'a> {
    pub fn correct_head(&mut self, error: Diagnostic, term: &'a Term, guess: &'static str) -> Diagnostic {
        let typed = head(term).map_or("", |head| &head.text);
        let near: Vec<_> = self.heads.near(typed).iter().map(|&(name, _)| name).collect();
        let rivals = self.rivals(term, Part::Head, guess, near);
        choose(error, typed, self.heads.contains(typed), &rivals, smallest(term))
    }

    pub fn correct_word(&mut self, error: Diagnostic, term: &'a Term, guess: &'static str) -> Diagnostic {
        let typed = word(term).unwrap_or_default();
        let near: Vec<_> = self.keywords.near(typed).iter().map(|&(name, _)| name).collect();
        let rivals = commonest_first(self.rivals(term, Part::Word, guess, near));
        let synonyms: Vec<&str> = rivals.iter().copied().filter(|name| is_synonym(typed, name)).collect();
        match synonyms[..] {
            _ if typed.is_empty() => error.correct_to(guess, term.origin, suggest::word),
            [] => choose(error, typed, self.keywords.contains(typed), &rivals, term.origin),
            [meant] => error.correct_to(meant, term.origin, suggest::word),
            _ => error.perhaps(&synonyms, suggest::word),
        }
    }

    /// `origin` is the label without its colon.
    pub fn correct_label(
        &mut self,
        error: Diagnostic,
        (term, origin): (&'a Term, Origin),
        guess: &'static str,
        forms: &[Signature],
    ) -> Diagnostic {
        let typed = label(term).unwrap_or_default();
        let rivals = self.rivals(term, Part::Label, guess, distinct(forms.iter().flat_map(Signature::labels)));
        let near = likeliest(typed, rivals);
        error.did_you_mean(typed, &near, origin, |name| (format!("`{name}:`"), name.to_owned()))
    }

    /// The guess, and those of the `others` that do as well as it in the nearest call that it mends.
    fn rivals(
        &mut self,
        term: &'a Term,
        part: Part,
        guess: &'static str,
        others: Vec<&'static str>,
    ) -> Vec<&'static str> {
        let path = path_to(self.root, term).unwrap_or_default();
        let enclosing = path[..path.len().saturating_sub(1)].iter().rposition(|term| head(term).is_some());
        let own = path.len().checked_sub(1).filter(|_| matches!(part, Part::Head));
        for scope in [enclosing, own].into_iter().flatten() {
            let route = &path[scope..];
            let kinds = self.kinds_with(route, part, guess);
            if !kinds.is_empty() {
                let does_as_well = |name: &&str| self.kinds_with(route, part, name).iter().any(|it| kinds.contains(it));
                return distinct([guess].into_iter().chain(others.into_iter().filter(does_as_well)));
            }
        }
        // Other mistakes are in the way, so any keyword of the same type as the guess may be meant.
        let slots = self.checker.index.signatures().iter().flat_map(|each| each.form.slots);
        let mut types = slots.flat_map(|slot| slot.ty.leaves()).filter(|leaf| matches!(leaf, Type::Keywords(_)));
        let family = types.find(|ty| matches!(part, Part::Word) && ty.words().any(|word| word == guess));
        distinct([guess].into_iter().chain(family.into_iter().flat_map(Type::words).filter(|it| others.contains(it))))
    }

    /// The nouns of the kinds that the start of `route` has, once `name` is written at its end.
    fn kinds_with(&mut self, route: &[&Term], part: Part, name: &str) -> Vec<&'static str> {
        if self.allowance == 0 {
            return Vec::new();
        }
        self.allowance = self.allowance.saturating_sub(size(route[0]));
        let mut copy = route[0].clone();
        match (part, counterpart(route, &mut copy)) {
            (Part::Head, Some(Term { kind: TermKind::Call { head, .. }, .. })) => head.text = name.into(),
            (Part::Label, Some(Term { label: Some(label), .. })) => label.text = name.into(),
            (Part::Word, Some(term)) => term.kind = TermKind::Word(name.into()),
            _ => {}
        }
        let index = self.checker.index;
        let (mut checker, forms) = (Checker::new(index), head(&copy).map_or(&[][..], |it| index.with_head(&it.text)));
        let fitting = forms.iter().filter(|form| checker.value(&copy, Type::Kind(form.form.returns)).is_some());
        fitting.map(|form| form.returns.noun).collect()
    }
}

/// A name that `is_real` elsewhere in the language may be just what the author meant, in a call that is wrong in
/// another way. It is replaced only by its singular, or by itself with an ending.
fn choose(error: Diagnostic, typed: &str, is_real: bool, rivals: &[&str], origin: Origin) -> Diagnostic {
    let near = likeliest(typed, rivals.iter().copied());
    let singular = |name: &str| name.trim_end_matches('s').to_lowercase();
    match near[..] {
        [] => error.perhaps(rivals, suggest::word),
        _ if is_real && !singular(near[0]).starts_with(&singular(typed)) => error.perhaps(&near, suggest::word),
        _ => error.did_you_mean(typed, &near, origin, suggest::word),
    }
}
