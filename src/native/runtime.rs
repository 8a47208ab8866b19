//! The functions that generated code calls.

use crate::board::Site;
use crate::engine::{Cx, Eval, MakerId};
use crate::state::SiteSet;

pub extern "sysv64" fn number(cx: &mut Cx<'_>, rule: &Eval<i32>) -> i32 {
    rule(cx)
}

pub extern "sysv64" fn test(cx: &mut Cx<'_>, rule: &Eval<bool>) -> bool {
    rule(cx)
}

pub extern "sysv64" fn effect(cx: &mut Cx<'_>, rule: &Eval<()>) {
    rule(cx);
}

/// Returned in `rax` and `rdx`.
#[repr(C)]
pub struct FirstSites {
    word: u64,
    has_more: u64,
}

pub extern "sysv64" fn sites(cx: &mut Cx<'_>, rule: &Eval<SiteSet>) -> FirstSites {
    let sites = rule(cx);
    FirstSites { word: sites.head(), has_more: sites.tail().iter().any(|&word| word != 0).into() }
}

pub extern "sysv64" fn play_move(cx: &mut Cx<'_>) {
    cx.state.registers.reset_iterators();
    cx.interpret_moves(1);
}

pub extern "sysv64" fn play_pass(cx: &mut Cx<'_>) {
    cx.play_forced_pass();
}

pub extern "sysv64" fn play_if_legal(cx: &mut Cx<'_>, maker: u32, from: i32, to: i32, over: i32) -> bool {
    cx.play_if_legal(MakerId(maker), [from, to, over].map(Site))
}

pub extern "sysv64" fn begin_move(cx: &mut Cx<'_>) {
    cx.begin_directly();
}

pub extern "sysv64" fn begin_with_effect(cx: &mut Cx<'_>, effect: &Eval<()>, from: i32, to: i32, over: i32) {
    cx.begin_with_effect(effect, Site(from), Site(to), Site(over));
}

/// Returns the level of the move.
pub extern "sysv64" fn carry_out(cx: &mut Cx<'_>, deed: &crate::engine::Deed, from: i32, to: i32) -> i32 {
    cx.carry_out(*deed, Site(from), Site(to)).0
}

pub extern "sysv64" fn remove_doomed(cx: &mut Cx<'_>) {
    cx.remove_doomed();
}

pub extern "sysv64" fn conclude_move(cx: &mut Cx<'_>, from: i32, to: i32) {
    cx.conclude_decision(Site(from), Site(to));
}
