//! Captures by flanking.

use std::sync::Arc;

use crate::ir::{Custodial, MovesOp};
use crate::ludemes::prelude::*;

ludemes! {
    /// Acts on each run of pieces that lies in a line between a site, `(last To)` if left out, and a friendly piece.
    ///
    /// Example: `(custodial (from (last To)) Orthogonal (between (max 1)))`
    #[form("custodial")]
    fn custodial(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        /// The pieces that are flanked, how many, and what happens to each; by default they are removed.
        between: Option<BetweenClause>,
        /// The site that closes the line.
        to: Option<ToClause>,
        then: Option<Then>,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_default(), between.unwrap_or_default());
        let (start, space) = (from.site(b, Register::LastTo)?, b.space(from.on));
        let (direction, range) = (direction.unwrap_or(Direction::Adjacent), between.range);
        // Ludii's defaults compare the site's number, not its owner, with the mover.
        let is_flanked = between.test.unwrap_or_else(|| {
            let site = b.read(Register::Between);
            b.is_enemy(site)
        });
        let is_flank = to.and_then(|to| to.test).unwrap_or_else(|| {
            let site = b.read(Register::To);
            b.is_friend(site)
        });
        let effect = match between.apply {
            Some(apply) => apply.guarded(b).unwrap_or_else(|| b.no_moves()),
            None => {
                let site = SiteOrSites::Site(b.read(Register::Between));
                super::place::remove(b, None, site, None, None, None, None)?
            }
        };
        let custodial = Custodial { space, start, direction, range, is_flanked, is_flank, bitboards: None, effect };
        Ok(b.primitive(MovesOp::Custodial(Arc::new(custodial)), then))
    }
}
