//! A position as named planes of numbers, for learning code.

mod choose;
mod write;

use crate::board::Site;
use crate::engine::SeatField;
use crate::equipment::{Piece, Player};
use crate::state::{Field, List, PhaseId, Register, Slot, Variable};

/// The layout of a game's observations: planes of equal size, one after another.
#[derive(Debug)]
pub struct Planes {
    shape: Vec<usize>,
    names: Vec<String>,
    features: Vec<Feature>,
    /// For each site of the board, its place within a plane.
    cells: Vec<usize>,
    /// For each place, the number of its site; `u32::MAX` for a gap.
    sites: Vec<u32>,
    /// The numbers in each plane.
    area: usize,
    /// Whether a plane is just the sites, in the order of their numbers.
    is_in_site_order: bool,
}

impl Planes {
    /// Planes, rows and columns where the board is a grid, with row 0 at the bottom. Otherwise planes and sites.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many numbers an observation has.
    pub fn size(&self) -> usize {
        self.features.len() * self.area
    }

    /// What each plane holds.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Where in a plane each site of the board is, in the order of [`Game::sites`](super::Game::sites).
    pub fn cells(&self) -> &[usize] {
        &self.cells
    }
}

/// What one plane holds.
#[derive(Debug)]
enum Feature {
    /// 1 on every site, in a grid that has gaps.
    Board,
    /// 1 where the top piece is of this kind.
    Kind(Piece),
    /// 1 where the top piece is this player's.
    Owner(Player),
    Field(Field),
    /// How many pieces of this kind each stack has.
    InStack(Piece),
    /// The kind of the piece so far under the top, by its number.
    Under(usize),
    /// 1 on the site in a register.
    Marked(Register),
    /// How often a list has each site's number.
    Tally(List),
    /// The same number everywhere.
    Constant(Scalar),
    /// A field of some sites that are not in the grid, one after another.
    Packed(Field, Vec<Slot>),
    /// How many pieces the stacks on some sites have of each kind, from this one on.
    Census(Vec<Site>, Piece),
    /// The whole observation of the game of a match that is at hand.
    Subgame(Vec<Planes>),
    /// The number of that game, how many have been scored, and each player's points.
    Standing,
}

#[derive(Clone, Copy, Debug)]
enum Scalar {
    IsMover(Player),
    IsViewer(Player),
    Register(Register),
    IsIn(Register, Player),
    Seat(SeatField, Player),
    IsInPhase(Player, PhaseId),
    /// A field of a site off the board.
    Held(Field, Slot),
    /// What a die shows, or 0 once it is used.
    Die(usize),
    Variable(Variable),
    Length(List),
    Newest(List),
}
