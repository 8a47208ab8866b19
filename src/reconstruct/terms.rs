//! Small questions about terms, and small changes to them.

use crate::expand::{Name, Term, TermKind};
use crate::source::Origin;

/// The arguments of a call, or the items of a list.
pub fn children(term: &Term) -> &[Term] {
    match &term.kind {
        TermKind::Call { args, .. } | TermKind::List(args) => args,
        _ => &[],
    }
}

pub fn children_mut(term: &mut Term) -> Option<&mut Vec<Term>> {
    match &mut term.kind {
        TermKind::Call { args, .. } | TermKind::List(args) => Some(args),
        _ => None,
    }
}

pub fn word(term: &Term) -> Option<&str> {
    if let TermKind::Word(word) = &term.kind { Some(word) } else { None }
}

pub fn string(term: &Term) -> Option<&str> {
    if let TermKind::Text(text) = &term.kind { Some(text) } else { None }
}

pub fn label(term: &Term) -> Option<&str> {
    term.label.as_ref().map(|label| &*label.text)
}

pub fn is_gap(term: &Term) -> bool {
    word(term).is_some_and(|word| word.starts_with('['))
}

/// A term and all that are inside it.
pub fn all(term: &Term) -> impl Iterator<Item = &Term> {
    let mut pending = vec![term];
    std::iter::from_fn(move || {
        let term = pending.pop()?;
        pending.extend(children(term).iter().rev());
        Some(term)
    })
}

pub fn change_all(term: &mut Term, change: &mut impl FnMut(&mut Term)) {
    change(term);
    children_mut(term).into_iter().flatten().for_each(|child| change_all(child, change));
}

/// Shows each term with those around it, itself the last.
pub fn walk<'a>(path: &mut Vec<&'a Term>, term: &'a Term, visit: &mut impl FnMut(&[&'a Term])) {
    path.push(term);
    visit(path);
    children(term).iter().for_each(|child| walk(path, child, visit));
    path.pop();
}

/// The items of a game's equipment.
pub fn equipment(game: &Term) -> Vec<&Term> {
    game.section("equipment")
}

pub fn equipment_mut(game: &mut Term) -> Option<&mut Vec<Term>> {
    let section = children_mut(game)?.iter_mut().find(|section| section.head() == Some("equipment"))?;
    children_mut(children_mut(section)?.first_mut().filter(|list| list.head().is_none())?)
}

/// One that was written nowhere.
pub fn made(kind: TermKind) -> Term {
    Term { label: None, kind, origin: Origin::default() }
}

/// The same as far as the binder cares, with whatever a gap leaves open standing for anything.
pub fn masked(term: &Term) -> Term {
    let has_gap = |term: &Term| children(term).iter().any(is_gap);
    let inside = || children(term).iter().map(masked).collect();
    let kind = match &term.kind {
        TermKind::Call { .. } if has_gap(term) => TermKind::Error,
        TermKind::Call { head, .. } => TermKind::Call { head: Name::clone(head), args: inside() },
        TermKind::List(_) => TermKind::List(inside()),
        _ if is_gap(term) => TermKind::Error,
        leaf => leaf.clone(),
    };
    Term { label: term.label.clone(), kind, origin: term.origin }
}

/// "Tiger1" is a "Tiger" of Player "1".
pub fn stem_and_owner(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// The name and the role of each piece that a game declares.
pub fn pieces(game: &Term) -> Vec<(&str, &str)> {
    let declared = equipment(game).into_iter().filter(|item| item.head() == Some("piece")).map(children);
    declared
        .filter_map(|args| {
            Some((stem_and_owner(string(args.first()?)?).0, args.get(1).and_then(word).unwrap_or("Each")))
        })
        .collect()
}
