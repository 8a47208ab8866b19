//! Rules that ask about moves. They are compiled last, since a piece's own rules may lead back to them.

use super::offers::{Goal, Scope};
use super::{Builder, TestKernel};
use crate::engine::{Cx, Eval, Wanted};
use crate::ir::{Moves, MovesOp, Reads};
use crate::state::SiteSet;

impl Builder {
    /// Says whether there is a move that the meta rules allow.
    pub fn prober(&mut self, moves: &Moves) -> Eval<bool> {
        self.search(moves, Goal::Any)
    }

    /// Lists the moves in any order, which is quicker for those of many pieces.
    pub fn lister(&mut self, moves: &Moves) -> Eval<bool> {
        if loops_over_pieces(moves) && !moves.reads().contains(Reads::EFFECTS) {
            return self.search(moves, Goal::List);
        }
        // Other moves may leave a register set, which later rules then see.
        let (moves, origin) = (moves.clone(), self.origin());
        Eval::new(move |cx| cx.descend(&origin) && search_plainly(cx, &moves, Goal::List))
    }

    /// A search that is compiled later, by [`Self::compile_searches`].
    pub fn search(&mut self, moves: &Moves, goal: Goal) -> Eval<bool> {
        let (index, origin) = (self.searches.len(), self.origin());
        self.searches.push((moves.clone(), goal));
        let moves = moves.clone();
        Eval::new(move |cx| {
            cx.descend(&origin)
                && match cx.rules.searches.get(index) {
                    Some(search) => search(cx),
                    // A map or a region may be worked out before the searches are compiled.
                    None => search_plainly(cx, &moves, goal),
                }
        })
    }

    pub fn compile_searches(&mut self) {
        for (moves, goal) in std::mem::take(&mut self.searches) {
            let search = self.search_now(&moves, goal);
            self.rules.searches.push(search);
        }
    }

    /// Every piece must have its moves by now.
    pub fn search_now(&mut self, moves: &Moves, goal: Goal) -> Eval<bool> {
        let plan = self.plan(moves, &Scope::root(goal));
        match goal {
            Goal::List => Eval::new(move |cx| {
                cx.list_offers(|cx| plan(cx, &SiteSet::EMPTY), |_, _| true);
                true
            }),
            Goal::Reach => Eval::new(move |cx| cx.search(&plan, Wanted::EndingOn(cx.offers.target))),
            _ => {
                let kernel = TestKernel::Search(plan.clone());
                Eval::new(move |cx| cx.search(&plan, Wanted::Allowed)).described(kernel)
            }
        }
    }
}

fn loops_over_pieces(moves: &Moves) -> bool {
    match moves.op() {
        MovesOp::All(parts) => parts.iter().all(loops_over_pieces),
        MovesOp::Then(inner, _) => loops_over_pieces(inner),
        op => matches!(op, MovesOp::EachPiece(_)),
    }
}

fn search_plainly(cx: &mut Cx<'_>, moves: &Moves, goal: Goal) -> bool {
    let mark = cx.list.mark();
    moves.eval(cx);
    let found = cx.list.since(mark).any(|index| goal != Goal::Reach || cx.list.get(index).to == cx.offers.target);
    if goal != Goal::List {
        cx.list.truncate(mark);
    }
    found
}
