//! What the word at the cursor means, and where it was defined.

use std::ops::Range;

use super::document::{Define, Document, OptionForm, references, title, values};
use super::manual::{self, FILE_FORMS, fenced};
use super::names::Named;
use super::wanted::{Inquiry, Parameter, Wanted, values_of};
use crate::syntax::{Node, NodeKind};

/// A longer define, or a longer list of items, is cut short.
const LINES_SHOWN: usize = 30;

pub enum Definition<'a> {
    /// Some bytes of the document itself, or of one in its library.
    Written(&'a Document, Range<usize>),
    /// The name of a standard define.
    Standard(&'a str),
}

/// Something that the author named, and that is written out elsewhere.
enum Referent<'a> {
    Define(Define<'a>),
    /// With the position of an argument.
    Value(OptionForm<'a>, usize),
    /// An option's item, or the declaration of a piece, region, track, map or phase.
    Call(&'a Node),
}

/// The bytes that are explained, and the explanation as Markdown.
pub fn hover(document: &Document, offset: usize) -> Option<(Range<usize>, String)> {
    let Some((range, referent)) = referent(document, offset) else {
        let leaf = document.leaf_at(offset)?;
        return Some((leaf.span.range(), explain_word(document, leaf)?));
    };
    let tree = &document.tree;
    let text = match referent {
        Referent::Define(define) => format!("{}\n\n{}", excerpt(define.source()), define.comment()),
        Referent::Call(call) => excerpt(tree.text(call)),
        Referent::Value(option, position) => {
            let lines = option.items.iter().filter_map(|item| {
                let value = tree.text(values(item).nth(position)?).split_whitespace().collect::<Vec<_>>().join(" ");
                Some(format!("\"{}/{}\" {value}", option.heading, title(tree, item)?))
            });
            excerpt(&lines.collect::<Vec<_>>().join("\n"))
        }
    };
    Some((range, text.trim_end().to_owned()))
}

pub fn definition(document: &Document, offset: usize) -> Option<Definition<'_>> {
    let name_of = |call: &Node| call.parts().nth(1).unwrap_or(call).span.range();
    Some(match referent(document, offset)?.1 {
        Referent::Define(define) if define.is_standard() => Definition::Standard(define.name),
        Referent::Define(define) => Definition::Written(define.document, name_of(define.node)),
        Referent::Value(option, position) => {
            Definition::Written(document, option.arguments.get(position).unwrap_or(&option.tag).1.span.range())
        }
        Referent::Call(call) => Definition::Written(document, name_of(call)),
    })
}

fn referent(document: &Document, offset: usize) -> Option<(Range<usize>, Referent<'_>)> {
    let (tree, leaf) = (&document.tree, document.leaf_at(offset)?);
    let (start, text) = (leaf.span.range().start, tree.text(leaf));
    let reference = references(text).find(|range| (range.start..=range.end).contains(&(offset - start)));
    if let Some(range) = reference.filter(|_| leaf.kind != NodeKind::Comment) {
        let (option, position) = document.referent(&text[range.clone()])?;
        return Some((start + range.start..start + range.end, Referent::Value(option, position)));
    }
    let name = tree.string(leaf)?;
    let item = || {
        document.options().find_map(|option| {
            let item = name.strip_prefix(option.heading)?.strip_prefix('/')?;
            option.items.into_iter().find(|each| title(tree, each) == Some(item))
        })
    };
    let declaration = || {
        let wanted = Inquiry::new(document).wanted(document, start)?;
        let kinds: Vec<Named> = values_of(&wanted).filter_map(|(_, of)| Named::wanted_by(of)).collect();
        let declares = |name: &str| {
            let mut calls = tree.walk().filter(|call| call.parts().nth(2).is_some() && title(tree, call) == Some(name));
            calls.find(|call| tree.head(call).and_then(Named::declared_by).is_some_and(|kind| kinds.contains(&kind)))
        };
        declares(name).or_else(|| declares(name.trim_end_matches(char::is_numeric)))
    };
    let referent = document.define(name).map(Referent::Define);
    Some((leaf.span.range(), referent.or_else(|| item().or_else(declaration).map(Referent::Call))?))
}

fn explain_word(document: &Document, leaf: &Node) -> Option<String> {
    let (tree, start) = (&document.tree, leaf.span.range().start);
    let (groups, word) = (document.groups_at(start), tree.text(leaf));
    let group = *groups.last()?;
    let position = group.parts().position(|part| part.span == leaf.span)?;
    let is_head = position == 0 && tree.head(group).is_some();
    if let Some(form) = FILE_FORMS.iter().find(|form| is_head && form.head == word) {
        return Some(format!("{}\n\n{}", fenced(form.synopsis), form.summary));
    }
    if groups.iter().any(|group| tree.head(group) == Some("metadata")) {
        return None;
    }
    let form = Inquiry::new(document).forms(document, group).first().copied();
    if let Some(signature) = form.filter(|signature| position <= signature.keywords().count()) {
        return Some(manual::entry(&[signature]));
    }
    let wanted = Inquiry::new(document).wanted(document, start)?;
    let parameters = wanted.iter().filter_map(|wanted| match *wanted {
        Wanted::Label(label, parameter) if word.strip_suffix(':') == Some(label) => Some(parameter),
        Wanted::Value(ty, parameter) if ty.words().any(|known| known == word) => Some(parameter),
        _ => None,
    });
    let is_of_form = |of: &Parameter| form.is_some_and(|form| std::ptr::eq(form.form, of.signature.form));
    let Parameter { signature, slot } = parameters.min_by_key(|of| !is_of_form(of))?;
    let text = format!("`{slot}`: the *{}* of `({} …)`. {}", slot.name(), signature.spelling, slot.documentation());
    Some(text.trim_end().to_owned())
}

fn excerpt(source: &str) -> String {
    let mut lines: Vec<&str> = source.lines().take(LINES_SHOWN + 1).collect();
    if let Some(surplus) = lines.get_mut(LINES_SHOWN) {
        *surplus = "…";
    }
    fenced(&lines.join("\n"))
}
