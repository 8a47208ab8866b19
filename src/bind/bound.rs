//! A term that has been matched to its type.

use std::sync::Arc;

use super::Form;
use crate::source::Origin;

/// A checked term. Its shape follows the [`Type`](super::Type) that it was checked against. Clones share their parts.
#[derive(Clone)]
pub struct Bound {
    pub origin: Origin,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    /// An optional argument that was left out. Its origin is the call's.
    Absent,
    Text(Arc<str>),
    Integer(i32),
    Float(f32),
    Boolean(bool),
    /// A position among the type's words.
    Keyword(usize),
    List(Arc<[Bound]>),
    /// A position among a choice's alternatives, or among a kind's conversions.
    Alternative(usize, Arc<Bound>),
    Call(Arc<Call>),
    /// Stands for a term that was already reported. It never leaves the binder.
    Error,
}

pub struct Call {
    pub form: &'static Form,
    pub spelling: &'static str,
    /// One for each slot of the form.
    pub args: Vec<Bound>,
}
