//! A description after expansion: no defines, options or ranges are left.

use std::sync::Arc;

use crate::source::Origin;

/// A word with its place: the head of a call, or a label without its colon.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: Arc<str>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub label: Option<Name>,
    pub kind: TermKind,
    /// The value alone, without its label.
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TermKind {
    Call {
        head: Name,
        args: Vec<Term>,
    },
    List(Vec<Term>),
    Text(Arc<str>),
    Word(Arc<str>),
    Int(i32),
    Float(f32),
    /// Already reported. It binds to any type, so that one mistake gives one error.
    Error,
}

impl Term {
    pub fn head(&self) -> Option<&str> {
        if let TermKind::Call { head, .. } = &self.kind { Some(&head.text) } else { None }
    }

    /// The arguments of a call, with every `{ }` taken away.
    pub fn arguments(&self) -> Vec<&Term> {
        fn open(term: &Term) -> Vec<&Term> {
            if let TermKind::List(items) = &term.kind { items.iter().flat_map(open).collect() } else { vec![term] }
        }
        if let TermKind::Call { args, .. } = &self.kind { args.iter().flat_map(open).collect() } else { Vec::new() }
    }

    /// The items of each section of the metadata that has this name.
    pub fn section(&self, name: &str) -> Vec<&Term> {
        let sections = self.arguments().into_iter().filter(|section| section.head() == Some(name));
        sections.flat_map(Term::arguments).collect()
    }
}
