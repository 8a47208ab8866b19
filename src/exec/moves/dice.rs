//! Rolling dice, and using them up.

use std::ops::Range;

use super::prelude::*;
use crate::ir::{Dice, DiceLoop, DieUse};
use crate::state::Variable;

pub(super) fn list_roll(cx: &mut Cx<'_>, dice: &Dice) {
    let draft = cx.list.draft();
    throw(cx, dice, |cx, action| cx.list.write(action));
    cx.list.finish(draft, Move::new(MoveKind::Other));
}

#[inline(always)]
pub fn roll_at_once(cx: &mut Cx<'_>, dice: &Dice) {
    if !cx.throw_dice(dice) {
        throw(cx, dice, Cx::perform);
    }
}

/// Rolls the dice, and hands on the actions that show them.
#[inline(always)]
fn throw<'r>(cx: &mut Cx<'r>, dice: &Dice, take: impl Fn(&mut Cx<'r>, Action)) {
    let (mut first, mut all_equal) = (None, true);
    for (die, (_, faces)) in dice.iter().enumerate() {
        let face = cx.chance.roll(die, faces.len()) as u16;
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

#[inline(always)]
fn write_spending(cx: &mut Cx<'_>, pips: i32, dice: &[usize], is_double: Option<bool>) {
    dice.iter().for_each(|&die| cx.list.write(Action::UseDie { die: die as u16 }));
    is_double.into_iter().for_each(|is_double| double_bookkeeping(cx, is_double, pips));
}

/// Lists moves, each of which uses up some dice.
#[inline(always)]
fn list_spending(cx: &mut Cx<'_>, moves: &Moves, pips: i32, dice: &[usize], is_double: Option<bool>) {
    let mark = cx.list.mark();
    moves.eval(cx);
    for index in cx.list.since(mark) {
        let draft = cx.list.reopen(index);
        write_spending(cx, pips, dice, is_double);
        cx.list.close(index, draft);
    }
}

/// Whether a set of dice is a double that is played twice over.
#[inline(always)]
fn is_double(cx: &mut Cx<'_>, replay: &Option<Bool>, values: Variable, mut set: Range<usize>) -> bool {
    let first = values.nth(set.start);
    replay.eval_or(cx, false) && set.all(|die| cx.state.variable(values.nth(die)) == cx.state.variable(first))
}

impl DiceLoop {
    pub(super) fn generate(&self, cx: &mut Cx<'_>, origin: &Origin) {
        let Some(dice) = self.sets.get(self.set.eval_or(cx, 0) as usize).cloned() else {
            return cx.fault(origin, "there is no such set of dice");
        };
        let value = |cx: &Cx<'_>, die: usize| cx.state.variable(self.values.nth(die));
        let list = |cx: &mut Cx<'_>, dice: &[usize], is_double: Option<bool>| {
            let pips = dice.iter().map(|&die| value(cx, die)).fold(0, i32::wrapping_add);
            cx.set(Register::Pips, pips);
            if cx.spend(1, origin) && self.test.eval_or(cx, true) {
                list_spending(cx, &self.moves, pips, dice, is_double);
            }
        };
        let is_double = is_double(cx, &self.replay, self.values, dice.clone());
        cx.keeping([Register::Pips], |cx| {
            dice.clone().for_each(|die| list(cx, &[die], Some(is_double)));
            let [a, b, c] = [dice.start, dice.start + 1, dice.start + 2];
            let groups: &[&[usize]] = match dice.len() {
                _ if !self.combined.eval_or(cx, false) => &[],
                2 => &[&[a, b]],
                3 => &[&[a, b, c], &[a, b], &[a, c], &[b, c]],
                _ => &[],
            };
            for group in groups {
                if group.iter().all(|&die| value(cx, die) != 0) {
                    list(cx, group, None);
                }
            }
        });
    }
}

impl DieUse {
    /// The pips, and whether the dice are a double that is played twice over.
    #[inline(always)]
    fn throw(&self, cx: &mut Cx<'_>) -> (i32, bool) {
        (cx.state.variable(self.values.nth(self.die)), is_double(cx, &self.replay, self.values, self.set.clone()))
    }

    pub(super) fn generate(&self, cx: &mut Cx<'_>, origin: &Origin) {
        let (pips, is_double) = self.throw(cx);
        let outside = cx.set(Register::Pips, pips);
        if cx.spend(1, origin) {
            list_spending(cx, &self.moves, pips, &[self.die], Some(is_double));
        }
        cx.set(Register::Pips, outside);
    }

    pub(in crate::exec) fn write(&self, cx: &mut Cx<'_>) {
        let (pips, is_double) = self.throw(cx);
        write_spending(cx, pips, &[self.die], Some(is_double));
    }
}
