//! The macros by which a ludeme is declared once: its Rust signature is its syntax, and its body is its meaning.

mod arg;
mod call;
#[cfg(test)]
mod sample;
#[cfg(test)]
mod tests;

pub use arg::{Arg, At, Later, OneOrMany};
pub use call::Returned;

pub use crate::compile::Lowered;

pub type Ludeme = crate::bind::Form;

/// What the macros expand to.
pub mod expansion {
    pub use super::arg::{alternative, keyword};
    pub use super::call::{Meaning, convert, lower_call, probe};
    pub use super::{Arg, Lowered, Ludeme, Returned};
    pub use crate::bind::{Alternative, Bound, Effect, Keywords, Kind, Slot, Type, Value};
    pub use crate::compile::Builder;

    pub const fn first(labels: &[&'static str]) -> Option<&'static str> {
        labels.first().copied()
    }

    pub fn meaning<T: Copy, const N: usize>(meanings: [T; N], spelling: usize) -> T {
        meanings[spelling]
    }

    /// Takes the `#[ignored]` of a parameter, if it has one, and the help in it.
    pub const fn effect(attribute: &[Option<&'static str>]) -> Effect {
        match attribute.first() {
            None => Effect::Heeded,
            Some(None) => Effect::Harmless,
            Some(&Some(help)) => Effect::Misleading { help },
        }
    }
}

/// Declares the forms of one file, and lists them as `LUDEMES`.
///
/// Each is a function from the builder and its lowered arguments to `Lowered<T>`, where `T` is one of the [`kinds!`].
/// `#[form]` gives its spellings: a head, then any leading keywords. A parameter's type is an [`Arg`].
///
/// Spellings that differ in meaning each say theirs, as in `#[form("min" => Operator::Min, "max" => Operator::Max)]`,
/// and the body takes it beside the builder: `b[operator: Operator]`.
///
/// A parameter that has no effect, here or in Ludii, is marked `#[ignored("what to write instead")]`, and gets a
/// warning wherever it is given. A bare `#[ignored]` is for one that could mislead nobody. The manual tells of both.
macro_rules! ludemes {
    ($(
        $(#[doc = $doc:literal])*
        #[form($($spelling:literal $(=> $meant:expr)?),+ $(,)?)]
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident(
            $b:ident $([$meaning:ident: $meaning_ty:ty])?
            $(,
                $(#[doc = $slot_doc:literal])*
                $(#[label($label:literal)])?
                $(#[ignored $(($help:literal))?])?
                $($slot:ident)+ : $ty:ty
            )* $(,)?
        ) -> $returns:ty $body:block
    )*) => {
        $(
            $(#[$attribute])*
            #[allow(clippy::too_many_arguments)]
            $visibility fn $name(
                #[allow(unused_variables)] $b: &mut $crate::compile::Builder,
                $($meaning: $meaning_ty,)?
                $($($slot)+: $ty),*
            ) -> $crate::ludemes::declare::Lowered<$returns> $body
        )*

        pub(crate) static LUDEMES: &[$crate::ludemes::declare::Ludeme] = {
            use $crate::ludemes::declare::expansion as x;
            &[$(x::Ludeme {
                spellings: &[$($spelling),+],
                doc: concat!($($doc, "\n"),*),
                slots: &[$(x::Slot {
                    parameter: stringify!($($slot)+),
                    doc: concat!(
                        $(" Has no effect.", $(" `check` warns of it: ", $help, ".",)? "\n",)?
                        $($slot_doc, "\n"),*
                    ),
                    effect: x::effect(&[$(x::first(&[$($help)?]))?]),
                    label: x::first(&[$($label)?]),
                    ty: <$ty as x::Arg>::TYPE,
                }),*],
                returns: <$returns as x::Returned>::kind,
                meaning: &x::Meaning::<$returns> {
                    lower: |args| {
                        let body = $name;
                        $(let $crate::ludemes::declare::binding!($($slot)+) = args.lower::<$ty>()?;)*
                        Some($crate::ludemes::declare::invoke!(
                            body, args, [$($($meant,)?)+] $($crate::ludemes::declare::binding!($($slot)+)),*
                        ))
                    },
                    probes: &[$(x::probe::<$ty>),*],
                },
            }),*]
        };
    };
}

/// Calls the body of a form, with the meaning of its spelling if the spellings have meanings.
macro_rules! invoke {
    ($body:ident, $args:ident, [] $($value:expr),*) => {
        $body($args.builder, $($value),*)
    };
    ($body:ident, $args:ident, [$($meant:expr,)+] $($value:expr),*) => {
        $body($args.builder, x::meaning([$($meant),+], $args.spelling), $($value),*)
    };
}

/// A parameter's name without its `mut`.
macro_rules! binding {
    (mut $name:ident) => {
        $name
    };
    ($name:ident) => {
        $name
    };
}

/// Makes the variants of an enum into words. `enum` defines it too; `impl` is for one that is defined elsewhere.
macro_rules! keywords {
    () => {};
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident : $noun:literal { $($(#[$word_attribute:meta])* $word:ident),+ $(,)? }
        $($rest:tt)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::upper_case_acronyms, clippy::enum_variant_names)]
        $(#[$attribute])*
        $visibility enum $name { $($(#[$word_attribute])* $word),+ }

        $crate::ludemes::declare::keywords! { impl $name: $noun { $($word),+ } $($rest)* }
    };
    ($(#[$attribute:meta])* impl $name:ty : $noun:literal { $($word:ident),+ $(,)? } $($rest:tt)*) => {
        const _: () = {
            use $crate::ludemes::declare::expansion as x;
            impl x::Arg for $name {
                const TYPE: x::Type = x::Type::Keywords(&x::Keywords { noun: $noun, words: &[$(stringify!($word)),+] });

                fn lower(_: &mut x::Builder, bound: &x::Bound) -> x::Lowered<Self> {
                    x::keyword(&[$(Self::$word),+], bound)
                }
            }
        };

        $crate::ludemes::declare::keywords! { $($rest)* }
    };
}

/// Lets any one variant of an enum fill a slot, the first that fits. `enum` defines it too; `impl` is for one that is
/// defined elsewhere.
macro_rules! choice {
    (impl $name:ident { $($(#[label($label:literal)])? $variant:ident($ty:ty)),+ $(,)? }) => {
        const _: () = {
            use $crate::ludemes::declare::expansion as x;
            impl x::Arg for $name {
                const TYPE: x::Type =
                    x::Type::Choice(&[$(x::Alternative { label: x::first(&[$($label)?]), ty: <$ty as x::Arg>::TYPE }),+]);

                fn lower(b: &mut x::Builder, bound: &x::Bound) -> x::Lowered<Self> {
                    x::alternative(&[$(|b, bound| <$ty as x::Arg>::lower(b, bound).map(Self::$variant)),+], b, bound)
                }
            }
        };
    };
    ($(
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[doc = $doc:literal])* $(#[label($label:literal)])? $variant:ident($ty:ty)),+ $(,)?
        }
    )*) => {$(
        $(#[$attribute])*
        $visibility enum $name { $($(#[doc = $doc])* $variant($ty)),+ }

        $crate::ludemes::declare::choice! { impl $name { $($(#[label($label)])? $variant($ty)),+ } }
    )*};
}

/// Names the types that forms return. Brackets list what else may be written for one, and how that is converted.
macro_rules! kinds {
    ($($(#[$attribute:meta])* $name:ty : $noun:literal $([$($from:ty => $convert:expr),* $(,)?])?),* $(,)?) => {$(
        const _: () = {
            use $crate::ludemes::declare::expansion as x;
            impl x::Returned for $name {
                fn kind() -> &'static x::Kind {
                    static KIND: x::Kind = x::Kind { noun: $noun, conversions: &[$($(<$from as x::Arg>::TYPE),*)?] };
                    &KIND
                }
            }

            impl x::Arg for $name {
                const TYPE: x::Type = x::Type::Kind(<Self as x::Returned>::kind);

                fn lower(b: &mut x::Builder, bound: &x::Bound) -> x::Lowered<Self> {
                    match &bound.value {
                        x::Value::Call(call) => x::lower_call(b, call, bound.origin),
                        _ => x::alternative(&[$($(|b, bound| x::convert::<$from, Self>(b, bound, $convert)),*)?], b, bound),
                    }
                }
            }
        };
    )*};
}

pub(crate) use {binding, choice, invoke, keywords, kinds, ludemes};
