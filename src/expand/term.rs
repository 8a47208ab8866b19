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
