//! Spares a playout the search of `(no Moves Next)`, whose answer it is about to find anyway (speculation).

use super::Optimiser;
use crate::engine::{RuntimeFlags, Traits};
use crate::ir::{AnyExpr, Bool, BoolOp, Moves, Reads, in_post_order};
use crate::state::Register;

pub(super) fn program(opt: &mut Optimiser<'_>) {
    if !opt.would_search_find_the_same() {
        return;
    }
    for index in 0..opt.b.program.phases.len() {
        let (phase, program) = (&opt.b.program.phases[index], &opt.b.program);
        let tests: Vec<Bool> = phase.end.iter().chain(&program.end).flatten().map(|rule| rule.test.clone()).collect();
        opt.b.stand_at(phase.origin);
        let any = opt.b.any(tests);
        let unless_stuck = opt.unless_stuck(&any);
        let is_sound = unless_stuck.is_pure() && unless_stuck.writes().is_empty();
        let is_useful = !any.is_pure() && unless_stuck.as_constant() != Some(true);
        opt.b.program.phases[index].may_end = (is_sound && is_useful).then_some(unless_stuck);
    }
}

/// Whether a node could tell the end of one turn from the start of the next.
fn sees_change_of_turn(node: &AnyExpr) -> bool {
    use Register::{Counter, MovesThisTurn, Turns};
    node.writes().intersects(Reads::ITERATORS)
        || match node {
            AnyExpr::Int(number) => matches!(number.as_leaf(), Some((Counter | Turns | MovesThisTurn, _))),
            AnyExpr::Bool(test) => matches!(test.op(), BoolOp::NextIsStuck),
            _ => false,
        }
}

impl Optimiser<'_> {
    /// Whether the next player has a move once the turn has passed just if the search would have found one before.
    fn would_search_find_the_same(&self) -> bool {
        use RuntimeFlags as Flags;
        let (program, flags) = (&self.b.program, Flags::of(&self.b.rules));
        let rules = program.phases.iter().map(|phase| &phase.play).chain(program.pieces.iter().flatten());
        !flags.intersects(Flags::HISTORY | Flags::VISITED | Flags::MOVE_FILTERS | Flags::DICE)
            && !self.has(Traits::CHANCE)
            && !in_post_order(rules.map(Moves::erased)).iter().any(sees_change_of_turn)
    }

    /// What a condition comes to if the next player has a move.
    fn unless_stuck(&mut self, test: &Bool) -> Bool {
        let mut each = |parts: &[Bool]| parts.iter().map(|part| self.unless_stuck(part)).collect();
        match test.op() {
            _ if test.is_pure() => test.clone(),
            BoolOp::NextIsStuck => self.b.truth(false),
            BoolOp::All(parts) => {
                let parts = each(parts);
                self.b.all(parts)
            }
            BoolOp::Any(parts) => {
                let parts = each(parts);
                self.b.any(parts)
            }
            _ => test.clone(),
        }
    }
}
