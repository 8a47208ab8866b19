//! What a person calls each site.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort;

use crate::board::{Site, SiteType, Topology};
use crate::engine::Rules;
use crate::equipment::{Container, ContainerKind, Equipment};

/// A name for every site that a game uses. They are in lower case, and no two are the same.
pub struct SiteNames {
    /// By type of site; empty for a type that the game does not use.
    board: [Vec<String>; 3],
    first_off_board: usize,
    off_board: Vec<String>,
}

impl SiteNames {
    pub(super) fn new(rules: &Rules) -> Self {
        let equipment = &rules.equipment;
        let board = SiteType::ALL.map(|kind| match rules.layout.find_space(kind) {
            Some(_) => board_names(&equipment.topology, kind),
            None => Vec::new(),
        });
        let mut off_board: Vec<String> =
            equipment.containers[1..].iter().flat_map(|container| container_names(equipment, container)).collect();
        if !are_distinct(&off_board) || off_board.len() != equipment.off_board().len() {
            off_board = equipment.off_board().map(|site| format!("hand{site}")).collect();
        }
        Self { board, first_off_board: equipment.off_board().start, off_board }
    }

    /// A site that does not exist goes by its number, or is `off` if that is negative.
    pub fn get(&self, kind: SiteType, site: Site) -> Cow<'_, str> {
        let off_board = || self.off_board.get(site.index().wrapping_sub(self.first_off_board));
        match self.board[kind as usize].get(site.index()).or_else(off_board) {
            Some(name) => name.into(),
            None if site.0 < 0 => "off".into(),
            None => site.to_string().into(),
        }
    }

    pub fn is_on_board(&self, kind: SiteType, site: Site) -> bool {
        site.index() < self.board[kind as usize].len()
    }

    /// A site off the board is given as a cell.
    pub fn all(&self) -> impl Iterator<Item = (SiteType, Site, &str)> {
        let groups = SiteType::ALL.into_iter().map(|kind| (kind, 0, &self.board[kind as usize]));
        groups.chain([(SiteType::Cell, self.first_off_board, &self.off_board)]).flat_map(|(kind, first, names)| {
            names.iter().enumerate().map(move |(index, name)| (kind, Site::at(first + index), name.as_str()))
        })
    }
}

fn are_distinct(names: &[String]) -> bool {
    names.iter().collect::<FxHashSet<_>>().len() == names.len()
}

/// Coordinates such as `d4`, and for an edge those of its two ends. Where these repeat, the numbers of the sites.
fn board_names(topology: &Topology, kind: SiteType) -> Vec<String> {
    let label = |kind, site| topology.layer(kind).label(site).to_ascii_lowercase();
    let prefix = match kind {
        _ if kind == topology.default_type() => "",
        SiteType::Cell => "c.",
        SiteType::Vertex => "v.",
        SiteType::Edge => "e.",
    };
    let coordinates = |site: Site| match kind {
        SiteType::Edge => {
            let mut ends = topology.graph().edges[site.index()].ends;
            sort(&mut ends);
            ends.map(|end| label(SiteType::Vertex, Site::at(end))).concat()
        }
        _ => format!("{prefix}{}", label(kind, site)),
    };
    let sites = topology.layer(kind).sites();
    let names: Vec<String> = sites.clone().map(coordinates).collect();
    if are_distinct(&names) { names } else { sites.map(|site| format!("{prefix}{site}")).collect() }
}

/// `hand2` for the second player's hand, `hand2.1` where it has several sites, `die1` and `deck`.
fn container_names(equipment: &Equipment, container: &Container) -> Vec<String> {
    let stem = match container.kind {
        ContainerKind::Deck => "deck".to_owned(),
        _ if equipment.all_players().contains(container.owner) => format!("hand{}", container.owner.0),
        _ => "pool".to_owned(),
    };
    let name = |(index, site)| match equipment.dice.iter().position(|die| die.site == site) {
        Some(die) => format!("die{}", die + 1),
        None if container.len == 1 => stem.clone(),
        None => format!("{stem}.{}", index + 1),
    };
    container.sites().enumerate().map(name).collect()
}
