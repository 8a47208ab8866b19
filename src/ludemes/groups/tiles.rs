//! Coloured paths that run across tiles.

use smallvec::{SmallVec, smallvec};

use crate::board::Relative;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{history, layer};

/// The paths of one colour through some cells.
pub struct Paths {
    cells: Space,
    colour: Int,
    starts: SiteOrSites,
    origin: Origin,
}

impl Paths {
    /// Without `starts`, they are all the cells that the last move went to.
    pub fn new(b: &mut Builder, colour: Int, starts: Option<SiteOrSites>) -> Lowered<Self> {
        let starts =
            starts.map_or_else(|| history::last_sites(b, Register::LastTo, None).map(SiteOrSites::Sites), Ok)?;
        Ok(Self { cells: b.space(Some(SiteType::Cell)), colour, starts, origin: b.origin() })
    }

    fn is_tile(&self, cx: &Cx<'_>, cell: Site) -> bool {
        self.cells.is_on_board(cell) && cx.equipment().piece(cx.top(self.cells, cell).what).tile.is_some()
    }

    /// The cells that the paths of a colour lead to from the tile on a cell.
    fn exits(&self, cx: &Cx<'_>, cell: Site, colour: i32) -> SmallVec<[Site; 8]> {
        let (there, cells) = (cx.top(self.cells, cell), layer(cx, self.cells));
        let piece = cx.equipment().piece(there.what);
        let (Some(tile), Some(sides @ 1..)) = (&piece.tile, cx.equipment().topology.cell_sides()) else {
            return SmallVec::new();
        };
        let (turns, supported) = (usize::from(there.rotation) * 2 / sides, cells.supported(Relation::Orthogonal));
        let beyond = |side: i32| {
            let turn = |facing, _| Relative::FR.resolve(facing, supported).first().copied();
            let facing =
                (0..(side.max(0) as usize + turns) % sides).try_fold(piece.facing.unwrap_or(Direction::N), turn)?;
            cells.steps(cell, facing).first().copied()
        };
        tile.paths.iter().filter(|path| path.colour == colour).flat_map(|path| path.sides).filter_map(beyond).collect()
    }

    /// Follows the paths from a cell without turning back, and says whether `is_goal` holds for a cell that they enter.
    fn follow(&self, cx: &mut Cx<'_>, start: Site, mut is_goal: impl FnMut(Site) -> bool) -> bool {
        let (colour, mut done) = (self.colour.eval(cx), 0);
        let mut crossings: SmallVec<[(Site, Site); 32]> = smallvec![(start, start)];
        while let Some(&(behind, cell)) = crossings.get(done).filter(|_| cx.spend(crossings.len(), &self.origin)) {
            for next in self.exits(cx, cell, colour).into_iter().filter(|&next| next != behind) {
                if is_goal(next) {
                    return true;
                }
                if self.is_tile(cx, next) && !crossings.contains(&(cell, next)) {
                    crossings.push((cell, next));
                }
            }
            done += 1;
        }
        false
    }

    pub fn has_loop(&self, cx: &mut Cx<'_>) -> bool {
        self.starts.eval(cx).iter().any(|start| self.follow(cx, start, |cell| cell == start))
    }
}

ludemes! {
    /// The most rows or columns by which a path drawn on tiles gets away from a cell, up to the cell that it points into.
    ///
    /// Example: `(pathExtent (mover) (last To))`
    #[form("pathExtent")]
    fn extent(b,
        /// The mover's number if left out.
        colour: Option<Int>,
        /// `(sites LastTo)` if left out.
        starts: Option<SiteOrSites>,
    ) -> Int {
        let colour = colour.unwrap_or_else(|| b.read(Register::Mover));
        let paths = Paths::new(b, colour, starts)?;
        Ok(b.int(Reads::STATE, move |cx| {
            let (cells, mut extent) = (layer(cx, paths.cells), 0);
            for start in &paths.starts.eval(cx) {
                if !paths.is_tile(cx, start) {
                    break;
                }
                paths.follow(cx, start, |cell| {
                    extent = extent
                        .max((cells.row(cell) - cells.row(start)).abs())
                        .max((cells.column(cell) - cells.column(start)).abs());
                    false
                });
            }
            extent
        }))
    }
}
