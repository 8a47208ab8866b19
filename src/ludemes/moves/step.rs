//! Steps to a neighbour, and leaps along a walk.

use std::sync::Arc;

use super::side_effect;
use crate::ir::{Carry, Leap, MovesOp, Step};
use crate::ludemes::prelude::*;

ludemes! {
    /// Moves a piece to a neighbouring site.
    ///
    /// Example: `(move Step Orthogonal (to if:(is Empty (to))))`
    #[form("step", "move Step")]
    fn step(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        to: ToClause,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        if let Some(SiteOrSites::Sites(_)) = from.place {
            b.quirk("a step from a region gives no moves", "use `(forEach Site <region> (move Step (from (site)) ...))`");
            return Ok(b.no_moves());
        }
        let (start, directions) = (from.site(b, Register::From)?, Directions::or_adjacent(directions));
        let (carry, end_test) = (Carry::new(b, from.on, stack), to.test.unwrap_or_else(|| b.truth(true)));
        let step = Step { carry, start, start_test: from.test, level: from.level, directions, end_test, effect: side_effect(b, to.apply) };
        Ok(b.primitive(MovesOp::Step(Arc::new(step)), then))
    }

    /// Moves a piece to the end of a walk, whatever stands in between. `F` is a step forward; `L` and `R` are turns.
    ///
    /// Example: `(move Leap {{F F R F} {F F L F}} (to if:(is Empty (to))))`
    #[form("leap", "move Leap")]
    fn leap(b,
        from: Option<FromClause>,
        walks: Vec<Vec<Stride>>,
        /// Only to sites ahead of the piece.
        #[label("forward")] forward: Option<Bool>,
        /// Set off in every orthogonal direction, as by default, or only in the first.
        #[label("rotations")] rotations: Option<Bool>,
        to: ToClause,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let (start, carry) = (from.site(b, Register::From)?, Carry::new(b, from.on, None));
        let own_space = b.space(None);
        let ends = crate::ludemes::regions::walk(b, own_space, start.clone(), walks, rotations);
        let (end_test, effect) = (to.test.unwrap_or_else(|| b.truth(true)), side_effect(b, to.apply));
        Ok(b.primitive(MovesOp::Leap(Arc::new(Leap { carry, start, start_test: from.test, forward, ends, end_test, effect })), then))
    }
}
