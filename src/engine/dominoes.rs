//! What a domino leaves on the cells under it, and where the next one may be laid.

use super::{Cx, Traits};
use crate::bitboard::sites_in;
use crate::board::{Direction, Site, SiteType};
use crate::equipment::Piece;
use crate::state::{Contents, Level, Plane, SiteSet, Slot, Space};

/// The ways that the first end, the far side, the second end and the near side face, in state 0.
const FACINGS: [Direction; 4] = [Direction::W, Direction::N, Direction::E, Direction::S];
/// For each of those, the two cells of the footprint that a neighbour lies against.
const EDGES: [[usize; 2]; 4] = [[0, 1], [2, 5], [7, 6], [3, 4]];
/// The cells along a domino.
const LENGTH: usize = 4;

impl Cx<'_> {
    /// In a game with a piece named `Domino`, any piece that is put down has the value 1, and a domino leaves the stock.
    #[cold]
    pub(super) fn note_domino_added(&mut self, piece: Piece, at: Slot, state: i32) {
        let Some(stock) = self.rules.stores.stock else { return };
        if self.equipment().piece(piece).domino.is_some() {
            self.state.list_mut(stock).retain(|&held| held != piece.number());
        } else if !self.equipment().piece_names().any(|name| name.contains("Domino")) {
            return;
        }
        self.lay_domino(piece, at, state, 1);
    }

    /// Along a line of play, the cells under a domino that was moved have its number for their count.
    #[cold]
    pub(super) fn note_domino_moved(&mut self, piece: Piece, at: Slot, state: i32) {
        if self.rules.has(Traits::LINE_OF_PLAY) {
            self.lay_domino(piece, at, state, piece.number());
        }
    }

    fn lay_domino(&mut self, piece: Piece, at: Slot, state: i32, count: i32) {
        let (layout, equipment) = (&self.rules.layout, self.equipment());
        self.state.pieces.update(at, Level::TOP, |mut pile| {
            pile.value = 1;
            pile
        });
        let (Some(cells), Some((first, second))) = (layout.find_space(SiteType::Cell), equipment.piece(piece).domino)
        else {
            return;
        };
        let site = layout.site(at);
        if cells.is_on_board(site) {
            for (index, &cell) in equipment.footprint(piece, site, state).iter().enumerate() {
                self.state.pieces.update(cells.slot(cell), Level::TOP, |mut pile| {
                    pile.value = if index < 4 { first } else { second };
                    pile.with_count(count)
                });
            }
        }
    }

    /// The free cells beyond the ends of each domino, and beside each double. `None` while no domino has been laid.
    pub fn line_of_play(&self, cells: Space) -> Option<SiteSet> {
        let (equipment, mut open) = (self.equipment(), None);
        let layer = equipment.topology.layer(SiteType::Cell);
        let is_free = |cell: &Site| self.top(cells, *cell).is_empty();
        let occupied = sites_in(self.state.pieces.words(Plane::OCCUPIED, cells).iter().copied());
        for site in occupied.filter(|&site| cells.is_on_board(site)) {
            let Contents { what, state, .. } = self.top(cells, site);
            let Some((first, second)) = equipment.piece(what).domino else { continue };
            let (covered, open) = (equipment.footprint(what, site, state), open.get_or_insert(SiteSet::EMPTY));
            let beyond = |cell: usize, side: usize| {
                let radial = covered
                    .get(cell)
                    .and_then(|&cell| layer.radials(cell, FACINGS[(side + state as usize % 4) % 4]).first());
                radial.map_or(&[][..], |radial| &radial.sites[1..])
            };
            for side in (0..4).filter(|side| first == second || side % 2 == 0) {
                let [near, far] = EDGES[side].map(|cell| beyond(cell, side));
                let pairs = near.iter().zip(far).take(LENGTH);
                let room = pairs.clone().take_while(|(near, far)| is_free(near) && is_free(far)).count();
                if room == 0 || pairs.len() < 2 {
                    continue;
                }
                open.extend(near[..room].iter().chain(&far[..room]).copied());
                if first != second {
                    let flanks = [beyond(EDGES[side][0], 3), beyond(EDGES[side][1], 1)];
                    open.extend(flanks.into_iter().filter_map(|flank| flank.first().copied()).filter(is_free));
                }
            }
        }
        open
    }
}
