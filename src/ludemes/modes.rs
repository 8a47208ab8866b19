//! Ways of playing other than in turns: all at once, or with no choice at all.

use super::prelude::*;
use crate::engine::ThenId;
use crate::ir::{BoolOp, EndRule};

keywords! { pub enum ModeType: "mode" { Alternating, Simulation, Simultaneous } }

pub struct Mode(ModeType);

kinds! { Mode: "mode" }

/// A game for nobody is a simulation, and a game for one is played in turns, whatever the mode.
pub(super) fn traits(mode: Option<Mode>, players: usize) -> Traits {
    match (mode.map(|mode| mode.0), players) {
        (_, 0) => Traits::SIMULATION | Traits::NO_PLAYERS,
        (None | Some(ModeType::Alternating), _) | (_, 1) => Traits::empty(),
        (Some(ModeType::Simulation), _) => Traits::SIMULATION,
        (Some(ModeType::Simultaneous), _) => Traits::SIMULTANEOUS,
    }
}

/// The same moves, marked as one player's if the game is simultaneous.
pub(super) fn made_by(b: &mut Builder, player: Int, moves: Moves) -> Moves {
    if !b.has(Traits::SIMULTANEOUS) {
        return moves;
    }
    b.moves(Yield::OneOf(vec![moves.clone()]), None, move |cx| {
        let (maker, mark) = (Action::MadeBy(player.player(cx)), cx.list.mark());
        moves.eval(cx);
        cx.list.since(mark).for_each(|index| cx.list.surround(index, &[], &[maker]));
    })
}

/// A consequence that puts another off until every player's move is made.
pub(super) fn after_all_moves(b: &mut Builder, then: ThenId) -> ThenId {
    let waiting = *b.rules.stores.after_all_moves.insert(b.rules.layout.list("after all moves"));
    b.custom_consequence(move |cx| cx.append(waiting, then.0 as i32))
}

/// With no players, an onlooker asks for each step, and the rules see nobody as the mover.
fn as_nobody<T>(cx: &mut Cx<'_>, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
    const TURN: [Register; 3] = [Register::Mover, Register::Next, Register::Prev];
    cx.keeping(TURN, |cx| {
        if cx.rules.has(Traits::NO_PLAYERS) {
            TURN.into_iter().for_each(|register| _ = cx.set(register, Player::NOBODY.0));
        }
        body(cx)
    })
}

/// One move that does all that some moves do, without their consequences. Each is worked out on the position before it.
pub(super) fn step(b: &mut Builder, moves: Moves) -> Moves {
    b.apart_with(&moves.clone(), |b| {
        b.moves(Yield::Announced(MoveKind::Other, Values::Fixed(vec![0])), None, move |cx| {
            let mark = cx.list.mark();
            as_nobody(cx, |cx| moves.eval(cx));
            if cx.list.grew(mark) {
                cx.list.absorb_actions(mark);
                cx.list.finish(mark.draft(), Move::new(MoveKind::Other).decided(true));
            }
        })
    })
}

/// A simulation's end rules, and after them one for a position that gives no step. `play` is where its steps are written.
pub(super) fn simulation_end(b: &mut Builder, written: Vec<EndRule>, play: Origin) -> Vec<EndRule> {
    let mover = b.has(Traits::NO_PLAYERS).then(|| b.constant(Player::NOBODY.0));
    let for_nobody = |EndRule { test, conclude }: EndRule| EndRule {
        test: mover.clone().map_or(test.clone(), |mover| b.add(BoolOp::With(Register::Mover, mover, test))),
        conclude: b.apart_with(&conclude.clone(), |b| b.procedure(move |cx| as_nobody(cx, |cx| conclude.eval(cx)))),
    };
    let mut rules: Vec<EndRule> = written.into_iter().map(for_nobody).collect();
    let number = b.rules.end_rules.len() as i32;
    b.rules.end_rules.push(play);
    let is_still =
        move |cx: &mut Cx<'_>| !cx.state.is_over() && cx.descend(&play) && !(cx.phase_of(cx.mover()).can_play)(cx);
    let stop = move |cx: &mut Cx<'_>| {
        cx.set(Register::DecidingRule, number);
        cx.finish();
    };
    rules.push(EndRule { test: b.apart(|b| b.bool(Reads::all(), is_still)), conclude: b.apart(|b| b.procedure(stop)) });
    rules
}

ludemes! {
    /// How turns are taken. Under `Simultaneous` every player makes one of the moves that name them, all at once. Under
    /// `Simulation` each step does all that `play` gives. In a phase it has no effect.
    ///
    /// Example: `(mode Simultaneous)`
    #[form("mode")]
    fn mode(b, mode: ModeType) -> Mode {
        if b.enclosing_form() == "phase" && mode != ModeType::Alternating {
            b.quirk("the mode of a phase has no effect", "remove it");
        }
        Ok(Mode(mode))
    }
}
