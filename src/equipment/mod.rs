//! What a game is played with: the board, pieces, hands, dice and tracks. Fixed once the game is loaded.

mod container;
mod piece;
mod player;
mod track;

pub use container::{Container, ContainerKind};
pub use piece::{Card, Path, Piece, PieceType, Tile};
pub use player::{Player, PlayerSet};
pub use track::{Stop, Track, TrackId};

use std::ops::{Range, RangeInclusive};

use crate::board::{Layer, Site, SiteType, Topology};

/// A die, and the site that it rests on.
#[derive(Clone, Copy, Debug)]
pub struct Die {
    pub site: Site,
    pub piece: Piece,
}

/// A clue of a deduction puzzle.
#[derive(Clone, Debug)]
pub struct Hint {
    pub site_type: SiteType,
    pub sites: Vec<Site>,
    pub number: i32,
}

pub struct Equipment {
    pub players: usize,
    /// The way that each player faces, if the description says.
    pub facings: Vec<Option<crate::board::Direction>>,
    pub topology: Topology,
    /// Indexed by [`Piece`]; entry 0 stands for no piece.
    pub pieces: Vec<PieceType>,
    /// The board first, then whatever lies off it.
    pub containers: Vec<Container>,
    pub tracks: Vec<Track>,
    /// Every die of every set, in container order.
    pub dice: Vec<Die>,
    /// The cards of each deck, in container order.
    pub decks: Vec<Vec<Piece>>,
    pub boardless: bool,
    /// Those on one type of site are together.
    pub hints: Vec<Hint>,
    /// What the sites of each type may be set to in a puzzle.
    pub values: Vec<(SiteType, RangeInclusive<i32>)>,
}

impl Equipment {
    /// A board with nothing on it or beside it.
    pub fn bare(players: usize, topology: Topology) -> Self {
        let sites = topology.layer(topology.default_type()).len();
        Self {
            players,
            facings: Vec::new(),
            topology,
            pieces: vec![PieceType::default()],
            containers: vec![Container {
                name: "Board".into(),
                kind: ContainerKind::Board,
                owner: Player::NOBODY,
                first: Site(0),
                len: sites,
            }],
            tracks: Vec::new(),
            dice: Vec::new(),
            decks: Vec::new(),
            boardless: false,
            hints: Vec::new(),
            values: Vec::new(),
        }
    }

    /// By their places in the list.
    pub fn hints_on(&self, site_type: SiteType) -> Range<usize> {
        let first = self.hints.iter().position(|hint| hint.site_type == site_type).unwrap_or(0);
        first..first + self.hints.iter().filter(|hint| hint.site_type == site_type).count()
    }

    pub fn values_of(&self, site_type: SiteType) -> Option<RangeInclusive<i32>> {
        self.values.iter().rfind(|(known, _)| *known == site_type).map(|(_, values)| values.clone())
    }

    pub fn has_hands(&self) -> bool {
        self.containers.iter().any(|container| container.kind == ContainerKind::Hand)
    }

    pub fn default_type(&self) -> SiteType {
        self.topology.default_type()
    }

    /// The board's sites of the type that it is played on.
    pub fn board(&self) -> &Layer {
        self.topology.layer(self.default_type())
    }

    /// The numbers of the sites in hands, dice and decks.
    pub fn off_board(&self) -> Range<usize> {
        match (self.containers.get(1), self.containers.last()) {
            (Some(first), Some(last)) => first.first.index()..last.first.index() + last.len,
            _ => self.board().len()..self.board().len(),
        }
    }

    pub fn containers_of_kind(&self, kind: ContainerKind) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(move |container| container.kind == kind)
    }

    /// The container that holds a site; the board for a site that none holds.
    pub fn container_of(&self, site: Site) -> &Container {
        self.containers[1..].iter().find(|container| container.holds(site)).unwrap_or(&self.containers[0])
    }

    /// Falls back to the entry for no piece.
    #[inline(always)]
    pub fn piece(&self, piece: Piece) -> &PieceType {
        self.pieces.get(piece.index()).unwrap_or(&self.pieces[0])
    }

    /// The piece with this number, if the game has one.
    #[inline]
    pub fn piece_numbered(&self, number: i32) -> Option<Piece> {
        (number > 0 && (number as usize) < self.pieces.len()).then_some(Piece(number as u16))
    }

    pub fn piece_types(&self) -> impl Iterator<Item = (Piece, &PieceType)> {
        self.pieces.iter().enumerate().skip(1).map(|(index, piece)| (Piece(index as u16), piece))
    }

    pub fn tracks(&self) -> impl Iterator<Item = (TrackId, &Track)> {
        self.tracks.iter().enumerate().map(|(index, track)| (TrackId(index as u16), track))
    }

    /// The owner of shared pieces and dice: one past the last player.
    pub fn shared(&self) -> Player {
        Player(self.players as i32 + 1)
    }

    pub fn all_players(&self) -> PlayerSet {
        PlayerSet::first(self.players)
    }

    /// The cells that a large piece covers from `site`; none if it would hang over the edge.
    ///
    /// Its state picks the walk and which of four ways it faces.
    #[inline]
    pub fn footprint(&self, piece: Piece, site: Site, state: i32) -> piece::Footprint<'_> {
        self.piece(piece).footprint(self.topology.layer(SiteType::Cell), site, state, self.pieces.len())
    }
}
