//! Sites and their coordinates.

use rustc_hash::FxHashMap;

use crate::bind::{Bound, Value};
use crate::board::Area;
use crate::board::{Relative, Topology};
use crate::ir::IntOp;
use crate::ludemes::directions;
use crate::ludemes::prelude::*;

/// The neighbours of an edge as Ludii lists them: every edge at either end, so itself twice.
pub(in crate::ludemes) fn edges_at_ends(
    topology: &Topology,
    edge: Site,
    relation: Relation,
) -> impl Iterator<Item = Site> {
    let diagonal = matches!(relation, Relation::Diagonal | Relation::OffDiagonal);
    let ends = if diagonal { &[] } else { topology.incident(SiteType::Edge, edge, SiteType::Vertex) };
    ends.iter().flat_map(|&end| topology.incident(SiteType::Vertex, end, SiteType::Edge)).copied()
}

/// A measurement of a site of the board.
fn measured(
    b: &mut Builder,
    on: Option<SiteType>,
    site: Int,
    measure: impl Fn(&Layer, Site) -> i32 + Send + Sync + 'static,
) -> Int {
    let on = on.unwrap_or(b.equipment().default_type());
    b.int(Reads::NOTHING, move |cx| measure(cx.equipment().topology.layer(on), site.site(cx)))
}

/// The relative direction that an argument starts with, as a word or in a `(directions ...)`.
fn first_relative(b: &mut Builder, directions: &Bound) -> Option<Relative> {
    match &directions.value {
        Value::Alternative(1, word) => Relative::lower(b, word).ok(),
        Value::Call(call) if call.form.slots.first()?.name() == "relatives" => {
            Option::<OneOrMany<Relative>>::lower(b, call.args.first()?).ok()??.0.first().copied()
        }
        _ => None,
    }
}

/// The site some steps away, where `heading` gives the direction from a site.
fn site_ahead(
    b: &mut Builder,
    on: SiteType,
    site: Int,
    steps: Int,
    heading: impl Fn(&mut Cx<'_>, Site) -> Option<Direction> + Send + Sync + 'static,
) -> Int {
    b.int(Reads::NOTHING, move |cx| {
        let (site, steps) = (site.site(cx), steps.eval(cx));
        if site.0 < 0 {
            return -1;
        }
        let radials = heading(cx, site).map_or(&[][..], |way| cx.equipment().topology.layer(on).radials(site, way));
        radials.iter().find_map(|radial| radial.sites.get(steps as usize)).unwrap_or(&site).0
    })
}

ludemes! {
    /// The site some steps away in a straight line; the site itself if the board ends first.
    ///
    /// Example: `(ahead (last To) steps:2 N)`
    #[form("ahead")]
    fn ahead(b,
        on: Option<SiteType>,
        site: Int,
        /// 1 if left out.
        #[label("steps")] steps: Option<Int>,
        /// `Forward` if left out; of several, the first. `SameDirection` is that from `(from)` to `(to)`, or that of
        /// the last move where they are not set.
        direction: Option<Later<Directions>>,
    ) -> Int {
        let (steps, site_type) = (steps.unwrap_or_else(|| b.constant(1)), on.unwrap_or(b.equipment().default_type()));
        let relative = direction.as_ref().and_then(|direction| first_relative(b, direction.bound()));
        if let Some(Relative::SameDirection | Relative::OppositeDirection) = relative {
            b.inherit(Reads::FROM | Reads::TO | Reads::LAST_FROM | Reads::LAST_TO);
            let known = directions::Bearings::new(b, site_type);
            let is_by_ends = (Reads::FROM | Reads::TO).contains(site.reads() | steps.reads());
            let ahead = site_ahead(b, site_type, site, steps, move |cx, _| {
                let end = |current, last| cx.site(if cx.site(current) == Site::OFF { last } else { current });
                let (from, to) = (end(Register::From, Register::LastFrom), end(Register::To, Register::LastTo));
                let (from, to) = if relative == Some(Relative::SameDirection) { (from, to) } else { (to, from) };
                known.between(cx, from, to).last().copied()
            });
            return Ok(if is_by_ends { b.add(IntOp::ByEnds(ahead)) } else { ahead });
        }
        let directions = match direction {
            Some(direction) => direction.lower(b)?,
            None => directions::relative(b, None, None, None)?,
        };
        if let Some(heading) = directions.fixed.as_ref().map(|fixed| fixed.first().copied()) {
            return Ok(site_ahead(b, site_type, site, steps, move |_, _| heading));
        }
        let space = b.space(on);
        Ok(site_ahead(b, site_type, site, steps, move |cx, site| directions.at(cx, space, site).first().copied()))
    }

    /// The row of a site, from 0 at the bottom; -1 off the board.
    ///
    /// Example: `(row of:(last To))`
    #[form("row")]
    fn row(b, on: Option<SiteType>, #[label("of")] site: Int) -> Int {
        Ok(measured(b, on, site, Layer::row))
    }

    /// The column of a site, from 0 on the left; -1 off the board.
    ///
    /// Example: `(column of:(last To))`
    #[form("column")]
    fn column(b, on: Option<SiteType>, #[label("of")] site: Int) -> Int {
        Ok(measured(b, on, site, Layer::column))
    }

    /// The height of a site, from 0 on the ground; -1 off the board.
    ///
    /// Example: `(layer of:(last To))`
    #[form("layer")]
    fn layer(b, #[label("of")] site: Int, on: Option<SiteType>) -> Int {
        Ok(measured(b, on, site, Layer::level))
    }

    /// The colour of a site, from 0, when neighbours are coloured differently; -1 off the board.
    ///
    /// Example: `(phase of:(last To))`
    #[form("phase")]
    fn phase(b, on: Option<SiteType>, #[label("of")] site: Int) -> Int {
        let natural = measured(b, on, site.clone(), Layer::phase);
        if !b.has(Traits::RECOLOURED) {
            return Ok(natural);
        }
        let (space, changed) = (b.space(on), crate::ludemes::start::set::by_site(b, "phase", on, -1));
        Ok(b.int(Reads::STATE, move |cx| {
            let site = site.site(cx);
            let colour = space.is_on_board(site).then(|| cx.state.variable(changed.nth(site.index())));
            colour.filter(|&colour| colour != -1).unwrap_or_else(|| natural.eval(cx))
        }))
    }

    /// The site with a coordinate; -1 if there is none.
    ///
    /// Example: `(coord "B2")`
    #[form("coord")]
    fn labelled(b, on: Option<SiteType>, label: At<String>) -> Int {
        let equipment = b.equipment().clone();
        let on = on.unwrap_or(equipment.default_type());
        let layer = equipment.topology.layer(on);
        let site = layer.find_label(&label).filter(|_| on != SiteType::Edge);
        if site.is_none() {
            b.report(doubtful_name("coordinate", &label, layer.sites().map(|site| layer.label(site))));
        }
        Ok(b.constant(site.unwrap_or(Site::OFF).0))
    }

    /// The first site in a row and a column, each counted from 0; -1 if there is none.
    ///
    /// Example: `(coord row:0 column:(column of:(last To)))`
    #[form("coord")]
    fn crossing(b, on: Option<SiteType>, #[label("row")] row: Int, #[label("column")] column: Int) -> Int {
        let (layer, mut sites) = (b.layer(on), FxHashMap::default());
        // Many of these have a constant row or column, and need only that part of the board.
        let fits = |wanted: &Int, found| wanted.as_constant().is_none_or(|wanted| wanted == found);
        for site in layer.sites().filter(|&site| fits(&row, layer.row(site)) && fits(&column, layer.column(site))) {
            sites.entry((layer.row(site), layer.column(site))).or_insert(site);
        }
        Ok(b.int(Reads::NOTHING, move |cx| sites.get(&(row.eval(cx), column.eval(cx))).unwrap_or(&Site::OFF).0))
    }

    /// The site at the centre of the board; the first, if several share it.
    ///
    /// Example: `(centrePoint)`
    #[form("centrePoint")]
    fn centre(b, on: Option<SiteType>) -> Int {
        Ok(b.constant(b.layer(on).area(Area::Centre).first().unwrap_or(&Site::OFF).0))
    }

    /// The edge that joins two vertices; -1 if none does.
    ///
    /// Example: `(edge 0 1)`
    #[form("edge")]
    fn edge_between(b, first: Int, second: Int) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| {
            cx.equipment().topology.edge_between(first.site(cx), second.site(cx)).unwrap_or(Site::OFF).0
        }))
    }

    /// The cost that `set Cost` gave a site, or the total over a region.
    ///
    /// Example: `(cost at:(last To))`
    #[form("cost")]
    fn cost(b,
        /// `Cell` if left out, whatever the board is played on.
        on: Option<SiteType>,
        place: AtOrIn,
    ) -> Int {
        let (on, place) = (on.unwrap_or(SiteType::Cell), SiteOrSites::from(place));
        let sites = b.layer(Some(on)).len();
        let costs = b.rules.layout.variables(&format!("cost:{}", on.name()), sites, 0);
        Ok(b.int(Reads::STATE, move |cx| {
            let place = place.eval(cx);
            let on_board = place.iter().map(Site::index).filter(|&index| index < sites);
            on_board.map(|index| cx.state.variable(costs.nth(index))).fold(0, i32::wrapping_add)
        }))
    }
}
