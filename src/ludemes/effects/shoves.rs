//! Effects that shift rows of pieces. The pieces lose their state, value and rotation, and a pile becomes one piece.

use super::{layer_of, start_of};
use crate::ludemes::prelude::*;

fn lift(cx: &mut Cx<'_>, space: Space, site: Site) {
    cx.list.push(Move::at(MoveKind::Remove, space, site), Action::remove(space.slot(site)));
}

fn lay(cx: &mut Cx<'_>, space: Space, site: Site, what: Piece) {
    if what != Piece::NONE {
        cx.list.push(Move::at(MoveKind::Add, space, site), Action::add(space.slot(site), what));
    }
}

ludemes! {
    /// Draws all the pieces on the lines from a site towards it, until they close ranks.
    ///
    /// Example: `(attract (from (last To)) Orthogonal)`
    #[form("attract")]
    fn attract(b,
        /// `(last To)` if left out.
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        then: Option<Then>,
    ) -> Moves {
        let (space, from) = start_of(b, from, Register::LastTo)?;
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            for radial in layer_of(cx, space).radials(from.site(cx), direction.unwrap_or(Direction::Adjacent)) {
                let ray = &radial.sites[1..];
                let mut drawn = smallvec::SmallVec::<[Piece; 16]>::new();
                for &site in ray {
                    let what = cx.top(space, site).what;
                    if what != Piece::NONE {
                        drawn.push(what);
                        lift(cx, space, site);
                    }
                }
                ray.iter().zip(drawn).for_each(|(&site, what)| lay(cx, space, site, what));
            }
        }))
    }

    /// Moves a piece one step, shoving the row in front of it along. A piece that is pushed over the edge is lost.
    ///
    /// Example: `(push (from (last To)) E)`
    #[form("push")]
    fn push(b,
        /// `(last To)` if left out.
        from: Option<FromClause>,
        /// Only the first is used.
        directions: Directions,
        then: Option<Then>,
    ) -> Moves {
        let (space, from) = start_of(b, from, Register::LastTo)?;
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            let from = from.site(cx);
            let Some(&direction) = directions.at(cx, space, from).first() else { return };
            for radial in layer_of(cx, space).radials(from, direction) {
                let mut carried = cx.top(space, from).what;
                lift(cx, space, from);
                for &site in &radial.sites[1..] {
                    let met = cx.top(space, site).what;
                    if met == Piece::NONE {
                        lay(cx, space, site, carried);
                        break;
                    }
                    lift(cx, space, site);
                    lay(cx, space, site, std::mem::replace(&mut carried, met));
                }
            }
        }))
    }
}
