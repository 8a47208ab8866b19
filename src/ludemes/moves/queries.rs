//! Conditions about the moves that are open.

use crate::ir::{BoolOp, Goal};
use crate::ludemes::prelude::*;

/// False only if no move of a player's `play` ends on a site.
#[inline(always)]
fn may_reach(cx: &mut Cx<'_>, player: Player, site: Site) -> bool {
    cx.phase_of(player).may_reach.as_ref().is_none_or(|may_reach| may_reach(cx, player, site))
}

/// Whether another player has a move to a site, were this piece on it.
#[inline(never)]
fn is_attacked(
    cx: &mut Cx<'_>,
    space: Space,
    site: Site,
    piece: Piece,
    names_piece: bool,
    search: Option<&Bool>,
) -> bool {
    let owner = cx.equipment().piece(piece).owner;
    let attack = |cx: &mut Cx<'_>| {
        cx.set(Register::Prev, owner.0);
        cx.equipment().all_players().without(owner).iter().any(|enemy| {
            cx.set(Register::Mover, enemy.0);
            if !names_piece {
                cx.set(Register::Next, owner.0);
            }
            match search {
                Some(search) => search.eval(cx),
                None => may_reach(cx, enemy, site) && cx.phase_of(enemy).reaches.iter().any(|search| search(cx)),
            }
        })
    };
    let (slot, outer_target) = (space.slot(site), std::mem::replace(&mut cx.candidates.target, site));
    cx.searching_threats = true;
    cx.memos.forget();
    let found = if cx.state.pieces.top(slot).what == piece {
        cx.keeping([Register::Mover, Register::Next, Register::Prev, Register::Stalemated], attack)
    } else {
        // Where pieces pile up, Ludii gives the imagined piece no count, so a move onto an empty site threatens it too.
        let seems_empty =
            cx.rules.has(Traits::COUNTS) && !cx.state.pieces.is_stacking() && cx.top(space, site).is_empty();
        seems_empty && cx.probe(attack)
            || cx.probe(|cx| {
                cx.state
                    .pieces
                    .update(slot, Level::TOP, |there| there.with_piece(piece, owner).with_count(there.count.max(1)));
                attack(cx)
            })
    };
    (cx.searching_threats, cx.candidates.target) = (false, outer_target);
    cx.memos.forget();
    found
}

ludemes! {
    /// Whether a player has nothing to play. For `Next` this looks ahead; for anyone else it is true only once they
    /// have been forced to pass.
    ///
    /// Example: `(no Moves Next)`
    #[form("no Moves")]
    fn no_moves(b, role: Role) -> Bool {
        let op = if role == Role::Next { BoolOp::NextIsStuck } else { BoolOp::Stalemated(b.player(role)) };
        Ok(b.add(op))
    }

    /// Whether there is at least one of these moves.
    ///
    /// Example: `(can Move (forEach Piece))`
    #[form("can Move")]
    fn can_move(b, moves: Moves) -> Bool {
        let search = b.add(BoolOp::Search(moves, Goal::Any));
        Ok(b.bool(Reads::STATE | Reads::MOVER, move |cx| {
            let Some(visited) = cx.rules.stores.visited else { return search.eval(cx) };
            // The last move's sites count as visited meanwhile, and afterwards do not, even if they did before.
            let ends = [cx.get(Register::LastFrom), cx.get(Register::LastTo)];
            cx.state.list_mut(visited).extend(ends.into_iter().filter(|&site| site >= 0));
            cx.memos.forget();
            let found = search.eval(cx);
            cx.memos.forget();
            cx.state.list_mut(visited).retain(|site| !ends.contains(site));
            found
        }))
    }

    /// Whether an opponent could move onto a piece.
    ///
    /// Example: `(is Threatened (id "Disc" Mover))`
    #[form("is Threatened")]
    fn is_threatened(b,
        /// A piece to imagine on the sites; whatever stands there if left out.
        what: Option<Int>,
        on: Option<SiteType>,
        /// Where the piece stands if left out.
        place: Option<AtOrIn>,
        /// The moves that threaten; all of the opponent's if left out.
        moves: Option<Moves>,
    ) -> Bool {
        let (space, place, origin) = (b.space(on), place.map(SiteOrSites::from), b.origin());
        let search = moves.map(|moves| b.add(BoolOp::Search(moves, Goal::Reach)));
        if search.is_none() {
            b.uses(Traits::THREATS);
        }
        let board: SiteSet = space.board_sites().collect();
        let threatened = b.intrinsic(Reads::STATE | Reads::NEXT, Eval::new(move |cx| {
            if cx.searching_threats || !cx.descend(&origin) {
                return false;
            }
            let named = match &what {
                Some(what) => match cx.equipment().piece_numbered(what.eval(cx)) {
                    None => return false,
                    named => named,
                },
                None => None,
            };
            let sites = match (&place, named) {
                (Some(place), _) => place.eval(cx),
                (None, Some(piece)) => {
                    let site = cx.state.pieces.first_site(Plane::piece(piece), space);
                    // Mostly the screens settle it, with no search to prepare for.
                    let mut enemies = cx.equipment().all_players().without(cx.equipment().piece(piece).owner).iter();
                    return space.is_on_board(site)
                        && (search.is_some() || enemies.any(|enemy| may_reach(cx, enemy, site)))
                        && is_attacked(cx, space, site, piece, true, search.as_ref());
                }
                (None, None) => {
                    let mut sites = board.clone();
                    cx.state.pieces.keep_plane(&mut sites, Plane::OCCUPIED, space);
                    sites
                }
            };
            sites.iter().any(|site| {
                let piece = named.unwrap_or(cx.top(space, site).what);
                piece != Piece::NONE && is_attacked(cx, space, site, piece, named.is_some(), search.as_ref())
            })
        }));
        Ok(b.add(BoolOp::Threatened(threatened)))
    }
}
