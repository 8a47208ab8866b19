//! The Rust types that a form's parameters may have.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Lowered;
use crate::bind::{Alternative, Bound, Type, Value};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Origin;

/// A Rust type that can be written as an argument.
pub trait Arg: Sized + 'static {
    const TYPE: Type;

    /// Lowers a term that was checked against [`Self::TYPE`].
    fn lower(b: &mut Builder, bound: &Bound) -> Lowered<Self>;
}

/// The binder checked a term against one type and it was lowered as another, which no description can bring about.
#[cold]
pub fn mismatch(origin: Origin) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, "internal error: an argument was read as the wrong type").at(origin, "")
}

pub fn keyword<T: Clone>(words: &[T], bound: &Bound) -> Lowered<T> {
    match bound.value {
        Value::Keyword(position) => Ok(words[position].clone()),
        _ => Err(mismatch(bound.origin)),
    }
}

pub(super) type Lower<T> = fn(&mut Builder, &Bound) -> Lowered<T>;

pub fn alternative<T>(alternatives: &[Lower<T>], b: &mut Builder, bound: &Bound) -> Lowered<T> {
    match &bound.value {
        Value::Alternative(position, inner) => alternatives[*position](b, inner),
        _ => Err(mismatch(bound.origin)),
    }
}

macro_rules! literals {
    ($($ty:ty: $variant:ident),*) => {$(
        impl Arg for $ty {
            const TYPE: Type = Type::$variant;

            fn lower(_: &mut Builder, bound: &Bound) -> Lowered<Self> {
                match &bound.value {
                    Value::$variant(value) => Ok(*value),
                    _ => Err(mismatch(bound.origin)),
                }
            }
        }
    )*};
}

literals!(i32: Integer, f32: Float, bool: Boolean);

impl Arg for String {
    const TYPE: Type = Type::Text;

    fn lower(_: &mut Builder, bound: &Bound) -> Lowered<Self> {
        match &bound.value {
            Value::Text(text) => Ok(Self::from(&**text)),
            _ => Err(mismatch(bound.origin)),
        }
    }
}

impl<T: Arg> Arg for Option<T> {
    const TYPE: Type = Type::Optional(&T::TYPE);

    fn lower(b: &mut Builder, bound: &Bound) -> Lowered<Self> {
        match bound.value {
            Value::Absent => Ok(None),
            _ => T::lower(b, bound).map(Some),
        }
    }
}

impl<T: Arg> Arg for Vec<T> {
    const TYPE: Type = Type::List(&T::TYPE);

    fn lower(b: &mut Builder, bound: &Bound) -> Lowered<Self> {
        let Value::List(items) = &bound.value else { return Err(mismatch(bound.origin)) };
        let mut lowered = Self::with_capacity(items.len());
        each_item(b, items, &mut |b, item| T::lower(b, item).map(|value| lowered.push(value)))?;
        Ok(lowered)
    }
}

/// Goes on past a failure, so that one run finds several. The first is returned and the others are reported.
fn each_item(
    b: &mut Builder,
    items: &[Bound],
    lower: &mut dyn FnMut(&mut Builder, &Bound) -> Lowered<()>,
) -> Lowered<()> {
    let mut outcome = Ok(());
    for item in items {
        match lower(b, item) {
            Err(error) if outcome.is_err() => b.report(error),
            Err(error) => outcome = Err(error),
            Ok(()) => {}
        }
    }
    outcome
}

/// An item, or a list of them.
#[derive(Clone, Debug, PartialEq)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T: Arg> Arg for OneOrMany<T> {
    const TYPE: Type =
        Type::Choice(&[Alternative { label: None, ty: T::TYPE }, Alternative { label: None, ty: Vec::<T>::TYPE }]);

    fn lower(b: &mut Builder, bound: &Bound) -> Lowered<Self> {
        alternative(&[|b, bound| Ok(vec![T::lower(b, bound)?]), Vec::lower], b, bound).map(Self)
    }
}

/// An argument with the place where it was written, for a body that may have to blame it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct At<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Arg> Arg for At<T> {
    const TYPE: Type = T::TYPE;

    fn lower(b: &mut Builder, bound: &Bound) -> Lowered<Self> {
        Ok(Self { value: T::lower(b, bound)?, origin: bound.origin })
    }
}

/// An argument that is checked with the rest, but lowered only on request, and as often as asked.
pub struct Later<T> {
    bound: Bound,
    lowers_to: PhantomData<fn() -> T>,
}

impl<T: Arg> Later<T> {
    /// `bound` must have been checked against `T::TYPE`.
    pub(in crate::ludemes) fn new(bound: Bound) -> Self {
        Self { bound, lowers_to: PhantomData }
    }

    pub fn lower(&self, b: &mut Builder) -> Lowered<T> {
        T::lower(b, &self.bound)
    }

    pub fn origin(&self) -> Origin {
        self.bound.origin
    }

    /// The checked term, for looking at how it was written.
    pub fn bound(&self) -> &Bound {
        &self.bound
    }
}

impl<T> Clone for Later<T> {
    fn clone(&self) -> Self {
        Self { bound: self.bound.clone(), lowers_to: PhantomData }
    }
}

impl<T> fmt::Debug for Later<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Later").field(&self.bound.origin).finish()
    }
}

impl<T: Arg> Arg for Later<T> {
    const TYPE: Type = T::TYPE;

    fn lower(_: &mut Builder, bound: &Bound) -> Lowered<Self> {
        Ok(Self::new(bound.clone()))
    }
}
