//! Counts of what stands on sites, and of the sites themselves.

use super::or_last_to;
use crate::board::Area;
use crate::ir::IntOp;
use crate::ludemes::groups::patterns::Whats;
use crate::ludemes::prelude::*;

choice! { enum Counted { #[label("in")] In(Region), #[label("at")] At(Int), Container(At<String>) } }

/// Only `count Sites` makes anything of a container's name.
fn place_of(b: &mut Builder, counted: Option<Counted>) -> SiteOrSites {
    match counted {
        Some(Counted::In(sites)) => SiteOrSites::Sites(sites),
        Some(Counted::At(site)) => SiteOrSites::Site(site),
        Some(Counted::Container(_)) => {
            b.quirk(
                "the name is ignored, and `(last To)` is looked at",
                "give a site with `at:`, or a region with `in:`",
            );
            or_last_to(b, None)
        }
        None => or_last_to(b, None),
    }
}

/// The sizes of the piles, or the heights of the stacks, added up.
fn heights(b: &mut Builder, space: Space, place: SiteOrSites) -> Int {
    match place {
        SiteOrSites::Site(site) => b.field(space, Field::Count, site),
        SiteOrSites::Sites(region) => b.add(IntOp::Total(space, region)),
    }
}

ludemes! {
    /// How many pieces are on a site, or on all the sites of a region; on `(last To)` if neither is given. Using it
    /// lets like pieces pile up throughout the game.
    ///
    /// Example: `(count in:(sites Bottom))`
    #[form("count")]
    fn count(b,
        on: Option<SiteType>,
        place: Option<Counted>,
        /// New in Ludii 1.3.14.
        #[label("who")] #[ignored("to count a player's pieces, use `count Pieces`")]
        _owner: Option<Role>,
        /// New in Ludii 1.3.14.
        #[ignored("to count one kind of piece, use `count Pieces`")]
        _whats: Option<Whats>,
    ) -> Int {
        b.uses(Traits::COUNTS);
        let place = place_of(b, place);
        let space = super::blind_to_hands(b, on, if let SiteOrSites::Site(site) = &place { Some(site) } else { None });
        Ok(heights(b, space, place))
    }

    /// The height of the stack on a site, or the total over a region; on `(last To)` if neither is given. Using it
    /// makes pieces stack throughout the game.
    ///
    /// Example: `(size Stack at:(last To))`
    #[form("size Stack")]
    fn stack_size(b, on: Option<SiteType>, place: Option<AtOrIn>) -> Int {
        b.uses(Traits::STACKING);
        let (space, place) = (b.space(on), or_last_to(b, place));
        Ok(heights(b, space, place))
    }

    /// How many pieces of one or more stacks pass a test. Using it makes pieces stack throughout the game.
    ///
    /// Example: `(count Stack at:(last To) if:(= (who at:(to) level:(level)) Mover))`
    #[form("count Stack")]
    fn count_stack(b,
        /// `FromBottom` if left out.
        order: Option<StackDirection>,
        on: Option<SiteType>,
        place: AtOrTo,
        /// Asked with `(to)` and `(level)` set to those of each piece.
        #[label("if")] test: Option<Bool>,
        /// The first piece for which this holds ends the count of its stack.
        #[label("stop")] stop: Option<Bool>,
    ) -> Int {
        b.uses(Traits::STACKING);
        let (space, place) = (b.space(on), SiteOrSites::from(place));
        if test.is_none() && stop.is_none() {
            return Ok(heights(b, space, place));
        }
        let (origin, downwards) = (b.origin(), order == Some(StackDirection::FromTop));
        b.binds(&[Register::To, Register::Level], place.reads());
        Ok(b.int(Reads::STATE, move |cx| {
            let sites = place.eval(cx);
            cx.keeping([Register::To, Register::Level], |cx| {
                let mut count = 0;
                for site in &sites {
                    let height = cx.top(space, site).count;
                    for step in 0..height {
                        cx.set_site(Register::To, site);
                        cx.set(Register::Level, if downwards { height - 1 - step } else { step });
                        if !cx.spend(1, &origin) || stop.eval_or(cx, false) {
                            break;
                        }
                        count += i32::from(test.eval_or(cx, true));
                    }
                }
                count
            })
        }))
    }

    /// How many cells are covered by the pieces on a site or in a region.
    ///
    /// Example: `(size LargePiece in:(sites Board))`
    #[form("size LargePiece")]
    fn covered_cells(b, on: Option<SiteType>, place: AtOrIn) -> Int {
        let (space, place, equipment) = (b.space(on), SiteOrSites::from(place), b.equipment().clone());
        let centre = b.layer(on).area(Area::Centre).first().copied().unwrap_or(Site::OFF);
        let covers = equipment.piece_types().map(|(piece, kind)| {
            if kind.is_large() { equipment.footprint(piece, centre, 0).len() as i32 } else { 1 }
        });
        let covers: Box<[i32]> = std::iter::once(0).chain(covers).collect();
        Ok(b.int(Reads::STATE, move |cx| {
            place.eval(cx).iter().filter_map(|site| covers.get(cx.top(space, site).what.index())).sum()
        }))
    }

    /// How many sites a region has; or a container, given by its name or, with `at:`, by its number.
    ///
    /// Example: `(count Sites in:(sites Empty))`
    #[form("count Sites")]
    fn count_sites(b,
        #[ignored] _on: Option<SiteType>,
        place: Option<Counted>,
        /// New in Ludii 1.3.14.
        #[label("who")] #[ignored("to count a player's pieces, use `count Pieces`")]
        _owner: Option<Role>,
        /// New in Ludii 1.3.14.
        #[ignored("to count one kind of piece, use `count Pieces`")]
        _whats: Option<Whats>,
    ) -> Int {
        let equipment = b.equipment().clone();
        Ok(match place {
            Some(Counted::Container(name)) => {
                let containers = || equipment.containers.iter();
                let container = containers().find(|container| container.name == name.value);
                let unknown = || unknown_name("container", &name, containers().map(|known| known.name.as_str()));
                b.constant(container.ok_or_else(unknown)?.len as i32)
            }
            Some(Counted::At(number)) => b.int(Reads::NOTHING, move |cx| {
                equipment.containers.get(number.eval(cx) as usize).map_or(0, |container| container.len as i32)
            }),
            place => {
                let region = place_of(b, place).into_region(b);
                b.size(region)
            }
        })
    }

    /// How many neighbours of one sort a site has; -1 if it is off the board. Of a region, only the first site is
    /// looked at. An edge has as many as there are edges at its two ends, where it counts itself.
    ///
    /// Example: `(count Orthogonal at:(last To))`
    #[form(
        "count Adjacent" => Relation::Adjacent,
        "count Orthogonal" => Relation::Orthogonal,
        "count Diagonal" => Relation::Diagonal,
        "count Off" => Relation::OffDiagonal,
        "count Neighbours" => Relation::All,
    )]
    fn count_neighbours(b[relation: Relation],
        on: Option<SiteType>,
        place: Option<Counted>,
        /// New in Ludii 1.3.14.
        #[label("who")] #[ignored("to count a player's pieces, use `count Pieces`")]
        _owner: Option<Role>,
        /// New in Ludii 1.3.14.
        #[ignored("to count one kind of piece, use `count Pieces`")]
        _whats: Option<Whats>,
    ) -> Int {
        let (on, place) = (on.unwrap_or(b.equipment().default_type()), place_of(b, place));
        Ok(b.int(Reads::NOTHING, move |cx| {
            let topology = &cx.equipment().topology;
            let site = place.eval(cx).first().filter(|&site| topology.layer(on).contains(site));
            let Some(site) = site else { return -1 };
            match (on, relation) {
                (SiteType::Edge, _) => super::board::edges_at_ends(topology, site, relation).count() as i32,
                _ => topology.layer(on).related(site, relation).len() as i32,
            }
        }))
    }

    /// How many rows, or columns, the board has.
    ///
    /// Example: `(count Rows)`
    #[form("count Rows" => |layer| layer.rows().len(), "count Columns" => |layer| layer.columns().len())]
    fn count_lines(b[lines: fn(&Layer) -> usize], on: Option<SiteType>) -> Int {
        Ok(b.constant(lines(b.layer(on)) as i32))
    }

    /// How many cells, vertices or edges the board has.
    ///
    /// Example: `(count Cells)`
    #[form("count Cells" => SiteType::Cell, "count Vertices" => SiteType::Vertex, "count Edges" => SiteType::Edge)]
    fn count_elements(b[counted: SiteType],
        #[ignored] _on: Option<SiteType>,
    ) -> Int {
        Ok(b.constant(b.layer(Some(counted)).len() as i32))
    }
}
