//! Questions about how sites lie to one another.

use crate::ludemes::groups::flood::{Links, open_words};
use crate::ludemes::ints::board::edges_at_ends;
use crate::ludemes::prelude::*;

ludemes! {
    /// Whether a site is a neighbour of another, or of any site of a region.
    ///
    /// Example: `(is Related Orthogonal (last From) (last To))`
    #[form("is Related")]
    fn is_related(b, relation: Relation, on: Option<SiteType>, site: Int, others: SiteOrSites) -> Bool {
        let on = on.unwrap_or(b.equipment().default_type());
        Ok(b.bool(Reads::NOTHING, move |cx| {
            let (others, site, topology) = (others.eval(cx), site.site(cx), &cx.equipment().topology);
            let layer = topology.layer(on);
            match on {
                SiteType::Cell => others.iter().any(|other| layer.related(other, relation).contains(&site)),
                SiteType::Vertex => layer.related(site, relation).iter().any(|&other| others.contains(other)),
                SiteType::Edge => edges_at_ends(topology, site, relation).any(|other| others.contains(other)),
            }
        }))
    }

    /// Whether a vertex is on the ground, or has a piece on each of those that it rests on.
    ///
    /// Example: `(is Flat (to))`
    #[form("is Flat")]
    fn is_flat(b,
        /// `(to)` if left out.
        site: Option<Int>,
    ) -> Bool {
        let (space, site) = (b.space(Some(SiteType::Vertex)), site.unwrap_or_else(|| b.read(Register::To)));
        let supports = Links::new(b, space, Direction::Downward.into());
        Ok(b.bool(Reads::STATE, move |cx| {
            let (site, vertices) = (site.site(cx), cx.equipment().topology.layer(SiteType::Vertex));
            let is_open = |&support: &Site| cx.top(space, support).what == Piece::NONE;
            let has_gap = || match supports.masks(cx) {
                Some(masks) => masks.touches(site, open_words(cx, space)),
                None => vertices.steps(site, Direction::Downward).iter().any(is_open),
            };
            space.is_on_board(site) && (!has_gap() | (vertices.level(site) == 0))
        }))
    }

    /// Whether the line from a site that passes one test to a later site that passes another makes such an angle with
    /// due south. No angle is reflex.
    ///
    /// Example: `(is Right at:(last To) (is Occupied (site)) (is Occupied (site)))`
    #[form(
        "is Acute" => |degrees| degrees < 90.0,
        "is Right" => |degrees| degrees == 90.0,
        "is Obtuse" => |degrees| degrees > 90.0,
        "is Reflex" => |_| false,
    )]
    fn has_angle(b[fits: fn(f64) -> bool],
        on: Option<SiteType>,
        /// A site that is neither of the two.
        #[label("at")] apex: Int,
        /// Asked with `(site)` set to each site.
        first: Bool,
        second: Bool,
    ) -> Bool {
        let help = "it is between due south and the line through the other two sites";
        b.quirk("the angle is not measured at the `at:` site", help);
        let (on, origin) = (on.unwrap_or(b.equipment().default_type()), b.origin());
        let board: SiteSet = b.layer(Some(on)).sites().collect();
        let filters = [first, second].map(|test| b.set_filter(&test, Register::Site));
        b.binds(&[Register::Site], apex.reads());
        Ok(b.bool(Reads::NOTHING, move |cx| {
            let (apex, layer, mut others) = (apex.site(cx), cx.equipment().topology.layer(on), board.clone());
            others.remove(apex);
            let [starts, ends] = filters.each_ref().map(|filter| filter.apply(cx, others.clone()));
            let makes_angle = |start: Site, end: Site| {
                let (start, end) = (layer.position(start), layer.position(end));
                fits(libm::atan2(end.x - start.x, start.y - end.y).to_degrees().abs())
            };
            board.contains(apex)
                && cx.spend(starts.len() * ends.len(), &origin)
                && starts.iter().any(|start| ends.iter().any(|end| start < end && makes_angle(start, end)))
        }))
    }
}
