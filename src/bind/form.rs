//! What a declaration says about a ludeme: how it is written and what it stands for.

use std::any::Any;

/// One way to write a ludeme. Binding, errors, completion and the manual all read these.
pub struct Form {
    /// Each is a head, then any leading keywords, as in `move Step`.
    pub spellings: &'static [&'static str],
    /// The doc comment, with the space that follows each `///`.
    pub doc: &'static str,
    pub slots: &'static [Slot],
    pub returns: KindRef,
    /// How to lower a call. Only the module that declares forms can read it.
    pub meaning: &'static (dyn Any + Sync),
}

/// A parameter of a form.
#[derive(Clone, Copy)]
pub struct Slot {
    pub name: &'static str,
    pub doc: &'static str,
    pub label: Option<&'static str>,
    pub ty: Type,
}

impl Slot {
    pub fn is_optional(&self) -> bool {
        matches!(self.ty, Type::Optional(_))
    }
}

/// What may be written in one place.
#[derive(Clone, Copy)]
pub enum Type {
    Text,
    /// An integer literal, or a named constant such as `Off`.
    Integer,
    /// A decimal or integer literal.
    Float,
    /// `True` or `False`.
    Boolean,
    Keywords(&'static Keywords),
    Kind(KindRef),
    List(&'static Type),
    Choice(&'static [Alternative]),
    Optional(&'static Type),
}

/// A closed set of words.
pub struct Keywords {
    pub noun: &'static str,
    pub words: &'static [&'static str],
}

/// One member of a choice. Its label, if it has one, replaces the slot's.
pub struct Alternative {
    pub label: Option<&'static str>,
    pub ty: Type,
}

/// What forms return. Each is a `static`, and is known by its address.
pub struct Kind {
    pub noun: &'static str,
    /// Other types that may be written in its place, tried after its own forms.
    pub conversions: &'static [Type],
}

/// A kind is reached through a function because its conversions may mention it.
pub type KindRef = fn() -> &'static Kind;

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The words that stand for integers.
pub const CONSTANTS: [(&str, i32); 4] = [("Off", -1), ("End", -2), ("Undefined", -1), ("Infinity", 1_000_000_000)];

/// A form under one of its spellings.
#[derive(Clone, Copy)]
pub struct Signature {
    pub form: &'static Form,
    pub spelling: &'static str,
    pub head: &'static str,
    pub returns: &'static Kind,
}

impl Signature {
    /// The keywords that must follow the head.
    pub fn keywords(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.spelling[self.head.len()..].split_ascii_whitespace()
    }
}

impl Form {
    pub fn signatures(&'static self) -> impl Iterator<Item = Signature> {
        self.spellings.iter().map(move |&spelling| {
            let head = spelling.split_once(' ').map_or(spelling, |(head, _)| head);
            Signature { form: self, spelling, head, returns: (self.returns)() }
        })
    }
}
