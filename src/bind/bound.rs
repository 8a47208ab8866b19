//! A term that has been matched to its type.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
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
    pub digest: TextDigest,
}

/// Equal for calls that are written alike, wherever they stand.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct TextDigest(u64);

impl TextDigest {
    /// Another digest, which follows from this one and a detail.
    pub fn with(self, detail: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one((self, detail)))
    }
}

impl Call {
    pub fn new(form: &'static Form, spelling: &'static str, args: Vec<Bound>) -> Self {
        let digest = TextDigest(0).with((std::ptr::from_ref(form), spelling, &args));
        Self { form, spelling, args, digest }
    }
}

impl Hash for Bound {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.value).hash(state);
        match &self.value {
            Value::Absent | Value::Error => {}
            Value::Text(text) => text.hash(state),
            Value::Integer(number) => number.hash(state),
            Value::Float(number) => number.to_bits().hash(state),
            Value::Boolean(value) => value.hash(state),
            Value::Keyword(place) => place.hash(state),
            Value::List(items) => items.hash(state),
            Value::Alternative(place, chosen) => (place, chosen).hash(state),
            Value::Call(call) => call.digest.hash(state),
        }
    }
}
