//! Makes one node of equal expressions within a rule (value numbering), so that they share their tables and memos.

use rustc_hash::FxHashMap;

use super::Optimiser;
use crate::ir::{AnyExpr, Expr, Kind, Walk};
use crate::state::{Register, digest};

/// An expression is compared with no more than this many that look like it.
const MOST_LOOKALIKES: usize = 32;

pub(super) fn program(opt: &mut Optimiser<'_>) {
    let mut walk = Walk::default();
    // Rules are kept apart, or a fault in one could be blamed on another.
    for rule in opt.b.program.roots() {
        let mut known: FxHashMap<u64, Vec<AnyExpr>> = FxHashMap::default();
        for node in walk.through(&[rule]) {
            let lookalikes = known.entry(likeness(&node)).or_default();
            if !lookalikes.iter().any(|earlier| merge(&node, earlier)) && lookalikes.len() < MOST_LOOKALIKES {
                lookalikes.push(node);
            }
        }
    }
}

/// Equal for equal expressions, once their children have been merged.
fn likeness(node: &AnyExpr) -> u64 {
    let leaf: Option<(Register, i32)> = if let AnyExpr::Int(number) = node { number.as_leaf() } else { None };
    let children = node.children().iter().fold(0, |all, child| digest((all, child.identity())));
    digest((std::mem::discriminant(node), leaf, children))
}

/// Has an earlier node stand for this one, if they are equal.
fn merge(node: &AnyExpr, earlier: &AnyExpr) -> bool {
    fn typed<K: Kind + PartialEq>(expr: &Expr<K>, earlier: &Expr<K>) -> bool {
        let is_equal = expr.is_pure() && expr == earlier;
        if is_equal {
            expr.replace(earlier.clone());
        }
        is_equal
    }
    match (node, earlier) {
        (AnyExpr::Int(number), AnyExpr::Int(earlier)) => typed(number, earlier),
        (AnyExpr::Bool(test), AnyExpr::Bool(earlier)) => typed(test, earlier),
        (AnyExpr::Region(region), AnyExpr::Region(earlier)) => typed(region, earlier),
        (AnyExpr::Ints(numbers), AnyExpr::Ints(earlier)) => typed(numbers, earlier),
        (AnyExpr::SetFilter(filter), AnyExpr::SetFilter(earlier)) => typed(filter, earlier),
        _ => false,
    }
}
