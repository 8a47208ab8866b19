//! Forms, found by their head or by what they return.

use rustc_hash::FxHashMap;

use super::{Form, Kind, Signature};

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
        Self { all, by_head }
    }

    /// Every spelling of every form, in declaration order.
    pub fn signatures(&self) -> &[Signature] {
        &self.all
    }

    pub fn with_head(&self, head: &str) -> &[Signature] {
        self.by_head.get(head).map_or(&[], Vec::as_slice)
    }

    pub fn returning(&self, kind: &'static Kind) -> impl Iterator<Item = &Signature> {
        self.all.iter().filter(move |signature| signature.returns == kind)
    }
}
