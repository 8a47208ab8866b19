//! Gives every node its final code, and hands the engine its rules.

use std::sync::Arc;

use super::plans::{screen, searcher};
use super::{Compile, codes, templates, watched};
use crate::engine::{self, Eval, Rules};
use crate::ir::{AnyExpr, EndRule, Expr, Goal, Phase, Program, Search, Watcher, in_post_order, with_expr};

/// No node under these roots may be replaced afterwards.
fn link_nodes(roots: Vec<AnyExpr>, watcher: Option<&Arc<dyn Watcher>>) {
    // Each handle has the code of what stands for it, so that nothing need follow replacements in play.
    fn link<K: Compile>(expr: &Expr<K>) {
        let code = expr.current().linked().get_or_init(|| K::compile(expr.current()));
        expr.linked().get_or_init(|| code.clone());
    }
    let link_each = |nodes: &[AnyExpr]| nodes.iter().for_each(|node| with_expr!(node, |expr| link(expr)));
    for node in in_post_order(roots.clone()) {
        link_each(node.children());
        watcher.inspect(|watcher| watched::link(&node, watcher));
        link_each(&[node]);
    }
    link_each(&roots);
}

pub fn link(program: &Program, rules: &mut Rules, watcher: Option<&Arc<dyn Watcher>>) {
    link_nodes(program.roots(), watcher);
    rules.start = program.start.as_ref().map(|start| start.code().clone());
    rules.pieces = program.pieces.iter().map(|moves| Some(moves.as_ref()?.code().clone())).collect();
    rules.phases = program.phases.iter().filter_map(phase).collect();
    rules.end = program.end.as_deref().map(end_rules);
    rules.sequel = program.sequel.clone().map(|sequel| Eval::new(move |cx| sequel.eval(cx)));
    rules.thens = codes(&program.consequences);
    rules.searches = program.searches.iter().map(searcher).collect();
    rules.templates = program.templates.iter().map(|template| templates::compile(template, &rules.thens)).collect();
}

fn end_rules(rules: &[EndRule]) -> Box<[engine::EndRule]> {
    let compile =
        |rule: &EndRule| engine::EndRule { test: rule.test.code().clone(), conclude: rule.conclude.code().clone() };
    rules.iter().map(compile).collect()
}

/// None if it has not been planned.
fn phase(phase: &Phase) -> Option<engine::Phase> {
    let next = phase.next.iter().map(|next| engine::NextPhase {
        who: next.who.clone().map(|who| Eval::new(move |cx| who.player(cx))),
        when: next.when.code().clone(),
        target: next.target,
    });
    Some(engine::Phase {
        name: phase.name.clone(),
        origin: phase.origin,
        owner: phase.owner,
        propose: phase.plan(Goal::List)?.code().clone(),
        propose_to_pick: phase.plan(Goal::Pick)?.code().clone(),
        may_reach: phase.search(Goal::Reach).and_then(|search| search.screen.as_ref()).map(screen::compile),
        reaches: phase
            .search(Goal::Reach)
            .map(|search| searcher(&Search { screen: None, plan: search.plan.clone(), ..*search })),
        can_play: searcher(phase.search(Goal::Any)?),
        end: phase.end.as_deref().map(end_rules),
        may_end: phase.may_end.as_ref().map(|test| test.code().clone()),
        next: next.collect(),
        changes_together: phase.next.iter().all(|next| next.who.is_none() && next.when.is_pure()),
    })
}
