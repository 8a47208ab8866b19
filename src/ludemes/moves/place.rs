//! Moves on one site: adding, removing and selecting.

use std::sync::Arc;

use super::side_effect;
use crate::ir::{ActionOp, Add, MovesOp, Remove, Select};
use crate::ludemes::prelude::*;

fn may_be_large(b: &Builder, number: &Int) -> bool {
    let may_be = |piece: Piece| match number.as_constant() {
        Some(number) => piece.number() == number,
        None => !number.is(Register::Mover) || piece.index() <= b.players(),
    };
    b.equipment().piece_types().any(|(piece, kind)| kind.is_large() && may_be(piece))
}

/// The moves, as those of the player that a role names. That matters only in simultaneous play.
pub(super) fn of_mover(b: &mut Builder, mover: Option<Role>, moves: Moves) -> Moves {
    let Some(role) = mover.filter(|&role| role != Role::Mover) else { return moves };
    if !b.has(Traits::SIMULTANEOUS) {
        b.quirk("naming a mover has no effect when players take turns", "the move is offered to whoever's turn it is");
    }
    let player = b.player(role);
    crate::ludemes::modes::made_by(b, player, moves)
}

/// The sites of a region that can be selected. Those in a hand are cells.
fn selectable(b: &mut Builder, space: Space, region: Region) -> Region {
    if space.site_type == SiteType::Cell {
        return b.existing(space, region);
    }
    let board = b.sites(space.board_sites().collect());
    b.intersection(vec![region, board])
}

ludemes! {
    /// Puts a new piece on a site. On a pile it raises the count, and on a stack it goes on top.
    ///
    /// Example: `(move Add (to (sites Empty)))`
    #[form("add", "move Add")]
    fn add(b,
        /// The piece whose number is the mover's if left out.
        piece: Option<PieceClause>,
        to: ToClause,
        /// 1 if left out.
        #[label("count")] count: Option<Int>,
        /// Makes this a game of stacks.
        #[label("stack")] stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        if stack == Some(true) || to.level.is_some() {
            b.uses(Traits::STACKING);
        }
        if stack != Some(true) && count.as_ref().is_some_and(|count| count.as_constant() != Some(1)) {
            b.uses(Traits::COUNTS);
        }
        let pieces = piece.as_ref().map(|piece| piece.numbers(b)).unwrap_or_else(|| vec![b.read(Register::Mover)]);
        for (part, is_given) in [("`then`", then.is_some()), ("`if:`", to.test.is_some()), ("`apply`", to.apply.is_some()), ("`count:`", count.is_some())] {
            if is_given && pieces.iter().any(|piece| may_be_large(b, piece)) {
                let message = format!("adding a piece that covers several cells ignores the {part}");
                b.quirk(&message, "narrow the sites with `forEach`, and put consequences around the move, as in `(and {...} (then ...))`");
            }
        }
        let (effect, has_large) = (side_effect(b, to.apply), b.has(Traits::LARGE_PIECES));
        let place = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To)));
        let echoes = place.as_site().is_none() && effect.is_some();
        if echoes {
            b.uses(Traits::ECHOES);
            b.quirk("with a region and an `apply`, each `then` around this move happens twice", "put the effect in the move's own `then`");
        }
        let (then, own_then) = if has_large || echoes { (None, then.map(|then| b.consequence_of(then))) } else { (then, None) };
        let (space, decision, origin) = (b.space(to.on), b.is_decision(), b.origin());
        let (state, test) = (piece.and_then(|piece| piece.state), to.test.unwrap_or_else(|| b.truth(true)));
        let add = Add { space, decision, pieces, state, place, level: to.level, test, count, effect, has_large, echoes, own_then, origin };
        Ok(b.primitive(MovesOp::Add(Arc::new(add)), then))
    }

    /// Takes a whole pile, or one piece of a stack, off each site that has one.
    ///
    /// Example: `(move Remove (sites Occupied by:Next))`
    #[form("remove", "move Remove")]
    pub(super) fn remove(b,
        on: Option<SiteType>,
        place: SiteOrSites,
        /// The level in a stack; the top if left out.
        #[label("level")] level: Option<Int>,
        /// With `EndOfTurn`, the piece stays in the way until the turn is over.
        #[label("at")] when: Option<When>,
        /// How many pieces of a stack.
        #[label("count")] count: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        if when.is_some() {
            b.deferred_captures();
        }
        let (space, decision, origin) = (b.space(on), b.is_decision(), b.origin());
        let remove = Remove { space, decision, place, level, count, is_deferred: when == Some(When::EndOfTurn), origin };
        Ok(b.primitive(MovesOp::Remove(Arc::new(remove)), then))
    }

    /// Picks a site, or a pair of sites, and changes nothing. Its consequence reads them as `(last From)` and `(last To)`.
    ///
    /// Example: `(move Select (from (sites Board) if:(is Occupied (from))) (then (remove (last To))))`
    #[form("select", "move Select")]
    fn select(b, from: FromClause, to: Option<ToClause>, mover: Option<Role>, then: Option<Then>) -> Moves {
        let spaces = [b.space(from.on), b.space(to.as_ref().and_then(|to| to.on))];
        let starts = from.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::From)));
        let starts = starts.into_region(b);
        let (starts, start_test) = (selectable(b, spaces[0], starts), from.test.unwrap_or_else(|| b.truth(true)));
        let (ends, to_level) = match to {
            Some(to) => {
                let ends = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To))).into_region(b);
                (Some((selectable(b, spaces[1], ends), to.test.unwrap_or_else(|| b.truth(true)))), to.level)
            }
            None => (None, None),
        };
        let (decision, levels, origin) = (b.is_decision(), [from.level, to_level], b.origin());
        let select = Select { spaces, decision, starts, start_test, ends, levels, origin };
        let moves = b.primitive(MovesOp::Select(Arc::new(select)), then);
        Ok(of_mover(b, mover, moves))
    }

    /// Does nothing, and gives up the turn.
    ///
    /// Example: `(move Pass)`
    #[form("pass", "move Pass")]
    fn pass(b, then: Option<Then>) -> Moves {
        if b.players() == 1 {
            b.uses(Traits::PASSES_GO_ON);
        }
        let head = Move::new(MoveKind::Pass).decided(b.is_decision());
        Ok(b.primitive(MovesOp::Fixed(Arc::new([(head, None)])), then))
    }

    /// Gives the mover the next move too.
    ///
    /// Example: `(moveAgain)`
    #[form("moveAgain")]
    fn move_again(b, then: Option<Then>) -> Moves {
        Ok(b.primitive(MovesOp::Action(ActionOp::MoveAgain), then))
    }
}
