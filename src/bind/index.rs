//! Forms, found by their head or by what they return.

use rustc_hash::FxHashMap;

use super::{Form, Kind, Signature, Type};

/// Ludii also knows each operator by a name.
const OPERATOR_NAMES: [(&str, &str); 12] = [
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "mod"),
    ("^", "pow"),
    ("=", "equals"),
    ("!=", "notEqual"),
    ("<", "lt"),
    ("<=", "le"),
    (">", "gt"),
    (">=", "ge"),
];

pub struct Index {
    all: Vec<Signature>,
    by_head: FxHashMap<&'static str, Vec<Signature>>,
}

impl Index {
    /// Where several forms fit a call, the one given first wins.
    pub fn new(forms: impl IntoIterator<Item = &'static Form>) -> Self {
        let all: Vec<Signature> = forms.into_iter().flat_map(Form::signatures).collect();
        let mut by_head = FxHashMap::<_, Vec<_>>::default();
        for signature in &all {
            by_head.entry(signature.head).or_default().push(*signature);
        }
        for (operator, name) in OPERATOR_NAMES {
            if let Some(forms) = by_head.get(operator).cloned() {
                by_head.entry(name).or_default().extend(forms);
            }
        }
        Self { all, by_head }
    }

    /// Every spelling of every form, in declaration order.
    pub fn signatures(&self) -> &[Signature] {
        &self.all
    }

    pub fn with_head(&self, head: &str) -> &[Signature] {
        self.by_head.get(head).map_or(&[], Vec::as_slice)
    }

    /// The forms that may be written where a `ty` is expected.
    pub fn of_type(&self, ty: Type) -> impl Iterator<Item = &Signature> {
        let kinds = ty.leaves().into_iter().filter_map(|leaf| match leaf {
            Type::Kind(kind) => Some(kind()),
            _ => None,
        });
        kinds.flat_map(|kind| self.returning(kind))
    }

    pub fn returning(&self, kind: &'static Kind) -> impl Iterator<Item = &Signature> {
        self.all.iter().filter(move |signature| signature.returns == kind)
    }
}
