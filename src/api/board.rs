//! The sites of a game, and what stands on them.

use super::State;
use crate::board::{Relation, Site, SiteType};
use crate::game::{Error, Game};
use crate::state::{Slot, Space};

/// A place where pieces can stand.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "studies", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SiteInfo {
    /// As moves write it, such as `d4` or `hand1`.
    pub name: String,
    /// `cell`, `vertex`, `edge`, or `off board` for a site of a hand or a deck.
    pub kind: &'static str,
    /// Its centre, with `y` growing upwards. None off the board.
    pub position: Option<[f64; 2]>,
    /// The corners of a cell, or the ends of an edge.
    pub outline: Vec<[f64; 2]>,
    /// The adjacent sites, by their place in [`Game::sites`].
    pub neighbours: Vec<usize>,
}

/// A pile of like pieces, or one level of a stack, without what is hidden.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "studies", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PieceOnSite {
    /// By its place in [`Game::sites`].
    pub site: usize,
    /// Its name with its owner's number, as in `Pawn1`. None if that is hidden, or if the site has only a count.
    pub piece: Option<String>,
    /// A player, 0 for nobody, or one more than the players for what is shared. None if that is hidden.
    pub owner: Option<usize>,
    /// 1 if it is hidden.
    pub count: i32,
    /// 0 if it is hidden, as the two below are.
    pub state: i32,
    /// The number that the rules gave the piece.
    pub value: i32,
    /// In steps clockwise.
    pub rotation: i32,
}

impl Game {
    /// The board's own sites in the order of their numbers, then those off the board, and then any of another type
    /// that the rules use. Dice have none.
    pub fn sites(&self) -> Vec<SiteInfo> {
        let (topology, places) = (&self.rules().equipment.topology, self.places());
        let (graph, numbers) = (topology.graph(), self.numbers_by_slot(&places));
        let corner = |&vertex: &usize| graph.vertices[vertex].position;
        let describe = |&(space, site): &(Space, Site)| {
            let (layer, name) =
                (topology.layer(space.site_type), self.site_names().get(space.site_type, site).into_owned());
            if !space.is_on_board(site) {
                return SiteInfo {
                    name,
                    kind: "off board",
                    position: None,
                    outline: Vec::new(),
                    neighbours: Vec::new(),
                };
            }
            let (kind, corners) = match space.site_type {
                SiteType::Cell => ("cell", &graph.faces[site.index()].vertices[..]),
                SiteType::Edge => ("edge", &graph.edges[site.index()].ends[..]),
                SiteType::Vertex => ("vertex", &[][..]),
            };
            let (centre, adjacent) = (layer.position(site), layer.related(site, Relation::Adjacent).iter());
            SiteInfo {
                name,
                kind,
                position: Some([centre.x, centre.y]),
                outline: corners.iter().map(corner).map(|point| [point.x, point.y]).collect(),
                neighbours: adjacent.filter_map(|&other| *numbers.get(space.slot(other).index())?).collect(),
            }
        };
        places.iter().map(describe).collect()
    }

    fn places(&self) -> Vec<(Space, Site)> {
        let rules = self.rules();
        let is_die =
            |space: Space, site| !space.is_on_board(site) && rules.equipment.dice.iter().any(|die| die.site == site);
        let places = rules.layout.spaces().iter().flat_map(|&space| space.sites().map(move |site| (space, site)));
        places.filter(|&(space, site)| !is_die(space, site)).collect()
    }

    fn numbers_by_slot(&self, places: &[(Space, Site)]) -> Vec<Option<usize>> {
        let mut numbers = vec![None; self.rules().layout.slots];
        places.iter().enumerate().for_each(|(number, (space, site))| numbers[space.slot(*site).index()] = Some(number));
        numbers
    }
}

impl State {
    /// The pieces that a seat sees, site by site and from the bottom up. With no seat, nothing is hidden.
    pub fn pieces(&self, seat: Option<usize>) -> Result<Vec<PieceOnSite>, Error> {
        let (sight, equipment) = (self.sight(seat)?, self.cx().equipment());
        let slots = self.subgame().places().into_iter().map(|(space, site)| space.slot(site));
        let seen = slots.enumerate().flat_map(|(site, slot)| sight.levels(slot).map(move |seen| (site, seen)));
        let pieces = seen.map(|(site, seen)| PieceOnSite {
            site,
            piece: seen.what.filter(|what| what.index() != 0).map(|what| equipment.piece(what).name.clone()),
            owner: seen.who.map(|owner| owner.index()),
            count: seen.count,
            state: seen.attributes.state,
            value: seen.attributes.value,
            rotation: seen.attributes.rotation,
        });
        Ok(pieces.collect())
    }

    /// Where each legal move goes from and to, by place in [`Game::sites`]. A move on one site has it twice.
    pub fn move_sites(&self) -> Vec<[Option<usize>; 2]> {
        let (listed, layout) = (self.listed(), &self.subgame().rules().layout);
        let numbers = self.subgame().numbers_by_slot(&self.subgame().places());
        let number = |kind, site| {
            *numbers.get(layout.find_space(kind).map_or(Slot::NOWHERE, |space| space.slot(site)).index())?
        };
        let heads = (0..self.move_count()).map(|index| listed.moves.head(listed.cx(), index));
        heads.map(|head| [number(head.from_type, head.from), number(head.to_type, head.to)]).collect()
    }
}
