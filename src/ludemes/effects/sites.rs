//! Effects that change a piece where it stands.

use super::push_all;
use crate::equipment::{Equipment, PieceType};
use std::sync::Arc;

use crate::ir::{Add, MovesOp};
use crate::ludemes::prelude::*;

choice! {
    enum Former { #[label("of")] Role(Role), #[label("of")] Number(Int) }
    enum Successor { #[label("by")] Role(Role), #[label("by")] Number(Int) }
}

/// Sets one mark of a piece. A negative number, or a site that does not exist, gives no move.
fn set_mark(
    b: &mut Builder,
    on: Option<SiteType>,
    site: Int,
    level: Option<Int>,
    value: Int,
    attributes: impl Fn(i32) -> PieceAttributes + Clone + Send + Sync + 'static,
) -> Moves {
    b.uses(Traits::ATTRIBUTES);
    let space = b.space(on);
    b.effect(None, move |cx| {
        let (value, level) = (value.eval(cx), Level(level.eval_or(cx, Level::TOP.0)));
        if value < 0 || level.0 < Level::TOP.0 {
            return None;
        }
        let site = site.site(cx);
        space.has(site).then(|| Action::SetAttributes { at: space.slot(site), level, attributes: attributes(value) })
    })
}

fn flipped(piece: &PieceType, state: i32) -> i32 {
    match piece.flips {
        Some((one, other)) if state == one => other,
        Some((one, other)) if state == other => one,
        _ => state,
    }
}

/// The number of the piece that a name stands for: the exact one, or else the owner's first that contains it.
fn promoted_by_name(b: &mut Builder, name: &At<String>, owner: Option<&Int>) -> Lowered<Int> {
    let equipment = b.equipment().clone();
    let Some(owner) = owner.cloned() else {
        let piece = equipment.piece_named(name).ok_or_else(|| unknown_name("piece", name, equipment.piece_names()))?;
        return Ok(b.constant(piece.number()));
    };
    let by_owner: Vec<Option<Piece>> =
        (0..=equipment.shared().0).map(|owner| equipment.piece_of(name, Player(owner))).collect();
    if by_owner.iter().all(Option::is_none) {
        b.report(doubtful_name("piece", name, equipment.piece_types().map(|(_, piece)| piece.stem.as_str())));
    } else {
        let owners = owner.as_constant().map_or(equipment.all_players(), |owner| PlayerSet::only(Player(owner)));
        if let Some(Player(lacking)) = owners.iter().find(|&owner| equipment.piece_of(name, owner).is_none()) {
            let message = format!("player {lacking} has no `{}`, so for them this removes the piece", name.value);
            b.quirk(&message, "declare that piece for them too");
        }
    }
    Ok(b.int(Reads::NOTHING, move |cx| {
        by_owner.get(owner.player(cx).index()).copied().flatten().map_or(0, Piece::number)
    }))
}

/// The new owner's piece that has the same name as this one, but for its number.
fn counterpart(equipment: &Equipment, piece: Piece, owner: Player) -> Option<Piece> {
    let stem = &equipment.piece(piece).stem;
    equipment.piece_types().find(|(_, other)| other.owner == owner && other.stem == *stem).map(|(other, _)| other)
}

ludemes! {
    /// Sets the state of the piece on a site. An empty site can have one too.
    ///
    /// Example: `(set State at:(last To) 2)`
    #[form("set State")]
    fn set_state(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// The top of the stack if left out.
        #[label("level")] level: Option<Int>,
        /// A negative number gives no move.
        state: Int,
        then: Option<Then>,
    ) -> Moves {
        let moves = set_mark(b, on, site, level, state, PieceAttributes::state);
        Ok(b.followed_by(moves, then))
    }

    /// Gives the piece on a site a number, which `(value Piece ...)` reads back.
    ///
    /// Example: `(set Value at:(centrePoint) (+ (count Moves) 1))`
    #[form("set Value")]
    fn set_value(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// The top of the stack if left out.
        #[label("level")] level: Option<Int>,
        /// A negative number gives no move.
        value: Int,
        then: Option<Then>,
    ) -> Moves {
        let moves = set_mark(b, on, site, level, value, |value| PieceAttributes { value, ..PieceAttributes::NONE });
        Ok(b.followed_by(moves, then))
    }

    /// Sets the size of the pile on a site; 0 empties it. It does not by itself make pieces pile up in the game.
    ///
    /// Example: `(set Count at:(last To) 3)`
    #[form("set Count")]
    fn set_count(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        #[label("level")] #[ignored("remove it; a pile has no levels")]
        _level: Option<Int>,
        count: Int,
        then: Option<Then>,
    ) -> Moves {
        let space = b.space(on);
        Ok(b.effect(then, move |cx| {
            let (site, count) = (site.site(cx), count.eval(cx));
            let count = if cx.rules.has(Traits::COUNTS) { count } else { count.min(1) };
            Some(Action::SetCount { at: space.slot(site), what: cx.top(space, site).what, count })
        }))
    }

    /// Turns a piece. There is one move for each listed rotation, and one for a single step each way.
    ///
    /// Example: `(move Set Rotation (to (last To)) previous:False)`
    #[form("set Rotation", "move Set Rotation")]
    fn set_rotation(b,
        /// `(from)` if left out.
        to: Option<ToClause>,
        rotations: Option<OneOrMany<Int>>,
        /// Whether to offer a step anticlockwise; `True` if left out.
        #[label("previous")] back: Option<Bool>,
        /// Whether to offer a step clockwise; `True` if left out.
        #[label("next")] forth: Option<Bool>,
        then: Option<Then>,
    ) -> Moves {
        b.uses(Traits::ROTATION | Traits::ATTRIBUTES);
        let unnamed = if to.as_ref().is_some_and(|to| to.place.is_none()) { Register::To } else { Register::From };
        let (to, decision, rotations) = (to.unwrap_or_default(), b.is_decision(), rotations.map_or(Vec::new(), |listed| listed.0));
        if matches!(to.place, Some(SiteOrSites::Sites(_))) {
            b.quirk("a rotation takes only a single site from its `to`", "wrap the call in `(forEach Site ...)`");
        }
        let (space, site) = (b.space(to.on), if let Some(SiteOrSites::Site(site)) = to.place { site } else { b.read(unnamed) });
        let [cells, vertices] = [SiteType::Cell, SiteType::Vertex].map(|on| b.layer(Some(on)).supported(Relation::All).len() as i32);
        let last = (cells.max(vertices) - 1).max(0);
        Ok(b.moves(Yield::On(space, SiteOrSites::Site(site.clone()), rotations.len() + 2), then, move |cx| {
            let site = site.site(cx);
            if !space.has(site) {
                return;
            }
            let turn = |cx: &mut Cx<'_>, rotation: i32| {
                let mut head = Move::at(MoveKind::Rotate, space, site).decided(decision);
                head.detail = rotation;
                cx.list.push(head, Action::SetAttributes { at: space.slot(site), level: Level::TOP, attributes: PieceAttributes { rotation, ..PieceAttributes::NONE } });
            };
            for rotation in &rotations {
                let rotation = rotation.eval(cx);
                turn(cx, rotation);
            }
            let now = cx.top(space, site).field(Field::Rotation);
            if back.eval_or(cx, true) {
                turn(cx, if now > 0 { now - 1 } else { last });
            }
            if forth.eval_or(cx, true) {
                turn(cx, if now < last { now + 1 } else { 0 });
            }
        }))
    }

    /// Turns a piece over, exchanging the two states of its `flips`. A stack is turned upside down.
    ///
    /// Example: `(flip (last To))`
    #[form("flip")]
    fn flip(b,
        on: Option<SiteType>,
        /// `(to)` if left out.
        site: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        b.uses(Traits::ATTRIBUTES);
        let (space, site) = (b.space(on), site.unwrap_or_else(|| b.read(Register::To)));
        Ok(b.moves(Yield::AtMost(1), then, move |cx| {
            let (at, equipment) = (space.slot(site.site(cx)), cx.equipment());
            let state = |piece: Contents| flipped(equipment.piece(piece.what), piece.state);
            match cx.state.pieces.stack(at) {
                &[piece] if equipment.piece(piece.what).flips.is_some() => {
                    cx.list.push_effect(Action::SetAttributes { at, level: Level::TOP, attributes: PieceAttributes::state(state(piece)) });
                }
                [] | [_] => {}
                stack => {
                    let draft = cx.list.draft();
                    stack.iter().for_each(|_| cx.list.write(Action::remove(at)));
                    for &piece in stack.iter().rev() {
                        cx.list.write(Action::Add { to: at, what: piece.what, count: 1, attributes: PieceAttributes { state: state(piece), ..piece.attributes() } });
                    }
                    cx.list.finish(draft, Move::new(MoveKind::Other));
                }
            }
        }))
    }

    /// Replaces the piece on a site with another. A list gives one move for each of its pieces.
    ///
    /// Example: `(promote (last To) (piece "Disc") Next)`
    #[form("promote", "move Promote")]
    fn promote(b,
        on: Option<SiteType>,
        /// `(to)` if left out.
        site: Option<Int>,
        piece: PieceClause,
        /// With this, a name is that of the owner's first piece that contains it. If they have none, the piece is removed.
        owner: Option<Who>,
        then: Option<Then>,
    ) -> Moves {
        let (owner, decision) = (owner.map(|owner| b.player(owner)), b.is_decision());
        let (space, site) = (b.space(on), site.unwrap_or_else(|| b.read(Register::To)));
        let may_lack = owner.is_some();
        let choices = match (piece.pieces, owner) {
            (PieceChoice::Name(name), owner) => vec![promoted_by_name(b, &name, owner.as_ref())?],
            (PieceChoice::Names(names), owner) => names.iter().map(|name| promoted_by_name(b, name, owner.as_ref())).collect::<Lowered<_>>()?,
            (PieceChoice::Number(number), Some(owner)) => vec![b.int(Reads::NOTHING, move |cx| {
                let (equipment, owner) = (cx.equipment(), owner.player(cx));
                let piece = equipment.piece_numbered(number.eval(cx));
                piece.and_then(|piece| equipment.piece_of(&equipment.piece(piece).name, owner)).map_or(0, Piece::number)
            })],
            (PieceChoice::Number(number), None) => vec![number],
            (PieceChoice::Numbers(numbers), _) => numbers,
        };
        Ok(b.moves(Yield::On(space, SiteOrSites::Site(site.clone()), choices.len()), then, move |cx| {
            let site = site.site(cx);
            for choice in choices.iter().filter(|_| site.0 >= 0) {
                let (at, number) = (space.slot(site), choice.eval(cx));
                let action = match cx.equipment().piece_numbered(number) {
                    Some(what) => Action::Promote { at, what },
                    None if may_lack && number == 0 => Action::remove(at),
                    None => continue,
                };
                cx.list.push(Move::at(MoveKind::Promote, space, site).decided(decision), action);
            }
        }))
    }

    /// Exchanges the pieces on two sites. The one that was on the second loses its state, value and rotation.
    ///
    /// Example: `(move Swap Pieces 0 8)`
    #[form("swap Pieces", "move Swap Pieces")]
    fn swap_pieces(b,
        /// `(last From)` if left out.
        one: Option<Int>,
        /// `(last To)` if left out.
        other: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        let (one, other) = (one.unwrap_or_else(|| b.read(Register::LastFrom)), other.unwrap_or_else(|| b.read(Register::LastTo)));
        let (space, decision) = (b.space(None), b.is_decision());
        if space.site_type != SiteType::Cell {
            let meant = if space.site_type == SiteType::Edge { "edges" } else { "vertices" };
            let message = format!("Ludii swaps what is on the cells with these numbers, not on the {meant}");
            b.differs(&message, "exchange the pieces with `remove` and `add`");
        } else if b.has(Traits::STACKING) {
            b.differs("if the first site is empty, Ludii puts a blank on top of the other stack", "swap only from a site that has a piece");
        }
        Ok(b.moves(Yield::Between(space, one.clone(), other.clone()), then, move |cx| {
            let (one, other) = (one.site(cx), other.site(cx));
            if space.has(one) && space.has(other) {
                let (from, to, displaced) = (space.slot(one), space.slot(other), cx.top(space, other).what);
                let put_back = (displaced != Piece::NONE).then(|| Action::add(from, displaced));
                let head = Move::between(MoveKind::Move, space, one, other).decided(decision);
                push_all(cx, head, [Action::Move { from, to }].into_iter().chain(put_back));
            }
        }))
    }

    /// Hands pieces over: each becomes the new owner's piece of the same name, if they have one.
    ///
    /// Example: `(take Control of:Next by:Mover to:(sites Top))`
    #[form("take Control")]
    fn take_control(b,
        /// `All` stands for every owner.
        former: Former,
        successor: Successor,
        /// Everywhere if left out, hands included.
        place: Option<AtOrTo>,
        on: Option<SiteType>,
        then: Option<Then>,
    ) -> Moves {
        let former = match former {
            Former::Role(Role::All) => None,
            Former::Role(role) => Some(b.player(role)),
            Former::Number(number) => Some(number),
        };
        let successor = match successor {
            Successor::Role(role) => b.player(role),
            Successor::Number(number) => number,
        };
        let (space, place, origin) = (b.space(on), place.map(SiteOrSites::from), b.origin());
        Ok(b.moves(Yield::AtMost(b.site_bound()), then, move |cx| {
            let (successor, former) = (successor.player(cx), former.as_ref().map(|former| former.player(cx)));
            let sites = match &place {
                Some(place) => place.eval(cx),
                None => cx.state.pieces.plane(Plane::OCCUPIED, space),
            };
            for site in &sites {
                let (at, top) = (space.slot(site), cx.top(space, site));
                let held = cx.state.pieces.stack(at).iter().any(|piece| piece.what != Piece::NONE && former.is_none_or(|former| piece.who() == former));
                if held && cx.spend(cx.equipment().pieces.len(), &origin) && let Some(what) = counterpart(cx.equipment(), top.what, successor) {
                    let replacement = Action::Add { to: at, what, count: top.count, attributes: top.attributes() };
                    push_all(cx, Move::at(MoveKind::Other, space, site), [Action::remove(at), replacement]);
                }
            }
        }))
    }

    /// Marks a site, or any of a region, with a piece. On a single site, the `then` is worked out before the move.
    ///
    /// Example: `(move Claim (to (sites Empty)))`
    #[form("claim", "move Claim")]
    fn claim(b,
        /// The piece with the mover's number if left out.
        piece: Option<PieceClause>,
        to: ToClause,
        #[label("count")] #[ignored("use `(move Add ...)`")]
        _count: Option<Int>,
        #[label("stack")] #[ignored("use `(move Add ...)`")]
        _stack: Option<bool>,
        then: Option<Then>,
    ) -> Moves {
        let pieces = piece.as_ref().map(|piece| piece.numbers(b)).unwrap_or_else(|| vec![b.read(Register::Mover)]);
        let (state, space, decision) = (piece.and_then(|piece| piece.state), b.space(to.on), b.is_decision());
        let place = to.place.unwrap_or_else(|| SiteOrSites::Site(b.read(Register::To)));
        let single = matches!(place, SiteOrSites::Site(_));
        let exists = |piece: &Int| {
            let number = if piece.is(Register::Mover) { Some(b.players() as i32) } else { piece.as_constant() };
            number.is_some_and(|number| b.equipment().piece_numbered(number).is_some())
        };
        // On a region of a flat board, a claim is an addition.
        if !single && pieces.iter().all(exists) && !b.has(Traits::STACKING) {
            let (test, origin) = (to.test.unwrap_or_else(|| b.truth(true)), b.origin());
            let add = Add { space, decision, pieces, state, place, level: None, test, count: None, effect: None, has_large: false, echoes: false, own_then: None, origin };
            return Ok(b.primitive(MovesOp::Add(Arc::new(add)), then));
        }
        let (early, late) = if single { (then, None) } else { (None, then) };
        Ok(b.moves(Yield::On(space, place.clone(), pieces.len()), late, move |cx| {
            for piece in pieces.iter().take(if single { 1 } else { usize::MAX }) {
                let Some(what) = cx.equipment().piece_numbered(piece.eval(cx)) else { continue };
                let sites = place.eval(cx);
                cx.keeping([Register::To], |cx| {
                    for site in &sites {
                        cx.set_site(Register::To, site);
                        if !to.test.eval_or(cx, true) {
                            continue;
                        }
                        let (head, attributes) = (Move::at(MoveKind::Add, space, site).decided(decision), PieceAttributes::state(state.eval_or(cx, PieceAttributes::KEEP)));
                        let foreseen = early.map(|then| {
                            cx.probe(|cx| {
                                cx.set_site(Register::From, site);
                                cx.freeze(head, |cx| cx.rules.thens[then.0 as usize](cx))
                            })
                        });
                        let draft = cx.list.draft();
                        cx.list.write(Action::Add { to: space.slot(site), what, count: 1, attributes });
                        foreseen.into_iter().for_each(|foreseen| cx.list.write_actions_of(foreseen));
                        cx.list.finish(draft, head);
                    }
                });
            }
        }))
    }
}
