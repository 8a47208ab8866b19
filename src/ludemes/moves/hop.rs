//! Hops over other pieces.

use std::sync::Arc;

use super::side_effect;
use crate::ir::{Carry, Hop, MovesOp};
use crate::ludemes::prelude::*;

ludemes! {
    /// Moves a piece over a hurdle of other sites, in a straight line.
    ///
    /// Example: `(move Hop (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Empty (to))))`
    #[form("hop", "move Hop")]
    fn hop(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// The hurdle: one site of any kind if left out.
        between: Option<BetweenClause>,
        /// The sites before and after the hurdle. With a condition in its `apply`, the hop ends on the first site that
        /// is not one of them, if it passes.
        to: ToClause,
        /// Move the whole stack.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let from = from.unwrap_or_default();
        let start = match &from.place {
            Some(SiteOrSites::Sites(_)) => {
                b.quirk("a hop starts from `(from)`, whatever region is given", "use `(forEach Site <region> (move Hop (from (site)) ...))`");
                b.read(Register::From)
            }
            _ => from.site(b, Register::From)?,
        };
        let between = between.unwrap_or_else(|| BetweenClause { test: Some(b.truth(true)), ..Default::default() });
        let (directions, landing) = (Directions::or_adjacent(directions), to.apply.unwrap_or_default());
        let hop = Hop {
            carry: Carry::new(b, from.on, stack),
            start,
            start_test: from.test,
            directions,
            before: between.before,
            is_exact: between.range.as_ref().is_some_and(|range| range.min == range.max),
            range: between.range,
            after: between.after,
            is_hurdle: between.test,
            hurdles: None,
            is_open: to.test.unwrap_or_else(|| b.truth(true)),
            is_stop: landing.test,
            at_hurdle: side_effect(b, between.apply),
            at_landing: b.side_effect(landing.effect),
        };
        Ok(b.primitive(MovesOp::Hop(Arc::new(hop)), then))
    }
}
