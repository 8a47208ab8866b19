//! Puts a fault into words.

use super::brackets::Misplaced;
use super::fault::{Fault, Problem, Reading, children, cost, head, smallest, word};
use super::quote::{argument, brief, clipped, extent, verbatim};
use super::search::Explainer;
use crate::bind::check::label;
use crate::bind::describe::{commonest_first, distinct, one_of};
use crate::bind::{Next, Place, Signature, Slot, Type};
use crate::diagnostic::suggest::{self, likeliest};
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::Term;
use crate::source::{Origin, Span};

/// The most forms or types that one message spells out.
const MOST_LISTED: usize = 4;
/// A call of more bytes than this is blamed at its head.
const LONGEST_UNDERLINE: u32 = 200;

impl<'a> Explainer<'a> {
    pub fn message(&mut self, fault: Fault<'a>) -> Diagnostic {
        let Fault { problem, term, within } = fault;
        let (text, form) = (brief(term), within.map_or_else(String::new, |(reading, _)| name(reading)));
        let error = match problem {
            Problem::UnknownHead(expected) => return self.unknown_ludeme(term, expected),
            Problem::MisspeltHead(meant) => {
                let real = head(term).is_some_and(|head| !self.checker.index.with_head(&head.text).is_empty());
                return self.correct_head(no_such_ludeme(term, real), term, meant);
            }
            Problem::MisspeltWord(meant) => return self.correct_word(self.no_such_keyword(term), term, meant),
            Problem::WrongKeyword => return self.wrong_keyword(fault),
            Problem::WrongType(ty) => return self.wrong_type(fault, ty),
            Problem::Missing(place) => return self.missing(fault, place),
            Problem::NoForm => return self.no_form(fault),
            Problem::Infix => {
                return Diagnostic::error(Code::InfixOperator, format!("`{text}` goes before its operands"))
                    .at(term.origin, "an operator cannot go between them")
                    .help(format!("write `({text} a b)` for `a {text} b`"));
            }
            Problem::MisspeltLabel(meant) => {
                let forms = within.map(|(reading, _)| self.overloads(reading.signature)).unwrap_or_default();
                self.correct_label(no_such_label(term, &form), (term, label_name(term)), meant, &forms)
            }
            Problem::UnknownLabel => no_such_label(term, &form),
            Problem::SurplusLabel => self.surplus_label(fault, &form),
            Problem::MissingLabel(meant) => self.missing_label(fault, meant),
            Problem::MissingColon(meant) => {
                let error = Diagnostic::error(Code::MissingLabel, format!("the label `{text}` needs a colon"));
                error.at(term.origin, "a label").fix(format!("write `{meant}:`"), term.origin, format!("{meant}:"))
            }
            Problem::Surplus => self.surplus_argument(fault),
            Problem::Misordered(other) => {
                let message = format!("`{}` must come before `{}` in `{form}`", argument(term), argument(other));
                let place = |term: &Term| term.label.as_ref().map_or_else(|| smallest(term), |label| label.origin);
                Diagnostic::error(Code::ArgumentOrder, message)
                    .at(place(term), "move this")
                    .at(place(other), "before this")
            }
            Problem::NeedsBraces(terms) => match within.and_then(|(reading, _)| self.two_sizes(reading)) {
                Some(error) => return error,
                None => self.needs_braces(fault, terms),
            },
            Problem::NeedsBrackets(terms) => enclose(format!("the ludeme `{text}` needs brackets"), terms, "(", ")"),
            Problem::SurplusBraces => {
                let error = Diagnostic::error(Code::WrongBrackets, "expected one item, found a list");
                with_fix(error.at(term.origin, "a list"), "remove the braces", term.origin, verbatim(children(term)))
            }
            Problem::SurplusBrackets => {
                let word = head(term).map_or_else(String::new, |head| clipped(&head.text));
                Diagnostic::error(Code::WrongBrackets, format!("`{word}` is a keyword, and takes no brackets"))
                    .at(term.origin, "not a ludeme")
                    .fix(format!("write `{word}`"), term.origin, word)
            }
            Problem::Bracket => {
                return Diagnostic::error(Code::WrongBrackets, "a closing bracket is in the wrong place");
            }
        };
        with_syntax(error, fault)
    }

    /// The places that the faulty argument could have filled, in any form that the call might be.
    pub fn expected(&mut self, fault: Fault<'a>) -> Vec<Next> {
        let Some((Reading { args, signature, .. }, position)) = fault.within else { return Vec::new() };
        self.overloads(signature).into_iter().flat_map(|form| self.checker.next(form, &args[..position])).collect()
    }

    fn overloads(&self, signature: Signature) -> Vec<Signature> {
        let forms = self.checker.index.with_head(signature.head).iter();
        forms.filter(|form| form.returns == signature.returns).copied().collect()
    }

    fn unknown_ludeme(&mut self, term: &'a Term, expected: Option<Type>) -> Diagnostic {
        let (index, error) = (self.checker.index, no_such_ludeme(term, false));
        let Some(head) = head(term) else { return error };
        let suited: Vec<Signature> = expected.into_iter().flat_map(|ty| index.of_type(ty)).copied().collect();
        // `(isEmpty …)` and `(Empty …)` are both `(is Empty …)`.
        let is_spelt = |form: &&Signature| {
            form.spelling.replace(' ', "").eq_ignore_ascii_case(&head.text)
                || form.keywords().next().is_some_and(|keyword| keyword.eq_ignore_ascii_case(&head.text))
        };
        let spelt = |forms: &[Signature]| distinct(forms.iter().filter(is_spelt).map(|form| form.spelling));
        let near = |forms: &[Signature]| likeliest(&head.text, forms.iter().map(|form| form.head));
        let error = expected.into_iter().fold(error, |error, ty| error.help(format!("expected {}", ty.phrase())));
        // A ludeme that has no place here is only mentioned.
        let (suited, all) = (if expected.is_some() { &suited } else { index.signatures() }, index.signatures());
        match (&spelt(suited)[..], &near(suited)[..]) {
            ([meant], _) => error.correct_to(meant, head.origin, suggest::word),
            ([], []) => error.perhaps(&near(all), suggest::word).perhaps(&spelt(all), suggest::word),
            ([], near) => error.did_you_mean(&head.text, near, head.origin, suggest::word),
            (spelt, _) => error.perhaps(spelt, suggest::word),
        }
    }

    fn no_such_keyword(&self, term: &Term) -> Diagnostic {
        let message = match word(term) {
            Some(word) if !self.keywords.contains(word) => format!("unknown keyword `{}`", brief(term)),
            _ => format!("`{}` is not accepted here", brief(term)),
        };
        Diagnostic::error(Code::UnknownKeyword, message).at(term.origin, "not accepted here")
    }

    fn wrong_keyword(&mut self, fault: Fault<'a>) -> Diagnostic {
        let words = self.expected(fault).into_iter().flat_map(|next| match next.place {
            Place::Keyword(keyword) => vec![keyword],
            Place::Slot(slot) => keywords(slot.alternatives().iter().filter(|it| it.label.is_none()).map(|it| it.ty)),
        });
        self.no_such_keyword(fault.term).help(format!("expected {}", quoted(words)))
    }

    fn wrong_type(&mut self, fault: Fault<'a>, ty: Type) -> Diagnostic {
        let term = fault.term;
        if let Some(inner) = self.single_fault_inside(term, ty) {
            return self.message(inner);
        }
        let next = self.expected(fault);
        let alternatives = next.iter().flat_map(|next| next.place.alternatives());
        let others = alternatives.filter(|each| each.label == label(term)).map(|each| each.ty);
        let types: Vec<Type> = ty.alternatives(None).iter().map(|each| each.ty).chain(others).collect();
        let leading = next.iter().filter_map(|next| match next.place {
            Place::Keyword(keyword) if term.label.is_none() => Some(keyword),
            _ => None,
        });
        let words: Vec<&str> = leading.chain(keywords(types.iter().copied())).collect();
        let mut phrases = distinct(types.iter().map(|ty| ty.phrase()));
        if phrases.len() > MOST_LISTED {
            phrases.splice(MOST_LISTED - 1.., ["another argument".to_owned()]);
        }
        let expected = one_of(phrases);
        let text = brief(term);
        let error = if word(term).is_some_and(|word| !self.keywords.contains(word)) {
            let error = Diagnostic::error(Code::UnknownKeyword, format!("unknown word `{text}`"));
            error.at(term.origin, format!("expected {expected}"))
        } else {
            let found = self.found(term).unwrap_or_else(|| "something else".into());
            Diagnostic::error(Code::WrongType, format!("expected {expected}, but `{text}` is {found}"))
                .at(term.origin, format!("this is {found}"))
        };
        let listing =
            (word(term).is_some() && !words.is_empty()).then(|| format!("the keywords here are {}", quoted(words)));
        let error = match self.hint(term, &types) {
            Some(hint) => match hint.replacement {
                Some(replacement) => error.fix(hint.help, term.origin, replacement),
                None => error.help(hint.help),
            },
            None => error,
        };
        with_syntax(listing.into_iter().fold(error, also), fault)
    }

    /// A sound call of another kind may be one slip away from a form of this kind, and then the slip is to blame.
    fn single_fault_inside(&mut self, term: &'a Term, ty: Type) -> Option<Fault<'a>> {
        self.kind_of(term)?;
        ty.leaves().into_iter().find_map(|leaf| {
            let Type::Kind(kind) = leaf else { return None };
            let repair = self.call(term, kind()).filter(|repair| repair.cost <= cost::WRONG_TYPE)?;
            let [fault] = repair.faults[..] else { return None };
            // A term whose every argument is wrong is better blamed as a whole.
            (children(term).len() > 1 || !matches!(fault.problem, Problem::WrongType(_))).then_some(fault)
        })
    }

    fn missing(&mut self, fault: Fault<'a>, place: Place) -> Diagnostic {
        let (Some((reading, _)), Place::Slot(slot)) = (fault.within, place) else {
            let words = self.expected(fault).into_iter().filter_map(|next| match next.place {
                Place::Keyword(keyword) => Some(keyword),
                Place::Slot(_) => None,
            });
            let words = quoted(words.chain(if let Place::Keyword(keyword) = place { Some(keyword) } else { None }));
            return Diagnostic::error(Code::MissingArgument, format!("`{}` lacks a keyword", brief(fault.term)))
                .at(smallest(fault.term), "needs a keyword")
                .help(format!("expected {words}"));
        };
        let wanted = one_of(slot.alternatives().iter().map(|each| match each.label {
            Some(_) => format!("`{each}`"),
            None => each.ty.phrase(),
        }));
        let call = reading.call.origin;
        let is_short = call.span.end.saturating_sub(call.span.start) <= LONGEST_UNDERLINE;
        let error = Diagnostic::error(Code::MissingArgument, format!("`{}` is missing {wanted}", name(reading)))
            .at(if is_short { call } else { reading.head.origin }, "needs another argument");
        let only_words = slot.alternatives().iter().all(|each| matches!(each.ty, Type::Keywords(_)));
        let words = if only_words { keywords([slot.ty]) } else { Vec::new() };
        let Some(&commonest) = commonest_first(words.iter().copied()).first() else { return with_syntax(error, fault) };
        let error = match with_keyword(fault, slot, commonest) {
            Some(example) if words.len() > MOST_LISTED => {
                error.help(format!("add one, as in `{example}`\nthe keywords here are {}", quoted(words)))
            }
            _ => error.help(format!("add {}", quoted(words))),
        };
        with_syntax(error, fault)
    }

    fn missing_label(&mut self, fault: Fault<'a>, meant: &'static str) -> Diagnostic {
        let term = fault.term;
        let others = fault.within.map(|(_, position)| self.labels_for(fault, position, term)).unwrap_or_default();
        let labels = distinct([meant].into_iter().chain(others));
        let error = Diagnostic::error(Code::MissingLabel, format!("`{}` needs a label here", brief(term)))
            .at(term.origin, "has no label");
        let help = format!("write {} before it", with_colons(&labels));
        // A label belongs where the call is written, which is elsewhere if a define supplies the value.
        let beside = fault.within.is_some_and(|(reading, _)| reading.head.origin.expansion == term.origin.expansion);
        let start = Origin { span: Span { end: term.origin.span.start, ..term.origin.span }, ..term.origin };
        if beside && labels.len() == 1 { error.fix(help, start, format!("{meant}:")) } else { error.help(help) }
    }

    fn surplus_argument(&mut self, fault: Fault<'a>) -> Diagnostic {
        let term = fault.term;
        let form = fault.within.map_or_else(String::new, |(reading, _)| name(reading));
        if let (Some(given), Some((reading, _))) = (&term.label, fault.within) {
            if !reading.signature.labels().any(|label| label == &*given.text) {
                return no_such_label(term, &form);
            }
            let mut others = reading.args.iter().filter(|other| !std::ptr::eq(*other, term));
            if let Some(twin) = others.find_map(|other| other.label.as_ref().filter(|it| it.text == given.text)) {
                let (first, second) = (twin.origin.min(given.origin), twin.origin.max(given.origin));
                return Diagnostic::error(Code::SurplusArgument, format!("`{}` is given twice", argument(term)))
                    .at(second, "given again")
                    .at(first, "first given here");
            }
        }
        let origin = term.label.as_ref().map_or(term.origin, |label| label.origin);
        Diagnostic::error(Code::SurplusArgument, format!("`{form}` has no place for `{}` here", argument(term)))
            .at(origin, "not expected")
    }

    fn no_form(&mut self, fault: Fault<'a>) -> Diagnostic {
        let term = fault.term;
        let head = head(term).map_or_else(String::new, |head| clipped(&head.text));
        let error = Diagnostic::error(Code::WrongType, format!("no form of `{head}` takes these arguments"))
            .at(smallest(term), "its arguments do not fit");
        let Some((Reading { signature, .. }, _)) = fault.within else { return error };
        let forms = self.overloads(signature).into_iter().filter(|form| form.spelling == signature.spelling);
        let synopses = distinct([signature].into_iter().chain(forms).map(|form| format!("`{}`", form.synopsis())));
        error.help(format!("it is written {}", one_of(synopses.into_iter().take(MOST_LISTED))))
    }
}

/// Adds the move of a bracket that would mend the fault. If nothing else is blamed, the bracket is.
pub fn with_bracket(error: Diagnostic, bracket: Option<Misplaced>) -> Diagnostic {
    let Some(Misplaced { owner, stray, closes_early, .. }) = bracket else { return error };
    let (side, label) = if closes_early { ("inside", "closes too early") } else { ("outside", "closes too late") };
    let advice = format!("`{}` belongs {side} `{}`", argument(stray), brief(owner));
    let Span { start, end, .. } = owner.origin.span;
    let closer = Origin { span: Span { start: start.max(end.saturating_sub(1)), ..owner.origin.span }, ..owner.origin };
    if error.labels.is_empty() {
        let stray = stray.label.as_ref().map_or_else(|| smallest(stray), |label| label.origin);
        return error.at(stray, "on the wrong side of the bracket").at(closer, label).help(advice);
    }
    also(error, format!("perhaps {advice}, which {label}"))
}

/// The ludeme in the author's words, with its leading keywords.
fn name(reading: Reading) -> String {
    let keywords = reading.signature.keywords().zip(reading.args).filter_map(|(_, arg)| word(arg));
    [&*reading.head.text].into_iter().chain(keywords).map(clipped).collect::<Vec<_>>().join(" ")
}

fn keywords(types: impl IntoIterator<Item = Type>) -> Vec<&'static str> {
    let leaves = types.into_iter().flat_map(Type::leaves);
    leaves.filter(|leaf| matches!(leaf, Type::Keywords(_))).flat_map(Type::words).collect()
}

fn quoted(words: impl IntoIterator<Item = &'static str>) -> String {
    one_of(commonest_first(words).into_iter().map(|word| format!("`{word}`")))
}

pub fn with_colons(labels: &[&str]) -> String {
    one_of(labels.iter().map(|label| format!("`{label}:`")))
}

/// The faulty call in brief, with a keyword in the slot that is missing.
fn with_keyword(fault: Fault, slot: &Slot, keyword: &str) -> Option<String> {
    let (Reading { head, args, .. }, position) =
        fault.within.filter(|(reading, _)| reading.args.len() < MOST_LISTED)?;
    let labelled = |label: Option<&str>, value: &str| label.map_or(value.into(), |label| format!("{label}:{value}"));
    let mut parts: Vec<String> = args.iter().map(|arg| labelled(label(arg), &brief(arg))).collect();
    parts.insert(position, labelled(slot.alternatives().first()?.label, keyword));
    Some(format!("({} {})", head.text, parts.join(" ")))
}

pub fn also(mut error: Diagnostic, help: String) -> Diagnostic {
    let earlier = error.help.take().map(|earlier| earlier + "\n").unwrap_or_default();
    error.help(earlier + &help)
}

fn with_syntax(error: Diagnostic, fault: Fault) -> Diagnostic {
    match fault.within {
        Some((reading, _)) => also(error, format!("it is written `{}`", reading.signature.synopsis())),
        None => error,
    }
}

fn with_fix(error: Diagnostic, help: &str, origin: Origin, text: Option<(String, Origin)>) -> Diagnostic {
    match text.filter(|(_, source)| source.expansion == origin.expansion) {
        Some((text, _)) => error.fix(help, origin, text),
        None => error.help(help),
    }
}

fn no_such_ludeme(term: &Term, exists: bool) -> Diagnostic {
    let name = head(term).map_or_else(String::new, |head| clipped(&head.text));
    let (message, label) = match exists {
        true => (format!("the ludeme `{name}` does not fit here"), "another ludeme has a similar name"),
        false => (format!("unknown ludeme `{name}`"), "no ludeme has this name"),
    };
    Diagnostic::error(Code::UnknownLudeme, message).at(smallest(term), label)
}

pub fn no_such_label(term: &Term, form: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownLabel, format!("`{form}` has no `{}` argument", argument(term)))
        .at(label_name(term), "not accepted here")
}

/// A label without its colon.
fn label_name(term: &Term) -> Origin {
    let Some(label) = &term.label else { return term.origin };
    let Span { start, end, .. } = label.origin.span;
    Origin { span: Span { end: end.min(start + label.text.len() as u32), ..label.origin.span }, ..label.origin }
}

/// A label up to its value, if they were written together.
pub fn whole_label(term: &Term) -> Option<Origin> {
    let name = label_name(term);
    let together = name.expansion == term.origin.expansion && name.span.end + 1 == term.origin.span.start;
    together.then_some(Origin { span: Span { end: term.origin.span.start, ..name.span }, ..name })
}

pub fn enclose(message: String, terms: &[Term], open: &str, close: &str) -> Diagnostic {
    let origin = extent(terms).unwrap_or(terms[0].origin);
    let rest = if terms.len() > 1 { " …" } else { "" };
    let error =
        Diagnostic::error(Code::WrongBrackets, message).at(origin, format!("needs `{open}` and `{close}` around it"));
    let text = verbatim(terms).map(|(text, origin)| (format!("{open}{text}{close}"), origin));
    with_fix(error, &format!("write `{open}{}{rest}{close}`", brief(&terms[0])), origin, text)
}
