//! The calls of a description as they were written, for questions that no one ludeme can answer.

use super::declare::{Arg, Returned};
use super::roles::Role;
use crate::bind::{Bound, Call, Value};
use crate::compile::Builder;
use crate::source::Origin;

#[derive(Clone, Copy)]
pub struct Written<'a> {
    call: &'a Call,
    pub origin: Origin,
}

impl<'a> Written<'a> {
    /// The call that a term is, or those that it lists.
    pub fn all_in(bound: &'a Bound) -> Vec<Self> {
        match &bound.value {
            Value::Call(call) => vec![Self { call, origin: bound.origin }],
            Value::Alternative(_, inner) => Self::all_in(inner),
            Value::List(items) => items.iter().flat_map(Self::all_in).collect(),
            _ => Vec::new(),
        }
    }

    pub fn spelling(self) -> &'static str {
        self.call.spelling
    }

    pub fn is(self, spellings: &[&str]) -> bool {
        spellings.contains(&self.call.spelling)
    }

    pub fn returns<T: Returned>(self) -> bool {
        std::ptr::eq((self.call.form.returns)(), T::kind())
    }

    /// The argument that was given for a parameter of the form's declaration.
    pub fn argument(self, parameter: &str) -> Option<&'a Bound> {
        let index = self.call.form.slots.iter().position(|slot| slot.parameter == parameter)?;
        Some(bare(&self.call.args[index])).filter(|bound| !matches!(bound.value, Value::Absent))
    }

    pub fn has(self, parameter: &str) -> bool {
        self.argument(parameter).is_some()
    }

    /// Whether a label is used, whatever the parameter is called.
    pub fn has_label(self, label: &str) -> bool {
        self.call.form.slots.iter().any(|slot| slot.label == Some(label) && self.has(slot.parameter))
    }

    /// The call that was given for a parameter.
    pub fn part(self, parameter: &str) -> Option<Self> {
        Self::all_in(self.argument(parameter)?).pop()
    }

    pub fn flag(self, parameter: &str) -> Option<bool> {
        if let Value::Boolean(flag) = self.argument(parameter)?.value { Some(flag) } else { None }
    }

    pub fn literal(self, parameter: &str) -> Option<i32> {
        if let Value::Integer(number) = self.argument(parameter)?.value { Some(number) } else { None }
    }

    /// The word that was given for a parameter whose only words are those of `T`.
    pub fn word<T: Arg>(self, b: &mut Builder, parameter: &str) -> Option<T> {
        let word = self.argument(parameter).filter(|bound| matches!(bound.value, Value::Keyword(_)))?;
        T::lower(b, word).ok()
    }

    pub fn role(self, b: &mut Builder, parameter: &str) -> Option<Role> {
        self.word(b, parameter)
    }

    /// The calls among its arguments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.call.args.iter().flat_map(Self::all_in)
    }

    /// This call and every call inside it, outermost first.
    pub fn calls(self) -> impl Iterator<Item = Self> {
        self.calls_outside(&[])
    }

    /// The same, without looking into the forms with these spellings.
    pub fn calls_outside(self, closed: &[&str]) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let call = waiting.pop()?;
            if !call.is(closed) {
                let first = waiting.len();
                waiting.extend(call.parts());
                waiting[first..].reverse();
            }
            Some(call)
        })
    }

    pub fn find(self, spellings: &[&str]) -> Option<Self> {
        self.calls().find(|call| call.is(spellings))
    }

    /// The strings among its own arguments.
    pub fn texts(self) -> Vec<&'a str> {
        fn texts(bound: &Bound) -> Vec<&str> {
            match &bare(bound).value {
                Value::Text(text) => vec![text],
                Value::List(items) => items.iter().flat_map(texts).collect(),
                _ => Vec::new(),
            }
        }
        self.call.args.iter().flat_map(texts).collect()
    }
}

/// A term without the record of which alternative it is.
fn bare(bound: &Bound) -> &Bound {
    if let Value::Alternative(_, inner) = &bound.value { bare(inner) } else { bound }
}
