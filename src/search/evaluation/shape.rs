//! Features of a game for two that say nothing until they are learnt: how central pieces are, and what they touch.

use crate::bitboard::Masks;
use crate::board::{Layer, Relation, Site};
use crate::engine::{Cx, Rules, Traits};
use crate::equipment::Player;
use crate::state::Plane;

/// How many degrees of centrality are told apart.
pub const RINGS: usize = 32;
/// What counts as the steps to a site that is further, or out of reach.
const FAR: u32 = 99;

pub struct Shape {
    masks: Masks,
    /// For each site of the board. Sites that mirror each other share a ring, so what is learnt of one serves all.
    rings: Vec<u8>,
}

/// What one player's pieces touch.
#[derive(Debug, PartialEq)]
pub struct Contacts {
    /// Their pieces that have no friend next to them, those next to a rival, and those with no empty site next to them.
    pub alone: u32,
    pub engaged: u32,
    pub enclosed: u32,
    /// The empty sites next to their pieces.
    pub liberties: u32,
}

/// Ranks the sites by their closeness centrality.
fn rings(board: &Layer) -> Vec<u8> {
    let remoteness = |site| {
        let distances = [Relation::Orthogonal, Relation::Adjacent].map(|by| board.distances_from_any(vec![site], by));
        distances.iter().flatten().map(|&steps| steps.min(FAR)).sum()
    };
    let sums: Vec<u32> = board.sites().map(remoteness).collect();
    let mut ranked = sums.clone();
    ranked.sort_unstable();
    ranked.dedup();
    sums.iter().map(|&sum| (ranked.partition_point(|&less| less < sum) * RINGS / ranked.len()) as u8).collect()
}

impl Shape {
    /// None for a large board, and where luck or other players would drown what it says.
    pub fn of(rules: &Rules, relation: Relation) -> Option<Self> {
        (rules.equipment.players == 2 && !rules.has(Traits::CHANCE)).then_some(())?;
        let board = rules.equipment.board();
        Some(Self { masks: Masks::new(board, &[relation.direction()])?, rings: rings(board) })
    }

    /// 0 at the centre. None off the board.
    #[inline]
    pub fn ring(&self, site: Site) -> Option<usize> {
        self.rings.get(site.index()).map(|&ring| ring.into())
    }

    /// By player, counted from 0.
    #[inline]
    pub fn contacts(&self, cx: &Cx<'_>) -> [Contacts; 2] {
        const EMPTY: usize = 2;
        let planes = [Plane::owner(Player(1)), Plane::owner(Player(2)), Plane::OCCUPIED];
        let sets = planes.map(|plane| cx.state.pieces.plane(plane, cx.rules.layout.own_space()));
        let word = |set: usize, index| if set == EMPTY { !sets[set].word(index) } else { sets[set].word(index) };
        let (sizes, next_to) = self.masks.contacts::<3>(word);
        [0, 1].map(|side| Contacts {
            alone: sizes[side] - next_to[side][side],
            engaged: next_to[1 - side][side],
            enclosed: sizes[side] - next_to[EMPTY][side],
            liberties: next_to[side][EMPTY],
        })
    }
}
