//! Side effects and consequences.

use std::sync::Arc;

use super::moves::{ShortSowing, each_site, roll_at_once};
use super::{Compile, codes};
use crate::engine::{Action, Cx, Eval, SeatField};
use crate::equipment::Player;
use crate::ir::{ActionOp, Effect, EffectOp, ShortSow, Sow};

impl Compile for EffectOp {
    fn compile(effect: &Effect) -> Eval<()> {
        match effect.op() {
            Self::Write(moves) => {
                let moves = moves.code().clone();
                Eval::new(move |cx| {
                    let mark = cx.list.mark();
                    moves(cx);
                    cx.list.absorb(mark);
                })
            }
            Self::Perform(write) => {
                let write = write.code().clone();
                Eval::new(move |cx| {
                    let mark = cx.list.mark();
                    write(cx);
                    cx.perform_since(mark);
                })
            }
            Self::Ahead(first, write) => {
                let (first, write) = (first.code().clone(), write.code().clone());
                Eval::new(move |cx| {
                    let mark = cx.list.mark();
                    write(cx);
                    first(cx);
                    cx.perform_since(mark);
                })
            }
            Self::InTurn(parts) => {
                let parts = codes(parts);
                Eval::new(move |cx| parts.iter().for_each(|part| part(cx)))
            }
            Self::If(test, yes, no) => {
                let (test, yes, no) =
                    (test.code().clone(), yes.code().clone(), no.as_ref().map(|no| no.code().clone()));
                Eval::new(move |cx| {
                    if test(cx) {
                        yes(cx);
                    } else if let Some(no) = &no {
                        no(cx);
                    }
                })
            }
            Self::EachSite(region, write) => each_site(region, write.code().clone(), effect.origin()),
            Self::WriteAction(action) => with_action(action, |cx, action| cx.list.write(action)),
            Self::PerformAction(action) => with_action(
                action,
                #[inline(always)]
                |cx, action| cx.perform_inline(action),
            ),
            Self::WriteRemoval(remove) => {
                let remove = remove.clone();
                Eval::new(move |cx| remove.write_single(cx))
            }
            Self::WriteTransfer(transfer) => {
                let transfer = transfer.clone();
                Eval::new(move |cx| transfer.write_single(cx))
            }
            Self::WriteDieUse(using) => {
                let using = using.clone();
                Eval::new(move |cx| using.write(cx))
            }
            Self::WriteThen(write, then) => {
                let (write, then) = (write.code().clone(), then.id);
                Eval::new(move |cx| {
                    let mark = cx.list.mark();
                    write(cx);
                    if cx.list.has_written(mark) {
                        cx.list.write(Action::Then(then));
                    }
                })
            }
            Self::Roll(dice) => {
                let dice = dice.clone();
                Eval::new(move |cx| roll_at_once(cx, &dice))
            }
            Self::Sow { sow, short, then } => {
                let (sow, then) = (sower(sow, short), then.as_ref().map(|then| then.code().clone()));
                Eval::new(move |cx| {
                    if sow(cx) {
                        then.iter().for_each(|then| then(cx));
                    }
                })
            }
            Self::Intrinsic(intrinsic) => intrinsic.code.clone(),
        }
    }
}

/// Sows at once, and says whether there was a move.
pub fn sower(sow: &Arc<Sow>, short: &Option<Arc<ShortSow>>) -> Eval<bool> {
    let sow = sow.clone();
    let Some(short) = short.clone() else { return Eval::new(move |cx| sow.apply(cx)) };
    Eval::tuned(
        #[inline(always)]
        move |cx| ShortSowing { sow: &sow, short: &short }.apply(cx).is_some() || sow.apply(cx),
    )
}

/// Drops the seeds of a short sowing, and gives the last hole; or gives -1, having done nothing.
pub fn spreader(sow: &Arc<Sow>, short: &Arc<ShortSow>) -> Eval<i32> {
    let (sow, short) = (sow.clone(), short.clone());
    Eval::tuned(
        #[inline(always)]
        move |cx| {
            let (start, track) = (sow.start.site(cx), sow.track(cx));
            let kept = sow.keeps_one(cx, start).into();
            track
                .and_then(|track| ShortSowing { sow: &sow, short: &short }.spread(cx, start, track, kept))
                .map_or(-1, |last| last.0)
        },
    )
}

/// Makes every capture after a sowing from `(from)` that has ended on `(to)`.
pub fn capturer(sow: &Arc<Sow>) -> Eval<()> {
    let sow = sow.clone();
    Eval::new(move |cx| sow.capture_along(cx))
}

/// A closure that works out an action and hands it on. It is compiled for each kind, so `take` is too.
pub(super) fn with_action(action: &ActionOp, take: impl Fn(&mut Cx<'_>, Action) + Send + Sync + 'static) -> Eval<()> {
    macro_rules! taking {
        (|$cx:ident $(, $operand:ident)*| $action:expr) => {{
            $(let $operand = $operand.code().clone();)*
            Eval::new(move |$cx| {
                $(let $operand = $operand.eval($cx);)*
                let action = $action;
                take($cx, action);
            })
        }};
    }
    match action {
        ActionOp::MoveAgain => taking!(|cx| Action::SetNext(cx.mover())),
        &ActionOp::SetRegister(register, ref value) => taking!(|cx, value| Action::SetRegister(register, value)),
        &ActionOp::SetVariable(variable, ref value) => taking!(|cx, value| Action::SetVariable(variable, value)),
        ActionOp::SetScore(player, points) => {
            taking!(|cx, player, points| Action::SetSeat(Player(player), SeatField::Score, points))
        }
        ActionOp::AddScore(player, points) => taking!(|cx, player, points| Action::AddScore(Player(player), points)),
        ActionOp::Intrinsic(intrinsic) => {
            let action = intrinsic.code.clone();
            Eval::new(move |cx| {
                if let Some(action) = action(cx) {
                    take(cx, action);
                }
            })
        }
    }
}
