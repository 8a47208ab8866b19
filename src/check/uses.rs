//! Questions about where the checked rules use each form.

use crate::bind::{Bound, Call, Type, Value};
use crate::source::Origin;

/// One call of a ludeme.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    call: &'a Call,
    pub origin: Origin,
}

/// One argument of a call, which may have been left out, or an item of a list.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    value: &'a Value,
    /// The alternative that it was read as.
    ty: Type,
    /// The kind that it stands in for, as a literal does for an `int`.
    pub converted_to: Option<&'static str>,
    pub label: Option<&'static str>,
    pub origin: Origin,
}

impl<'a> Use<'a> {
    pub fn root(bound: &'a Bound) -> Option<Self> {
        match &bound.value {
            Value::Call(call) => Some(Self { call, origin: bound.origin }),
            _ => None,
        }
    }

    pub fn spelling(self) -> &'static str {
        self.call.spelling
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

    /// The arguments that are given, each with the name of its parameter.
    fn named(self) -> impl Iterator<Item = (&'static str, Argument<'a>)> {
        let slots = self.call.form.slots.iter().zip(&self.call.args);
        slots
            .map(|(slot, bound)| (slot.parameter.trim_start_matches('_'), Argument::new(bound, slot.ty, slot.label)))
            .filter(|(_, arg)| arg.is_given())
    }

    /// The arguments that are given.
    pub fn args(self) -> impl Iterator<Item = Argument<'a>> {
        self.named().map(|(_, arg)| arg)
    }

    /// The argument that was given this label, or else that fills the parameter of this name.
    pub fn arg(self, name: &str) -> Argument<'a> {
        let found = self.named().find(|(parameter, arg)| arg.label == Some(name) || *parameter == name);
        let absent =
            Argument { value: &Value::Absent, ty: Type::Text, converted_to: None, label: None, origin: self.origin };
        found.map_or(absent, |(_, arg)| arg)
    }

    pub fn labelled(self, label: &str) -> Option<Argument<'a>> {
        self.args().find(|arg| arg.label == Some(label))
    }

    /// The first argument without a label that is of this kind, or a keyword of this set.
    pub fn plain(self, noun: &str) -> Option<Argument<'a>> {
        self.args().find(|arg| arg.label.is_none() && arg.noun() == noun)
    }

    /// The same, if it is a call.
    pub fn part(self, noun: &str) -> Option<Use<'a>> {
        self.plain(noun)?.call()
    }

    /// Whether this call, or any inside it, passes a test.
    pub fn any(self, test: &dyn Fn(Use<'a>) -> bool) -> bool {
        test(self) || self.args().any(|arg| arg.any(test))
    }

    pub fn has(self, spellings: &[&str]) -> bool {
        self.any(&|call| call.is(spellings))
    }

    /// Shows `visit` this call and each inside it, with the calls around that one, outermost first.
    pub fn walk(self, visit: &mut impl FnMut(Use<'a>, &[Use<'a>])) {
        self.walk_within(&mut Vec::new(), visit);
    }

    fn walk_within(self, around: &mut Vec<Use<'a>>, visit: &mut impl FnMut(Use<'a>, &[Use<'a>])) {
        visit(self, around);
        around.push(self);
        self.args()
            .flat_map(Argument::leaves)
            .filter_map(Argument::call)
            .for_each(|call| call.walk_within(around, visit));
        around.pop();
    }
}

impl<'a> Argument<'a> {
    /// Follows the choices and conversions by which `bound` was matched to `ty`.
    fn new(bound: &'a Bound, ty: Type, label: Option<&'static str>) -> Self {
        match (&bound.value, ty) {
            (_, Type::Optional(inner)) => Self::new(bound, *inner, label),
            (Value::Alternative(position, inner), Type::Choice(members)) => {
                Self::new(inner, members[*position].ty, members[*position].label.or(label))
            }
            (Value::Alternative(position, inner), Type::Kind(kind)) => {
                Self { converted_to: Some(kind().noun), ..Self::new(inner, kind().conversions[*position], label) }
            }
            (value, _) => Self { value, ty, converted_to: None, label, origin: bound.origin },
        }
    }

    pub fn is_given(self) -> bool {
        !matches!(self.value, Value::Absent)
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

    pub fn call(self) -> Option<Use<'a>> {
        if let Value::Call(call) = self.value { Some(Use { call, origin: self.origin }) } else { None }
    }

    pub fn is_call(self, spellings: &[&str]) -> bool {
        self.call().is_some_and(|call| call.is(spellings))
    }

    pub fn is_list(self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// None unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Argument<'a>> {
        let (items, ty) = match (self.value, self.ty) {
            (Value::List(items), Type::List(ty)) => (&items[..], *ty),
            _ => (&[][..], self.ty),
        };
        items.iter().map(move |item| Self::new(item, ty, self.label))
    }

    /// The items of a list and of the lists inside it. Anything else is its own only leaf.
    pub fn leaves(self) -> Vec<Argument<'a>> {
        if self.is_list() { self.items().flat_map(Self::leaves).collect() } else { vec![self] }
    }

    pub fn any(self, test: &dyn Fn(Use<'a>) -> bool) -> bool {
        self.call().is_some_and(|call| call.any(test)) || self.items().any(|item| item.any(test))
    }

    pub fn has(self, spellings: &[&str]) -> bool {
        self.any(&|call| call.is(spellings))
    }

    /// Whether it is written as just `True`, or just `False`.
    pub fn is_literally(self, truth: bool) -> bool {
        matches!(self.value, Value::Boolean(value) if *value == truth)
    }

    /// Whether it is given, and is not just `False`.
    pub fn may_hold(self) -> bool {
        self.is_given() && !self.is_literally(false)
    }

    pub fn text(self) -> Option<&'a str> {
        if let Value::Text(text) = self.value { Some(text) } else { None }
    }

    /// Its value, if it is written as a number.
    pub fn integer(self) -> Option<i32> {
        if let Value::Integer(number) = self.value { Some(*number) } else { None }
    }

    pub fn keyword(self) -> Option<&'static str> {
        match (self.value, self.ty) {
            (Value::Keyword(position), Type::Keywords(keywords)) => Some(keywords.words[*position]),
            _ => None,
        }
    }

    /// The word, if it is a role.
    pub fn role(self) -> Option<&'static str> {
        self.keyword().filter(|_| self.noun() == "role")
    }
}
