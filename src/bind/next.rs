//! What may come next in a call that is only partly written.

use super::check::{Checker, label};
use super::{Index, Place, Signature, Type};
use crate::expand::{Term, TermKind};

/// A place that the next argument could fill.
#[derive(Clone, Copy)]
pub struct Next {
    pub signature: Signature,
    pub place: Place,
}

impl Index {
    /// What may follow `args` in a call of `head`. `expected` is the type of the call itself, if that is known.
    ///
    /// An argument with a mistake inside it still counts as what it looks like.
    pub fn next(&self, head: &str, args: &[Term], expected: Option<Type>) -> Vec<Next> {
        let mut checker = Checker::new(self);
        self.overloads(head, expected).flat_map(|signature| checker.next(signature, args)).collect()
    }

    /// The forms of `head` that can start with `args`. Those that need nothing more come first.
    pub fn matching(&self, head: &str, args: &[Term], expected: Option<Type>) -> Vec<Signature> {
        let mut checker = Checker::new(self);
        let mut found: Vec<Signature> = self
            .overloads(head, expected)
            .filter(|signature| checker.reach(*signature, args).contains(&true))
            .collect();
        found.sort_by_cached_key(|signature| checker.arguments(signature, args, Default::default()).is_none());
        found
    }

    /// Whether some form of `head` takes just these arguments.
    #[cfg(feature = "cli")]
    pub fn takes(&self, head: &str, args: &[Term]) -> bool {
        let mut checker = Checker::new(self);
        self.overloads(head, None).any(|signature| checker.arguments(&signature, args, Default::default()).is_some())
    }

    fn overloads(&self, head: &str, expected: Option<Type>) -> impl Iterator<Item = Signature> {
        self.with_head(head).iter().copied().filter(move |form| expected.is_none_or(|ty| ty.admits(form.returns)))
    }
}

impl<'a> Checker<'a> {
    pub fn next(&mut self, signature: Signature, args: &'a [Term]) -> impl Iterator<Item = Next> + use<> {
        let open = signature.places().zip(self.reach(signature, args)).filter(|(_, open)| *open);
        open.map(move |(place, _)| Next { signature, place })
    }

    /// For each place, and then for the end of the call, whether it can come straight after `args`.
    fn reach(&mut self, signature: Signature, args: &'a [Term]) -> Vec<bool> {
        let places: Vec<Place> = signature.places().collect();
        let mut open = vec![false; places.len() + 1];
        if args.len() > places.len() {
            return open;
        }
        let skip_optional = |open: &mut [bool]| {
            for (position, place) in places.iter().enumerate() {
                open[position + 1] |= open[position] && place.is_optional();
            }
        };
        open[0] = true;
        skip_optional(&mut open);
        for arg in args {
            for (position, place) in places.iter().enumerate().rev() {
                open[position + 1] = open[position] && self.resembles(arg, *place);
            }
            open[0] = false;
            skip_optional(&mut open);
        }
        open
    }

    fn resembles(&mut self, term: &'a Term, place: Place) -> bool {
        let slot = match place {
            Place::Keyword(keyword) => return term.label.is_none() && self.keyword(term, keyword),
            Place::Slot(slot) => slot,
        };
        let mut types = slot.alternatives().into_iter().filter(|each| each.label == label(term)).map(|each| each.ty);
        match &term.kind {
            TermKind::Call { head, .. } => types.any(|ty| self.index.overloads(&head.text, Some(ty)).next().is_some()),
            TermKind::List(_) => types.any(|ty| ty.items().next().is_some()),
            _ => self.argument(term, slot).is_some(),
        }
    }
}
