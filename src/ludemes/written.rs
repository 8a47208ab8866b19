//! The calls of a description as they were written, for questions that no one ludeme can answer.

use super::declare::{Arg, Returned};
use super::roles::Role;
use crate::bind::{Bound, Call, Slot, Type, Value};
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

    /// The arguments that were given.
    pub fn arguments(self) -> impl Iterator<Item = Argument<'a>> {
        let given = self.call.form.slots.iter().zip(&self.call.args);
        given
            .filter(|(_, bound)| !matches!(bound.value, Value::Absent))
            .map(move |(slot, bound)| Argument { owner: self, slot, label: slot.label, ty: slot.ty, bound }.chosen())
    }

    /// The argument at the end of a path of parameters and labels, such as `to apply if:`.
    pub fn given(self, path: &str) -> Option<Argument<'a>> {
        if let Some((outer, last)) = path.rsplit_once(' ') {
            return self.given(outer)?.call()?.given(last);
        }
        self.arguments().find(|argument| match path.strip_suffix(':') {
            Some(label) => argument.label == Some(label),
            None => argument.slot.parameter == path,
        })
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
        self.given(parameter)?.flag()
    }

    pub fn literal(self, parameter: &str) -> Option<i32> {
        self.given(parameter)?.literal()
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

/// An argument that a call was given.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub owner: Written<'a>,
    pub slot: &'static Slot,
    pub label: Option<&'static str>,
    /// The alternative of the slot that it fills.
    ty: Type,
    bound: &'a Bound,
}

impl<'a> Argument<'a> {
    /// Follows the choices by which it was matched to its slot.
    fn chosen(self) -> Self {
        match (self.ty, &self.bound.value) {
            (Type::Optional(&ty), _) => Self { ty, ..self }.chosen(),
            (Type::Choice(members), Value::Alternative(position, bound)) => {
                let member = members[*position];
                Self { label: member.label.or(self.label), ty: member.ty, bound, ..self }.chosen()
            }
            _ => self,
        }
    }

    pub fn origin(self) -> Origin {
        self.bound.origin
    }

    /// Whether it was read as a `T`, which is a kind or a set of keywords.
    pub fn is<T: Arg>(self) -> bool {
        match (self.ty, T::TYPE) {
            (Type::Kind(own), Type::Kind(other)) => own() == other(),
            (Type::Keywords(own), Type::Keywords(other)) => own.noun == other.noun,
            _ => false,
        }
    }

    pub fn call(self) -> Option<Written<'a>> {
        let bound = bare(self.bound);
        if let Value::Call(call) = &bound.value { Some(Written { call, origin: bound.origin }) } else { None }
    }

    /// The same, if it is a `then` or a clause such as `from`, which are known by their heads.
    pub fn clause(self) -> Option<Written<'a>> {
        self.call().filter(|call| call.is(&["then"]) || (call.call.form.returns)().noun.ends_with(" clause"))
    }

    /// How many items it has, if it is a list.
    pub fn items(self) -> Option<usize> {
        if let Value::List(items) = &bare(self.bound).value { Some(items.len()) } else { None }
    }

    pub fn flag(self) -> Option<bool> {
        if let Value::Boolean(flag) = bare(self.bound).value { Some(flag) } else { None }
    }

    pub fn literal(self) -> Option<i32> {
        if let Value::Integer(number) = bare(self.bound).value { Some(number) } else { None }
    }

    pub fn word(self) -> Option<&'static str> {
        match (self.ty, &self.bound.value) {
            (Type::Keywords(keywords), Value::Keyword(position)) => Some(keywords.words[*position]),
            (Type::Kind(kind), Value::Alternative(position, bound)) => {
                Self { ty: kind().conversions[*position], bound, ..self }.chosen().word()
            }
            _ => None,
        }
    }
}

/// A term without the record of which alternative it is.
fn bare(bound: &Bound) -> &Bound {
    if let Value::Alternative(_, inner) = &bound.value { bare(inner) } else { bound }
}
