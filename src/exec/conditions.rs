//! Conditions.

use super::numbers::{Leaf, Lookup, on_field, with_operand};
use super::regions::{Holdings, contains};
use super::{Compile, codes};
use crate::bitboard::Windows;
use crate::board::Site;
use crate::engine::{Cx, Eval};
use crate::equipment::{Piece, Player};
use crate::ir::{Bool, BoolOp, Comparison, Filtering, Goal, Int, IntOp, Line, Moves, Opaque, Region, SetFilter};
use crate::source::Origin;
use crate::state::{Field, Plane, Register, Slot};

impl Compile for BoolOp {
    fn compile(test: &Bool) -> Eval<bool> {
        let origin = test.origin();
        match test.op() {
            &Self::Const(value) => Eval::new(move |_| value),
            Self::Not(inner) => {
                let inner = inner.code().clone();
                Eval::new(move |cx| !inner(cx))
            }
            Self::All(parts) => junction::<false>(codes(parts)),
            Self::Any(parts) => junction::<true>(codes(parts)),
            Self::If(test, yes, no) => {
                let [test, yes, no] = [test, yes, no].map(|part| part.code().clone());
                Eval::new(move |cx| if test(cx) { yes(cx) } else { no(cx) })
            }
            &Self::With(register, ref value, ref test) => {
                let (value, test) = (value.code().clone(), test.code().clone());
                Eval::new(move |cx| {
                    let value = value.eval(cx);
                    let (outside, holds) = (cx.set(register, value), test(cx));
                    cx.set(register, outside);
                    holds
                })
            }
            Self::Compare(comparison, left, right) => compare(*comparison, left, right),
            Self::Odd(number) => with_operand!(number, |number| Eval::new(move |cx| number.eval(cx) & 1 == 1)),
            Self::In(site, region) => {
                let (site, region) = (site.code().clone(), region.code().clone());
                Eval::new(move |cx| {
                    let site = Site(site.eval(cx));
                    site.0 >= 0 && region(cx).contains(site)
                })
            }
            Self::Contains(site, region) => contains(site, region),
            &Self::Empty(space, ref site) => with_operand!(site, |site| Eval::new(move |cx| {
                let site = Site(site.eval(cx));
                space.has(site) && cx.top(space, site).is_empty()
            })),
            Self::NoSites(region) => match Holdings::of(region) {
                Some(holdings) => Eval::new(move |cx| holdings.words(cx).all(|word| word == 0)),
                None => {
                    let region = region.code().clone();
                    Eval::new(move |cx| region(cx).is_empty())
                }
            },
            &Self::Holds(list) => Eval::new(move |cx| cx.state.list_bits(list) != Some(0)),
            Self::Every(region, filter) => every(region, filter, origin),
            Self::Friend { player, in_teams } => allegiance::<true>(player, *in_teams),
            Self::Enemy { player, in_teams } => allegiance::<false>(player, *in_teams),
            Self::HasOtherSiteTypes => Eval::new(|cx| cx.state.pieces.has_other_site_types),
            Self::Stalemated(player) => {
                let player = player.code().clone();
                Eval::new(move |cx| {
                    let player = Player(player.eval(cx));
                    cx.state.players(Register::Stalemated).contains(player)
                })
            }
            Self::NextIsStuck => Eval::new(is_next_stuck),
            &Self::Search(ref moves, goal) => {
                let moves = moves.clone();
                Eval::new(move |cx| cx.descend(&origin) && search(cx, &moves, goal))
            }
            &Self::Planned(id, _) => Eval::new(move |cx| cx.descend(&origin) && cx.rules.searches[id.0](cx)),
            Self::Line(line) => line.definition.code().clone(),
            Self::LineInWindows { line, windows, whole } => line_in_windows(line, windows.clone(), *whole),
            Self::Tabled(table, inner) => {
                let inner = inner.code().clone();
                let lookup = Lookup::new(table, Eval::new(move |cx| inner(cx).into()));
                Eval::new(move |cx| lookup.eval(cx) != 0)
            }
            Self::Threatened(intrinsic) | Self::Intrinsic(intrinsic) => intrinsic.code.clone(),
        }
    }
}

fn junction<const DECISIVE: bool>(parts: Vec<Eval<bool>>) -> Eval<bool> {
    match parts.as_slice() {
        [a, b] => {
            let (a, b) = (a.clone(), b.clone());
            Eval::new(move |cx| if a(cx) == DECISIVE { DECISIVE } else { b(cx) })
        }
        [a, b, c] => {
            let (a, b, c) = (a.clone(), b.clone(), c.clone());
            Eval::new(move |cx| if a(cx) == DECISIVE || b(cx) == DECISIVE { DECISIVE } else { c(cx) })
        }
        _ => Eval::new(move |cx| parts.iter().any(|part| part(cx) == DECISIVE) == DECISIVE),
    }
}

fn compare(comparison: Comparison, left: &Int, right: &Int) -> Eval<bool> {
    let Some(holds) = right.as_constant().map(|number| comparison.against(number)) else {
        let holds = comparison.test();
        return with_operand!(left, |left| with_operand!(right, |right| {
            Eval::new(move |cx| holds(left.eval(cx), right.eval(cx)))
        }));
    };
    match *left.op() {
        IntOp::Field(space, field, ref site) => on_field!(space, field, site, |_cx, value| holds(value)),
        IntOp::Variable(variable) => Eval::new(move |cx| holds(cx.state.variable(variable))),
        _ => with_operand!(left, |left| Eval::new(move |cx| holds(left.eval(cx)))),
    }
}

fn every(region: &Region, filter: &SetFilter, origin: Origin) -> Eval<bool> {
    let region = region.code().clone();
    if filter.is_setwise() || matches!(filter.op().method, Filtering::Compared(..)) {
        let filter = filter.code().clone();
        return Eval::new(move |cx| {
            let sites = region(cx);
            sites.is_subset(&filter(cx, sites.clone()))
        });
    }
    let (register, test) = (filter.op().register, filter.op().test.clone());
    Eval::new(move |cx| {
        let sites = region(cx);
        cx.spend(sites.len(), &origin)
            && cx.keeping([register], |cx| sites.iter().all(|site| test.at(cx, register, site)))
    })
}

fn allegiance<const FRIEND: bool>(player: &Int, in_teams: bool) -> Eval<bool> {
    let verdict =
        |player: Player, is_friend: bool| if FRIEND { is_friend } else { !is_friend && player != Player::NOBODY };
    if let (&IntOp::Field(space, field, ref site), false) = (player.op(), in_teams) {
        return on_field!(space, field, site, |cx, player| verdict(Player(player), Player(player) == cx.mover()));
    }
    let player = player.code().clone();
    Eval::new(move |cx| {
        let player = Player(player.eval(cx));
        verdict(player, cx.friends().contains(player))
    })
}

/// False within such a search, so that it cannot lead back to itself.
fn is_next_stuck(cx: &mut Cx<'_>) -> bool {
    if cx.searching_next {
        return false;
    }
    let next = Player(cx.get(Register::Next));
    cx.keeping([Register::Mover, Register::Next, Register::Prev], |cx| {
        if !cx.state.is_over() {
            let mover = cx.set(Register::Mover, next.0);
            cx.set(Register::Prev, mover);
            cx.set(Register::Next, cx.following(next).0);
        }
        cx.searching_next = true;
        cx.memos.forget();
        cx.update_stalemate();
        cx.memos.forget();
        cx.searching_next = false;
    });
    cx.state.players(Register::Stalemated).contains(next)
}

/// A search that has no plan, such as one in a map, which is worked out before play.
fn search(cx: &mut Cx<'_>, moves: &Moves, goal: Goal) -> bool {
    let mark = cx.list.mark();
    moves.eval(cx);
    let found = cx.list.since(mark).any(|index| goal != Goal::Reach || cx.list.get(index).to == cx.candidates.target);
    if goal != Goal::List {
        cx.list.truncate(mark);
    }
    found
}

fn line_in_windows(line: &Line, windows: Opaque<Windows>, whole: bool) -> Eval<bool> {
    let (definition, space) = (line.definition.code().clone(), line.space);
    let Some(pivot) = line.pivot.as_leaf().map(|(register, offset)| Leaf(register, offset)) else { return definition };
    let piece_at = |cx: &Cx<'_>, pivot: Site| cx.state.pieces.top(Slot(pivot.0 as u32)).what;
    Eval::tuned(
        #[inline(always)]
        move |cx| {
            let pivot = Site(pivot.eval(cx));
            match piece_at(cx, pivot) {
                Piece::NONE => definition(cx),
                piece if whole => windows.is_filled(pivot, cx.state.pieces.head(Plane::piece(piece))),
                piece => {
                    windows.may_be_filled(pivot, cx.state.pieces.words(Plane::piece(piece), space)) && definition(cx)
                }
            }
        },
    )
}
