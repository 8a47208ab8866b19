//! Takes moves apart so that each part can be planned: a loop over dice or over pieces to add (loop unrolling); and a loop
//! over the mover's container, or a move whose directions hang on a condition, by cases (loop unswitching).

use std::sync::Arc;

use super::{Optimiser, improve};
use crate::ir::{
    Add, AnyExpr, Bool, BoolOp, Comparison, DiceLoop, DieUse, Directions, Hop, Int, IntOp, Moves, MovesOp, PieceLoop,
    Reads, Slide, Step,
};
use crate::state::Register;

/// A loop over more dice stays whole.
const MOST_DICE: usize = 6;

pub(super) fn node(opt: &mut Optimiser<'_>, node: &AnyExpr) {
    let AnyExpr::Moves(moves) = node else { return };
    match moves.op() {
        MovesOp::EachDie(each) => improve!(moves, opt.die_by_die(each)),
        MovesOp::EachPiece(each) if each.container.reads() == Reads::MOVER => {
            moves.replace(opt.mover_by_mover(moves, each))
        }
        MovesOp::Add(add) if moves.is_pure() => improve!(moves, opt.piece_by_piece(add)),
        MovesOp::Step(step) => improve!(
            moves,
            opt.by_cases(&step.start, &step.directions, &|directions| {
                MovesOp::Step(Arc::new(Step { directions, ..Step::clone(step) }))
            })
        ),
        MovesOp::Hop(hop) => improve!(
            moves,
            opt.by_cases(&hop.start, &hop.directions, &|directions| {
                MovesOp::Hop(Arc::new(Hop { directions, ..Hop::clone(hop) }))
            })
        ),
        MovesOp::Slide(slide) => improve!(
            moves,
            opt.by_cases(&slide.start, &slide.directions, &|directions| {
                MovesOp::Slide(Arc::new(Slide { directions, ..Slide::clone(slide) }))
            })
        ),
        _ => {}
    }
}

impl Optimiser<'_> {
    fn by_cases(
        &mut self,
        start: &Int,
        directions: &Directions,
        along: &dyn Fn(Directions) -> MovesOp,
    ) -> Option<Moves> {
        let (test, sides) = &**directions.choice.as_ref()?;
        (start.is(Register::From) && test.is_pure() && test.writes().is_empty()).then_some(())?;
        let [yes, no] = sides
            .each_ref()
            .map(|side| self.by_cases(start, side, along).unwrap_or_else(|| self.b.add(along(side.clone()))));
        Some(self.b.branch(test.clone(), yes, no))
    }

    fn piece_by_piece(&mut self, add: &Add) -> Option<Moves> {
        let once = add.pieces.iter().chain(&add.count).map(Int::reads).chain([add.place.reads()]);
        let are_apart = !once.collect::<Reads>().intersects(Reads::FROM | Reads::TO) && !add.sees_earlier_sites();
        (add.pieces.len() > 1 && add.place.as_site().is_none() && are_apart).then_some(())?;
        let of = |piece: &Int| MovesOp::Add(Arc::new(Add { pieces: vec![piece.clone()], ..add.clone() }));
        let parts = add.pieces.iter().map(|piece| self.b.add(of(piece))).collect();
        Some(self.b.concatenate(parts))
    }

    fn mover_by_mover(&mut self, whole: &Moves, each: &PieceLoop) -> Moves {
        let mut moves = whole.duplicate();
        for player in self.b.equipment().all_players().iter() {
            let Some(container) = self.b.suppose(player, 1, |cx| each.container.eval(cx)) else { continue };
            let (mover, player, container) =
                (self.b.read(Register::Mover), self.b.constant(player.0), self.b.constant(container));
            let own = self.b.add(MovesOp::EachPiece(Arc::new(PieceLoop { container, ..each.clone() })));
            let is_theirs = self.b.compare(Comparison::Equal, mover, player);
            moves = self.b.branch(is_theirs, own, moves);
        }
        moves
    }

    fn die_by_die(&mut self, each: &DiceLoop) -> Option<Moves> {
        let is_plain =
            each.set.is_none() && each.combined.is_none() && each.replay.iter().chain(&each.test).all(Bool::is_pure);
        let dice = each.sets.first().filter(|dice| is_plain && dice.len() <= MOST_DICE)?;
        let parts = dice.clone().map(|die| self.of_die(each, die)).collect();
        Some(self.b.concatenate(parts))
    }

    fn of_die(&mut self, each: &DiceLoop, die: usize) -> Moves {
        let using = |moves: &Moves| {
            let (set, replay) = (each.sets[0].clone(), each.replay.clone());
            MovesOp::UsingDie(Arc::new(DieUse { die, set, values: each.values, replay, moves: moves.clone() }))
        };
        let is_replay_fixed = each.replay.iter().all(|replay| !replay.reads().intersects(Reads::SITE | Reads::TO));
        let moves = match each.moves.op() {
            // Loop interchange: a plan can propose the sites of the outer loop.
            MovesOp::EachSite(region, body) if !region.reads().contains(Reads::PIPS) && is_replay_fixed => {
                let body = self.b.add(using(body));
                self.b.add(MovesOp::EachSite(region.clone(), body))
            }
            _ => self.b.add(using(&each.moves)),
        };
        let Some(test) = each.test.clone() else { return moves };
        let pips = self.b.add(IntOp::Variable(each.values.nth(die)));
        let (test, none) = (self.b.add(BoolOp::With(Register::Pips, pips, test)), self.b.no_moves());
        self.b.branch(test, moves, none)
    }
}
