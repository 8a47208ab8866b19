//! The empty sites that each of two players can reach first. They decide a game in which pieces wall each other in.

use super::habits::Habits;
use crate::bitboard::Masks;
use crate::engine::{Cx, Rules};
use crate::equipment::{Piece, Player};
use crate::state::{Plane, SiteSet};

pub struct Territory {
    masks: Masks,
    /// For each player, the kinds of piece that move.
    walkers: [Vec<Piece>; 2],
}

impl Territory {
    /// None unless both have pieces that move, on a board that fills up. Where pieces are taken, it pays to keep close.
    pub fn of(rules: &Rules, habits: &Habits, namesakes: &[usize]) -> Option<Self> {
        let equipment = &rules.equipment;
        let walkers = [Player(1), Player(2)].map(|player| {
            let own = equipment.piece_types().filter(|(_, piece)| piece.owner == player).map(|(kind, _)| kind);
            own.filter(|kind| habits.activities[namesakes[kind.index()]].moves > 0.0).collect::<Vec<_>>()
        });
        (equipment.players == 2 && habits.fill_the_board() && walkers.iter().all(|kinds| !kinds.is_empty()))
            .then_some(())?;
        Some(Self { masks: Masks::new(equipment.board(), &[habits.relation().direction()])?, walkers })
    }

    /// By player, counted from 0.
    #[inline]
    pub fn count(&self, cx: &Cx<'_>) -> [u32; 2] {
        let (pieces, space) = (&cx.state.pieces, cx.rules.layout.own_space());
        let starts = self.walkers.each_ref().map(|kinds| {
            let mut sites = SiteSet::EMPTY;
            kinds.iter().for_each(|&kind| sites.unite(&pieces.plane(Plane::piece(kind), space)));
            sites
        });
        let occupied = pieces.plane(Plane::OCCUPIED, space);
        self.masks.nearest(&starts, |index| !occupied.word(index))
    }
}
