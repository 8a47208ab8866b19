//! The mistakes that can account for a term, and what each costs.

use crate::bind::{Place, Signature, Type};
use crate::expand::{Name, Term, TermKind};
use crate::source::Origin;

/// The likelier a mistake, the less it costs. A slip in spelling costs from 20 to 70.
pub mod cost {
    pub const COLON: u32 = 20;
    pub const SYNONYM: u32 = 24;
    pub const ABBREVIATION: u32 = 28;
    pub const INFIX: u32 = 30;
    pub const BRACKETS: u32 = 45;
    /// The second of two operands, which is likelier lost than the braces around a list of one.
    pub const MISSING_OPERAND: u32 = 50;
    pub const BRACES: u32 = 55;
    pub const ORDER: u32 = 58;
    pub const MISSING_LABEL: u32 = 60;
    /// Added to a slip when the word as written is in the language.
    pub const REAL_WORD: u32 = 60;
    pub const SURPLUS_LABEL: u32 = 72;
    /// The right name as the wrong sort of term: `Mover` for `(mover)`, `Disc` for `"Disc"`.
    pub const NEAR_TYPE: u32 = 80;
    pub const UNKNOWN_LABEL: u32 = 85;
    pub const MISSING: u32 = 90;
    pub const WRONG_TYPE: u32 = 100;
    pub const SURPLUS: u32 = 110;
    pub const MISSING_KEYWORD: u32 = 120;
    pub const UNKNOWN_HEAD: u32 = 125;
    pub const WRONG_KEYWORD: u32 = 150;
}

/// The most faults that are kept for one term.
pub const MOST_FAULTS: usize = 100;

#[derive(Clone, Copy)]
pub enum Problem<'a> {
    /// With the type that was expected, if any.
    UnknownHead(Option<Type>),
    MisspeltHead(&'static str),
    MisspeltWord(&'static str),
    /// A word in the place of a leading keyword that is nothing like it.
    WrongKeyword,
    MisspeltLabel(&'static str),
    UnknownLabel,
    /// The value belongs here, but with no label.
    SurplusLabel,
    MissingLabel(&'static str),
    MissingColon(&'static str),
    /// The term is the call.
    Missing(Place),
    Surplus,
    /// The term belongs before this one.
    Misordered(&'a Term),
    WrongType(Type),
    /// These terms belong in a list.
    NeedsBraces(&'a [Term]),
    /// These terms are a call.
    NeedsBrackets(&'a [Term]),
    SurplusBraces,
    SurplusBrackets,
    /// Stands for several faults that one misplaced bracket accounts for.
    Bracket,
    /// The term is the operator.
    Infix,
    /// The call is far from every form of its head.
    NoForm,
}

/// A call, read as one signature.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub call: &'a Term,
    pub head: &'a Name,
    pub args: &'a [Term],
    pub signature: Signature,
}

#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub problem: Problem<'a>,
    pub term: &'a Term,
    /// The call whose arguments are at fault, and how many of them come before the fault.
    pub within: Option<(Reading<'a>, usize)>,
}

/// One account of a term.
#[derive(Clone, Default)]
pub struct Repair<'a> {
    pub cost: u32,
    pub faults: Vec<Fault<'a>>,
}

impl<'a> Repair<'a> {
    pub fn new(cost: u32, problem: Problem<'a>, term: &'a Term) -> Self {
        Self { cost, faults: vec![Fault { problem, term, within: None }] }
    }

    /// A cost with nothing to report.
    pub fn silent(cost: u32) -> Self {
        Self { cost, faults: Vec::new() }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.cost = self.cost.saturating_add(other.cost);
        self.faults.extend(other.faults.into_iter().take(MOST_FAULTS.saturating_sub(self.faults.len())));
        self
    }

    /// The cheaper of the two, and `self` on a tie.
    pub fn or(self, other: Option<Self>) -> Self {
        other.filter(|other| other.cost < self.cost).unwrap_or(self)
    }
}

/// The first of the cheapest.
pub fn cheapest<'a>(repairs: impl IntoIterator<Item = Repair<'a>>) -> Option<Repair<'a>> {
    repairs.into_iter().min_by_key(|repair| repair.cost)
}

pub fn children(term: &Term) -> &[Term] {
    match &term.kind {
        TermKind::Call { args: terms, .. } | TermKind::List(terms) => terms,
        _ => &[],
    }
}

pub fn word(term: &Term) -> Option<&str> {
    match &term.kind {
        TermKind::Word(word) => Some(word),
        _ => None,
    }
}

pub fn head(term: &Term) -> Option<&Name> {
    match &term.kind {
        TermKind::Call { head, .. } => Some(head),
        _ => None,
    }
}

/// The least that stands for a term: a call's head, or else the whole of it.
pub fn smallest(term: &Term) -> Origin {
    head(term).map_or(term.origin, |head| head.origin)
}

/// The operators that are words. The expander reports symbols that are out of place.
pub fn is_operator(word: &str) -> bool {
    matches!(word, "and" | "or")
}
