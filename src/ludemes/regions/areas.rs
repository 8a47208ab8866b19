//! Parts of the board that are found by measuring it.

use super::set_of;
use crate::board::Area;
use crate::ludemes::prelude::*;

keywords! { pub enum Compass: "compass direction" { N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW } }

choice! { pub enum SideChoice { Of(Who), Facing(Compass) } }

fn sites_of(b: &mut Builder, area: Area, on: Option<SiteType>) -> Lowered<Region> {
    Ok(b.sites(set_of(b.layer(on).area(area))))
}

/// One of several numbered groups of sites; none for any other number.
fn band(b: &mut Builder, on: Option<SiteType>, number: Option<Int>, bands: fn(&Layer) -> &[Vec<Site>]) -> Region {
    let on = on.unwrap_or(b.equipment().default_type());
    let number = required(b, number);
    b.region(Reads::NOTHING, move |cx| {
        let band = bands(cx.equipment().topology.layer(on)).get(number.eval(cx) as usize);
        band.map_or(SiteSet::EMPTY, |band| set_of(band))
    })
}

/// A number that the syntax lets one leave out, though the region is then empty.
pub(super) fn required(b: &mut Builder, number: Option<Int>) -> Int {
    number.unwrap_or_else(|| {
        b.quirk(&format!("`{}` without a number has no sites", b.form()), "say which one is meant");
        b.constant(-1)
    })
}

/// The sites at some coordinates. Edges have none.
pub(super) fn labelled(b: &mut Builder, on: Option<SiteType>, labels: &[At<String>]) -> Region {
    let (equipment, mut sites) = (b.equipment().clone(), SiteSet::EMPTY);
    let on = on.unwrap_or(equipment.default_type());
    let layer = equipment.topology.layer(on);
    for label in labels {
        match layer.find_label(label).filter(|_| on != SiteType::Edge) {
            Some(site) => sites.insert(site),
            None => {
                let known = layer.sites().filter(|_| on != SiteType::Edge).map(|site| layer.label(site));
                b.report(doubtful_name("site", label, known));
            }
        }
    }
    b.sites(sites)
}

ludemes! {
    /// Every site of the board.
    ///
    /// Example: `(sites Board)`
    #[form("sites Board")]
    fn board(b, on: Option<SiteType>) -> Region {
        Ok(b.sites(b.layer(on).sites().collect()))
    }

    /// The sites that lie furthest in one direction.
    ///
    /// Example: `(sites Top)`
    #[form(
        "sites Top" => Area::Top,
        "sites Bottom" => Area::Bottom,
        "sites Left" => Area::Left,
        "sites Right" => Area::Right,
    )]
    fn extreme(b[area: Area], on: Option<SiteType>) -> Region {
        sites_of(b, area, on)
    }

    /// The sites at the corners of the board's outline: all of them, those that point out, or those that point in.
    ///
    /// Example: `(sites Corners)`
    #[form(
        "sites Corners" => Area::Corners,
        "sites ConvexCorners" => Area::ConvexCorners,
        "sites ConcaveCorners" => Area::ConcaveCorners,
    )]
    fn corners(b[area: Area], on: Option<SiteType>) -> Region {
        sites_of(b, area, on)
    }

    /// The sites along the board's outline. The rim of a hole does not count.
    ///
    /// Example: `(sites Outer)`
    #[form("sites Outer" => Area::Outer, "sites Perimeter" => Area::Perimeter)]
    fn outer(b[area: Area], on: Option<SiteType>) -> Region {
        sites_of(b, area, on)
    }

    /// The sites that do not touch the board's outline.
    ///
    /// Example: `(sites Inner)`
    #[form("sites Inner")]
    fn inner(b, on: Option<SiteType>) -> Region {
        sites_of(b, Area::Inner, on)
    }

    /// The site or sites in the middle of the board.
    ///
    /// Example: `(sites Centre)`
    #[form("sites Centre")]
    fn centre(b, on: Option<SiteType>) -> Region {
        sites_of(b, Area::Centre, on)
    }

    /// The cells with the most sides, or with the fewest.
    ///
    /// Example: `(sites Major)`
    #[form("sites Major" => Area::Major, "sites Minor" => Area::Minor)]
    fn by_size(b[area: Area], on: Option<SiteType>) -> Region {
        sites_of(b, area, on)
    }

    /// The edges that run one way. `Axial` is horizontal or vertical, and `Angled` is `Slash` (/) or `Slosh` (\).
    ///
    /// Example: `(sites Horizontal)`
    #[form(
        "sites Axial" => Area::Axial,
        "sites Horizontal" => Area::Horizontal,
        "sites Vertical" => Area::Vertical,
        "sites Angled" => Area::Angled,
        "sites Slash" => Area::Slash,
        "sites Slosh" => Area::Slosh,
    )]
    fn by_slope(b[area: Area]) -> Region {
        sites_of(b, area, Some(SiteType::Edge))
    }

    /// The sites along one side of the board, from corner to corner.
    ///
    /// Example: `(sites Side N)`
    #[form("sites Side")]
    fn side(b,
        on: Option<SiteType>,
        /// A point of the compass, the player who faces it, or `Shared` for every side.
        which: Option<SideChoice>,
    ) -> Region {
        // Ludii takes vertices for edges here.
        let on = if on.unwrap_or(b.equipment().default_type()) == SiteType::Cell {
            SiteType::Cell
        } else {
            SiteType::Vertex
        };
        let layer = b.layer(Some(on));
        Ok(match which {
            Some(SideChoice::Facing(point)) => b.sites(set_of(layer.side(Direction::COMPASS[point as usize]))),
            Some(SideChoice::Of(Who::Role(Role::Shared))) => b.sites(set_of(layer.area(Area::Outer))),
            Some(SideChoice::Of(who)) => {
                let side = |facing: &Option<Direction>| facing.map_or(SiteSet::EMPTY, |facing| set_of(layer.side(facing)));
                let sides: Vec<SiteSet> = b.equipment().facings.iter().map(side).collect();
                if sides.iter().all(SiteSet::is_empty) {
                    b.quirk("no player faces a side, so this has no sites", "write `(players {(player N) (player S)})`");
                }
                let player = b.player(who);
                b.region(Reads::NOTHING, move |cx| sides.get(player.player(cx).index().wrapping_sub(1)).cloned().unwrap_or_default())
            }
            None => {
                b.quirk("`sites Side` without a direction has no sites", "name a side, such as `N`");
                b.sites(SiteSet::EMPTY)
            }
        })
    }

    /// The sites of a row, counted from 0 at the bottom.
    ///
    /// Example: `(sites Row 1)`
    #[form("sites Row")]
    fn row(b, on: Option<SiteType>, number: Option<Int>) -> Region {
        Ok(band(b, on, number, Layer::rows))
    }

    /// The sites of a column, counted from 0 on the left.
    ///
    /// Example: `(sites Column 0)`
    #[form("sites Column")]
    fn column(b, on: Option<SiteType>, number: Option<Int>) -> Region {
        Ok(band(b, on, number, Layer::columns))
    }

    /// The sites at one height of a board in three dimensions, counted from 0 on the ground.
    ///
    /// Example: `(sites Layer 0)`
    #[form("sites Layer")]
    fn height(b, on: Option<SiteType>, number: Option<Int>) -> Region {
        Ok(band(b, on, number, Layer::levels))
    }

    /// The sites of one colour, when the board is coloured like a chessboard.
    ///
    /// Example: `(sites Phase 0)`
    #[form("sites Phase")]
    fn phase(b, on: Option<SiteType>, number: Option<Int>) -> Region {
        Ok(band(b, on, number, Layer::phases))
    }

    /// The vertices of a cell, or of an edge.
    ///
    /// Example: `(sites Cell 0)`
    #[form("sites Cell" => SiteType::Cell, "sites Edge" => SiteType::Edge)]
    fn vertices(b[of: SiteType],
        #[ignored] _on: Option<SiteType>,
        number: Option<Int>,
    ) -> Region {
        let number = required(b, number);
        Ok(b.region(Reads::NOTHING, move |cx| {
            set_of(cx.equipment().topology.incident(of, number.site(cx), SiteType::Vertex))
        }))
    }

    /// The sites at these coordinates.
    ///
    /// Example: `(sites {"A1" "B2"})`
    #[form("sites")]
    fn coordinates(b, on: Option<SiteType>, labels: Vec<At<String>>) -> Region {
        Ok(labelled(b, on, &labels))
    }
}
