//! Each operation describes itself once. Its children, what it reads and writes, and its printed form all follow.

use std::fmt::{self, Write};

use super::{AnyExpr, Expr, Kind, Opaque, Reads};
use crate::bind::TextDigest;
use crate::engine::TemplateId;
use crate::state::{Register, SiteSet};

/// What a node does.
pub trait Op {
    fn outline(&self, out: &mut Outline);
}

#[derive(Default)]
pub struct Outline {
    /// The operation's name and its plain data. Written only on request.
    pub text: Option<String>,
    /// Each with its label, which may be empty.
    pub children: Vec<(&'static str, AnyExpr)>,
    pub templates: Vec<TemplateId>,
    pub reads: Reads,
    pub writes: Reads,
}

impl Outline {
    pub fn of(op: &impl Op) -> Self {
        let mut out = Self::default();
        op.outline(&mut out);
        out
    }

    pub fn for_printing() -> Self {
        Self { text: Some(String::new()), ..Self::default() }
    }

    pub fn say(&mut self, word: impl fmt::Display) -> &mut Self {
        if let Some(text) = &mut self.text {
            let gap = if text.is_empty() { "" } else { " " };
            write!(text, "{gap}{word}").expect("a string takes any text");
        }
        self
    }

    pub fn note(&mut self, value: impl fmt::Debug) -> &mut Self {
        self.say(format_args!("{value:?}"))
    }

    pub fn flag(&mut self, word: &str, is_set: bool) -> &mut Self {
        if is_set { self.say(word) } else { self }
    }

    pub fn sites(&mut self, sites: &SiteSet) -> &mut Self {
        self.say(Runs(sites))
    }

    pub fn template(&mut self, template: TemplateId) -> &mut Self {
        self.templates.push(template);
        self.say(format_args!("template:{}", template.0))
    }

    /// Takes in the outline of an operation that is part of this one.
    pub fn include(&mut self, op: &impl Op) -> &mut Self {
        op.outline(self);
        self
    }

    pub fn arg(&mut self, part: &(impl Part + ?Sized)) -> &mut Self {
        self.part("", part)
    }

    pub fn part(&mut self, label: &'static str, part: &(impl Part + ?Sized)) -> &mut Self {
        part.add_to(self, label);
        self
    }

    /// An argument that is worked out with a register set, which is restored afterwards.
    pub fn binding(&mut self, register: Register, part: &impl Part) -> &mut Self {
        let outside = self.reads;
        self.arg(part);
        self.reads = outside | (self.reads - Reads::of(register));
        self
    }

    pub fn reading(&mut self, reads: Reads) -> &mut Self {
        self.reads |= reads;
        self
    }

    pub fn writing(&mut self, writes: Reads) -> &mut Self {
        self.writes |= writes;
        self
    }
}

/// Whatever holds nodes.
pub trait Part {
    fn add_to(&self, out: &mut Outline, label: &'static str);
}

impl Part for AnyExpr {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        out.reading(self.reads()).writing(self.writes()).children.push((label, self.clone()));
    }
}

impl<K: Kind> Part for Expr<K> {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        self.erased().add_to(out, label);
    }
}

impl<T: Part> Part for Option<T> {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        self.as_slice().add_to(out, label);
    }
}

impl<T: Part> Part for [T] {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        self.iter().for_each(|part| part.add_to(out, label));
    }
}

impl<A: Part, B: Part> Part for (A, B) {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        out.part(label, &self.0).part(label, &self.1);
    }
}

impl<T: Part> Part for Vec<T> {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        self.as_slice().add_to(out, label);
    }
}

/// A ludeme that is defined by its own code, `C`, which holds the same arguments.
#[derive(Clone)]
pub struct Intrinsic<C> {
    pub name: &'static str,
    /// Equal for those that have the same code, if that is known.
    pub digest: Option<TextDigest>,
    pub args: Opaque<[AnyExpr]>,
    /// All that it reads, through its arguments too. It may bind registers for them.
    pub reads: Reads,
    pub writes: Reads,
    pub code: C,
}

impl<C> PartialEq for Intrinsic<C> {
    fn eq(&self, other: &Self) -> bool {
        let identities = |args: &[AnyExpr]| args.iter().map(|arg| arg.identity()).collect::<Vec<_>>();
        let is_written_alike =
            self.digest.is_some() && self.digest == other.digest && !self.reads.contains(Reads::EFFECTS);
        self.args == other.args || is_written_alike && identities(&self.args) == identities(&other.args)
    }
}

impl<C> Op for Intrinsic<C> {
    fn outline(&self, out: &mut Outline) {
        let outside = out.reads;
        out.say(format_args!("`{}`", self.name)).arg(&*self.args).writing(self.writes);
        out.reads = outside | self.reads;
    }
}

/// Shows a set with its runs of sites as ranges.
struct Runs<'a>(&'a SiteSet);

impl fmt::Display for Runs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sites: Vec<i32> = self.0.iter().map(|site| site.0).collect();
        let run = |run: &[i32]| match run {
            [first, _, .., last] => format!("{first}..{last}"),
            _ => run.iter().map(i32::to_string).collect::<Vec<_>>().join(" "),
        };
        write!(f, "{{{}}}", sites.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(" "))
    }
}
