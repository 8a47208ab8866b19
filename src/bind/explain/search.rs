//! The cheapest account of one term as one type.

use std::{ptr, slice};

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::MOST_ARGUMENTS;
use super::fault::{MOST_FAULTS, Problem, Reading, Repair, cheapest, children, cost, head, word};
use super::spelling::Vocabulary;
use crate::bind::check::Checker;
use crate::bind::describe::distinct;
use crate::bind::{Kind, Signature, Type};
use crate::expand::{Term, TermKind};

/// The most faulty calls and lists that are looked into. The mistakes in the others wait for the next run.
const MOST_EXAMINED: usize = 2000;
const MOST_RECHECKED: usize = 1_000_000;

pub struct Explainer<'a> {
    pub checker: Checker<'a>,
    /// The whole term that is being explained.
    pub root: &'a Term,
    /// How many more terms may be checked again, in copies that try out a correction.
    pub allowance: usize,
    pub heads: Vocabulary<'a>,
    pub keywords: Vocabulary<'a>,
    calls: FxHashMap<(*const Term, *const Kind), Option<Repair<'a>>>,
    intrinsic: FxHashMap<*const Term, Repair<'a>>,
    examined: FxHashSet<*const Term>,
}

impl<'a> Explainer<'a> {
    pub fn new(checker: Checker<'a>, root: &'a Term) -> Self {
        let (heads, keywords) = (Vocabulary::heads(checker.index), Vocabulary::keywords(checker.index));
        Self {
            checker,
            root,
            allowance: MOST_RECHECKED,
            heads,
            keywords,
            calls: FxHashMap::default(),
            intrinsic: FxHashMap::default(),
            examined: FxHashSet::default(),
        }
    }

    /// Whether a faulty term is past the limit. If so it is taken to fit anywhere, which favours no reading.
    fn is_let_off(&mut self, term: &'a Term) -> bool {
        if self.examined.len() < MOST_EXAMINED && !children(term).is_empty() {
            self.examined.insert(term);
        }
        !children(term).is_empty() && !self.examined.contains(&ptr::from_ref(term))
    }

    pub fn fits(&mut self, term: &'a Term, ty: Type) -> bool {
        self.checker.value(term, ty).is_some()
    }

    /// A kind as which the term has no mistake.
    pub fn kind_of(&mut self, term: &'a Term) -> Option<&'static Kind> {
        let signatures = self.checker.index.with_head(&head(term)?.text);
        signatures.iter().find(|each| self.fits(term, Type::Kind(each.form.returns))).map(|each| each.returns)
    }

    /// The term, whatever its label, as a `ty`.
    pub fn value(&mut self, term: &'a Term, ty: Type) -> Repair<'a> {
        if self.fits(term, ty) || self.is_let_off(term) {
            return Repair::default();
        }
        let near = cheapest(ty.leaves().into_iter().filter_map(|leaf| self.near_miss(term, leaf)));
        match near {
            Some(near) if matches!(term.kind, TermKind::List(_)) => near,
            Some(near) => near.or(Some(self.misfit(term, ty))),
            None => self.misfit(term, ty),
        }
    }

    /// The term as something other than the `ty` that is wanted.
    fn misfit(&mut self, term: &'a Term, ty: Type) -> Repair<'a> {
        if let Some(unknown) = self.unknown_head(term, Some(ty)) {
            return unknown;
        }
        let index = self.checker.index;
        let has_form =
            head(term).is_some_and(|head| index.with_head(&head.text).iter().any(|it| ty.admits(it.returns)));
        Repair::new(cost::WRONG_TYPE - u32::from(has_form), Problem::WrongType(ty), term).and(self.intrinsic(term))
    }

    /// The term as a call of no ludeme at all, if that is what it is.
    pub fn unknown_head(&mut self, term: &'a Term, expected: Option<Type>) -> Option<Repair<'a>> {
        if !self.checker.index.with_head(&head(term)?.text).is_empty() {
            return None;
        }
        let own = Repair::new(cost::UNKNOWN_HEAD, Problem::UnknownHead(expected), term);
        Some(own.and(self.all_intrinsic(children(term))))
    }

    /// The mistakes that a term has wherever it is put.
    pub fn intrinsic(&mut self, term: &'a Term) -> Repair<'a> {
        if !matches!(term.kind, TermKind::Call { .. } | TermKind::List(_)) {
            return Repair::default();
        }
        if let Some(known) = self.intrinsic.get(&ptr::from_ref(term)) {
            return known.clone();
        }
        let repair = match head(term) {
            None => self.all_intrinsic(children(term)),
            Some(_) if self.kind_of(term).is_some() => Repair::default(),
            Some(_) if self.is_let_off(term) => Repair::default(),
            Some(head) => {
                let kinds = distinct(self.candidates(&head.text).into_iter().map(|(form, _)| form.returns));
                let as_form = cheapest(kinds.into_iter().filter_map(|kind| self.call(term, kind)));
                cheapest(as_form.into_iter().chain(self.unknown_head(term, None))).unwrap_or(Repair::silent(1))
            }
        };
        self.intrinsic.insert(term, repair.clone());
        repair
    }

    pub fn all_intrinsic(&mut self, terms: &'a [Term]) -> Repair<'a> {
        let faulty = terms.iter().map(|term| self.intrinsic(term)).filter(|repair| repair.cost > 0);
        faulty.take(MOST_FAULTS).fold(Repair::default(), Repair::and)
    }

    /// The term as a faulty attempt at `leaf`.
    fn near_miss(&mut self, term: &'a Term, leaf: Type) -> Option<Repair<'a>> {
        let near_type = || Repair::new(cost::NEAR_TYPE, Problem::WrongType(leaf), term);
        let alone = slice::from_ref(term);
        match (&term.kind, leaf) {
            (_, Type::List(item)) if self.fits(term, *item) => {
                Some(Repair::new(cost::BRACES, Problem::NeedsBraces(alone), term))
            }
            (TermKind::List(items), Type::List(item)) => Some(self.items(items, *item)),
            (TermKind::List(items), _) => (items.len() == 1 && self.fits(&items[0], leaf))
                .then(|| Repair::new(cost::BRACES, Problem::SurplusBraces, term)),
            (TermKind::Call { .. }, Type::List(item)) => {
                let inner = self.as_item(term, *item)?;
                Some(Repair::new(cost::BRACES, Problem::NeedsBraces(alone), term).and(inner))
            }
            // A sound call of another kind is looked into only if it comes to be blamed.
            (TermKind::Call { .. }, Type::Kind(kind)) if self.kind_of(term).is_none() => self.call(term, kind()),
            (TermKind::Call { .. }, Type::Kind(_)) => None,
            (TermKind::Call { head, args }, _) if args.is_empty() => {
                let word = leaf.words().find(|word| word.eq_ignore_ascii_case(&head.text))?;
                let exact = word == &*head.text || !self.heads.contains(&head.text);
                Some(if exact { Repair::new(cost::BRACKETS, Problem::SurplusBrackets, term) } else { near_type() })
            }
            (TermKind::Word(_), Type::Kind(_)) => self.unbracketed(alone, leaf),
            (TermKind::Word(word), Type::Text) => (!self.keywords.contains(word)).then(near_type),
            (TermKind::Word(_), _) => self.misspelt(term, |meant| leaf.words().any(|word| word == meant)),
            (TermKind::Text(text), _) => leaf.words().any(|word| word == &**text).then(near_type),
            _ => None,
        }
    }

    /// The term as a faulty item of a list, unless it is something else altogether.
    pub fn as_item(&mut self, term: &'a Term, item: Type) -> Option<Repair<'a>> {
        if self.fits(term, item) || self.is_let_off(term) {
            return Some(Repair::default());
        }
        let kinds = item.leaves().into_iter().filter(|leaf| matches!(leaf, Type::Kind(_)) && head(term).is_some());
        let repair = cheapest(kinds.filter_map(|kind| self.near_miss(term, kind)))?;
        (repair.cost < self.intrinsic(term).cost.saturating_add(cost::BRACES)).then_some(repair)
    }

    /// However many of its items are of the wrong type, a list costs about as much as one argument of the wrong type.
    fn items(&mut self, items: &'a [Term], item: Type) -> Repair<'a> {
        let (mut all, mut unavoidable, mut faulty, mut misfits) = (Repair::default(), 0u32, 0, 0);
        let mut rest = items;
        while let Some(term) = rest.first()
            && faulty < MOST_FAULTS
        {
            let mut lengths = (2..=rest.len().min(MOST_ARGUMENTS)).rev().filter(|_| word(term).is_some());
            let call = lengths.find_map(|length| Some((length, self.unbracketed(&rest[..length], item)?)));
            let (length, repair) = call.unwrap_or_else(|| (1, self.value(term, item)));
            rest = &rest[length..];
            let intrinsic = self.intrinsic(term).cost;
            faulty += usize::from(repair.cost > 0);
            unavoidable = unavoidable.saturating_add(intrinsic);
            misfits += usize::from(repair.cost.saturating_sub(intrinsic) >= cost::BRACES);
            all = all.and(repair);
        }
        let count = items.len().min(MOST_FAULTS);
        if misfits == count && unavoidable == 0 && items.iter().all(|term| head(term).is_none()) {
            all.faults.truncate(1);
        }
        let share = (10 * misfits / count.max(1)) as u32;
        all.cost = all.cost.min(unavoidable.saturating_add(cost::WRONG_TYPE - 11 + share));
        all
    }

    pub fn misspelt(&mut self, term: &'a Term, accepts: impl Fn(&str) -> bool) -> Option<Repair<'a>> {
        let near = self.keywords.near(word(term)?);
        let (meant, cost) = near.iter().filter(|(meant, _)| accepts(meant)).min_by_key(|(_, cost)| *cost)?;
        Some(Repair::new(*cost, Problem::MisspeltWord(meant), term))
    }

    /// A word and what follows it, as a call that has lost its brackets.
    pub fn unbracketed(&mut self, terms: &'a [Term], ty: Type) -> Option<Repair<'a>> {
        let (first, args) = terms.split_first()?;
        let mut forms = self.checker.index.with_head(word(first)?).iter().filter(|form| ty.admits(form.returns));
        forms
            .any(|form| self.checker.arguments(form, args, first.origin).is_some())
            .then(|| Repair::new(cost::BRACKETS, Problem::NeedsBrackets(terms), first))
    }

    /// The forms that a head names or might be a slip for, with the cost of the slip.
    fn candidates(&mut self, head: &'a str) -> Vec<(Signature, u32)> {
        let index = self.checker.index;
        let near = self.heads.near(head);
        let heads = [(head, 0)].into_iter().chain(near.iter().copied());
        heads.flat_map(|(head, cost)| index.with_head(head).iter().map(move |form| (*form, cost))).collect()
    }

    /// A call as the nearest form that returns `kind`.
    pub fn call(&mut self, call: &'a Term, kind: &'static Kind) -> Option<Repair<'a>> {
        let TermKind::Call { head, args } = &call.kind else { return None };
        let key = (ptr::from_ref(call), ptr::from_ref(kind));
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }

        let mut best: Option<Repair<'a>> = None;
        for (signature, slip) in self.candidates(&head.text) {
            if signature.returns != kind || best.as_ref().is_some_and(|best| best.cost <= slip) {
                continue;
            }
            let spelling = match slip {
                0 => Repair::default(),
                _ => Repair::new(slip, Problem::MisspeltHead(signature.head), call),
            };
            let repair = spelling.and(self.arguments(Reading { call, head, args, signature }));
            best = cheapest(best.into_iter().chain([repair]));
        }
        self.calls.insert(key, best.clone());
        best
    }
}
