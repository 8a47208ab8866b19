//! Rolling dice, and using them up.

use smallvec::SmallVec;

use crate::equipment::{ContainerKind, Equipment};
use crate::ir::Primitive;
use crate::ludemes::prelude::*;

fn require_dice(b: &Builder) -> Lowered<()> {
    if b.equipment().dice.is_empty() {
        return Err(Diagnostic::error(Code::MissingEquipment, "the game has no dice")
            .help("add `(dice num:2)` to the equipment"));
    }
    Ok(())
}

/// The dice of each set, by their place in the equipment.
fn dice_sets(equipment: &Equipment) -> Vec<std::ops::Range<usize>> {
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
fn double_bookkeeping(cx: &Cx<'_>, is_double: bool, pips: i32, actions: &mut SmallVec<[Action; 4]>) {
    let stored = cx.get(Register::Var);
    if is_double {
        actions.push(Action::SetRegister(Register::Var, if stored == -1 { pips } else { -1 }));
    } else if stored > 0 {
        let equipment = cx.equipment();
        let has_face = |die: &usize| stored as usize <= equipment.piece(equipment.dice[*die].piece).faces.len();
        actions.extend(
            (0..equipment.dice.len())
                .filter(has_face)
                .map(|die| Action::SetDie { die: die as u16, face: stored as u16 - 1 }),
        );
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
        let most_dice = sets.iter().map(|set| set.len()).max().filter(|_| combined.is_none());
        let primitive = Primitive { most: most_dice.zip(moves.most()).and_then(|(dice, most)| dice.checked_mul(most)), ..Primitive::default() };
        let list = move |cx: &mut Cx<'_>, pips: i32, dice: &[usize], is_double: Option<bool>| {
            cx.set(Register::Pips, pips);
            if !cx.spend(1, &origin) || !test.eval_or(cx, true) {
                return;
            }
            let mark = cx.list.mark();
            moves.eval(cx);
            if cx.list.grew(mark) {
                let mut spent: SmallVec<[Action; 4]> = dice.iter().map(|&die| Action::UseDie { die: die as u16 }).collect();
                is_double.into_iter().for_each(|is_double| double_bookkeeping(cx, is_double, pips, &mut spent));
                cx.list.since(mark).for_each(|index| cx.list.surround(index, &[], &spent));
            }
        };
        Ok(b.primitive(primitive, then, move |cx| {
            let Some(dice) = sets.get(set.eval_or(cx, 0) as usize).cloned() else {
                return cx.fault(&origin, "there is no such set of dice");
            };
            let value = |cx: &Cx<'_>, die: usize| cx.state.variable(values.nth(die));
            let is_double = replay.eval_or(cx, false) && dice.clone().all(|die| value(cx, die) == value(cx, dice.start));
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
