//! Works out what may be written at a place, from the calls round it.
//!
//! The body of a define is typed by its calls, an argument of a define by its parameter, and the value of an option by
//! the references to it.

use std::cell::Cell;

use super::document::{Define, Document, split_reference, title, values};
use crate::bind::{Place, Signature, Slot, Type};
use crate::expand::{Name, Term, TermKind};
use crate::ludemes::table::index;
use crate::source::Origin;
use crate::syntax::{Bracket, Node, NodeKind};

/// How many groups one question may look at. Defines that call one another would otherwise go on for ever.
const GROUPS_VISITED: usize = 300;
/// How many defines deep the head of an argument is looked for.
const DEFINES_FOLLOWED: usize = 8;

/// A parameter of one form.
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub signature: Signature,
    pub slot: &'static Slot,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// The next word of this spelling.
    Keyword(&'static str, Signature),
    Label(&'static str, Parameter),
    Value(Type, Parameter),
}

/// One question. Its answers are `None` where nothing is known.
pub(super) struct Inquiry<'a> {
    /// The file that was asked about, in which the names of defines are looked up.
    home: &'a Document,
    groups_left: Cell<usize>,
}

impl<'a> Inquiry<'a> {
    pub fn new(home: &'a Document) -> Self {
        Self { home, groups_left: Cell::new(GROUPS_VISITED) }
    }

    /// What may start at `offset`.
    pub fn wanted(&self, document: &'a Document, offset: usize) -> Option<Vec<Wanted>> {
        self.groups_left.set(self.groups_left.get().checked_sub(1)?);
        let groups = document.groups_at(offset);
        let (&group, outer) = groups.split_last()?;
        let before: Vec<&Node> = group.parts().take_while(|part| part.span.range().end <= offset).collect();
        if group.is_group(Bracket::Curly) {
            let lists = self.wanted(document, group.span.range().start)?;
            let items = values_of(&lists).flat_map(|(ty, of)| ty.items().map(move |item| Wanted::Value(item, of)));
            return Some(items.collect());
        }
        let wanted = match before.first() {
            _ if group.is_group(Bracket::Angle) => self.in_option_value(document, outer, group),
            Some(head) if document.tree.text(head) == "define" => self.in_body(document, group),
            Some(head) => match document.tree.string(head) {
                Some(name) => self.in_define_call(self.callee(document, name)?, &before[1..]),
                None => return self.in_call(document, group, &before),
            },
            None => return None,
        }?;
        Some(after_label(wanted, pending_label(document, &before)))
    }

    /// The define that a name written in `document` calls.
    fn callee(&self, document: &Document, name: &str) -> Option<Define<'a>> {
        document.helper(name).or_else(|| self.home.define(name))
    }

    /// The forms that a call may be, the likeliest first.
    pub fn forms(&self, document: &'a Document, call: &Node) -> Vec<Signature> {
        let Some(head) = document.tree.head(call) else { return Vec::new() };
        let parts: Vec<&Node> = call.parts().skip(1).take(crate::bind::MAX_SLOTS).collect();
        let (args, expected) = (self.terms(document, &parts), self.wanted(document, call.span.range().start));
        let fitting = |count: usize| {
            let mut found = index().matching(head, &args[..count], None);
            if found.is_empty() {
                found = index().matching(head, &known(&args[..count]), None);
            }
            Some(prefer(found, |signature| admits(expected.as_deref(), signature))).filter(|found| !found.is_empty())
        };
        (0..=args.len()).rev().find_map(fitting).unwrap_or_default()
    }

    fn in_call(&self, document: &'a Document, call: &Node, before: &[&Node]) -> Option<Vec<Wanted>> {
        let head = document.tree.head(call).filter(|head| !index().with_head(head).is_empty())?;
        let (args, expected) = (self.terms(document, &before[1..]), self.wanted(document, call.span.range().start));
        let mut next = index().next(head, &args, None);
        // A parameter or an option may stand for no argument at all.
        if known(&args).len() < args.len() {
            next.extend(index().next(head, &known(&args), None));
        }
        let wanted = prefer(next, |next| admits(expected.as_deref(), &next.signature)).into_iter().flat_map(|next| {
            let signature = next.signature;
            match next.place {
                Place::Keyword(keyword) => vec![Wanted::Keyword(keyword, signature)],
                Place::Slot(slot) => Vec::from_iter(slot.alternatives().into_iter().map(|each| match each.label {
                    Some(label) => Wanted::Label(label, Parameter { signature, slot }),
                    None => Wanted::Value(each.ty, Parameter { signature, slot }),
                })),
            }
        });
        Some(after_label(wanted.collect(), pending_label(document, before)))
    }

    fn in_body(&self, document: &'a Document, define: &Node) -> Option<Vec<Wanted>> {
        let (tree, name) = (&document.tree, title(&document.tree, define)?);
        let calls = tree.walk().filter(|node| !define.span.contains(node.span)).filter(|node| {
            let called = if node.is_group(Bracket::Round) { node.parts().next() } else { Some(*node) };
            called.and_then(|called| tree.string(called)) == Some(name)
        });
        self.at_any(document, calls)
    }

    fn in_define_call(&self, define: Define<'a>, args: &[&Node]) -> Option<Vec<Wanted>> {
        let parameter = format!("#{}", args.iter().filter(|arg| arg.kind != NodeKind::Label).count() + 1);
        let tree = &define.document.tree;
        let uses = tree.walk().filter(|node| define.node.span.contains(node.span) && tree.text(node) == parameter);
        self.at_any(define.document, uses)
    }

    fn in_option_value(&self, document: &'a Document, outer: &[&'a Node], value: &Node) -> Option<Vec<Wanted>> {
        let position = values(outer.last()?).position(|each| each.span == value.span)?;
        let option = document.option(outer.iter().rfind(|group| document.tree.head(group) == Some("option"))?)?;
        let uses = document.tree.walk().filter(|node| !option.node.span.contains(node.span)).filter(|node| {
            split_reference(document.tree.text(node))
                .is_some_and(|(tag, argument)| tag == option.tag.0 && option.position_of(argument) == Some(position))
        });
        self.at_any(document, uses)
    }

    /// What is wanted at the first of these nodes where anything is.
    fn at_any(&self, document: &'a Document, nodes: impl Iterator<Item = &'a Node>) -> Option<Vec<Wanted>> {
        nodes.filter_map(|node| self.wanted(document, node.span.range().start)).find(|wanted| !wanted.is_empty())
    }

    /// Arguments with nothing inside them, which is all that choosing a slot needs.
    fn terms(&self, document: &Document, nodes: &[&Node]) -> Vec<Term> {
        let mut label = None;
        let mut terms = Vec::new();
        for node in nodes {
            let helper = node.parts().next().and_then(|head| document.helper(document.tree.string(head)?));
            if node.kind == NodeKind::Label {
                label = Some(name(document.tree.text(node).trim_end_matches(':')));
            } else if let Some(helper) = helper.filter(|_| label.is_none()) {
                // A helper may stand for several clauses.
                terms.extend(self.terms(helper.document, &Vec::from_iter(helper.body())));
            } else {
                let kind = self.outline(document, node, DEFINES_FOLLOWED);
                terms.push(Term { label: label.take(), kind, origin: node.span.into() });
            }
        }
        terms
    }

    /// [`TermKind::Error`] stands for whatever only expansion could tell.
    pub fn outline(&self, document: &Document, node: &Node, depth: usize) -> TermKind {
        let (tree, text) = (&document.tree, document.tree.text(node));
        let called = if node.is_group(Bracket::Round) { node.parts().next() } else { Some(node) };
        if let Some(define) = called.and_then(|called| self.callee(document, tree.string(called)?)) {
            let mut body = define.body();
            return match (body.next(), body.next(), depth) {
                (Some(only), None, 1..) => self.outline(define.document, only, depth - 1),
                _ => TermKind::Error,
            };
        }
        match (node.kind, tree.head(node)) {
            (_, Some(head)) if !index().with_head(head).is_empty() => {
                TermKind::Call { head: name(head), args: Vec::new() }
            }
            (NodeKind::Group { bracket: Bracket::Curly, .. }, _) => TermKind::List(Vec::new()),
            (NodeKind::Text { .. }, _) => TermKind::Text("".into()),
            (NodeKind::Word, _) if text.chars().all(char::is_alphanumeric) && text.starts_with(char::is_alphabetic) => {
                TermKind::Word(text.into())
            }
            (NodeKind::Word, _) => {
                text.parse().map(TermKind::Int).or(text.parse().map(TermKind::Float)).unwrap_or(TermKind::Error)
            }
            _ => TermKind::Error,
        }
    }
}

pub(super) fn values_of(wanted: &[Wanted]) -> impl Iterator<Item = (Type, Parameter)> + Clone {
    wanted.iter().filter_map(|wanted| match *wanted {
        Wanted::Value(ty, parameter) => Some((ty, parameter)),
        _ => None,
    })
}

/// Whether a call of this form may be written, as far as is known.
pub(super) fn admits(wanted: Option<&[Wanted]>, signature: &Signature) -> bool {
    wanted.is_none_or(|wanted| values_of(wanted).any(|(ty, _)| ty.admits(signature.returns)))
}

/// The items that pass a test, or all of them if none does: a mistake outside a call should not silence its inside.
fn prefer<T>(mut items: Vec<T>, test: impl Fn(&T) -> bool) -> Vec<T> {
    if items.iter().any(&test) {
        items.retain(test);
    }
    items
}

fn known(args: &[Term]) -> Vec<Term> {
    args.iter().filter(|arg| arg.kind != TermKind::Error).cloned().collect()
}

fn name(text: &str) -> Name {
    Name { text: text.into(), origin: Origin::default() }
}

fn pending_label<'a>(document: &'a Document, before: &[&Node]) -> Option<&'a str> {
    document.tree.text(before.last().filter(|last| last.kind == NodeKind::Label)?).strip_suffix(':')
}

/// After a label, only its value may follow.
fn after_label(wanted: Vec<Wanted>, written: Option<&str>) -> Vec<Wanted> {
    let Some(written) = written else { return wanted };
    let parameters = wanted.into_iter().filter_map(|wanted| match wanted {
        Wanted::Label(label, parameter) if label == written => Some(parameter),
        _ => None,
    });
    let values = parameters.flat_map(|parameter| {
        let alternatives = parameter.slot.alternatives().into_iter().filter(|each| each.label == Some(written));
        alternatives.map(move |each| Wanted::Value(each.ty, parameter))
    });
    values.collect()
}
