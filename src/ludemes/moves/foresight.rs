//! Moves that depend on what other moves lead to.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::exec::located;
use crate::ir::{MovesOp, Opaque, Preparation, Prepare};
use crate::ludemes::prelude::*;

/// A `do` that begins with a decision is offered under its sites, but the rules see those of the second part.
fn read_as_last_move(cx: &mut Cx<'_>) {
    cx.set(Register::LastFrom, cx.get(Register::SecondFrom));
    cx.set(Register::LastTo, cx.get(Register::SecondTo));
}

/// Lists the moves of `next` as they are once `prior` is applied, each with `prior`'s actions before its own.
fn prepared(b: &mut Builder, prior: Moves, next: Moves) -> Moves {
    let (origin, conceal) = (b.origin(), b.custom_consequence(read_as_last_move));
    let first = prior.clone();
    let list: Prepare = Opaque(Arc::new(move |cx, next| {
        if !cx.descend(&origin) {
            return;
        }
        let mark = cx.list.mark();
        first.eval(cx);
        let priors = cx.list.since(mark);
        let first_next = cx.probe(|cx| {
            for index in priors.clone() {
                let head = cx.list.get(index);
                let frozen = if cx.list.is_plain(head) {
                    (cx.apply(head), head).1
                } else {
                    cx.freeze(head, |cx| cx.apply(head))
                };
                cx.list.set(index, frozen);
            }
            let first_next = cx.list.mark();
            next(cx);
            first_next
        });
        let is_stuck = !cx.list.grew(first_next) && !cx.equipment().dice.is_empty();
        if is_stuck {
            cx.list_forced_pass();
        }
        // Ludii puts each part after as many actions as the one before it has, and not after them all.
        let (mut prefix, mut place) = (SmallVec::<[Action; 12]>::new(), 0);
        for actions in priors.clone().map(|index| cx.list.actions(cx.list.get(index))) {
            prefix.insert_from_slice(place, actions);
            place = if is_stuck { 0 } else { actions.len() };
        }
        let decision = priors.clone().map(|index| cx.list.get(index)).find(|head| head.decision);
        for index in cx.list.since(first_next) {
            if !cx.spend(prefix.len(), &origin) {
                break;
            }
            let Some(decision) = decision else {
                cx.list.surround(index, &prefix, &[]);
                continue;
            };
            let second = located(cx, cx.list.get(index));
            let ends = [(Register::SecondFrom, second.from), (Register::SecondTo, second.to)];
            cx.list.surround(index, &prefix, &ends.map(|(register, site)| Action::SetRegister(register, site.0)));
            let head = cx.list.preceded(cx.list.get(index), conceal);
            cx.list.set(index, head.announced_as(decision));
        }
        cx.list.unlist(priors);
    }));
    let list = b.intrinsic_beside(&[prior.erased(), next.erased()], list);
    b.add(MovesOp::Prepared(Preparation { prior, next, list }))
}

ludemes! {
    /// Moves that follow a preparation, such as a roll of the dice; or those that leave a condition true.
    ///
    /// Example: `(do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 3)))`
    #[form("do")]
    fn do_first(b,
        prior: Moves,
        /// Worked out once all of the first moves are applied, which then become the start of each of these.
        #[label("next")] next: Option<Moves>,
        /// Asked after each move and its consequences, before the turn passes.
        #[label("ifAfterwards")] test: Option<Bool>,
        then: Option<Then>,
    ) -> Moves {
        let mut moves = match (next, &test) {
            (Some(next), _) => prepared(b, prior, next),
            (None, Some(_)) => prior,
            (None, None) => {
                b.quirk("a `do` with neither `next:` nor `ifAfterwards:` gives no moves", "write the moves without the `do`");
                b.no_moves()
            }
        };
        if let Some(test) = test.filter(|test| test.as_constant() != Some(true)) {
            moves = b.add(MovesOp::Afterwards(moves, test));
        }
        Ok(b.followed_by(moves, then))
    }

    /// Effects in order, each worked out once the earlier ones are applied.
    ///
    /// Example: `(seq {(addScore Mover 1) (set Var (score Mover))})`
    #[form("seq")]
    fn sequence(b, parts: Vec<Moves>) -> Moves {
        let origin = b.origin();
        Ok(b.moves(Yield::Unknown, None, move |cx| {
            if cx.descend(&origin) {
                cx.probe(|cx| {
                    for part in &parts {
                        let mark = cx.list.mark();
                        part.eval(cx);
                        for index in cx.list.since(mark) {
                            let head = located(cx, cx.list.get(index));
                            let frozen = cx.freeze(head, |cx| cx.apply_recorded(head));
                            cx.list.set(index, frozen);
                        }
                    }
                });
            }
        }))
    }

    /// An effect over and over, for as long as it leaves a condition true.
    ///
    /// Example: `(while (< (score Mover) 3) (addScore Mover 1))`
    #[form("while")]
    fn repeat_while(b, test: Bool, body: Moves, then: Option<Then>) -> Moves {
        const ROUNDS: usize = 10_000;
        let origin = b.origin();
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            cx.probe(|cx| {
                for _ in 0..=ROUNDS {
                    if !cx.descend(&origin) || !test.eval(cx) {
                        return;
                    }
                    let mark = cx.list.mark();
                    body.eval(cx);
                    cx.list.since(mark).for_each(|index| cx.apply(cx.list.get(index)));
                }
                cx.fault(&origin, format!("a `while` has not ended after {ROUNDS} rounds"));
            });
        }))
    }
}
