//! Writes and performs actions without listing the moves that they belong to (deforestation).

use std::sync::Arc;

use super::Optimiser;
use crate::engine::Traits;
use crate::equipment::Track;
use crate::ir::{
    ActionOp, AnyExpr, Bool, Capture, Effect, EffectOp, Int, Moves, MovesOp, Operator, Preparation, Reads, RegionOp,
    SetFilter, ShortSow, Sow, Transfer,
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
            MovesOp::EachSite(region, body) => Some(EffectOp::EachSite(region.clone(), self.writer(body))),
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
            EffectOp::InTurn(parts) => self.sowing_first(parts),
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
                    MovesOp::Prepared(preparation) => self.noting_then_sowing(preparation, then, write),
                    _ => None,
                }
            }
            _ => None,
        };
        Effect::new(op.unwrap_or_else(|| EffectOp::Perform(write.clone())), write.origin())
    }

    /// A sowing that comes first need not wait on the tape, which would take a look-ahead for its captures.
    fn sowing_first(&mut self, parts: &[Effect]) -> Option<EffectOp> {
        let (first, rest) = parts.split_first()?;
        let EffectOp::Write(moves) = first.op() else { return None };
        let are_independent = parts.iter().all(|part| part.writes().is_empty()) && rest.iter().all(Effect::is_pure);
        (are_independent && matches!(moves.without_consequence().0.op(), MovesOp::Sow(_)))
            .then(|| EffectOp::Ahead(self.performer(first), self.b.add(EffectOp::InTurn(rest.to_vec()))))
    }

    /// A `do` that sets a variable and then sows needs no look-ahead, if the sowing is sure to be a move.
    fn noting_then_sowing(&mut self, both: &Preparation, then: Option<Effect>, write: &Effect) -> Option<EffectOp> {
        let (MovesOp::Action(ActionOp::SetVariable(..)), MovesOp::Sow(sow)) =
            (both.prior.op(), both.next.without_consequence().0.op())
        else {
            return None;
        };
        let owner = sow.owner.clone().unwrap_or_else(|| self.b.constant(-1));
        sow.start.as_leaf().and(owner.as_leaf())?;
        let equipment = self.b.equipment().clone();
        let tracks =
            sow.tracks.iter().map(|id| id.map(|id| &equipment.tracks[id.index()]).filter(|track| track.looped));
        let holes =
            tracks.map(|track| self.b.sites(track.iter().flat_map(|track| track.sites.clone()).collect())).collect();
        let one = self.b.constant(1);
        let number = self.b.arithmetic(Operator::Add, owner, one);
        let holes = self.b.region_node(RegionOp::Switch(number, holes));
        let steps = [&both.prior, &both.next].map(|moves| {
            let write = self.writer(moves);
            self.performer(&write)
        });
        let in_turn = self.b.add(EffectOp::InTurn(steps.into_iter().chain(then).collect()));
        let plainly = self.b.add(EffectOp::Perform(write.clone()));
        Some(EffectOp::If(self.is_in(sow.start.clone(), holes), in_turn, Some(plainly)))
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
        let takes_all = sow.count == self.b.field(sow.space, Field::Count, sow.start.clone());
        let is_simple = sow.in_runs
            && sow.owner.iter().chain([&sow.start, &sow.count]).all(Int::is_pure)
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
        Some(ShortSow { takes_all, circuits, skip, capture: write.map(|write| self.performer(write)) })
    }
}
