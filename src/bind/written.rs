//! The calls of a description as they were written, for questions that no one ludeme can answer.

use smallvec::{SmallVec, smallvec};

use super::{Bound, Call, Slot, Type, Value};
use crate::source::Origin;

/// One call of a ludeme.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    call: &'a Call,
    pub origin: Origin,
}

/// An argument that a call was given, or an item of one.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub owner: Written<'a>,
    pub slot: &'static Slot,
    pub label: Option<&'static str>,
    /// The kind that it stands in for, as a literal does for an `int`.
    pub converted_to: Option<&'static str>,
    /// The alternative that it was read as.
    ty: Type,
    /// The term, without the record of which alternative it is.
    pub bound: &'a Bound,
}

impl<'a> Written<'a> {
    /// The call that a term is, if it is one.
    pub fn of(bound: &'a Bound) -> Option<Self> {
        if let Value::Call(call) = &bound.value { Some(Self { call, origin: bound.origin }) } else { None }
    }

    pub fn spelling(self) -> &'static str {
        self.call.spelling
    }

    pub fn summary(self) -> String {
        self.call.form.summary()
    }

    /// Whether it has one of these spellings.
    pub fn is(self, spellings: &[&str]) -> bool {
        spellings.contains(&self.call.spelling)
    }

    /// The kind of thing that it gives.
    pub fn noun(self) -> &'static str {
        (self.call.form.returns)().noun
    }

    pub fn gives(self, noun: &str) -> bool {
        self.noun() == noun
    }

    /// Whether it is a move or an effect with one of these spellings.
    pub fn does(self, spellings: &[&str]) -> bool {
        self.is(spellings) && self.gives("moves")
    }

    /// The arguments that are given.
    pub fn args(self) -> impl Iterator<Item = Argument<'a>> {
        let slots = self.call.form.slots.iter().zip(&self.call.args);
        slots.filter(|(_, bound)| !matches!(bound.value, Value::Absent)).map(move |(slot, bound)| {
            Argument { owner: self, slot, label: slot.label, converted_to: None, ty: slot.ty, bound }.chosen()
        })
    }

    /// The argument at the end of a path of parameters and labels, such as `to apply if:`.
    pub fn arg(self, path: &str) -> Option<Argument<'a>> {
        if let Some((outer, last)) = path.rsplit_once(' ') {
            return self.part(outer)?.arg(last);
        }
        self.args().find(|arg| match path.strip_suffix(':') {
            Some(label) => arg.label == Some(label),
            None => arg.slot.parameter == path,
        })
    }

    pub fn has(self, path: &str) -> bool {
        self.arg(path).is_some()
    }

    pub fn part(self, path: &str) -> Option<Self> {
        self.arg(path)?.call()
    }

    pub fn flag(self, path: &str) -> Option<bool> {
        self.arg(path)?.flag()
    }

    pub fn integer(self, path: &str) -> Option<i32> {
        self.arg(path)?.integer()
    }

    pub fn keyword(self, path: &str) -> Option<&'static str> {
        self.arg(path)?.keyword()
    }

    /// The first argument without a label that is of this kind, or a keyword of this set.
    pub fn plain(self, noun: &str) -> Option<Argument<'a>> {
        self.args().find(|arg| arg.label.is_none() && arg.noun() == noun)
    }

    /// The same, if it is a call.
    pub fn plain_part(self, noun: &str) -> Option<Self> {
        self.plain(noun)?.call()
    }

    /// The strings among its own arguments.
    pub fn texts(self) -> Vec<&'a str> {
        self.args().flat_map(Argument::leaves).filter_map(Argument::text).collect()
    }

    /// The calls among its own arguments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        fn gather<'a>(bound: &'a Bound, calls: &mut SmallVec<[Written<'a>; 8]>) {
            match &bound.value {
                Value::List(items) => items.iter().for_each(|item| gather(item, calls)),
                Value::Alternative(_, chosen) => gather(chosen, calls),
                _ => Written::of(bound).into_iter().for_each(|call| calls.push(call)),
            }
        }
        let mut calls = SmallVec::new();
        self.call.args.iter().for_each(|bound| gather(bound, &mut calls));
        calls.into_iter()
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

    /// Whether this call, or any inside it, has one of these spellings.
    pub fn contains(self, spellings: &[&str]) -> bool {
        self.calls().any(|call| call.is(spellings))
    }

    /// Shows `visit` this call and each inside it, with the calls around that one, outermost first.
    pub fn walk(self, visit: &mut impl FnMut(Self, &[Self])) {
        self.walk_within(&mut Vec::new(), visit);
    }

    fn walk_within(self, around: &mut Vec<Self>, visit: &mut impl FnMut(Self, &[Self])) {
        visit(self, around);
        around.push(self);
        self.parts().for_each(|call| call.walk_within(around, visit));
        around.pop();
    }
}

impl<'a> Argument<'a> {
    /// Follows the choices and conversions by which it was matched to its type.
    fn chosen(self) -> Self {
        match (self.ty, &self.bound.value) {
            (Type::Optional(&ty), _) => Self { ty, ..self }.chosen(),
            (Type::Choice(members), Value::Alternative(position, bound)) => {
                let member = members[*position];
                Self { label: member.label.or(self.label), ty: member.ty, bound, ..self }.chosen()
            }
            (Type::Kind(kind), Value::Alternative(position, bound)) => {
                let converted_to = self.converted_to.or(Some(kind().noun));
                Self { converted_to, ty: kind().conversions[*position], bound, ..self }.chosen()
            }
            _ => self,
        }
    }

    pub fn origin(self) -> Origin {
        self.bound.origin
    }

    /// Its kind, its set of keywords, or else `string`, `number`, `truth` or `list`.
    pub fn noun(self) -> &'static str {
        self.converted_to.unwrap_or(match self.ty {
            Type::Kind(kind) => kind().noun,
            Type::Keywords(keywords) => keywords.noun,
            Type::Text => "string",
            Type::Integer | Type::Float => "number",
            Type::Boolean => "truth",
            Type::List(_) | Type::Choice(_) | Type::Optional(_) => "list",
        })
    }

    pub fn call(self) -> Option<Written<'a>> {
        Written::of(self.bound)
    }

    pub fn is_call(self, spellings: &[&str]) -> bool {
        self.call().is_some_and(|call| call.is(spellings))
    }

    /// The call, if it is a `then` or a clause such as `from`, which are known by their heads.
    pub fn clause(self) -> Option<Written<'a>> {
        self.call().filter(|call| call.is(&["then"]) || call.noun().ends_with(" clause"))
    }

    pub fn is_list(self) -> bool {
        matches!(self.bound.value, Value::List(_))
    }

    /// None unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (items, ty) = match (&self.bound.value, self.ty) {
            (Value::List(items), Type::List(ty)) => (&items[..], *ty),
            _ => (&[][..], self.ty),
        };
        items.iter().map(move |bound| Self { converted_to: None, ty, bound, ..self }.chosen())
    }

    /// The items of a list and of the lists inside it. Anything else is its own only leaf.
    pub fn leaves(self) -> SmallVec<[Self; 1]> {
        if self.is_list() { self.items().flat_map(Self::leaves).collect() } else { smallvec![self] }
    }

    /// Every call in it, outermost first.
    pub fn calls(self) -> impl Iterator<Item = Written<'a>> {
        self.leaves().into_iter().filter_map(Self::call).flat_map(Written::calls)
    }

    pub fn text(self) -> Option<&'a str> {
        if let Value::Text(text) = &self.bound.value { Some(text) } else { None }
    }

    /// Its value, if it is written as just `True` or `False`.
    pub fn flag(self) -> Option<bool> {
        if let Value::Boolean(flag) = self.bound.value { Some(flag) } else { None }
    }

    /// Its value, if it is written as a number.
    pub fn integer(self) -> Option<i32> {
        if let Value::Integer(number) = self.bound.value { Some(number) } else { None }
    }

    pub fn keyword(self) -> Option<&'static str> {
        match (&self.bound.value, self.ty) {
            (Value::Keyword(position), Type::Keywords(keywords)) => Some(keywords.words[*position]),
            _ => None,
        }
    }

    /// The keyword, if it is a role.
    pub fn role(self) -> Option<&'static str> {
        self.keyword().filter(|_| self.noun() == "role")
    }
}
