//! Where moves could ever end, which spares work in a search for threats.

use std::sync::Arc;

use super::{Directions, Int, Region};
use crate::equipment::{Piece, Player};
use crate::state::{SiteSet, Space};

/// Sites on which some moves of a piece could end, whatever else is on the board.
pub enum Span {
    Rays {
        space: Space,
        directions: Directions,
        length: usize,
        /// No move passes a site that is occupied.
        is_blocked: bool,
    },
    /// A region that depends on `(from)` alone, or on the mover too where each mover has a table.
    Sites(Region),
    /// Those within so many steps, whichever way they lead.
    Near(Space, usize),
}

/// All the ways in which some moves could end on a site. Most searches for a threat need go no further.
#[derive(Default)]
pub struct Screen {
    pub pieces: Vec<Attacker>,
    /// Moves from a site that depends on the mover alone, such as castling.
    pub fixed: Vec<(Int, Span)>,
    /// Some moves may end on any empty site.
    pub has_drops: bool,
    /// One more than the highest site.
    pub bound: usize,
}

/// A kind of piece that one player moves from some sites.
pub struct Attacker {
    pub player: Player,
    pub piece: Piece,
    pub among: SiteSet,
    /// None if it may go anywhere.
    pub spans: Option<Arc<[Span]>>,
}
