//! Decides which form each call is, and which slot each argument fills.

use std::ptr;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use tiny_sort::stable::sort_by_key;

use super::form::constant;
use super::{Bound, Call, Index, Kind, Signature, Slot, Type, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Term, TermKind};
use crate::source::Origin;

/// The most slots that a form may have.
pub const MAX_SLOTS: usize = u64::BITS as usize - 1;

/// Something that binds only because Ludii lets it.
enum Doubt<'a> {
    Case { word: &'a str, right: &'static str },
    ItemLabel(&'a str),
}

pub(super) struct Checker<'a> {
    pub index: &'a Index,
    /// Each call is matched against a kind only once, which keeps the work linear.
    calls: FxHashMap<(*const Term, *const Kind), Option<Arc<Call>>>,
    doubts: Vec<(Origin, Doubt<'a>)>,
    /// Whether anything matched only because it had been reported already.
    pub met_error: bool,
}

impl<'a> Checker<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self { index, calls: FxHashMap::default(), doubts: Vec::new(), met_error: false }
    }

    /// Checks a term and its label against a slot.
    pub fn argument(&mut self, term: &'a Term, slot: &Slot) -> Option<Bound> {
        self.labelled(term, slot.ty, slot.label, label(term))
    }

    /// Checks a term whatever its label, as Ludii does with the items of a list.
    pub fn value(&mut self, term: &'a Term, ty: Type) -> Option<Bound> {
        let value = match (ty, &term.kind) {
            (_, TermKind::Error) => {
                self.met_error = true;
                Value::Error
            }
            (Type::Optional(_) | Type::Choice(_), _) => return self.labelled(term, ty, None, None),
            (Type::Kind(kind), _) => self.kind(term, kind())?,
            (Type::List(item), TermKind::List(items)) => {
                let bounds = items.iter().map(|term| self.value(term, *item)).collect::<Option<_>>()?;
                let labels = items.iter().filter_map(|term| term.label.as_ref());
                self.doubts.extend(labels.map(|label| (label.origin, Doubt::ItemLabel(&label.text))));
                Value::List(bounds)
            }
            (Type::Text, TermKind::Text(text)) => Value::Text(text.clone()),
            (Type::Integer, _) => Value::Integer(integer(term)?),
            (Type::Float, TermKind::Float(number)) => Value::Float(*number),
            (Type::Float, _) => Value::Float(integer(term)? as f32),
            (Type::Boolean, TermKind::Word(word)) => {
                let right = ["True", "False"].into_iter().find(|right| right.eq_ignore_ascii_case(word))?;
                self.note_case(term.origin, word, right);
                Value::Boolean(right == "True")
            }
            (Type::Keywords(keywords), TermKind::Word(_)) => {
                Value::Keyword(keywords.words.iter().position(|keyword| self.keyword(term, keyword))?)
            }
            _ => return None,
        };
        Some(Bound { origin: term.origin, value })
    }

    fn labelled(&mut self, term: &'a Term, ty: Type, wanted: Option<&str>, given: Option<&str>) -> Option<Bound> {
        match ty {
            Type::Optional(inner) => self.labelled(term, *inner, wanted, given),
            Type::Choice(alternatives) => alternatives.iter().enumerate().find_map(|(position, alternative)| {
                let inner = self.labelled(term, alternative.ty, alternative.label.or(wanted), given)?;
                Some(Bound { origin: term.origin, value: Value::Alternative(position, Arc::new(inner)) })
            }),
            _ if wanted == given || (given.is_none() && matches!(term.kind, TermKind::Error)) => self.value(term, ty),
            _ => None,
        }
    }

    fn kind(&mut self, term: &'a Term, kind: &'static Kind) -> Option<Value> {
        self.call(term, kind).map(Value::Call).or_else(|| {
            let mut conversions = kind.conversions.iter().enumerate();
            conversions.find_map(|(position, ty)| Some(Value::Alternative(position, Arc::new(self.value(term, *ty)?))))
        })
    }

    fn call(&mut self, term: &'a Term, kind: &'static Kind) -> Option<Arc<Call>> {
        let TermKind::Call { head, args } = &term.kind else { return None };
        let mut candidates = self.index.with_head(&head.text).iter().filter(|form| form.returns == kind).peekable();
        candidates.peek()?;
        let key = (ptr::from_ref(term), ptr::from_ref(kind));
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }
        let call = candidates.find_map(|signature| {
            let args = self.arguments(signature, args, term.origin)?;
            Some(Arc::new(Call::new(signature.form, signature.spelling, args)))
        });
        self.calls.insert(key, call.clone());
        call
    }

    /// Checks all that follows the head of a call, and gives one result for each slot.
    pub fn arguments(&mut self, signature: &Signature, args: &'a [Term], call: Origin) -> Option<Vec<Bound>> {
        let rest = signature.keywords().try_fold(args, |args, keyword| {
            let (first, rest) = args.split_first()?;
            (first.label.is_none() && self.keyword(first, keyword)).then_some(rest)
        })?;
        self.align(rest, signature.form.slots, call)
    }

    /// Places the arguments in order, each in the earliest slot that leaves a place for the rest.
    fn align(&mut self, args: &'a [Term], slots: &[Slot], call: Origin) -> Option<Vec<Bound>> {
        if args.len() > slots.len() {
            return None;
        }
        let absent = || Bound { origin: call, value: Value::Absent };
        let mut placed = Vec::with_capacity(slots.len());
        // For each argument, the slots from which the search has already gone on.
        let mut tried: SmallVec<[u64; 16]> = smallvec![0; args.len() + 1];
        let mut next = 0;
        while placed.len() < slots.len() || next < args.len() {
            let slot = placed.len();
            if args.len() - next <= slots.len() - slot && tried[next] & 1 << slot == 0 {
                tried[next] |= 1 << slot;
                if let Some(bound) = args.get(next).and_then(|term| self.argument(term, &slots[slot])) {
                    placed.push(bound);
                    next += 1;
                    continue;
                }
                if slots[slot].is_optional() {
                    placed.push(absent());
                    continue;
                }
            }
            // A dead end: leave out the last optional slot that was filled.
            loop {
                if !matches!(placed.pop()?.value, Value::Absent) {
                    next -= 1;
                    if slots[placed.len()].is_optional() {
                        break placed.push(absent());
                    }
                }
            }
        }
        Some(placed)
    }

    /// Ludii capitalises a word's first letter before looking it up.
    pub fn keyword(&mut self, term: &'a Term, keyword: &'static str) -> bool {
        let TermKind::Word(word) = &term.kind else { return false };
        let same = word.eq_ignore_ascii_case(keyword) && word.get(1..) == keyword.get(1..);
        if same {
            self.note_case(term.origin, word, keyword);
        }
        same
    }

    fn note_case(&mut self, origin: Origin, word: &'a str, right: &'static str) {
        if word != right {
            self.doubts.push((origin, Doubt::Case { word, right }));
        }
    }

    /// One warning for each doubtful place met so far, however often it was expanded.
    pub fn warnings(&mut self) -> Vec<Diagnostic> {
        sort_by_key(&mut self.doubts, |(origin, _)| *origin);
        self.doubts.dedup_by_key(|(origin, _)| origin.span);
        let warning = |(origin, doubt)| match doubt {
            Doubt::Case { word, right } => {
                Diagnostic::warning(Code::WrongCase, format!("`{word}` should be written `{right}`"))
                    .at(origin, format!("read as `{right}`"))
                    .fix(format!("write `{right}`"), origin, right)
            }
            Doubt::ItemLabel(label) => {
                Diagnostic::warning(Code::IgnoredLabel, format!("the label `{label}:` means nothing in a list"))
                    .at(origin, "ignored")
                    .help("remove it, or move the argument out of the braces")
            }
        };
        self.doubts.drain(..).map(warning).collect()
    }
}

pub(super) fn label(term: &Term) -> Option<&str> {
    term.label.as_ref().map(|label| &*label.text)
}

fn integer(term: &Term) -> Option<i32> {
    match &term.kind {
        TermKind::Int(number) => Some(*number),
        TermKind::Word(word) => constant(word),
        _ => None,
    }
}
