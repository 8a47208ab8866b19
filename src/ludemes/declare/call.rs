//! Lowers a call: its arguments in slot order, then its body. What is here is not repeated for every form.

use std::any::Any;

use super::arg::{Lower, mismatch};
use super::{Arg, Lowered};
use crate::bind::{Bound, Call, Kind};
use crate::compile::Builder;
use crate::diagnostic::Diagnostic;
use crate::ludemes::frozen;
use crate::source::Origin;

/// A type that forms may return. `kinds!` implements it.
pub trait Returned: Arg {
    fn kind() -> &'static Kind;
}

/// The code behind a form that returns `T`.
pub struct Meaning<T> {
    /// Gives `None` as soon as an argument fails.
    pub lower: fn(&mut Arguments<'_>) -> Option<Lowered<T>>,
    /// For each slot, lowers its argument only to find its errors.
    pub probes: &'static [Lower<()>],
}

/// The arguments of the call that is being lowered.
pub struct Arguments<'a> {
    pub builder: &'a mut Builder,
    /// Its place among the spellings of the form.
    pub spelling: usize,
    bounds: &'a [Bound],
    next: usize,
    error: Option<Diagnostic>,
}

impl Arguments<'_> {
    #[inline(never)]
    pub fn lower<T: Arg>(&mut self) -> Option<T> {
        self.next += 1;
        T::lower(self.builder, &self.bounds[self.next - 1]).map_err(|error| self.error = Some(error)).ok()
    }

    /// The error of the argument that failed. Those of the arguments after it are reported.
    #[cold]
    fn failure(self, probes: &[Lower<()>], origin: Origin) -> Diagnostic {
        for (probe, bound) in probes.iter().zip(self.bounds).skip(self.next) {
            if let Err(error) = probe(self.builder, bound) {
                self.builder.report(error);
            }
        }
        self.error.unwrap_or_else(|| mismatch(origin))
    }
}

pub fn probe<T: Arg>(b: &mut Builder, bound: &Bound) -> Lowered<()> {
    T::lower(b, bound).map(drop)
}

pub fn lower_call<T: Returned>(b: &mut Builder, call: &Call, origin: Origin) -> Lowered<T> {
    let meaning: &dyn Any = call.form.meaning;
    let meaning = meaning.downcast_ref::<Meaning<T>>().ok_or_else(|| mismatch(origin))?;
    b.enter(call, origin);
    let watched_before = b.watched.as_ref().map(Vec::len);
    let spelling = call.form.spellings.iter().position(|&known| known == call.spelling).unwrap_or(0);
    let mut args = Arguments { builder: b, spelling, bounds: &call.args, next: 0, error: None };
    let mut lowered = (meaning.lower)(&mut args).unwrap_or_else(|| Err(args.failure(meaning.probes, origin)));
    lowered = lowered.and_then(|mut lowered| frozen::settle(b, &mut lowered).map(|()| lowered));
    if let (Some(before), Ok(lowered)) = (watched_before, &mut lowered) {
        b.watch(lowered, before);
    }
    b.leave();
    lowered.map_err(|error| located(error, origin))
}

pub fn convert<From: Arg, To>(
    b: &mut Builder,
    bound: &Bound,
    conversion: fn(&mut Builder, From) -> Lowered<To>,
) -> Lowered<To> {
    let from = From::lower(b, bound)?;
    conversion(b, from).map_err(|error| located(error, bound.origin))
}

#[cold]
fn located(error: Diagnostic, origin: Origin) -> Diagnostic {
    if error.labels.is_empty() { error.at(origin, "") } else { error }
}
