//! Rolling dice, and using them up.

use std::ops::Range;

use super::loops::for_each_site;
use crate::equipment::{ContainerKind, Equipment};
use crate::ir::{Limit, MovesOp, Primitive};
use crate::ludemes::prelude::*;
use crate::state::Variable;

fn require_dice(b: &Builder) -> Lowered<()> {
    if b.equipment().dice.is_empty() {
        return Err(Diagnostic::error(Code::MissingEquipment, "the game has no dice")
            .help("add `(dice num:2)` to the equipment"));
    }
    Ok(())
}

/// The dice of each set, by their place in the equipment.
fn dice_sets(equipment: &Equipment) -> Vec<Range<usize>> {
    let sets = equipment.containers.iter().filter(|container| container.kind == ContainerKind::Dice);
    sets.scan(0, |next, set| Some(std::mem::replace(next, *next + set.len)..*next)).collect()
}

/// Rolls dice with so many sides, and hands on the actions that show them.
#[inline(always)]
fn throw<'r>(cx: &mut Cx<'r>, sides: &[usize], take: impl Fn(&mut Cx<'r>, Action)) {
    let (mut first, mut all_equal) = (None, true);
    for (die, &sides) in sides.iter().enumerate() {
        let face = cx.chance.roll(die, sides) as u16;
        all_equal &= *first.get_or_insert(face) == face;
        take(cx, Action::SetDie { die: die as u16, face });
    }
    take(cx, Action::SetRegister(Register::DiceEqual, all_equal.into()));
}

/// What a move does to the dice, besides using one, to play a double twice. The unnamed `(var)` holds its pips.
#[inline(always)]
fn double_bookkeeping(cx: &mut Cx<'_>, is_double: bool, pips: i32) {
    let (stored, equipment) = (cx.get(Register::Var), cx.equipment());
    if is_double {
        cx.list.write(Action::SetRegister(Register::Var, if stored == -1 { pips } else { -1 }));
    } else if stored > 0 {
        let has_face = |die: &usize| stored as usize <= equipment.piece(equipment.dice[*die].piece).faces.len();
        for die in (0..equipment.dice.len()).filter(has_face) {
            cx.list.write(Action::SetDie { die: die as u16, face: stored as u16 - 1 });
        }
    }
}

/// Lists moves, each of which uses up some dice.
#[inline(always)]
fn list_spending(cx: &mut Cx<'_>, moves: &Moves, pips: i32, dice: &[usize], is_double: Option<bool>) {
    let mark = cx.list.mark();
    moves.eval(cx);
    for index in cx.list.since(mark) {
        let draft = cx.list.reopen(index);
        dice.iter().for_each(|&die| cx.list.write(Action::UseDie { die: die as u16 }));
        is_double.into_iter().for_each(|is_double| double_bookkeeping(cx, is_double, pips));
        cx.list.close(index, draft);
    }
}

/// A loop over more dice is not taken apart.
const MOST_DICE_APART: usize = 6;

/// What a loop over dice knows of them.
#[derive(Clone)]
struct Turn {
    values: Variable,
    replay: Option<Bool>,
    origin: Origin,
}

impl Turn {
    #[inline(always)]
    fn value(&self, cx: &Cx<'_>, die: usize) -> i32 {
        cx.state.variable(self.values.nth(die))
    }

    #[inline(always)]
    fn is_double(&self, cx: &mut Cx<'_>, set: Range<usize>) -> bool {
        self.replay.eval_or(cx, false) && set.clone().all(|die| self.value(cx, die) == self.value(cx, set.start))
    }

    /// The moves of one die, in a shape that can be offered without listing them.
    fn of_die(&self, b: &mut Builder, die: usize, set: Range<usize>, test: Option<Bool>, moves: &Moves) -> Moves {
        let outside = self.replay.as_ref().map_or(Reads::NOTHING, Bool::reads);
        let moves = match moves.op() {
            MovesOp::EachSite(region, body)
                if !region.reads().contains(Reads::PIPS) && !outside.intersects(Reads::SITE | Reads::TO) =>
            {
                let body = self.spending(b, die, set, body.clone());
                for_each_site(b, region.clone(), body, None, None)
            }
            _ => self.spending(b, die, set, moves.clone()),
        };
        let Some(test) = test else { return moves };
        let (turn, none, reads) = (self.clone(), b.no_moves(), (test.reads() - Reads::PIPS) | Reads::STATE);
        let passes = move |cx: &mut Cx<'_>| {
            let outside = cx.set(Register::Pips, turn.value(cx, die));
            let passes = test.eval(cx);
            cx.set(Register::Pips, outside);
            passes
        };
        let test = b.apart(|b| b.bool(reads, passes));
        b.branch(test, moves, none)
    }

    fn spending(&self, b: &mut Builder, die: usize, set: Range<usize>, moves: Moves) -> Moves {
        let (turn, primitive) =
            (self.clone(), Primitive { limit: moves.most(&mut |_| None).map(Limit::Moves), ..Primitive::default() });
        b.primitive(primitive, None, move |cx| {
            let (pips, is_double) = (turn.value(cx, die), turn.is_double(cx, set.clone()));
            let outside = cx.set(Register::Pips, pips);
            if cx.spend(1, &turn.origin) {
                list_spending(cx, &moves, pips, &[die], Some(is_double));
            }
            cx.set(Register::Pips, outside);
        })
    }
}

ludemes! {
    /// Rolls every die.
    ///
    /// Example: `(do (roll) next:(move Pass))`
    #[form("roll")]
    fn roll(b, then: Option<Then>) -> Moves {
        require_dice(b)?;
        b.inherit(Reads::EFFECTS);
        let equipment = b.equipment();
        let sides: Vec<usize> = equipment.dice.iter().map(|die| equipment.piece(die.piece).faces.len()).collect();
        let (same_sides, dice) = (sides.clone(), equipment.dice.iter().map(|die| (die.site, equipment.piece(die.piece).faces.to_vec())));
        let dice: Vec<_> = dice.collect();
        let apply = Eval::new(move |cx| {
            if !cx.throw_dice(&dice) {
                throw(cx, &same_sides, Cx::perform);
            }
            true
        });
        Ok(b.primitive(Primitive { at_most_one: true, is_roll: true, apply: Some(apply), ..Primitive::default() }, then, move |cx| {
            let draft = cx.list.draft();
            throw(cx, &sides, |cx, action| cx.list.write(action));
            cx.list.finish(draft, Move::new(MoveKind::Other));
        }))
    }

    /// The moves for each die, with `(pips)` set to its value, or 0 if it is used. Each of them uses up its die.
    ///
    /// Example: `(forEach Die if:(!= (pips) 0) (move Add (to (pips))))`
    #[form("forEach Die")]
    fn each_die(b,
        /// Which set of dice; the first if left out.
        set: Option<Int>,
        /// Also try the sums of two or three unused dice.
        #[label("combined")] combined: Option<Bool>,
        /// Play a double twice over. This uses the unnamed `(var)`.
        #[label("replayDouble")] replay: Option<Bool>,
        #[label("if")] test: Option<Bool>,
        moves: Moves,
        then: Option<Then>,
    ) -> Moves {
        require_dice(b)?;
        let (sets, values, origin) = (dice_sets(b.equipment()), b.dice_values(), b.origin());
        let turn = Turn { values, replay, origin };
        let is_plain = b.optimise && set.is_none() && combined.is_none() && sets[0].len() <= MOST_DICE_APART;
        if is_plain && !(turn.replay.iter().chain(&test)).any(|test| test.reads().contains(Reads::EFFECTS)) {
            let parts = sets[0].clone().map(|die| turn.of_die(b, die, sets[0].clone(), test.clone(), &moves)).collect();
            let moves = b.concatenate(parts);
            return Ok(b.followed_by(moves, then));
        }
        let list = move |cx: &mut Cx<'_>, pips: i32, dice: &[usize], is_double: Option<bool>| {
            cx.set(Register::Pips, pips);
            if cx.spend(1, &origin) && test.eval_or(cx, true) {
                list_spending(cx, &moves, pips, dice, is_double);
            }
        };
        Ok(b.moves(then, move |cx| {
            let Some(dice) = sets.get(set.eval_or(cx, 0) as usize).cloned() else {
                return cx.fault(&origin, "there is no such set of dice");
            };
            let value = |cx: &Cx<'_>, die: usize| turn.value(cx, die);
            let is_double = turn.is_double(cx, dice.clone());
            cx.keeping([Register::Pips], |cx| {
                dice.clone().for_each(|die| list(cx, value(cx, die), &[die], Some(is_double)));
                let [a, b, c] = [dice.start, dice.start + 1, dice.start + 2];
                let groups: &[&[usize]] = match dice.len() {
                    _ if !combined.eval_or(cx, false) => &[],
                    2 => &[&[a, b]],
                    3 => &[&[a, b, c], &[a, b], &[a, c], &[b, c]],
                    _ => &[],
                };
                for group in groups {
                    if group.iter().all(|&die| value(cx, die) != 0) {
                        list(cx, group.iter().map(|&die| value(cx, die)).fold(0, i32::wrapping_add), group, None);
                    }
                }
            });
        }))
    }
}
