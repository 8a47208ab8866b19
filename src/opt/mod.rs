//! The passes, each of which replaces nodes with quicker ones that mean the same.
//!
//! Registers leak and chance has an order, so a pass may drop, repeat or move a node only if it is pure.

mod bitwise;
mod defer;
mod effects;
mod masks;
mod memoise;
mod plan;
mod setwise;
mod share;
mod shifts;
mod simplify;
mod tabulate;
mod unroll;

use rustc_hash::FxHashMap;

use crate::compile::Builder;
use crate::engine::Traits;
use crate::ir::{AnyExpr, Identity, SetFilter, in_post_order};
use crate::state::Register;

type Pass = fn(&mut Optimiser<'_>);

/// In the order that they run. Without the optimiser only `plan` does, and then it lists every move.
const PASSES: [(&str, Pass); 10] = [
    ("fast-paths", |opt| opt.b.fast_paths.drain(..).for_each(|choose| choose())),
    ("share", share::program),
    ("simplify", |opt| opt.rewrite(simplify::node)),
    ("unroll", |opt| opt.rewrite(unroll::node)),
    ("setwise", |opt| opt.rewrite(setwise::node)),
    ("effects", |opt| opt.rewrite(effects::node)),
    ("defer", defer::program),
    ("plan", plan::program),
    ("tabulate", tabulate::program),
    ("memoise", memoise::program),
];

/// Rewrites the program of a builder, and leaves it ready to link.
pub fn optimise(b: &mut Builder) {
    let mut opt = Optimiser { b, filters: FxHashMap::default(), spreads: FxHashMap::default() };
    opt.b.stages.iter_mut().for_each(Vec::clear);
    opt.record("written");
    for (name, pass) in PASSES {
        if opt.b.optimise || name == "plan" {
            pass(&mut opt);
            opt.record(name);
        }
    }
}

struct Optimiser<'b> {
    b: &'b mut Builder,
    /// By the identity of the test, which the filter keeps alive.
    filters: FxHashMap<(Identity, Register), SetFilter>,
    spreads: plan::Spreads,
}

impl Optimiser<'_> {
    fn record(&mut self, name: &'static str) {
        self.b.stages.iter_mut().for_each(|stages| stages.push(self.b.program.print(name)));
    }

    /// Shows a rule each node after its children. It does not see the nodes that it makes.
    fn rewrite(&mut self, rule: fn(&mut Self, &AnyExpr)) {
        for node in in_post_order(self.b.program.roots()) {
            self.b.stand_at(node.origin());
            rule(self, &node);
        }
    }

    fn has(&self, traits: Traits) -> bool {
        self.b.rules.has(traits)
    }
}

/// Replaces a node if a rule has something better.
macro_rules! improve {
    ($expr:expr, $better:expr) => {
        if let Some(better) = $better {
            $expr.replace(better);
        }
    };
}
use improve;
