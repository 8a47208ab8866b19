//! Moves that are kept only if no other scores more.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::engine::{LongestTurn, Mark};
use crate::ir::{Keep, MovesOp, Opaque};
use crate::ludemes::prelude::*;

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
        cx.memos.longest_turn = None;
        cx.look_at_legal_moves();
        // Listing them has mostly measured them already. To do so again would double the work at every depth.
        let known = cx.memos.longest_turn.take().filter(|known| known.is_of(cx, mark, by_value));
        let listed = cx.list.since(mark);
        let measure = |index| best_turn(cx, cx.list.get(index), by_value, origin);
        let best = known.map(|known| known.gain).or_else(|| listed.map(measure).max());
        cx.list.truncate(mark);
        best.unwrap_or(0)
    });
    gain.wrapping_add(rest)
}

/// Keeps the moves since a mark that have the highest score, and gives that if there was a choice.
fn keep_highest(cx: &mut Cx<'_>, mark: Mark, score: impl Fn(&mut Cx<'_>, Move) -> i32) -> Option<i32> {
    let listed = Some(cx.list.since(mark)).filter(|listed| listed.len() > 1)?;
    let scores: SmallVec<[i32; 16]> = listed.map(|index| score(cx, cx.list.get(index))).collect();
    let (highest, mut scores) = (scores.iter().copied().max(), scores.into_iter());
    cx.retain_moves(mark, |_, _| scores.next() == highest);
    highest
}

fn best(b: &mut Builder, moves: Moves, keep: impl Fn(&mut Cx<'_>, Mark) + Send + Sync + 'static) -> Moves {
    let keep: Keep = Opaque(Arc::new(keep));
    let keep = b.intrinsic_beside(&[moves.erased()], keep);
    b.add(MovesOp::Best(moves, keep))
}

ludemes! {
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
        let (origin, measure) = (b.origin(), by_value.as_ref().map_or(Some(false), Bool::as_constant));
        let noted = measure.filter(|_| b.optimise);
        Ok(best(b, moves, move |cx, mark| {
            let gain = keep_highest(cx, mark, |cx, head| {
                let by_value = by_value.eval_or(cx, false);
                best_turn(cx, head, by_value, &origin)
            });
            cx.memos.longest_turn = gain.zip(noted).and_then(|(gain, by_value)| LongestTurn::new(cx, mark, by_value, gain));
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
        Ok(best(b, moves, move |cx, mark| {
            keep_highest(cx, mark, |cx, head| {
                let by_value = by_value.eval_or(cx, false);
                captures(cx, head, by_value)
            });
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
