//! Writes and performs actions without listing the moves that they belong to (deforestation).

use std::sync::Arc;

use super::Optimiser;
use crate::engine::Traits;
use crate::equipment::Track;
use crate::ir::{
    AnyExpr, Bool, Capture, Effect, EffectOp, Int, Moves, MovesOp, Reads, SetFilter, ShortSow, Sow, Transfer,
};
use crate::state::{Circuit, Field, Register};

pub(super) fn node(opt: &mut Optimiser<'_>, node: &AnyExpr) {
    match node {
        AnyExpr::Effect(effect) => match effect.op() {
            EffectOp::Write(moves) => effect.replace(opt.writer(moves)),
            EffectOp::Perform(write) => effect.replace(opt.performer(write)),
            _ => {}
        },
        AnyExpr::Moves(moves) => {
            if let MovesOp::Sow(sow) = moves.op() {
                moves.replace(opt.quicker_sow(sow));
            }
        }
        _ => {}
    }
}

/// Whether it is one action between two sites, with nothing asked.
fn is_unconditional(transfer: &Transfer) -> bool {
    transfer.is_direct && transfer.effect.is_none() && transfer.end_test.is_none() && !transfer.has_levels()
}

impl Optimiser<'_> {
    /// Writes the actions of all the moves, each followed by its consequences.
    pub(super) fn writer(&mut self, moves: &Moves) -> Effect {
        let op = match moves.op() {
            MovesOp::Action(action) => Some(EffectOp::WriteAction(action.clone())),
            MovesOp::If(test, yes, no) => {
                Some(EffectOp::If(test.clone(), self.writer(yes), (!no.is_nothing()).then(|| self.writer(no))))
            }
            MovesOp::All(parts) => Some(EffectOp::InTurn(parts.iter().map(|part| self.writer(part)).collect())),
            MovesOp::Remove(remove) if remove.place.as_site().is_some() => Some(EffectOp::WriteRemoval(remove.clone())),
            MovesOp::Transfer(transfer) if is_unconditional(transfer) => {
                Some(EffectOp::WriteTransfer(transfer.clone()))
            }
            MovesOp::Then(inner, then)
                if matches!(inner.op(), MovesOp::Action(_) | MovesOp::Remove(_) | MovesOp::Transfer(_)) =>
            {
                let write = self.writer(inner);
                (!matches!(write.op(), EffectOp::Write(_))).then(|| EffectOp::WriteThen(write, then.clone()))
            }
            _ => None,
        };
        Effect::new(op.unwrap_or_else(|| EffectOp::Write(moves.clone())), moves.origin())
    }

    /// Performs what an effect writes.
    pub(super) fn performer(&mut self, write: &Effect) -> Effect {
        let op = match write.op() {
            EffectOp::WriteAction(action) => Some(EffectOp::PerformAction(action.clone())),
            EffectOp::If(test, yes, no) => {
                Some(EffectOp::If(test.clone(), self.performer(yes), no.as_ref().map(|no| self.performer(no))))
            }
            EffectOp::Write(moves) => {
                let (moves, then) = moves.without_consequence();
                let then = then.map(|then| then.effect.clone());
                match moves.op() {
                    MovesOp::Roll(dice) if then.is_none() => Some(EffectOp::Roll(dice.clone())),
                    MovesOp::Roll(dice) => Some(EffectOp::InTurn(
                        [self.b.add(EffectOp::Roll(dice.clone()))].into_iter().chain(then).collect(),
                    )),
                    MovesOp::Sow(sow) => {
                        Some(EffectOp::Sow { sow: sow.clone(), short: self.short_sow(sow).map(Arc::new), then })
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        Effect::new(op.unwrap_or_else(|| EffectOp::Perform(write.clone())), write.origin())
    }

    fn quicker_sow(&mut self, sow: &Sow) -> Moves {
        let equipment = self.b.equipment();
        let has_die = |track: &Track| equipment.dice.iter().any(|die| track.first_stop(die.site).is_some());
        let are_bare_piles = sow.space.is_default()
            && !self
                .has(Traits::STACKING | Traits::HIDDEN | Traits::LARGE_PIECES | Traits::LAST_SITES | Traits::ROSTERS)
            && !equipment.tracks.iter().any(|track| track.revisits() || has_die(track));
        let in_runs = are_bare_piles && sow.per_hole.is_none() && sow.each_hole.is_none();
        let capture = sow.capture.clone().map(|capture| Capture {
            write: (!capture.may_have_consequences).then(|| self.writer(&capture.moves)),
            ..capture
        });
        self.b.add(MovesOp::Sow(Arc::new(Sow { in_runs, capture, ..sow.clone() })))
    }

    /// None unless the arguments can be worked out twice, and the skipped holes all at once.
    fn short_sow(&mut self, sow: &Sow) -> Option<ShortSow> {
        let skip = sow.skip.as_ref().map(|skip| self.set_filter(skip, Register::To));
        let is_simple = sow.in_runs
            && sow.count == self.b.field(sow.space, Field::Count, sow.start.clone())
            && sow.owner.iter().chain([&sow.start]).all(Int::is_pure)
            && sow.sows_start.iter().all(Bool::is_pure)
            && sow.skip.iter().all(|skip| !skip.reads().contains(Reads::VALUE))
            && skip.iter().all(SetFilter::is_setwise);
        is_simple.then_some(())?;
        let circuit = |track: &Track| {
            Circuit::new(&track.sites.iter().map(|&site| sow.space.slot(site)).collect::<Vec<_>>())
                .filter(|_| track.looped)
        };
        let circuits = self.b.equipment().tracks.iter().map(circuit).collect();
        let write =
            sow.capture.as_ref().filter(|capture| capture.onward.is_none()).and_then(|capture| capture.write.as_ref());
        Some(ShortSow { circuits, skip, capture: write.map(|write| self.performer(write)) })
    }
}
