//! Code that tells a debugger of each node that it runs.

use std::sync::Arc;

use super::Compile;
use crate::engine::{Cx, Eval, Operand};
use crate::ir::{AnyExpr, Expr, Value, Watcher};

/// Gives a node its code, with the watcher around it. Constants and registers are read without any, so it leaves them.
pub(super) fn link(node: &AnyExpr, watcher: &Arc<dyn Watcher>) {
    fn set<K: Compile>(expr: &Expr<K>, wrap: impl FnOnce(K::Code) -> K::Code) {
        expr.current().linked().get_or_init(|| wrap(K::compile(expr.current())));
    }
    let nothing = |(): &()| Value::Nothing;
    match node {
        AnyExpr::Bool(test) => set(test, |code| around(node, watcher, code, |&holds| Value::Truth(holds))),
        AnyExpr::Int(number) if number.as_leaf().is_none() => set(number, |code| {
            let run = Eval::new(move |cx: &mut Cx<'_>| code.eval(cx));
            Operand { leaf: None, run: around(node, watcher, run, |&number| Value::Number(number)) }
        }),
        AnyExpr::Region(sites) => set(sites, |code| around(node, watcher, code, |sites| Value::Sites(sites.clone()))),
        AnyExpr::Ints(list) => set(list, |code| around(node, watcher, code, |list| Value::Numbers(list.clone()))),
        AnyExpr::Float(number) => set(number, |code| around(node, watcher, code, |&number| Value::Decimal(number))),
        AnyExpr::Moves(moves) => set(moves, |code| around(node, watcher, code, nothing)),
        AnyExpr::Effect(effect) => set(effect, |code| around(node, watcher, code, nothing)),
        _ => {}
    }
}

fn around<T: 'static>(node: &AnyExpr, watcher: &Arc<dyn Watcher>, code: Eval<T>, show: fn(&T) -> Value) -> Eval<T> {
    let (node, watcher) = (watcher.meet(node.clone()), Arc::clone(watcher));
    Eval::new(move |cx| {
        let mark = cx.list.mark();
        watcher.enter(node, cx);
        let value = code(cx);
        watcher.leave(cx, show(&value), mark);
        value
    })
}
