//! Keeps the parts of the metadata that apply to the chosen options, and warns of the parts that are lost.

use rustc_hash::FxHashSet;

use super::term::{Name, Term, TermKind};
use super::token::Context;
use crate::diagnostic::{Code, Diagnostic, Severity, suggest};
use crate::limits;
use crate::source::Origin;

const SECTIONS: &[&str] = &["info", "graphics", "ai", "recon"];
const INFO_ITEMS: &[&str] = &[
    "description",
    "rules",
    "source",
    "id",
    "aliases",
    "author",
    "classification",
    "credit",
    "date",
    "origin",
    "publisher",
    "version",
];
pub const GRAPHICS_ITEMS: &[&str] = &[
    "board",
    "piece",
    "player",
    "region",
    "hand",
    "show",
    "no",
    "stackType",
    "suitRanking",
    "hiddenImage",
    "adversarialPuzzle",
    "drawHint",
    "hintLocation",
];

/// Replaces each `(useFor choices …)` with its contents if all of its choices are `active`, and drops it otherwise.
pub(super) fn select(terms: Vec<Term>, active: &FxHashSet<&str>) -> Vec<Term> {
    let mut kept = Vec::with_capacity(terms.len());
    for mut term in terms {
        if let TermKind::Call { args: children, .. } | TermKind::List(children) = &mut term.kind {
            *children = select(std::mem::take(children), active);
        }
        match term.kind {
            TermKind::Call { head, args } if &*head.text == "useFor" => {
                if args.first().is_some_and(|choices| holds(choices, active)) {
                    kept.extend(args.into_iter().skip(1));
                }
            }
            _ => kept.push(term),
        }
    }
    kept
}

fn holds(choices: &Term, active: &FxHashSet<&str>) -> bool {
    match &choices.kind {
        TermKind::Text(choice) => active.contains(&**choice),
        TermKind::List(choices) => choices.iter().all(|choice| holds(choice, active)),
        _ => false,
    }
}

/// A fault that expanding the metadata met. Ludii has defines for its agents, which may be called there.
pub(super) fn as_warning(fault: Diagnostic) -> Option<Diagnostic> {
    let calls_agent = fault.code == Code::UnknownDefine && fault.message.contains("_ai\"");
    let message = if fault.is_error() { format!("some metadata is ignored: {}", fault.message) } else { fault.message };
    (!calls_agent).then_some(Diagnostic { severity: Severity::Warning, message, ..fault })
}

pub(super) fn repeated(head: Origin) -> Diagnostic {
    let warning = Diagnostic::warning(Code::Ignored, "a second `(metadata …)` is ignored");
    warning.at(head, "").help("move its parts into the first")
}

/// Warns of sections and items that have no meaning. `choices` are those that `useFor` may name.
pub(super) fn lint(metadata: &[Term], choices: &[&str], cx: &mut Context) {
    let mut linter = Linter { choices, judged: choices.iter().map(|&choice| choice.into()).collect(), cx };
    for (_, parts) in linter.calls(metadata) {
        for (section, items) in linter.known_calls(parts, "metadata", SECTIONS) {
            match &*section.text {
                "info" => {
                    let items = linter.known_calls(items, "info", INFO_ITEMS);
                    items.into_iter().for_each(|(item, values)| linter.only_strings(item, values));
                }
                "graphics" => _ = linter.known_calls(items, "graphics", GRAPHICS_ITEMS),
                _ => _ = linter.calls(items),
            }
        }
    }
}

struct Linter<'a, 'b> {
    choices: &'a [&'a str],
    /// The choices, and the other names that have been reported.
    judged: FxHashSet<Box<str>>,
    cx: &'a mut Context<'b>,
}

impl Linter<'_, '_> {
    /// The calls among some terms, looking into lists and `useFor`.
    fn calls<'t>(&mut self, terms: &'t [Term]) -> Vec<(&'t Name, &'t [Term])> {
        let mut calls = Vec::new();
        for term in terms {
            match &term.kind {
                TermKind::List(items) => calls.extend(self.calls(items)),
                TermKind::Call { head, args } if &*head.text == "useFor" => {
                    let Some((choices, contents)) = args.split_first() else { continue };
                    self.choice(choices);
                    calls.extend(self.calls(contents));
                }
                TermKind::Call { head, args } => calls.push((head, &args[..])),
                _ => {}
            }
        }
        calls
    }

    fn known_calls<'t>(&mut self, terms: &'t [Term], parent: &str, known: &[&str]) -> Vec<(&'t Name, &'t [Term])> {
        let (calls, unknown): (Vec<_>, _) =
            self.calls(terms).into_iter().partition(|(head, _)| known.contains(&&*head.text));
        for (Name { text, origin }, _) in unknown.into_iter().take(limits::DIAGNOSTICS) {
            let near = suggest::likeliest(text, known.iter().copied());
            let is_keyword = near.is_empty() && text.starts_with(char::is_uppercase);
            let message = match is_keyword {
                true => format!("an item of `{parent}` has no name before `{text}`, so it is ignored"),
                false => format!("`{parent}` has no item `{text}`, so it is ignored"),
            };
            let listing = format!("the items of `{parent}` are `{}`", known.join("`, `"));
            let warning = Diagnostic::warning(Code::Ignored, message).at(*origin, "").help(listing);
            self.cx.report(warning.did_you_mean(text, &near, *origin, suggest::word));
        }
        calls
    }

    fn only_strings(&mut self, item: &Name, values: &[Term]) {
        for value in values {
            match &value.kind {
                TermKind::Text(_) | TermKind::Error => {}
                TermKind::List(values) => self.only_strings(item, values),
                _ => {
                    let message = format!("`{}` takes strings, so this is ignored", item.text);
                    let warning = Diagnostic::warning(Code::Ignored, message).at(value.origin, "not a string");
                    return self
                        .cx
                        .report(warning.help(r#"text goes in double quotes, and a quote inside it is `\"`"#));
                }
            }
        }
    }

    fn choice(&mut self, term: &Term) {
        match &term.kind {
            TermKind::List(choices) => choices.iter().for_each(|choice| self.choice(choice)),
            TermKind::Text(choice) if !self.cx.is_full(false) && self.judged.insert(Box::from(&**choice)) => {
                let message = format!("there is no option or ruleset \"{choice}\", so this `useFor` never applies");
                let warning = Diagnostic::warning(Code::Ignored, message).at(term.origin, "");
                let near = suggest::likeliest(choice, self.choices.iter().copied());
                self.cx.report(warning.did_you_mean(choice, &near, term.origin, suggest::string));
            }
            _ => {}
        }
    }
}
