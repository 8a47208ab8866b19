//! Finds closing brackets that are in the wrong place, by moving them and checking again.

use std::ptr;

use super::fault::{Fault, Problem, children, head};
use super::path::{children_mut, counterpart, path_to, position_in, size};
use super::search::Explainer;
use crate::bind::Type;
use crate::bind::check::Checker;
use crate::expand::Term;

/// The most arguments that a bracket is moved past.
const FARTHEST: isize = 6;

/// A closing bracket whose move mends a call.
#[derive(Clone, Copy)]
pub struct Misplaced<'a> {
    /// The call or list that the bracket closes.
    pub owner: &'a Term,
    /// The first term that is on the wrong side of it.
    pub stray: &'a Term,
    pub closes_early: bool,
    /// The call that is mended.
    scope: &'a Term,
}

impl<'a> Explainer<'a> {
    /// Pairs each fault with a bracket that may be to blame. Faults that one bracket accounts for become one.
    pub fn blame_brackets(&mut self, faults: &[Fault<'a>]) -> Vec<(Fault<'a>, Option<Misplaced<'a>>)> {
        let root = self.root;
        let paths: Vec<Vec<&Term>> = faults.iter().map(|fault| path_to(root, fault.term).unwrap_or_default()).collect();
        let mut blamed: Vec<_> = faults.iter().map(|fault| Some((*fault, None))).collect();
        for (position, fault) in faults.iter().enumerate() {
            if blamed[position].is_none() || !may_be_a_bracket(fault.problem) {
                continue;
            }
            let Some(bracket) = self.misplaced_near(&paths[position]) else { continue };
            let is_inside = |other: &usize| paths[*other].iter().any(|term| ptr::eq(*term, bracket.scope));
            let mended: Vec<usize> = (0..faults.len()).filter(is_inside).collect();
            mended.iter().for_each(|&other| blamed[other] = None);
            let problem = if mended.len() > 1 { Problem::Bracket } else { fault.problem };
            blamed[position] = Some((Fault { problem, ..*fault }, Some(bracket)));
        }
        blamed.into_iter().flatten().collect()
    }

    /// Tries the brackets nearest to the end of `path`: the one before it, its own, its last child's and its parent's.
    fn misplaced_near(&mut self, path: &[&'a Term]) -> Option<Misplaced<'a>> {
        let locate = |depth: usize| Some((&path[..depth], position_in(path[depth.checked_sub(1)?], path[depth])?));
        let depth = path.len().checked_sub(1)?;
        let own = locate(depth);
        let before = own.and_then(|(ancestors, own)| Some((ancestors, own.checked_sub(1)?)));
        let last_child = children(path[depth]).len().checked_sub(1).map(|last| (path, last));
        let owners = [before, own, last_child, depth.checked_sub(1).and_then(locate)];
        owners.into_iter().flatten().find_map(|(ancestors, owner)| self.misplaced(ancestors, owner))
    }

    /// Tries the bracket of one child of the last of `ancestors`.
    fn misplaced(&mut self, ancestors: &[&'a Term], owner: usize) -> Option<Misplaced<'a>> {
        let route = &ancestors[ancestors.iter().rposition(|term| head(term).is_some())?..];
        let (scope, siblings) = (route[0], children(route.last()?));
        if self.allowance == 0 || self.kind_of(scope).is_some() {
            return None;
        }
        let (index, size, inside) = (self.checker.index, size(scope), children(&siblings[owner]));
        let forms = index.with_head(&head(scope)?.text);

        (1..=FARTHEST).flat_map(|distance| [distance, -distance]).find_map(|shift| {
            let stray = match shift > 0 {
                true => siblings.get(owner + shift.unsigned_abs()).and(siblings.get(owner + 1))?,
                false => &inside[inside.len().checked_sub(shift.unsigned_abs())?],
            };
            self.allowance = self.allowance.saturating_sub(size);
            let mended = (self.allowance > 0).then(|| shifted(route, owner, shift))??;
            let mut checker = Checker::new(index);
            forms
                .iter()
                .any(|form| checker.value(&mended, Type::Kind(form.form.returns)).is_some())
                .then_some(Misplaced { owner: &siblings[owner], stray, closes_early: shift > 0, scope })
        })
    }
}

fn may_be_a_bracket(problem: Problem) -> bool {
    use Problem::{Missing, NoForm, Surplus, SurplusLabel, UnknownLabel, WrongType};
    matches!(problem, Missing(_) | NoForm | Surplus | SurplusLabel | UnknownLabel | WrongType(_))
}

/// A copy of the start of `route`, in which a child of its end closes `shift` arguments later.
fn shifted(route: &[&Term], owner: usize, shift: isize) -> Option<Term> {
    let mut copy = route[0].clone();
    let siblings = children_mut(counterpart(route, &mut copy)?)?;
    if shift > 0 {
        let moved: Vec<Term> = siblings.drain(owner + 1..=owner + shift.unsigned_abs()).collect();
        children_mut(&mut siblings[owner])?.extend(moved);
    } else {
        let inside = children_mut(&mut siblings[owner])?;
        let moved = inside.split_off(inside.len() - shift.unsigned_abs());
        siblings.splice(owner + 1..owner + 1, moved);
    }
    Some(copy)
}
