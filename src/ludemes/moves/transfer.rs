//! Moves from any site to any other.

use std::sync::Arc;

use super::place::of_mover;
use super::side_effect;
use crate::ir::{MovesOp, Transfer};
use crate::ludemes::prelude::*;

ludemes! {
    /// Moves a piece from any of some sites to any of some others, however far apart.
    ///
    /// Example: `(move (from (sites Occupied by:Mover)) (to (sites Empty)))`
    #[form("fromTo", "move")]
    fn from_to(b,
        from: FromClause,
        to: ToClause,
        /// How many pieces of a pile or a stack.
        #[label("count")] count: Option<Int>,
        /// Leave the piece where it is too.
        #[label("copy")] copy: Option<Bool>,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        mover: Option<Role>,
        then: Option<Then>,
    ) -> Moves {
        if stack == Some(true) || from.level.is_some() {
            b.uses(Traits::STACKING);
        }
        if count.is_some() {
            b.uses(Traits::MOVES_MANY);
        }
        if !b.equipment().boardless && b.equipment().pieces.iter().any(|piece| piece.domino.is_some()) {
            b.quirk("on a board, the rest of a domino may lie on other pieces", "play on `(boardless Square)`, or declare a `tile`");
        }
        let has_level = from.level.is_some() || to.level.is_some();
        if count.is_some() && has_level || copy.is_some() && (has_level || count.is_some()) {
            b.quirk("a `level:` overrides `count:`, and either overrides `copy:`", "keep only one of them");
        }
        if to.rotations.is_some() && to.apply.is_some() {
            b.quirk("with rotations, the `apply` never happens", "put the effect in a `then`");
        }
        if to.rotations.is_some() {
            b.uses(Traits::ROTATION | Traits::ATTRIBUTES);
        }
        let unless_true = |test: Option<Bool>| test.filter(|test| test.as_constant() != Some(true));
        let transfer = Transfer {
            effect: side_effect(b, to.apply),
            spaces: [b.space(from.on), b.space(to.on)],
            decision: b.is_decision(),
            starts: from.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::From))),
            start_test: unless_true(from.test),
            from_level: from.level,
            ends: to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To))),
            end_test: unless_true(to.test),
            to_level: to.level,
            count,
            copy,
            whole_stack: stack == Some(true),
            has_large: b.has(Traits::LARGE_PIECES),
            rotations: to.rotations,
            is_direct: false,
            origin: b.origin(),
        };
        let moves = b.primitive(MovesOp::Transfer(Arc::new(transfer)), then);
        Ok(of_mover(b, mover, moves))
    }
}
