//! Ways of choosing among moves, and of joining them into one.

use crate::ir::MovesOp;
use crate::ludemes::prelude::*;

ludemes! {
    /// The moves of both. As a consequence, both are worked out before either is applied.
    ///
    /// Example: `(or (move Add (to (sites Empty))) (move Pass))`
    #[form("or", "and")]
    fn both(b, first: Moves, second: Moves, then: Option<Then>) -> Moves {
        every(b, vec![first, second], then)
    }

    /// The moves of all of these. As a consequence, all are worked out before any is applied.
    ///
    /// Example: `(and {(remove (last From)) (addScore Mover 1) (moveAgain)})`
    #[form("or", "and")]
    fn every(b, parts: Vec<Moves>, then: Option<Then>) -> Moves {
        let moves = b.concatenate(parts);
        Ok(b.followed_by(moves, then))
    }

    /// Some moves if a condition holds, and others or none if not.
    ///
    /// Example: `(if (is Line 3) (moveAgain))`
    #[form("if")]
    fn conditional(b, test: Bool, yes: Moves, no: Option<Moves>, then: Option<Then>) -> Moves {
        let no = no.unwrap_or_else(|| b.no_moves());
        let moves = b.branch(test, yes, no);
        Ok(b.followed_by(moves, then))
    }

    /// The first moves if there are any, and otherwise the second.
    ///
    /// Example: `(priority (move Remove (sites Occupied by:Next)) (move Pass))`
    #[form("priority")]
    fn preferring(b, first: Moves, second: Moves, then: Option<Then>) -> Moves {
        priority(b, vec![first, second], then)
    }

    /// The moves of the first of these that has any.
    ///
    /// Example: `(priority {(move Remove (sites Occupied by:Next)) (move Pass)})`
    #[form("priority")]
    fn priority(b, choices: Vec<Moves>, then: Option<Then>) -> Moves {
        Ok(b.primitive(MovesOp::Priority(choices), then))
    }

    /// One decision that makes all of these moves, if there are any.
    ///
    /// Example: `(append (remove (sites Occupied by:Next)))`
    #[form("append")]
    fn append(b, parts: Moves, then: Option<Then>) -> Moves {
        Ok(b.primitive(MovesOp::Append(parts), then))
    }

    /// A move for each pairing of one of the first moves with one of the second.
    ///
    /// Example: `(allCombinations (move Add (to (sites Empty))) (addScore Mover 1))`
    #[form("allCombinations")]
    fn all_combinations(b, first: Moves, second: Moves, then: Option<Then>) -> Moves {
        let origin = b.origin();
        Ok(b.moves(Yield::Paired(first.clone(), second.clone()), then, move |cx| {
            let mark = cx.list.mark();
            first.eval(cx);
            let (firsts, middle) = (cx.list.since(mark), cx.list.mark());
            second.eval(cx);
            let (seconds, parts) = (cx.list.since(middle), cx.list.since(mark));
            // By reference, since copying a move that was just written stalls the processor.
            let lead = |pair: &[Move]| match pair.iter().find(|head| head.decision) {
                Some(head) => head.without_consequences(),
                None => Move::new(MoveKind::Other),
            };
            if (firsts.len(), seconds.len()) == (1, 1) {
                let head = lead(&cx.list.all()[parts]);
                cx.list.absorb(mark);
                return cx.list.finish(mark.draft(), head);
            }
            for (a, b) in firsts.flat_map(|a| seconds.clone().map(move |b| (a, b))) {
                if !cx.spend(1, &origin) {
                    break;
                }
                let (draft, pair) = (cx.list.draft(), [cx.list.get(a), cx.list.get(b)]);
                pair.into_iter().for_each(|head| cx.list.write_nested(head));
                cx.list.finish(draft, lead(&pair));
            }
            cx.list.unlist(parts);
        }))
    }
}
