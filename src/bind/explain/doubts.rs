//! Messages for the faults whose cheapest repair may bind and yet mean something else.

use super::fault::{Fault, Reading, word};
use super::message::{also, enclose, no_such_label, whole_label, with_colons};
use super::quote::{argument, brief};
use super::search::Explainer;
use crate::bind::Slot;
use crate::bind::check::Checker;
use crate::bind::describe::distinct;
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::{Name, Term, TermKind};

impl<'a> Explainer<'a> {
    /// The labels under which `term` could be the argument at `position` of the faulty call.
    pub fn labels_for(&mut self, fault: Fault<'a>, position: usize, term: &'a Term) -> Vec<&'static str> {
        let fault = Fault { within: fault.within.map(|(reading, _)| (reading, position)), ..fault };
        let alternatives: Vec<_> = self.expected(fault).iter().flat_map(|next| next.place.alternatives()).collect();
        distinct(alternatives.into_iter().filter(|each| self.fits(term, each.ty)).filter_map(|each| each.label))
    }

    /// Without its label, a value means what its place says. Only a keyword or a lone argument is sure to mean the same.
    pub fn surplus_label(&mut self, fault: Fault<'a>, form: &str) -> Diagnostic {
        let (term, error) = (fault.term, no_such_label(fault.term, form));
        let labels = fault.within.map(|(_, position)| self.labels_for(fault, position, term)).unwrap_or_default();
        let help = format!("leave out `{}`", argument(term));
        let slot = self.slot_for(fault);
        let is_alone = fault.within.is_some_and(|(call, _)| call.args.len() == call.signature.keywords().count() + 1);
        match whole_label(term) {
            _ if !labels.is_empty() => error.help(format!("write {} instead, or no label", with_colons(&labels))),
            Some(origin) if word(term).is_some() || is_alone && slot.is_some_and(|slot| !slot.is_optional()) => {
                error.fix(help, origin, "")
            }
            _ => match slot {
                Some(slot) => error.help(format!("{help} if `{}` is meant as the {}", brief(term), slot.name())),
                None => error.help(help),
            },
        }
    }

    /// The slot that the faulty argument would fill if no argument of the call had an unknown label.
    fn slot_for(&mut self, fault: Fault<'a>) -> Option<&'static Slot> {
        let (Reading { call, args, signature, .. }, _) = fault.within?;
        let is_known = |given: &Name| signature.labels().any(|label| label == &*given.text);
        let unlabelled = |arg: &Term| Term { label: arg.label.clone().filter(is_known), ..arg.clone() };
        let args: Vec<Term> = args.iter().map(unlabelled).collect();
        let bounds = Checker::new(self.checker.index).arguments(&signature, &args, call.origin)?;
        signature.form.slots.get(bounds.iter().position(|bound| bound.origin == fault.term.origin)?)
    }

    pub fn needs_braces(&mut self, fault: Fault<'a>, terms: &'a [Term]) -> Diagnostic {
        let [.., _, last] = terms else {
            return enclose(format!("`{}` must be in a list", brief(fault.term)), terms, "{", "}");
        };
        let mut error = enclose("these items must be in a list".into(), terms, "{", "}");
        let position = fault.within.map(|(_, position)| position + terms.len() - 1);
        let labels = position.map(|position| self.labels_for(fault, position, last)).unwrap_or_default();
        // Bare numbers fit lists of many meanings.
        if !labels.is_empty() || terms.iter().all(|term| matches!(term.kind, TermKind::Int(_))) {
            error.fix = None;
        }
        match labels.is_empty() {
            true => error,
            false => also(error, format!("or write {} before `{}`", with_colons(&labels), brief(last))),
        }
    }

    /// `(square 6 3)`. In braces, the sizes would be the sides of a polygon.
    pub fn two_sizes(&mut self, Reading { call, head, args, .. }: Reading<'a>) -> Option<Diagnostic> {
        let mut rectangles = self.checker.index.with_head("rectangle").iter().filter(|_| &*head.text == "square");
        rectangles.find(|form| self.checker.arguments(form, args, call.origin).is_some())?;
        let sizes: Vec<String> = args.iter().take(2).map(brief).collect();
        let rest = if args.len() > 2 { " …" } else { "" };
        let error = Diagnostic::error(Code::SurplusArgument, "`square` takes one size, but is given two");
        let help = format!("write `(rectangle {}{rest})`, which takes the rows and then the columns", sizes.join(" "));
        Some(error.at(call.origin, "its sides are all of one length").fix(help, head.origin, "rectangle"))
    }
}
