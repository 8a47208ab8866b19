//! Whether a tile or a domino fits those around it.

use smallvec::SmallVec;

use crate::equipment::Tile;
use crate::ludemes::prelude::*;

/// The colour of the path that ends in a slot of a side, before the tile is turned; 0 if none does.
fn colour(tile: &Tile, side: usize, slot: i32) -> i32 {
    let ends_here =
        |sides: [i32; 2], slots: [i32; 2]| (0..2).any(|end| (sides[end], slots[end]) == (side as i32, slot));
    tile.paths.iter().rfind(|path| ends_here(path.sides, path.slots)).map_or(0, |path| path.colour)
}

/// One side of a tile as it lies.
struct Edging<'r> {
    tile: &'r Tile,
    side: usize,
}

impl<'r> Edging<'r> {
    /// The side that faces the `facing`th orthogonal direction; `None` if the site has no tile.
    fn of(cx: &Cx<'r>, space: Space, site: Site, facing: usize) -> Option<Self> {
        let (cells, placed) = (cx.equipment().topology.layer(SiteType::Cell), cx.top(space, site));
        let (tile, sides) =
            (cx.equipment().piece(placed.what).tile.as_ref()?, cells.supported(Relation::Orthogonal).len());
        let turns = usize::from(placed.rotation) / (cells.supported(Relation::Adjacent).len() / sides).max(1);
        Some(Self { tile, side: (facing + sides - turns % sides) % sides })
    }

    fn slots(&self) -> i32 {
        self.tile.slots.get(self.side).copied().unwrap_or(0)
    }

    /// Whether each path that ends on this side goes on in the same colour across the other.
    fn continues_into(&self, other: &Self) -> bool {
        let ends = self.tile.paths.iter().flat_map(|path| (0..2).map(|end| (path.sides[end], path.slots[end])));
        ends.filter(|&(side, _)| side == self.side as i32).all(|(_, slot)| {
            let facing = other.slots().wrapping_sub(1).wrapping_sub(slot);
            colour(self.tile, self.side, slot) == colour(other.tile, other.side, facing)
        })
    }
}

fn sides_match(cx: &Cx<'_>, space: Space, site: Site) -> bool {
    let cells = cx.equipment().topology.layer(SiteType::Cell);
    let facings = cells.supported(Relation::Orthogonal);
    facings.iter().enumerate().all(|(facing, &direction)| {
        cells.steps(site, direction).iter().all(|&neighbour| {
            let theirs = Edging::of(cx, space, neighbour, facing + facings.len() / 2);
            let pair = theirs.and_then(|theirs| Some((Edging::of(cx, space, site, facing)?, theirs)));
            pair.is_none_or(|(ours, theirs)| ours.continues_into(&theirs) && theirs.continues_into(&ours))
        })
    })
}

/// Each cell under a domino has the pips of its half for its value, and the domino's number for its count.
fn pips_match(cx: &Cx<'_>, space: Space, site: Site) -> bool {
    let (cells, domino) = (cx.equipment().topology.layer(SiteType::Cell), cx.top(space, site));
    let covered = cx.equipment().footprint(domino.what, site, domino.state);
    let mut contacts = SmallVec::<[Site; 12]>::new();
    for &cell in covered.iter() {
        for &beside in cells.related(cell, Relation::Orthogonal) {
            if covered.contains(&beside) || cx.top(space, beside).is_empty() {
                continue;
            }
            if cx.top(space, beside).value != cx.top(space, cell).value {
                return false;
            }
            contacts.push(beside);
        }
    }
    cx.get(Register::Moves) <= 1 || lies_squarely(cx, space, &contacts)
}

/// Whether the cells that a domino touches line up in twos, as those of one half do, and never in threes.
fn lies_squarely(cx: &Cx<'_>, space: Space, contacts: &[Site]) -> bool {
    let (cells, mut last_pair) = (cx.equipment().topology.layer(SiteType::Cell), None);
    for &contact in contacts {
        let in_line = cells.radials(contact, Direction::Orthogonal).iter().flat_map(|radial| &radial.sites[1..]);
        let mut partners = in_line.filter(|cell| contacts.contains(cell));
        match (partners.next(), partners.next()) {
            (None, _) => {}
            (Some(&partner), None) => last_pair = Some((contact, partner)),
            (Some(_), Some(_)) => return false,
        }
    }
    // Ludii asks only of the last pair that it be under one domino.
    last_pair.is_some_and(|(one, other)| cx.top(space, one).count == cx.top(space, other).count)
}

ludemes! {
    /// Whether the paths of the tile on a cell go on, in their own colours, across every tile beside it. It is false of
    /// an empty cell.
    ///
    /// Example: `(is SidesMatch)`
    #[form("is SidesMatch")]
    fn is_sides_match(b,
        /// `(last To)` if left out.
        site: Option<Int>,
    ) -> Bool {
        let (space, site) = (b.space(Some(SiteType::Cell)), site.unwrap_or_else(|| b.read(Register::LastTo)));
        Ok(b.bool(Reads::STATE, move |cx| {
            let site = site.site(cx);
            cx.top(space, site).what != Piece::NONE && sides_match(cx, space, site)
        }))
    }

    /// Whether the domino on a cell lies squarely against another, and touches only halves with the same pips. The
    /// first move need touch nothing. It is true where there is no domino.
    ///
    /// Example: `(is PipsMatch)`
    #[form("is PipsMatch")]
    fn is_pips_match(b,
        /// `(last To)` if left out.
        site: Option<Int>,
    ) -> Bool {
        let (space, site) = (b.space(Some(SiteType::Cell)), site.unwrap_or_else(|| b.read(Register::LastTo)));
        Ok(b.bool(Reads::STATE, move |cx| {
            let site = site.site(cx);
            cx.equipment().piece(cx.top(space, site).what).domino.is_none() || pips_match(cx, space, site)
        }))
    }
}
