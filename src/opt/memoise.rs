//! Works out once a costly expression that a rule repeats (common subexpressions), or that stays the same while a
//! loop around it goes on (hoisting).
//!
//! The expression is not moved, since it might then run where the rules would not run it. It keeps its latest value,
//! with the registers that it read, until the rule around it ends.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Optimiser;
use crate::engine::{Eval, MemoId, MemoKey};
use crate::ir::{
    AnyExpr, BoolOp, EffectOp, Expr, Filtering, Identity, IntOp, Intrinsic, IntsOp, Kind, MovesOp, Reads, RegionOp,
    in_post_order,
};
use crate::state::Register;

/// Roughly, in calls of closures.
type Cost = u32;
/// Anything cheaper is as quick to work out again.
const WORTH_A_MEMO: Cost = 10;
/// How many times a loop over sites is taken to go round.
const ROUNDS: Cost = 6;

pub(super) fn program(opt: &mut Optimiser<'_>) {
    let nodes: Vec<_> = in_post_order(opt.b.program.roots());
    let mut survey = Survey::default();
    nodes.iter().for_each(|node| survey.weigh(node));
    let mut waiting = opt.b.program.roots();
    while let Some(node) = waiting.pop().map(|node| node.current()) {
        if survey.visited.insert(node.identity()) && survey.cost(&node) > WORTH_A_MEMO && !survey.encloses(&node) {
            waiting.extend_from_slice(node.children());
        }
    }
    let memos = nodes.iter().filter(|node| survey.memos.contains(&node.identity()));
    memos.enumerate().for_each(|(id, node)| opt.give_memo(node, MemoId(id)));
    survey.scopes.iter().for_each(|node| opt.open_scope(node));
}

#[derive(Default)]
struct Survey {
    costs: FxHashMap<Identity, Cost>,
    visited: FxHashSet<Identity>,
    memos: FxHashSet<Identity>,
    /// The rules for the length of which memos hold.
    scopes: Vec<AnyExpr>,
}

/// The children that a node usually runs. A table or a mask keeps others only to fill it or to fall back on.
fn usual_children(node: &AnyExpr) -> impl Iterator<Item = AnyExpr> {
    let count = match node {
        AnyExpr::Int(number) if matches!(number.op(), IntOp::Tabled(..)) => 0,
        AnyExpr::Bool(test) if matches!(test.op(), BoolOp::Tabled(..) | BoolOp::LineInWindows { .. }) => 0,
        AnyExpr::Region(region) => match region.op() {
            RegionOp::Tabled(..) => 0,
            RegionOp::Masked { within, .. } => within.iter().len(),
            _ => usize::MAX,
        },
        AnyExpr::SetFilter(filter) => match filter.op().method {
            Filtering::Masked { .. } | Filtering::Tabled { .. } => 0,
            Filtering::OnBoard(..) | Filtering::Shifted(..) => 1,
            _ => usize::MAX,
        },
        // A consequence runs later, on another position.
        AnyExpr::Moves(moves) if matches!(moves.op(), MovesOp::Then(..)) => 1,
        AnyExpr::Effect(effect) if matches!(effect.op(), EffectOp::WriteThen(..)) => 1,
        _ => usize::MAX,
    };
    node.children().iter().take(count).map(AnyExpr::current)
}

/// A node that sets a register for the sake of its child, and that register.
fn binding_of(node: &AnyExpr) -> Option<(Identity, Register)> {
    let AnyExpr::Bool(test) = node else { return None };
    if let &BoolOp::With(register, ..) = test.op() { Some((node.identity(), register)) } else { None }
}

fn is_value(node: &AnyExpr) -> bool {
    matches!(node, AnyExpr::Int(_) | AnyExpr::Bool(_) | AnyExpr::Region(_) | AnyExpr::Ints(_))
}

/// None unless the node has the same value whenever these registers and the position are the same.
fn key(node: &AnyExpr) -> Option<MemoKey> {
    use Register::*;
    (is_value(node) && node.writes().is_empty() && !node.reads().intersects(Reads::EFFECTS | Reads::GROUP))
        .then_some(())?;
    let registers = [From, To, Between, Level, Site, Value, Player, Pips, Track, Edge, Team, Next, Prev];
    let mut read = registers.into_iter().filter(|&register| node.reads().register(register));
    let key = [Some(Mover), read.next(), read.next(), read.next()].map(|register| register.unwrap_or(Zero));
    read.next().is_none().then_some(key)
}

impl Survey {
    fn cost(&self, node: &AnyExpr) -> Cost {
        self.costs.get(&node.identity()).copied().unwrap_or(0)
    }

    /// Its children have been weighed.
    fn weigh(&mut self, node: &AnyExpr) {
        let (own, rounds) = match node {
            AnyExpr::Int(number) => match number.op() {
                IntOp::Leaf(..) => (0, 1),
                IntOp::Intrinsic(_) | IntOp::Capped(..) | IntOp::Total(..) => (4, 1),
                _ => (1, 1),
            },
            AnyExpr::Bool(test) if matches!(test.op(), BoolOp::Planned(..) | BoolOp::Threatened(_)) => {
                (WORTH_A_MEMO, 1)
            }
            AnyExpr::Bool(test) if matches!(test.op(), BoolOp::Intrinsic(_)) => (4, 1),
            AnyExpr::Region(region) if matches!(region.op(), RegionOp::Intrinsic(_)) => (WORTH_A_MEMO, 1),
            AnyExpr::Ints(numbers) if matches!(numbers.op(), IntsOp::Intrinsic(_)) => (WORTH_A_MEMO, 1),
            AnyExpr::SetFilter(filter) if matches!(filter.op().method, Filtering::SiteBySite) => (1, ROUNDS),
            _ => (1, 1),
        };
        let within = usual_children(node).map(|child| self.cost(&child)).fold(0, Cost::saturating_add);
        self.costs.insert(node.identity(), within.saturating_mul(rounds).saturating_add(own));
    }

    /// The nodes under a rule that it would work out more than once.
    fn repeated(&self, rule: &AnyExpr) -> FxHashSet<Identity> {
        let given = if is_value(rule) { rule.reads() } else { Reads::NOTHING };
        let (mut repeated, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut waiting = vec![(rule.clone(), None)];
        while let Some((parent, outer)) = waiting.pop() {
            let binding = binding_of(&parent).or(outer);
            for child in usual_children(&parent).filter(|child| self.cost(child) >= WORTH_A_MEMO) {
                let is_invariant = !((parent.reads() - child.reads() - given) & Reads::ITERATORS).is_empty();
                // Under another binding of a register that it reads, it is another value.
                let binder = binding.filter(|&(_, register)| child.reads().register(register)).map(|(by, _)| by);
                let is_new = seen.insert((child.identity(), binder));
                if (is_invariant || !is_new) && key(&child).is_some() {
                    repeated.insert(child.identity());
                }
                waiting.extend(is_new.then_some((child, binding)));
            }
        }
        repeated
    }

    /// Makes a rule a scope, unless it may change the position, repeats nothing, or smaller scopes would do as well.
    fn encloses(&mut self, rule: &AnyExpr) -> bool {
        let only_writes = matches!(rule, AnyExpr::Effect(effect) if matches!(effect.op(), EffectOp::Write(_) | EffectOp::EachSite(..)));
        let repeated = if is_value(rule) || only_writes { self.repeated(rule) } else { return false };
        let is_junction = matches!(rule, AnyExpr::Bool(test) if matches!(test.op(), BoolOp::All(_) | BoolOp::Any(_)));
        if repeated.is_empty() || is_junction && usual_children(rule).any(|part| self.repeated(&part) == repeated) {
            return false;
        }
        self.memos.extend(repeated);
        self.scopes.push(rule.clone());
        true
    }
}

impl Optimiser<'_> {
    /// Replaces a node with a closure that is given a copy of it to run.
    fn wrap<K: Kind, C>(
        &mut self,
        expr: &Expr<K>,
        name: &'static str,
        op: fn(Intrinsic<C>) -> K,
        code: impl FnOnce(Expr<K>) -> C,
    ) {
        let inner = expr.duplicate();
        self.b.stand_at(expr.origin());
        self.b.adopt(&inner);
        let intrinsic = Intrinsic { name, ..self.b.intrinsic(Reads::STATE, code(inner)) };
        expr.replace(self.b.add(op(intrinsic)));
    }

    fn give_memo(&mut self, node: &AnyExpr, id: MemoId) {
        let Some(key) = key(node) else { return };
        macro_rules! memo {
            ($expr:ident, $op:path) => {
                self.wrap($expr, "memo", $op, |inner| Eval::new(move |cx| cx.recall(id, key, |cx| inner.eval(cx))))
            };
        }
        match node {
            AnyExpr::Int(number) => memo!(number, IntOp::Intrinsic),
            AnyExpr::Bool(test) => memo!(test, BoolOp::Intrinsic),
            AnyExpr::Region(region) => memo!(region, RegionOp::Intrinsic),
            AnyExpr::Ints(numbers) => memo!(numbers, IntsOp::Intrinsic),
            _ => {}
        }
    }

    fn open_scope(&mut self, node: &AnyExpr) {
        macro_rules! scope {
            ($expr:ident, $op:path) => {
                self.wrap($expr, "memoising", $op, |inner| Eval::new(move |cx| cx.memoising(|cx| inner.eval(cx))))
            };
        }
        match node {
            AnyExpr::Int(number) => scope!(number, IntOp::Intrinsic),
            AnyExpr::Bool(test) => scope!(test, BoolOp::Intrinsic),
            AnyExpr::Region(region) => scope!(region, RegionOp::Intrinsic),
            AnyExpr::Ints(numbers) => scope!(numbers, IntsOp::Intrinsic),
            AnyExpr::Effect(effect) => scope!(effect, EffectOp::Intrinsic),
            _ => {}
        }
    }
}
