//! Questions about where the checked rules use each form.

use crate::bind::{Bound, Call, Type, Value};

/// One call of a ludeme.
#[derive(Clone, Copy)]
pub(super) struct Use<'a>(&'a Call);

/// One argument of a call, which may have been left out.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a>(Option<(&'a Bound, Type)>);

impl<'a> Use<'a> {
    pub fn root(bound: &'a Bound) -> Option<Self> {
        match &bound.value {
            Value::Call(call) => Some(Self(call)),
            _ => None,
        }
    }

    /// Whether it has one of these spellings.
    pub fn is(self, spellings: &[&str]) -> bool {
        spellings.contains(&self.0.spelling)
    }

    pub fn gives(self, noun: &str) -> bool {
        (self.0.form.returns)().noun == noun
    }

    /// Whether it is a move or an effect with one of these spellings.
    pub fn does(self, spellings: &[&str]) -> bool {
        self.is(spellings) && self.gives("moves")
    }

    /// The argument that was given this label, or else that fills the parameter of this name.
    pub fn arg(self, name: &str) -> Argument<'a> {
        let mut given =
            self.0.form.slots.iter().zip(&self.0.args).filter(|(_, arg)| !matches!(arg.value, Value::Absent));
        let found = given.find(|(slot, _)| slot.label == Some(name) || slot.parameter.trim_start_matches('_') == name);
        Argument(found.map(|(slot, arg)| (arg, slot.ty)))
    }

    /// Whether this call, or any inside it, passes a test.
    pub fn any(self, test: &dyn Fn(Use<'a>) -> bool) -> bool {
        test(self) || self.0.args.iter().any(|arg| any_within(arg, test))
    }

    pub fn has(self, spellings: &[&str]) -> bool {
        self.any(&|call| call.is(spellings))
    }
}

fn any_within<'a>(bound: &'a Bound, test: &dyn Fn(Use<'a>) -> bool) -> bool {
    match &bound.value {
        Value::Call(call) => Use(call).any(test),
        Value::List(items) => items.iter().any(|item| any_within(item, test)),
        Value::Alternative(_, inner) => any_within(inner, test),
        _ => false,
    }
}

impl<'a> Argument<'a> {
    pub fn is_given(self) -> bool {
        self.0.is_some()
    }

    pub fn any(self, test: &dyn Fn(Use<'a>) -> bool) -> bool {
        self.0.is_some_and(|(bound, _)| any_within(bound, test))
    }

    pub fn has(self, spellings: &[&str]) -> bool {
        self.any(&|call| call.is(spellings))
    }

    fn literal(self) -> Option<&'a Value> {
        let unwrapped = |value: &&'a Value| match value {
            Value::Alternative(_, inner) => Some(&inner.value),
            _ => None,
        };
        std::iter::successors(Some(&self.0?.0.value), unwrapped).last()
    }

    /// Whether it is written as just `True`, or just `False`.
    pub fn is_literally(self, truth: bool) -> bool {
        matches!(self.literal(), Some(Value::Boolean(value)) if *value == truth)
    }

    /// Whether it is given, and is not just `False`.
    pub fn may_hold(self) -> bool {
        self.is_given() && !self.is_literally(false)
    }

    pub fn text(self) -> Option<&'a str> {
        if let Value::Text(text) = self.literal()? { Some(text) } else { None }
    }

    /// Only for a parameter that takes nothing but keywords of one set.
    pub fn keyword(self) -> Option<&'static str> {
        if let Value::Keyword(position) = self.literal()? { self.0?.1.words().nth(*position) } else { None }
    }
}
