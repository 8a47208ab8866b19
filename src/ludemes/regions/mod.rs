//! The ludemes that give sets of sites.

pub mod algebra;
pub mod areas;
pub mod contents;
pub mod history;
pub mod named;
pub mod nearby;
pub mod rays;
#[cfg(test)]
pub(super) mod tests;

pub use rays::walk;

use super::directions::Dependence;
use super::frozen::region as frozen;
use super::prelude::*;
use crate::board::Derived;

pub fn set_of(sites: &[Site]) -> SiteSet {
    sites.iter().copied().collect()
}

#[inline(always)]
pub fn layer<'r>(cx: &Cx<'r>, space: Space) -> &'r Layer {
    cx.equipment().topology.layer(space.site_type)
}

/// A hold on a table for some directions, if they are fixed and tables are allowed.
pub fn table_along<T: Send + Sync + 'static>(b: &Builder, directions: &Directions) -> Derived<T> {
    directions.fixed.as_ref().filter(|_| b.optimise).map_or_else(Derived::never, |fixed| Derived::new(fixed, 0))
}

/// Drops the sites that have no piece of their own. A hole that has only a count has none.
#[inline(always)]
pub fn keep_pieces(cx: &Cx<'_>, space: Space, sites: &mut SiteSet) {
    cx.state.pieces.keep_plane(sites, Plane::OCCUPIED, space);
    cx.state.pieces.drop_plane(sites, Plane::piece(Piece::NONE), space);
}

/// Keeps the sites with this piece on top, which may be no piece.
#[inline(always)]
pub fn keep_piece(cx: &Cx<'_>, space: Space, piece: Piece, sites: &mut SiteSet) {
    if piece == Piece::NONE {
        let mut taken = sites.clone();
        keep_pieces(cx, space, &mut taken);
        sites.subtract(&taken);
    } else {
        cx.state.pieces.keep_plane(sites, Plane::piece(piece), space);
    }
}

pub fn reads_of<'a>(numbers: impl IntoIterator<Item = &'a Int>, tests: impl IntoIterator<Item = &'a Bool>) -> Reads {
    numbers.into_iter().map(Int::reads).chain(tests.into_iter().map(Bool::reads)).collect()
}

/// [`Builder::binds`], for a form with directions. What computed directions read is not known.
pub fn binds_along(b: &mut Builder, directions: &Directions, registers: &[Register], outside: Reads) {
    if directions.dependence < Dependence::Anything {
        b.binds(registers, outside);
    }
}
