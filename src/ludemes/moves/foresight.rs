//! Moves that depend on what other moves lead to.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::exec::located;
use crate::ir::{Keep, MovesOp, Opaque, Preparation, Prepare};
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

/// The pieces that a move removes, consequences included: how many, or the sum of their values.
fn captures(cx: &mut Cx<'_>, head: Move, by_value: bool) -> i32 {
    let mark = cx.list.mark();
    let frozen = cx.with_consequences(head);
    let worth = |action: &Action| match *action {
        Action::Remove { at, .. } | Action::RemoveLater { at } => {
            if by_value {
                cx.state.pieces.top(at).value
            } else {
                1
            }
        }
        _ => 0,
    };
    let total = cx.list.actions(frozen).iter().map(worth).fold(0, i32::wrapping_add);
    cx.list.truncate(mark);
    total
}

/// The most that the mover can gain by a move and the rest of their turn: moves made, or the value captured.
fn best_turn(cx: &mut Cx<'_>, head: Move, by_value: bool, origin: &Origin) -> i32 {
    if !cx.descend(origin) {
        return 0;
    }
    let gain = if by_value { captures(cx, head, true) } else { 1 };
    let rest = cx.probe(|cx| {
        cx.make_move(head);
        if cx.get(Register::Next) != cx.get(Register::Mover) {
            return 0;
        }
        cx.end_move(head);
        if cx.get(Register::Prev) != cx.get(Register::Mover) {
            return 0;
        }
        let mark = cx.list.mark();
        cx.list_legal_moves();
        let best = cx.list.since(mark).map(|index| best_turn(cx, cx.list.get(index), by_value, origin)).max();
        cx.list.truncate(mark);
        best.unwrap_or(0)
    });
    gain.wrapping_add(rest)
}

/// Keeps the moves with the highest score.
fn best(b: &mut Builder, moves: Moves, score: impl Fn(&mut Cx<'_>, Move) -> i32 + Send + Sync + 'static) -> Moves {
    let keep: Keep = Opaque(Arc::new(move |cx, mark| {
        if cx.list.since(mark).len() > 1 {
            let scores: SmallVec<[i32; 16]> = cx.list.since(mark).map(|index| score(cx, cx.list.get(index))).collect();
            let (highest, mut scores) = (scores.iter().copied().max(), scores.into_iter());
            cx.retain_moves(mark, |_, _| scores.next() == highest);
        }
    }));
    let keep = b.intrinsic_beside(&[moves.erased()], keep);
    b.add(MovesOp::Best(moves, keep))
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

    /// Those moves that begin the longest turn.
    ///
    /// Example: `(max Moves (forEach Piece))`
    #[form("max Moves")]
    fn max_moves(b,
        /// Measure a turn by the value of the pieces that it captures.
        #[label("withValue")] by_value: Option<Bool>,
        moves: Moves,
        #[ignored("put it on the moves inside")]
        _then: Option<Then>,
    ) -> Moves {
        let origin = b.origin();
        Ok(best(b, moves, move |cx, head| {
            let by_value = by_value.eval_or(cx, false);
            best_turn(cx, head, by_value, &origin)
        }))
    }

    /// Those moves that remove the most pieces.
    ///
    /// Example: `(max Captures (forEach Piece))`
    #[form("max Captures")]
    fn max_captures(b,
        /// Add up the values of the pieces.
        #[label("withValue")] by_value: Option<Bool>,
        moves: Moves,
        #[ignored("put it on the moves inside")]
        _then: Option<Then>,
    ) -> Moves {
        Ok(best(b, moves, move |cx, head| {
            let by_value = by_value.eval_or(cx, false);
            captures(cx, head, by_value)
        }))
    }

    /// Meant to keep the moves that go furthest along a track. In Ludii it keeps them all, and so it does here.
    ///
    /// Example: `(max Distance (forEach Piece))`
    #[form("max Distance")]
    fn max_distance(b,
        track: Option<At<String>>,
        owner: Option<Role>,
        moves: Moves,
        #[ignored("put it on the moves inside")]
        _then: Option<Then>,
    ) -> Moves {
        b.quirk("`max Distance` filters nothing", "every move inside it stays legal");
        let (equipment, owner) = (b.equipment().clone(), owner.map(|role| b.player(role)));
        let names = || equipment.tracks.iter().map(|known| known.name.as_str());
        if let Some(name) = track.as_ref().filter(|name| !names().any(|known| known.contains(name.as_str()))) {
            b.report(doubtful_name("track", name, names()));
        }
        // Without such a track Ludii lists no moves at all.
        let has_track = b.apart_with(&owner.clone(), |b| b.bool(Reads::NOTHING, move |cx| {
            let owner = owner.eval_or(cx, -1);
            equipment.tracks.iter().any(|known| track.as_ref().is_none_or(|name| {
                if owner == -1 { known.name == name.value } else { known.owner.0 == owner && known.name.contains(&name.value) }
            }))
        }));
        let none = b.no_moves();
        Ok(b.branch(has_track, moves, none))
    }
}
