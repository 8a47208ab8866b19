//! Takes a puzzle's conditions apart at load time, unrolling their loops: grounding.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Constraint, Written};
use crate::engine::{Cx, Eval};
use crate::ir::{AnyExpr, Bool, BoolOp, Comparison, Identity, Int, IntOp, Reads, in_post_order};
use crate::state::{Iterators, Register};

/// What a ludeme of puzzles knows about the condition that it made.
pub enum Shape {
    /// Its arguments read only the registers of loops, so this can be worked out before play.
    Fixed(Arc<dyn Fn(&mut Cx<'_>) -> Constraint + Send + Sync>),
    /// A condition for each setting of the registers.
    Each(Eval<Vec<Iterators>>, Bool),
    /// It compares the value on this site with one whose site depends on the position.
    Compares(Int, Comparison),
}

/// By the identity of each condition, which is kept alive here.
#[derive(Default)]
pub struct Shapes(FxHashMap<Identity, (Bool, Shape)>);

fn is_fixed(reads: Reads) -> bool {
    Reads::ITERATORS.contains(reads)
}

impl Shapes {
    pub fn note(&mut self, test: &Bool, shape: Shape) {
        self.0.insert(test.erased().identity(), (test.clone(), shape));
    }

    fn of(&self, node: &AnyExpr) -> Option<&Shape> {
        self.0.get(&node.identity()).map(|(_, shape)| shape)
    }

    /// Adds constraints that all hold just when a condition does.
    pub fn ground(&self, cx: &mut Cx<'_>, test: &Bool, out: &mut Vec<Constraint>) {
        if !cx.spend(1 + out.len() / 64, &test.origin()) {
            return;
        }
        let (registers, shape) = (cx.state.registers.iterators(), self.of(&test.erased()));
        match (shape, test.op()) {
            _ if is_fixed(test.reads()) => out.extend((!test.eval(cx)).then_some(Constraint::Any(Vec::new()))),
            (Some(Shape::Fixed(ground)), _) => match ground(cx) {
                Constraint::All(parts) => out.extend(parts),
                constraint => out.push(constraint),
            },
            (Some(Shape::Each(settings, body)), _) => {
                for setting in settings(cx) {
                    cx.state.registers.set_iterators(setting);
                    self.ground(cx, body, out);
                }
            }
            (_, BoolOp::All(parts)) => parts.iter().for_each(|part| self.ground(cx, part, out)),
            (_, BoolOp::Every(sites, filter)) if is_fixed(sites.reads()) => {
                for site in &sites.eval(cx) {
                    cx.set_site(filter.op().register, site);
                    self.ground(cx, &filter.op().test, out);
                }
            }
            (_, BoolOp::Any(parts)) => {
                let mut ground = |part| {
                    let mut constraints = Vec::new();
                    self.ground(cx, part, &mut constraints);
                    Constraint::All(constraints)
                };
                let any = Constraint::Any(parts.iter().map(&mut ground).collect());
                out.push(if any.scope().is_some() { any } else { self.written(cx, test) });
            }
            _ => out.push(self.written(cx, test)),
        }
        cx.state.registers.set_iterators(registers);
    }

    fn written(&self, cx: &mut Cx<'_>, test: &Bool) -> Constraint {
        let compares = match self.of(&test.erased()) {
            Some(Shape::Compares(site, comparison)) => Some((site.site(cx), *comparison)),
            _ => None,
        };
        let reads_state = |node: &AnyExpr| node.reads().register(Register::Moves);
        let is_local = |node: &AnyExpr| {
            !reads_state(node)
                || node.children().iter().any(reads_state)
                || matches!(node, AnyExpr::Int(number) if matches!(number.op(), IntOp::Field(..)))
                || matches!(node, AnyExpr::Bool(test) if test.reads().register(Register::LastTo))
                || matches!(self.of(node), Some(Shape::Fixed(_)))
        };
        Constraint::Written(Written {
            test: test.clone(),
            registers: cx.state.registers.iterators(),
            is_local: compares.is_none() && in_post_order([test.erased()]).iter().all(is_local),
            compares: compares.map(|(site, comparison)| (cx.rules.layout.own_space().slot(site), comparison)),
        })
    }
}
