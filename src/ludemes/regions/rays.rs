//! Sites along straight lines and walks.

use super::{binds_along, layer, reads_of, table_along};
use crate::bitboard::{self, Rays};
use crate::board::Derived;
use crate::ludemes::groups::flood::open_words;
use crate::ludemes::prelude::*;

/// On a larger board, it is quicker to walk a line of sight than to mask it.
const MOST_MASKED_SITES: usize = 256;

keywords! { pub enum Sight: "line of sight" { Empty, Farthest, Piece } }

/// Where some walks from a site end, facing each orthogonal direction in turn or only the first.
pub fn walk(b: &mut Builder, space: Space, from: Int, walks: Vec<Vec<Stride>>, rotations: Option<Bool>) -> Region {
    let (origin, strides) = (b.origin(), walks.iter().map(Vec::len).sum());
    // Apart, so that it is tabulated whatever else the caller's arguments read.
    b.apart_with(&(from.clone(), rotations.clone()), |b| {
        b.region(Reads::NOTHING, move |cx| {
            let (from, layer) = (from.site(cx), layer(cx, space));
            let facings = if rotations.eval_or(cx, true) { usize::MAX } else { 1 };
            let facings =
                layer.supported(Relation::Orthogonal).iter().take(if cx.spend(strides, &origin) { facings } else { 0 });
            facings.flat_map(|&facing| walks.iter().filter_map(move |walk| layer.walk(from, facing, walk))).collect()
        })
    })
}

/// The straight lines from a site, each without the site itself.
#[inline(always)]
fn rays<'r>(
    cx: &mut Cx<'r>,
    space: Space,
    directions: &Directions,
    from: Site,
) -> impl Iterator<Item = &'r [Site]> + use<'r> {
    let (layer, directions) = (layer(cx, space), directions.at(cx, space, from));
    directions.into_iter().flat_map(move |direction| layer.radials(from, direction)).map(|radial| &radial.sites[1..])
}

/// The masks of those lines, if the board has any.
#[inline(always)]
fn masks<'t>(cx: &Cx<'_>, space: Space, directions: &Directions, table: &'t Derived<Rays>) -> Option<&'t Rays> {
    table.get(layer(cx, space), |layer| Rays::new(layer, directions.fixed.as_ref()?))
}

ludemes! {
    /// The sites that walks end on. `F` is a step forward, and `L` and `R` are turns.
    ///
    /// Example: `(sites (last To) {{F F R F} {F F L F}})`
    #[form("sites")]
    fn walks(b,
        on: Option<SiteType>,
        /// `(from)` if left out.
        from: Option<Int>,
        walks: Vec<Vec<Stride>>,
        /// Whether they set out in every orthogonal direction, as they do if left out, or only in the first.
        #[label("rotations")] rotations: Option<Bool>,
    ) -> Region {
        let (space, from) = (b.space(on), from.unwrap_or_else(|| b.read(Register::From)));
        Ok(walk(b, space, from, walks, rotations))
    }

    /// The sites in straight lines from a site, or from each site of a region.
    ///
    /// Example: `(sites Direction from:(last To) Orthogonal stop:(is Occupied (to)))`
    #[form("sites Direction")]
    fn direction(b,
        #[label("from")] place: SiteOrSites,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Whether the starting sites are in the result.
        #[label("included")] included: Option<Bool>,
        /// Ends a line. Asked with `(to)` set to each site.
        #[label("stop")] stop: Option<Bool>,
        /// Whether the site that ends a line is in the result.
        #[label("stopIncluded")] stop_included: Option<Bool>,
        /// The most steps along a line; 1000 if left out.
        #[label("distance")] distance: Option<Int>,
        on: Option<SiteType>,
    ) -> Region {
        let (space, directions, origin) = (b.space(on), Directions::or_adjacent(directions), b.origin());
        binds_along(b, &directions, &[Register::To], place.reads() | reads_of(&distance, &included));
        let sight = match stop_included.as_ref().map_or(Some(false), Bool::as_constant) {
            Some(true) => Some(bitboard::Sight::ClearAndBlocker),
            Some(false) => Some(bitboard::Sight::Clear),
            None => None,
        };
        let filter = stop.as_ref().filter(|_| distance.is_none()).map(|stop| b.set_filter(stop, Register::To));
        let (setwise, table) = (filter.zip(sight), table_along(b, &directions));
        let board: SiteSet = space.board_sites().collect();
        Ok(b.region(Reads::NOTHING, move |cx| {
            let (starts, distance) = (place.eval(cx), distance.eval_or(cx, 1000).max(0) as usize);
            let mut sites = SiteSet::EMPTY;
            for from in &starts {
                if included.eval_or(cx, false) {
                    sites.insert(from);
                }
                if let Some((filter, sight)) = setwise.as_ref().filter(|(filter, _)| filter.is_setwise() && space.is_on_board(from))
                    && let Some(masks) = masks(cx, space, &directions, &table)
                    && cx.spend(8, &origin)
                {
                    let stops = filter.apply(cx, board.clone());
                    sites.unite(&masks.seen(from, *sight, |index| stops.word(index)));
                    continue;
                }
                let rays = rays(cx, space, &directions, from);
                cx.keeping([Register::To], |cx| {
                    for ray in rays.map(|ray| &ray[..ray.len().min(distance)]) {
                        if !cx.spend(ray.len(), &origin) {
                            return;
                        }
                        let end =
                            stop.as_ref().and_then(|stop| ray.iter().position(|&to| stop.at(cx, Register::To, to)));
                        let length = end.map_or(ray.len(), |end| end + usize::from(stop_included.eval_or(cx, false)));
                        sites.extend(ray[..length].iter().copied());
                    }
                });
            }
            sites
        }))
    }

    /// The sites on the straight line from one site to another.
    ///
    /// Example: `(sites Between from:(last From) to:(last To))`
    #[form("sites Between")]
    fn between(b,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        on: Option<SiteType>,
        #[label("from")] from: Int,
        #[label("fromIncluded")] from_included: Option<Bool>,
        #[label("to")] to: Int,
        #[label("toIncluded")] to_included: Option<Bool>,
        /// Only the sites that pass this, asked with `(between)` set to each.
        #[label("cond")] test: Option<Bool>,
    ) -> Region {
        let (space, directions) = (b.space(on), Directions::or_adjacent(directions));
        let filter = test.map(|test| b.set_filter(&test, Register::Between));
        let outside =
            reads_of([&from, &to], None) | reads_of(None, from_included.iter().chain(&to_included)) & Reads::BETWEEN;
        binds_along(b, &directions, &[Register::From, Register::To, Register::Between], outside);
        Ok(b.region(Reads::NOTHING, move |cx| {
            let (from, to) = (from.site(cx), to.site(cx));
            if !space.is_on_board(from) || !space.is_on_board(to) {
                return SiteSet::EMPTY;
            }
            cx.keeping([Register::From, Register::To], |cx| {
                cx.set_site(Register::From, from);
                cx.set_site(Register::To, to);
                let line = rays(cx, space, &directions, from)
                    .find_map(|ray| Some(&ray[..ray.iter().position(|&site| site == to)?]));
                let mut sites = super::set_of(line.unwrap_or_default());
                if let Some(filter) = &filter {
                    sites = filter.apply(cx, sites);
                }
                sites.extend(from_included.eval_or(cx, false).then_some(from));
                sites.extend(to_included.eval_or(cx, false).then_some(to));
                sites
            })
        }))
    }

    /// What can be seen along straight lines from a site, up to the first piece on each.
    ///
    /// Example: `(sites LineOfSight Piece at:(last To) Orthogonal)`
    #[form("sites LineOfSight")]
    fn line_of_sight(b,
        /// The empty sites, the last of them on each line, or the pieces that end the lines. `Piece` if left out.
        sight: Option<Sight>,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("at")] from: Option<Int>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
    ) -> Region {
        let (space, directions) = (b.space(None), Directions::or_adjacent(directions));
        if on.is_some_and(|on| on != space.site_type) {
            b.quirk(
                "a line of sight is always on the sites that the board is played on",
                "use `sites Direction` with `stop:`",
            );
        }
        let from = from.unwrap_or_else(|| b.read(Register::LastTo));
        let sight = match sight {
            Some(Sight::Empty) => bitboard::Sight::Clear,
            Some(Sight::Farthest) => bitboard::Sight::Farthest,
            Some(Sight::Piece) | None => bitboard::Sight::Blocker,
        };
        let table = if b.layer(None).len() <= MOST_MASKED_SITES { table_along(b, &directions) } else { Derived::never() };
        Ok(b.region(Reads::STATE, move |cx| {
            let (from, mut sites) = (from.site(cx), SiteSet::EMPTY);
            if let Some(masks) = masks(cx, space, &directions, &table).filter(|_| space.is_on_board(from)) {
                let open = open_words(cx, space);
                return masks.seen(from, sight, |index| !open(index));
            }
            for ray in rays(cx, space, &directions, from) {
                let clear = ray.iter().take_while(|&&site| cx.top(space, site).what == Piece::NONE).count();
                sites.extend(sight.part_of(ray, clear).iter().copied());
            }
            sites
        }))
    }
}
