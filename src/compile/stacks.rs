//! Offers the pieces of stacks one by one, so that only the one that is drawn works out its moves.

use super::Builder;
use super::offers::{Goal, Scope};

use crate::engine::{Label, MakerId, Plan};
use crate::equipment::Piece;
use crate::ir::{Levels, PieceLoop};
use crate::state::{Contents, Plane, Register};

impl Builder {
    /// An offer is from a stack's site "to" a level of it.
    pub(super) fn stack_plan(&mut self, each: &PieceLoop, scope: &Scope) -> Option<Plan> {
        (matches!(scope.goal, Goal::Pick | Goal::Any) && each.player.is(Register::Mover)).then_some(())?;
        let mut by_player: Vec<Vec<(Piece, Vec<MakerId>)>> = Vec::new();
        for pieces in &each.pieces {
            let mut kinds = Vec::new();
            for &piece in pieces {
                if let Some(moves) = each.moves.clone().or_else(|| self.piece_moves[piece.index()].clone()) {
                    kinds.push((piece, self.makers_by_rank(&moves, Some(Register::Level), scope)?));
                }
            }
            by_player.push(kinds);
        }
        let (space, among, is_top_only) = (each.space, each.among.clone(), each.levels == Levels::Top);
        Some(Plan::tuned(
            #[inline(always)]
            move |cx, _| {
                let Some(kinds) = by_player.get(cx.mover().index()).filter(|_| !cx.state.is_over()) else { return };
                for (piece, makers) in kinds {
                    let mut sites = among.clone();
                    let plane = if is_top_only { Plane::piece(*piece) } else { Plane::OCCUPIED };
                    cx.state.pieces.keep_plane(&mut sites, plane, space);
                    for site in &sites {
                        let (slot, height) = (space.slot(site), cx.top(space, site).count as usize);
                        for word in if is_top_only { (height - 1) / 64 } else { 0 }..height.div_ceil(64) {
                            let is_visited = |bits, level: &Contents| 2 * bits + u64::from(level.what == *piece);
                            let levels = match is_top_only {
                                true => 1 << ((height - 1) % 64),
                                false => cx.state.pieces.stack(slot)[64 * word..].iter().take(64).rfold(0, is_visited),
                            };
                            for &maker in makers {
                                cx.offers.add_word(Label::ends(maker, site).of_word(word), levels);
                            }
                        }
                    }
                }
            },
        ))
    }
}
