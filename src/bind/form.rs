//! What a declaration says about a ludeme: how it is written and what it stands for.

use std::any::Any;

use smallvec::SmallVec;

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
    /// The Rust parameter as it was written.
    pub parameter: &'static str,
    pub doc: &'static str,
    pub label: Option<&'static str>,
    pub ty: Type,
    pub effect: Effect,
}

/// Whether an argument makes a difference to the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Heeded,
    /// It makes none, and nobody would expect it to.
    Harmless,
    /// It makes none, and is warned of.
    Misleading {
        help: &'static str,
    },
}

impl Slot {
    pub fn is_optional(&self) -> bool {
        matches!(self.ty, Type::Optional(_))
    }

    /// Each way to fill the slot, with the label that it needs. None is a choice or optional.
    pub fn alternatives(&self) -> Alternatives {
        self.ty.alternatives(self.label)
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

pub type Alternatives = SmallVec<[Alternative; 4]>;

impl Type {
    /// The type with its choices laid flat, each under `label` unless it has its own.
    pub fn alternatives(self, label: Option<&'static str>) -> Alternatives {
        match self {
            Type::Optional(inner) => inner.alternatives(label),
            Type::Choice(members) => {
                members.iter().flat_map(|member| member.ty.alternatives(member.label.or(label))).collect()
            }
            ty => Alternatives::from_slice(&[Alternative { label, ty }]),
        }
    }

    /// Every type that may be written here: the alternatives, and all that converts to them.
    pub fn leaves(self) -> SmallVec<[Type; 4]> {
        let mut leaves = SmallVec::new();
        for Alternative { ty, .. } in self.alternatives(None) {
            leaves.push(ty);
            if let Type::Kind(kind) = ty {
                leaves.extend(kind().conversions.iter().flat_map(|ty| ty.leaves()));
            }
        }
        leaves
    }

    /// Every bare word that may be written here.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        self.leaves()
            .into_iter()
            .flat_map(|leaf| match leaf {
                Type::Keywords(keywords) => keywords.words,
                Type::Boolean => &["True", "False"],
                Type::Integer | Type::Float => &CONSTANT_NAMES,
                _ => &[],
            })
            .copied()
    }

    /// Whether a call that returns `kind` may be written here.
    pub fn admits(self, kind: &Kind) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Type::Kind(own) if own() == kind))
    }

    /// The types of the items of any list that may be written here.
    pub fn items(self) -> impl Iterator<Item = Type> {
        self.leaves().into_iter().filter_map(|leaf| match leaf {
            Type::List(item) => Some(*item),
            _ => None,
        })
    }
}

/// A closed set of words.
pub struct Keywords {
    pub noun: &'static str,
    pub words: &'static [&'static str],
}

/// One member of a choice. Its label, if it has one, replaces the slot's.
#[derive(Clone, Copy)]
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
const CONSTANT_NAMES: [&str; 4] = ["Off", "End", "Undefined", "Infinity"];
const CONSTANT_VALUES: [i32; 4] = [-1, -2, -1, 1_000_000_000];

pub fn constant(word: &str) -> Option<i32> {
    CONSTANT_NAMES.iter().position(|name| *name == word).map(|position| CONSTANT_VALUES[position])
}

/// A position in a call.
#[derive(Clone, Copy)]
pub enum Place {
    Keyword(&'static str),
    Slot(&'static Slot),
}

impl Place {
    pub fn is_optional(&self) -> bool {
        matches!(self, Place::Slot(slot) if slot.is_optional())
    }

    /// The ways to fill a slot. A keyword has none.
    pub fn alternatives(&self) -> Alternatives {
        match self {
            Place::Keyword(_) => Alternatives::new(),
            Place::Slot(slot) => slot.alternatives(),
        }
    }
}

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

    /// The leading keywords, then the slots.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        self.keywords().map(Place::Keyword).chain(self.form.slots.iter().map(Place::Slot))
    }

    pub fn labels(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.form.slots.iter().flat_map(Slot::alternatives).filter_map(|alternative| alternative.label)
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
