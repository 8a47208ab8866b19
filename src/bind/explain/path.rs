//! Finds a term inside another, and the same place in a copy.

use std::ptr;

use super::fault::children;
use crate::expand::{Term, TermKind};

/// The term in `copy` that stands where the end of `route` does in its start.
pub fn counterpart<'c>(route: &[&Term], copy: &'c mut Term) -> Option<&'c mut Term> {
    route.windows(2).try_fold(copy, |term, pair| children_mut(term)?.get_mut(position_in(pair[0], pair[1])?))
}

pub fn children_mut(term: &mut Term) -> Option<&mut Vec<Term>> {
    match &mut term.kind {
        TermKind::Call { args: terms, .. } | TermKind::List(terms) => Some(terms),
        _ => None,
    }
}

pub fn position_in(parent: &Term, child: &Term) -> Option<usize> {
    children(parent).iter().position(|term| ptr::eq(term, child))
}

pub fn size(term: &Term) -> usize {
    1 + children(term).iter().map(size).sum::<usize>()
}

/// The terms from `root` down to `target`, both included.
pub fn path_to<'a>(root: &'a Term, target: &Term) -> Option<Vec<&'a Term>> {
    let mut path = match ptr::eq(root, target) {
        true => Vec::new(),
        false => children(root).iter().find_map(|child| path_to(child, target))?,
    };
    path.insert(0, root);
    Some(path)
}
